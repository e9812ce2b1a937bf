import * as v from 'valibot';
import { flag, list, number, objectOf, scalar, text, wholeNumber } from '../schema';

const LARGEST = Number.MAX_SAFE_INTEGER;
const name = v.pipe(text, v.nonEmpty('a name'));
const switchedOff = v.optional(flag, false);
const oneOrMore = <T>(one: v.GenericSchema<T>, expected: string): v.GenericSchema<unknown, T[]> =>
	v.pipe(
		v.unknown(),
		v.transform((input) => (Array.isArray(input) ? input : [input])),
		v.array(one),
		v.nonEmpty(`${expected}, or a list of them`),
	);
const names = oneOrMore(name, 'a name');
const values = oneOrMore(scalar, 'a value');
const conditions = v.optional(objectOf(values, 'an object such as {"kind": ["C"]}'));
export type Conditions = v.InferOutput<typeof conditions>;

const MOST = 'a whole number or "many"';
const occurrence = {
	min: v.optional(wholeNumber(0), 1),
	max: v.optional(
		v.union(
			[v.literal('many'), v.pipe(v.number(), v.safeInteger(MOST), v.minValue(1, 'above 0'))],
			MOST,
		),
	),
	when: conditions,
};
export const GROUP = v.strictObject({
	name,
	members: v.pipe(list, v.nonEmpty('a list with a member in it')),
	...occurrence,
	anyOrder: switchedOff,
	item: switchedOff,
});
export const ROOT = v.strictObject({
	...GROUP.entries,
	name: v.optional(name, 'file'),
	plainAscii: switchedOff,
});
export const RECORD_MEMBER = v.strictObject({
	type: name,
	name: v.optional(name),
	...occurrence,
	fillTo: v.optional(wholeNumber(2, 1000)),
});

const asDefault = switchedOff;
const width = v.optional(wholeNumber(1, 100));
const modulo = v.optional(wholeNumber(2, LARGEST));
const TWO_TOTALS = 'a list of two totals';
export const FORMULAS = {
	count: v.strictObject({
		count: names,
		where: conditions,
		modulo,
		blocksOf: v.optional(wholeNumber(1)),
		atMost: v.optional(wholeNumber(1)),
		asDefault,
	}),
	sum: v.strictObject({ sum: names, where: conditions, modulo, first: width, asDefault }),
	difference: v.strictObject({
		difference: v.pipe(v.array(v.unknown(), TWO_TOTALS), v.length(2, TWO_TOTALS)),
		absolute: switchedOff,
		asDefault,
	}),
	sequence: v.strictObject({ sequence: name, of: v.optional(names), digits: width, asDefault }),
	copy: v.strictObject({ copy: name, first: width, last: width, asDefault }),
	join: v.strictObject({ join: v.pipe(list, v.nonEmpty('a list with a part in it')), asDefault }),
	value: v.strictObject({ value: scalar, asDefault }),
	now: v.strictObject({ now: name, asDefault }),
};

export const CHECK = v.strictObject({
	oneOf: v.optional(values),
	picture: v.optional(name),
	weights: v.optional(
		v.pipe(v.array(wholeNumber(0, 100), 'a list'), v.nonEmpty('a list of numbers')),
	),
	min: v.optional(number),
	risesIn: v.optional(name),
	when: conditions,
	onWrite: switchedOff,
});
