import * as v from 'valibot';
import { FlatFileError } from '../errors';
import { isObject } from '../given';
import { MAX_RECORD_LENGTH } from '../limits';

// Each rule's message finishes the sentence "… which is not".
export const text = v.string('text');
export const number = v.custom<number>(Number.isFinite, 'a number');
export const flag = v.boolean('true or false');
export const scalar = v.union([text, number, flag], 'text, a number, true or false');
export const list = v.array(v.unknown(), 'a list');

export function wholeNumber(least: number, most = MAX_RECORD_LENGTH): v.GenericSchema<number> {
	const expected = `a whole number from ${least} to ${most}`;
	return v.pipe(
		v.number(expected),
		v.integer(expected),
		v.minValue(least, expected),
		v.maxValue(most, expected),
	);
}

export function oneOf<const Choice extends string>(
	choices: readonly Choice[],
): v.GenericSchema<Choice> {
	return v.picklist(choices, `one of ${choices.join(', ')}`);
}

/** An object with any keys. The library's own takes a list for one, and drops the key `constructor`. */
export function objectOf<Value>(
	value: v.GenericSchema<unknown, Value>,
	expected = 'an object',
): v.GenericSchema<unknown, Record<string, Value>> {
	return v.pipe(
		v.custom<object>(isObject, expected),
		v.transform((given) => new Map(Object.entries(given))),
		v.map(text, value),
		v.transform((entries) => Object.fromEntries(entries)),
	);
}

/** The keys of `input` that are set. Null and empty text count as unset, as the panel gives them. */
export function checked<Schema extends v.StrictObjectSchema<v.ObjectEntries, undefined>>(
	schema: Schema,
	input: unknown,
	label: string,
): v.InferOutput<Schema> {
	if (!isObject(input)) refuse(`${label} is not an object`);
	const isKnown = (key: string): boolean => Object.hasOwn(schema.entries, key);
	const isKept = ([key, value]: [string, unknown]): boolean =>
		(value ?? '') !== '' || !isKnown(key);
	const result = v.safeParse(schema, Object.fromEntries(Object.entries(input).filter(isKept)));
	if (result.success) return result.output;
	const keys = result.issues.map(({ path }) => String(path![0].key));
	const unknown = keys.find((key) => !isKnown(key));
	if (unknown !== undefined) {
		const known = Object.keys(schema.entries).join(', ');
		refuse(`${label} has the unknown key "${unknown}". Known keys: ${known}`);
	}
	const [[key], [{ message }]] = [keys, result.issues];
	if ((input[key] ?? '') === '') refuse(`${label} has no ${key}`);
	refuse(`${label} has ${key} ${JSON.stringify(input[key])}, which is not ${message}`);
}

/** What to call a definition in a message: by its name, or else by its place in the list. */
export function labelOf(kind: string, definition: unknown, index: number): string {
	const name = isObject(definition) ? definition.name : undefined;
	return typeof name === 'string' && name ? `${kind} '${name}'` : `${kind} ${index + 1}`;
}

/** The node, which knows where its layout comes from, puts that parameter in its place. */
export const THE_LAYOUT = 'the layout of the fields';

export function refuse(message: string): never {
	throw new FlatFileError('settings', message, `Correct ${THE_LAYOUT}.`);
}
