import type { INodeProperties } from 'n8n-workflow';
import { DEFAULT_MOVE_TO, type PostProcessRule } from '../../lib/jobs/postProcess';
import { type Options, type Parameters, asText, oneOf } from './parameters';

export const ruleProperties: INodeProperties[] = [
	{
		displayName: 'Post-Processing',
		name: 'postProcessing',
		type: 'options',
		default: 'move',
		options: [
			{ name: 'Move File', value: 'move' },
			{
				name: 'Delete File',
				value: 'delete',
				description: 'A file that did not succeed is moved instead',
			},
			{ name: 'Do Nothing', value: 'none' },
		],
		description: 'What happens to a file once its records are processed',
	},
	{
		displayName: 'Move To',
		name: 'moveTo',
		type: 'string',
		default: DEFAULT_MOVE_TO,
		displayOptions: { hide: { postProcessing: ['none'] } },
		hint: 'Placeholders: [File] [Ext] [Status] [Date] [yyyy] [MM] [dd] [GUID] and more',
		description:
			"Starts at the file's folder. End it with a slash to keep the name. Nothing is ever overwritten.",
	},
];

export const deleteFailures: INodeProperties = {
	displayName: 'Delete Failures Too',
	name: 'deleteFailures',
	type: 'boolean',
	default: false,
	displayOptions: { show: { '/postProcessing': ['delete'] } },
	description: 'Whether to delete a file even if records were rejected or the run failed',
};

export function ruleOf(get: Parameters): PostProcessRule {
	return {
		action: oneOf('Post-Processing', get('postProcessing', 'move'), ['move', 'delete', 'none']),
		moveTo: asText(get('moveTo', DEFAULT_MOVE_TO)),
		deleteFailures: get<Options>('options', {}).deleteFailures === true,
	};
}
