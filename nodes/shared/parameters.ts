import type { IExecuteFunctions, INodeProperties } from 'n8n-workflow';
import { FlatFileError } from '../../lib/errors';

/** A node's parameters for one item. n8n drops those that the panel hides, hence the fallback. */
export type Parameters = <T>(name: string, fallback: T) => T;
export type Options = Record<string, unknown>;

export function parametersOf(context: IExecuteFunctions, itemIndex: number): Parameters {
	return <T>(name: string, fallback: T) => context.getNodeParameter(name, itemIndex, fallback) as T;
}

/** Whether any of these parameters may differ from item to item. */
export function variesByItem(context: IExecuteFunctions, names?: string[]): boolean {
	const { parameters } = context.getNode();
	return JSON.stringify(names ? names.map((name) => parameters[name]) : parameters).includes('{{');
}

/** Expressions may give a number where text is wanted, or nothing at all. */
export function asText(value: unknown): string {
	return String(value ?? '');
}

export function asNumber(
	label: string,
	value: unknown,
	least: number,
	isWhole = true,
): number | undefined {
	if (value === undefined || value === null || value === '') return undefined;
	const number = Number(value);
	if (number >= least && (!isWhole || Number.isInteger(number))) return number;
	throw new FlatFileError(
		'settings',
		`'${label}' is ${asText(value)}, but must be a ${isWhole ? 'whole ' : ''}number of at least ${least}`,
	);
}

/** Looks an option's value up, as an expression may give one that the list does not have. */
export function choose<T>(label: string, value: unknown, choices: Record<string, T>): T {
	if (Object.hasOwn(choices, asText(value))) return choices[asText(value)];
	throw new FlatFileError(
		'settings',
		`'${label}' cannot be "${asText(value)}"`,
		`Use one of: ${Object.keys(choices).join(', ')}.`,
	);
}

export function oneOf<T extends string>(label: string, value: unknown, choices: T[]): T {
	return choose(label, value, Object.fromEntries(choices.map((choice) => [choice, choice])));
}

/** Adds conditions to those that the properties have. */
export function shownWhen(
	show: Record<string, string[]>,
	...properties: INodeProperties[]
): INodeProperties[] {
	return properties.map((property) => ({
		...property,
		displayOptions: {
			...property.displayOptions,
			show: { ...show, ...property.displayOptions?.show },
		},
	}));
}

export function optionsCollection(options: INodeProperties[]): INodeProperties {
	return {
		displayName: 'Options',
		name: 'options',
		type: 'collection',
		placeholder: 'Add option',
		default: {},
		options: options.toSorted((a, b) => a.displayName.localeCompare(b.displayName)),
	};
}
