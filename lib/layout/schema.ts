import { z } from 'zod';
import { FlatFileError } from '../errors';
import { isObject } from '../given';
import { MAX_RECORD_LENGTH } from '../limits';

// Each rule's message finishes the sentence "… which is not".
export const text = z.string('text');
export const flag = z.boolean('true or false');
export const list = z.array(z.unknown(), 'a list');
export const object = z.record(z.string(), z.unknown(), 'an object');

export function wholeNumber(least: number, most = MAX_RECORD_LENGTH): z.ZodNumber {
	const expected = `a whole number from ${least} to ${most}`;
	return z.number(expected).int(expected).min(least, expected).max(most, expected);
}

export function oneOf<const Choice extends string>(choices: readonly Choice[]): z.ZodType<Choice> {
	return z.enum(choices, `one of ${choices.join(', ')}`);
}

/** The keys of `input` that are set. Null and empty text count as unset, as the panel gives them. */
export function checked<Schema extends z.ZodObject>(
	schema: Schema,
	input: unknown,
	label: string,
): z.infer<Schema> {
	if (!isObject(input)) refuse(`${label} is not an object`);
	const isKept = ([key, value]: [string, unknown]): boolean =>
		(value ?? '') !== '' || !Object.hasOwn(schema.shape, key);
	const { data, error } = schema.safeParse(
		Object.fromEntries(Object.entries(input).filter(isKept)),
	);
	if (!error) return data;
	const issue = error.issues.find(({ path }) => path.length === 0) ?? error.issues[0];
	if (issue.code === 'unrecognized_keys') {
		const known = Object.keys(schema.shape).join(', ');
		refuse(`${label} has the unknown key "${issue.keys[0]}". Known keys: ${known}`);
	}
	const key = String(issue.path[0]);
	if ((input[key] ?? '') === '') refuse(`${label} has no ${key}`);
	refuse(`${label} has ${key} ${JSON.stringify(input[key])}, which is not ${issue.message}`);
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
