import { z } from 'zod';
import { flag, text, wholeNumber } from '../schema';

const name = text.min(1, 'a name');
const LARGEST = Number.MAX_SAFE_INTEGER;
const value = z.union([z.string(), z.number(), z.boolean()], 'text, a number, true or false');
const oneOrMore = <T extends z.ZodType>(one: T, expected: string): z.ZodType<z.output<T>[]> =>
	z.preprocess(
		(input) => (Array.isArray(input) ? input : [input]),
		z.array(one).min(1, `${expected}, or a list of them`),
	);
const names = oneOrMore(name, 'a name');
const values = oneOrMore(value, 'a value');
const conditions = z.record(z.string(), values, 'an object such as {"kind": ["C"]}').optional();
export type Conditions = z.output<typeof conditions>;

const occurrence = {
	min: wholeNumber(0).default(1),
	max: z
		.union([z.literal('many'), z.int().min(1, 'above 0')], 'a whole number or "many"')
		.optional(),
	when: conditions,
};
export const GROUP = z.strictObject({
	name,
	members: z.array(z.unknown(), 'a list').min(1, 'a list with a member in it'),
	...occurrence,
	anyOrder: flag.default(false),
	item: flag.default(false),
});
export const ROOT = GROUP.extend({ name: name.default('file'), plainAscii: flag.default(false) });
export const RECORD_MEMBER = z.strictObject({
	type: name,
	name: name.optional(),
	...occurrence,
	fillTo: wholeNumber(2, 1000).optional(),
});

const asDefault = flag.default(false);
const width = wholeNumber(1, 100).optional();
const modulo = wholeNumber(2, LARGEST).optional();
export const FORMULAS = {
	count: z.strictObject({
		count: names,
		where: conditions,
		modulo,
		blocksOf: wholeNumber(1).optional(),
		atMost: wholeNumber(1).optional(),
		asDefault,
	}),
	sum: z.strictObject({ sum: names, where: conditions, modulo, first: width, asDefault }),
	difference: z.strictObject({
		difference: z.array(z.unknown(), 'a list of two totals').length(2, 'a list of two totals'),
		absolute: flag.default(false),
		asDefault,
	}),
	sequence: z.strictObject({ sequence: name, of: names.optional(), digits: width, asDefault }),
	copy: z.strictObject({ copy: name, first: width, last: width, asDefault }),
	join: z.strictObject({
		join: z.array(z.unknown(), 'a list').min(1, 'a list with a part in it'),
		asDefault,
	}),
	value: z.strictObject({ value, asDefault }),
	now: z.strictObject({ now: name, asDefault }),
};

export const CHECK = z.strictObject({
	oneOf: values.optional(),
	picture: name.optional(),
	weights: z.array(wholeNumber(0, 100), 'a list').min(1, 'a list of numbers').optional(),
	min: z.number('a number').optional(),
	risesIn: name.optional(),
	when: conditions,
	onWrite: flag.default(false),
});
