import type { IExecuteFunctions, INodeExecutionData } from 'n8n-workflow';
import { Journal } from '../../lib/jobs/write/journal';

export function journalOf(context: IExecuteFunctions): Journal {
	// As an agent's tool the node has a type of its own, and with it another folder.
	const folder = context.helpers.getStoragePath().replace(/Tool$/, '');
	return new Journal(folder, context.getWorkflow().id ?? 'unsaved');
}

export async function getCreated(context: IExecuteFunctions): Promise<INodeExecutionData[][]> {
	const files = await journalOf(context).list();
	return [files.map((json) => ({ json, pairedItem: { item: 0 } }))];
}
