import * as fc from 'fast-check';

const LETTER = fc.constantFrom(...'AIJZaijz ');
const digits = (count) =>
	fc.oneof(
		{
			weight: 3,
			arbitrary: fc
				.bigInt(0n, 10n ** BigInt(count) - 1n)
				.map((all) => String(all).padStart(count, '0')),
		},
		fc.nat(99).map((small) => String(small).padStart(count, '0').slice(-count)),
		fc.constantFrom('0'.repeat(count), '9'.repeat(count)),
	);

/** The values of a number with these digits, as an item holds them. */
function numbers(count, scale, isSigned) {
	return fc.tuple(digits(count), fc.boolean()).map(([all, isNegative]) => {
		const padded = scale < 0 ? all + '0'.repeat(-scale) : all.padStart(scale + 1, '0');
		const point = padded.length - Math.max(0, scale);
		const sign = isNegative && isSigned && /[1-9]/.test(all) ? '-' : '';
		const text =
			sign + BigInt(padded.slice(0, point)) + (scale > 0 ? `.${padded.slice(point)}` : '');
		return scale <= 0 && count - scale <= 15 ? Number(text) : text;
	});
}

function numberField(clauses, mostDigits) {
	const shape = fc.record({
		count: fc.oneof(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 1, max: mostDigits })),
		point: fc.constantFrom('none', 'none', 'within', 'within', 'zerosAfter', 'zerosBefore'),
		isSigned: fc.boolean(),
		clause: fc.constantFrom(...clauses),
	});
	return shape.map(({ count, point, isSigned, clause }) => {
		// GnuCOBOL 3.1 hangs or makes bad digits on P in packed and binary numbers.
		const takesZeros = count <= mostDigits - 2 && !/COMP|BINARY|PACKED/.test(clause);
		if (point.startsWith('zeros') && !takesZeros) point = 'within';
		isSigned = clause.includes('SIGN') || (isSigned && !clause.includes('BLANK'));
		// It also gives a COMP-5 of one or two digits one byte, where IBM gives two.
		if (clause === 'COMP-5') count = Math.max(count, 3);
		const decimals = Math.ceil(count / 3);
		const [picture, scale] = {
			none: [`9(${count})`, 0],
			within: [`${'9'.repeat(count - decimals)}V9(${decimals})`, decimals],
			zerosAfter: [`9(${count})PP`, -2],
			zerosBefore: [`VPP9(${count})`, count + 2],
		}[clause.includes('BLANK') ? 'none' : point];
		const clauses = `PIC ${isSigned ? 'S' : ''}${picture} ${clause}`;
		return { clauses, values: numbers(count, scale, isSigned), isNumber: true };
	});
}

/** Each with its digits and its scale. */
const EDITED = [
	['ZZ,ZZ9.99', 7, 2],
	['Z(5)9-', 6, 0],
	['-ZZZ9.9', 5, 1],
	['+9(4).99', 6, 2],
	['ZZZ9.99+', 6, 2],
	['--,---,--9.99', 9, 2],
	['++++9', 4, 0],
	['$$$,$$9.99CR', 7, 2],
	['$ZZ,ZZ9.99DB', 7, 2],
	['**,**9.99', 7, 2],
	['***.**', 5, 2],
	['ZZZ.ZZ', 5, 2],
	['$$$9.99-', 5, 2],
	['99/99/99', 6, 0],
	['99B999', 5, 0],
	['ZZ9V99', 5, 2],
	['9(3).9(2)', 5, 2],
];
const editedField = fc.constantFrom(...EDITED).map(([picture, count, scale]) => ({
	clauses: `PIC ${picture}`,
	values: numbers(count, scale, /[+-]|CR|DB/.test(picture)),
	isEdited: true,
}));

const textField = fc
	.tuple(
		fc.constantFrom('X', 'A'),
		fc.integer({ min: 1, max: 12 }),
		fc.constantFrom('', '', 'JUST RIGHT'),
	)
	.map(([symbol, length, clause]) => ({
		clauses: `PIC ${symbol}(${length}) ${clause}`,
		values: fc.string({ unit: LETTER, maxLength: length }).map((text) => text.trim()),
	}));

const floatField = fc.constantFrom('COMP-1', 'COMP-2').map((clauses) => ({
	clauses,
	values: fc.integer({ min: -9999, max: 9999 }).map((quarters) => quarters / 4),
	isNumber: true,
}));

const SIGNS = ['SIGN LEADING', 'SIGN IS TRAILING SEPARATE', 'SIGN LEADING SEPARATE CHARACTER'];
export const CHARACTER_FIELDS = [
	textField,
	editedField,
	numberField(['', '', 'DISPLAY', 'BLANK WHEN ZERO', ...SIGNS], 38),
];
export const ALL_FIELDS = [
	...CHARACTER_FIELDS,
	numberField(['COMP-3', 'USAGE IS PACKED-DECIMAL'], 38),
	numberField(['COMP', 'BINARY', 'COMP-4', 'COMP-5'], 18),
	floatField,
];

/** With `nestsCounts` off, only lists on the top level depend on a count. */
function members(leaves, depth, nestsCounts) {
	const mayCount = nestsCounts || depth === 0;
	const member = fc.record({
		body:
			depth < 2
				? fc.oneof(
						{ weight: 3, arbitrary: fc.oneof(...leaves) },
						members(leaves, depth + 1, nestsCounts),
					)
				: fc.oneof(...leaves),
		kind: fc.constantFrom(
			'one',
			'one',
			'one',
			'one',
			'list',
			'filler',
			mayCount ? 'counted' : 'one',
		),
	});
	return fc.array(member, { minLength: 1, maxLength: depth === 0 ? 8 : 3, size: 'max' });
}

/**
 * A copybook as `{text, fields, items}`. Each field has its `name`, and `counter` if it is a list
 * that depends on one. `items` makes items that fit it.
 */
export function copybooks(leaves, nestsCounts) {
	return members(leaves, 0, nestsCounts).map((top) => {
		const lines = ['01 REC.', '05 FIRST-BYTE PIC X.'];
		let number = 0;
		const define = (list, level) =>
			list.flatMap(({ body, kind }) => {
				const name = `F-${++number}`;
				if (kind === 'filler') return (lines.push(`${level} FILLER PIC X(3).`), []);
				const counter = kind === 'counted' ? `N-${number}` : undefined;
				if (counter) lines.push(`${level} ${counter} PIC 99.`);
				const occurs = { list: 'OCCURS 2', counted: `OCCURS 0 TO 3 DEPENDING ON ${counter}` }[kind];
				lines.push(`${level} ${name} ${occurs ?? ''} ${body.clauses ?? ''}.`);
				const inner = Array.isArray(body) ? { members: define(body, level + 5) } : body;
				return [{ ...inner, name, counter, isList: occurs !== undefined }];
			});
		const first = { name: 'FIRST-BYTE', values: fc.constant('R') };
		const fields = [first, ...define(top, 5)];
		return { text: lines.join('\n'), fields, items: itemsOf(fields) };
	});
}

function itemsOf(fields) {
	const values = fields.map(({ members, values, isList, counter }) => {
		const entry = members ? itemsOf(members) : values;
		return isList
			? fc.array(entry, { minLength: counter ? 0 : 2, maxLength: counter ? 3 : 2 })
			: entry;
	});
	return fc
		.tuple(...values)
		.map((all) =>
			Object.fromEntries(
				fields.flatMap(({ name, counter }, at) => [
					...(counter ? [[counter, all[at].length]] : []),
					[name, all[at]],
				]),
			),
		);
}
