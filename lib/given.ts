import { FlatFileError } from './errors';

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
	if (choices.includes(value as T)) return value as T;
	return choose(label, value, Object.fromEntries(choices.map((choice) => [choice, choice])));
}

export function asSwitch(label: string, value: unknown, fallback: boolean): boolean {
	if (value === undefined || value === null || value === '') return fallback;
	return choose(label, value, { true: true, false: false });
}

export function isObject(value: unknown): value is Record<string, unknown> {
	return typeof value === 'object' && value !== null && !Array.isArray(value);
}
