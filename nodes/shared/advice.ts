import type { INode, INodeProperties, INodePropertyCollection } from 'n8n-workflow';
import { OVERRIDES } from '../../lib/formats/profile';
import { FORMATS } from '../../lib/formats/formats';
import { THE_LAYOUT } from '../../lib/layout/schema';
import { MORE_SETTINGS } from './panels/moreSettings';
import { propertiesOf } from './panels/panel';

const IN_PROFILES = new Set(FORMATS.flatMap(({ parameters }) => parameters));
const LAYOUT_PARAMETERS: Record<string, string> = {
	define: "'Fields'",
	table: "'Layout Table'",
	json: "'Fields (JSON)'",
};
const LIST = new Intl.ListFormat('en-GB');

/** Adds where to find the settings that an advice names, unless they are in plain sight. */
export function withPlaces(advice: string, node: INode): string {
	const labelsAt = new Map<string, string[]>();
	const places = placesOf(node);
	for (const label of new Set(advice.match(/'[A-Z][^']*'/g))) {
		const place = places.get(label.slice(1, -1));
		if (place) labelsAt.getOrInsert(place, []).push(label);
	}
	const sentences = [...labelsAt].map(
		([place, labels]) => `${LIST.format(labels)} ${labels.length > 1 ? 'are' : 'is'} ${place}.`,
	);
	return [advice.replace(THE_LAYOUT, layoutParameterOf(node)), ...sentences].join(' ');
}

function layoutParameterOf({ parameters: { fileFormat, fieldsMode } }: INode): string {
	if (fileFormat === 'profile') return "'Profile'";
	return LAYOUT_PARAMETERS[String(fieldsMode)] ?? THE_LAYOUT;
}

function placesOf(node: INode): Map<string, string> {
	const properties = propertiesOf(node);
	const named = (name: string): unknown[] =>
		properties.find((property) => property.name === name)?.options ?? [];
	const options = named('options') as INodeProperties[];
	const [field] = named('fields') as INodePropertyCollection[];
	const { fileFormat, fieldsMode } = node.parameters;
	const places = new Map<string, string>();
	for (const { displayName } of options) places.set(displayName, 'under Options');
	for (const label of foldedIn(properties)) places.set(label, 'under More Settings');
	if (fieldsMode === 'define') {
		for (const label of foldedIn(field.values)) {
			places.set(label, "under the field's More Settings");
		}
	} else if (fieldsMode === 'json' || fileFormat === 'profile') {
		const keys = field.values.filter(({ name }) => name !== MORE_SETTINGS);
		for (const { displayName, name } of keys) places.set(displayName, `the field's key "${name}"`);
	}
	if (fileFormat !== 'profile') return places;
	for (const { displayName, name } of [...properties, ...options]) {
		if (!IN_PROFILES.has(name) || OVERRIDES.includes(name) || /^(?:profile$|fields)/.test(name)) {
			continue;
		}
		places.set(displayName, `the key "${name}" of the profile`);
	}
	return places;
}

function foldedIn(properties: INodeProperties[]): string[] {
	return properties
		.filter(({ name }) => name === MORE_SETTINGS)
		.flatMap(({ options = [] }) => options.map(({ name }) => name));
}
