import * as fc from 'fast-check';
import { SEEDED, failure, read, write, writeText } from '../../../support/inMemory';

const FIXED = { fileFormat: 'fixedWidth' };
const PAIR = {
	...FIXED,
	fieldsJson: [
		{ name: 'a', length: 4 },
		{ name: 'b', length: 2 },
	],
};
const LETTERS = {
	utf8: 'aZé東😀',
	windows1252: 'aZé€',
	shiftjis: 'aZｱ東',
	utf16le: 'aZé東😀',
	gb18030: 'aé東😀',
};

const cents = fc.integer({ min: -99_999, max: 99_999 });
const day = fc
	.date({ min: new Date('1950-01-01'), max: new Date('2090-01-01'), noInvalidDate: true })
	.map((date) => date.toISOString().slice(0, 10));
const numberField = (type) =>
	fc.record({
		type: fc.constant(type),
		padWith: fc.constantFrom('', '0', '*'),
		overpunch: fc.boolean(),
	});

/** A field, and the values that fit it. */
const columns = (letters) =>
	fc.oneof(
		fc
			.record({
				alignment: fc.constantFrom('left', 'right'),
				padWith: fc.constantFrom('', '.', '-='),
			})
			.map((field) => [field, fc.string({ unit: fc.constantFrom(...letters), maxLength: 6 })]),
		numberField('integer').map((field) => [field, fc.option(cents)]),
		fc
			.tuple(numberField('number'), fc.constantFrom(0, 2))
			.map(([field, impliedDecimals]) => [
				{ ...field, impliedDecimals },
				fc.option(cents.map((value) => value / 100)),
			]),
		numberField('decimal').map((field) => [
			{ ...field, impliedDecimals: 2 },
			cents.map((value) => (value / 100).toFixed(2)),
		]),
		fc
			.constantFrom('', 'ddMMyyyy', 'MM/dd/yyyy')
			.map((format) => [{ type: 'date', format }, fc.option(day)]),
		fc.constant([{ type: 'boolean' }, fc.option(fc.boolean())]),
	);

const files = fc.constantFrom(...Object.keys(LETTERS)).chain((encoding) =>
	fc
		.array(fc.tuple(columns(LETTERS[encoding]), fc.nat(2)), { minLength: 1, maxLength: 6 })
		.chain((drawn) => {
			let end = 2;
			const fields = drawn.map(([[field], gap], index) => ({
				...field,
				name: `f${index}`,
				length: 24,
				offset: (end += 2 * gap + 24) - 24,
			}));
			const record = fc.record(
				{
					key: fc.constant('K'),
					...Object.fromEntries(drawn.map(([[, values]], index) => [`f${index}`, values])),
				},
				{ noNullPrototype: true },
			);
			return fc.record({
				encoding: fc.constant(encoding),
				fields: fc.constant([{ name: 'key', length: 2 }, ...fields]),
				length: fc.constant(end),
				records: fc.array(record, { minLength: 1, maxLength: 4 }),
			});
		}),
);

test('random layouts and values go there and back, across encodings and width units', () =>
	fc.assert(
		fc.asyncProperty(
			files,
			fc.constantFrom('characters', 'bytes'),
			fc.constantFrom('crlf', 'lf', 'none'),
			fc.constantFrom('period', 'comma'),
			fc.integer({ min: 1, max: 99 }),
			async (file, widthUnit, lineEnding, decimalType, size) => {
				const options = {
					widthUnit,
					lineEnding,
					...(lineEnding === 'none' && { recordLength: file.length }),
				};
				const parameters = {
					...FIXED,
					encoding: file.encoding,
					decimalType,
					fieldsJson: file.fields,
					options,
				};
				const bytes = await write(file.records, parameters);
				if (widthUnit === 'bytes' && lineEnding === 'none') {
					expect(bytes).toHaveLength(file.length * file.records.length);
				}
				expect((await read(bytes, parameters, { stop: true, sizes: [size] })).records).toEqual(
					file.records,
				);
			},
		),
		SEEDED,
	));

describe('a header without fields', () => {
	const TABLE = 'Id  Name     City\n1   Ann Lee  Oslo\n22  Bo\n';
	const headed = { ...FIXED, firstRow: 'fieldNames' };

	test.each(
		Object.entries({
			plain: TABLE,
			'a title': `Customer list\n${TABLE}`,
			'a one-word title and an empty row': `Customers\n\n${TABLE}`,
			details: `Account: 4711\nPeriod:  January\n\n${TABLE}`,
			'an underline': TABLE.replace('\n', '\n--- -------- ----\n'),
		}),
	)('%s', async (_, text) => {
		expect((await read(text, headed, { stop: true })).records).toEqual([
			{ Id: '1', Name: 'Ann Lee', City: 'Oslo' },
			{ Id: '22', Name: 'Bo', City: '' },
		]);
	});

	test('a value across a boundary is a mismatch', async () => {
		expect((await read(`${TABLE}3   Christopher Rome\n`, headed)).rejections).toMatchObject([
			{ line: 4, field: 'Name', reason: 'boundary' },
		]);
	});
});

test('a title above a header is not taken for it, even at the right length', async () => {
	expect(
		(await read('Report\nA   B \nabcd12\n', { ...PAIR, firstRow: 'fieldNames' })).records,
	).toEqual([{ a: 'abcd', b: '12' }]);
});

test('a boundary inside a character is a mismatch', async () => {
	expect(
		(await read('abcéx\n', { ...PAIR, options: { widthUnit: 'bytes' } })).rejections,
	).toMatchObject([{ field: 'a', reason: 'boundary' }]);
});

test('without line ends, a record length notices a short last record', async () => {
	expect(await read('abcd12efgh34ijk', { ...PAIR, options: { recordLength: 6 } })).toMatchObject({
		lines: [1, 2],
		rejectedLines: [3],
	});
});

test.each(['skipLines', 'skipFooterLines'])(
	'%s does not swallow a file without line ends',
	async (option) => {
		expect(
			await failure(read('abcd12efgh34', { ...PAIR, options: { recordLength: 6, [option]: 1 } })),
		).toContain('no line ends');
	},
);

test('with the check off, surplus text is kept', async () => {
	expect((await read('abcd12more\n', { ...PAIR, rejectOnMismatch: false })).records).toEqual([
		{ a: 'abcd', b: '12', Field3: 'more' },
	]);
});

test('zeros stay in text', async () => {
	expect(
		(
			await read('0070', {
				...FIXED,
				fieldsJson: [{ name: 'a', length: 4, padWith: '0', alignment: 'right' }],
			})
		).records,
	).toEqual([{ a: '0070' }]);
});

test('writing refuses what would shift a record', async () => {
	expect(await failure(write([{ a: 'x\ny' }], PAIR))).toContain("'a' holds a line break");
	expect(await failure(write([{ a: 'é' }], PAIR))).toContain("'Width Unit' is not set");
	expect(await failure(write([{ a: 1 }], FIXED))).toContain('needs fields');
	expect(
		await writeText([{ a: 'abcé' }], {
			...PAIR,
			firstRow: 'fieldNames',
			options: { widthUnit: 'bytes', onOverflow: 'truncate' },
		}),
	).toBe('a   b \r\nabc   \r\n');
});
