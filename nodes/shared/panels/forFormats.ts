import type { INodeProperties } from 'n8n-workflow';
import { FORMATS } from '../../../lib/formats/formats';
import { type Conditions, where } from './conditions';

/** Under an expression in 'File Format', leaves a setting to whichever format comes out. */
export const AS_THE_FORMAT = 'ofFormat';

const namesOf = (formats: typeof FORMATS): string[] => formats.map(({ name }) => name);
const taking = (parameter: string): typeof FORMATS =>
	FORMATS.filter(({ parameters }) => parameters.includes(parameter));

/** The formats whose records can be rejected. */
export const TABULAR = namesOf(taking('rejectOnMismatch'));
/** The formats that give items of JSON and not of bytes. */
export const TEXTUAL = namesOf(FORMATS.filter((format) => !('passesBytes' in format)));
/** The formats whose settings stay on the panel while an expression leaves the format open. */
const LIKELY = namesOf(taking('fields'));

/** Within a collection, the key is `/fileFormat`. */
export function formatIsOneOf(names: string[], key = 'fileFormat'): Conditions {
	return names.some((name) => LIKELY.includes(name))
		? { hide: { [key]: namesOf(FORMATS).filter((name) => !names.includes(name)) } }
		: { show: { [key]: names } };
}

function shownForFormats(key: string, property: INodeProperties): INodeProperties[] {
	const byDefault = new Map<INodeProperties['default'], string[]>();
	for (const format of taking(property.name)) {
		const own = 'defaults' in format ? format.defaults?.[property.name] : undefined;
		const value = (own ?? property.default) as INodeProperties['default'];
		byDefault.getOrInsert(value, []).push(format.name);
	}
	const variants = [...byDefault].flatMap(([value, names]) =>
		where(byDefault.size === 1 ? formatIsOneOf(names, key) : { show: { [key]: names } }, {
			...property,
			default: value,
		}),
	);
	if (variants.length < 2) return variants;
	const options = [{ name: 'Usual for the Format', value: AS_THE_FORMAT }, ...property.options!];
	const open = { ...property, default: AS_THE_FORMAT, options };
	return [...variants, ...where({ hide: { [key]: namesOf(FORMATS) } }, open)];
}

/** Shows each parameter for the formats that take it, with their own default. */
export function forFormats(...properties: INodeProperties[]): INodeProperties[] {
	return properties.flatMap((property) => shownForFormats('fileFormat', property));
}

/** The same within the Options collection. */
export function optionsForFormats(...options: INodeProperties[]): INodeProperties[] {
	return options.flatMap((option) => shownForFormats('/fileFormat', option));
}
