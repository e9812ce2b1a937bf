import * as fc from 'fast-check';
import { LONG_TEXT } from '../../../lib/formats/textOutput';
import { DateTime } from 'luxon';
import { SEEDED, read, write } from '../../support/inMemory';
import { withProfile } from '../../support/settings';
import { appended } from '../../support/writing';

// What Write accepts reads back as the same value. One profile drives both directions.

const ZONE = 'America/New_York';
const some = (keys) => fc.record(keys, { requiredKeys: [], noNullPrototype: true });
const all = (keys) => fc.record(keys, { noNullPrototype: true });
const pick = fc.constantFrom;
const mostly = (usual, rare, times = 8) =>
	fc.oneof({ arbitrary: usual, weight: times }, { arbitrary: rare, weight: 1 });

const PLAIN = [...'abXY019 '];
const AWKWARD = [...',;|\t"\'\\#*-=.~é€¥東😀\r\n\x1a\ufeff\u00a0\x85\0', '\r\n', '\ud83d', 'NULL'];
const text = fc.string({ unit: mostly(pick(...PLAIN), pick(...AWKWARD), 5), maxLength: 5 });
const longText = text.map((start) => `${start}${'long words '.repeat(LONG_TEXT / 10)}${start}`);

const units = mostly(fc.integer({ min: -99_999, max: 99_999 }), fc.maxSafeInteger(), 20);
const exact = (count, scale) => {
	const digits = String(Math.abs(count)).padStart(scale + 1, '0');
	return `${count < 0 ? '-' : ''}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
};
const instants = fc
	.integer({ min: -40_000_000, max: 66_000_000 })
	.map((minutes) => DateTime.fromSeconds(minutes * 60, { zone: ZONE }));
const signs = pick({}, {}, { overpunch: true }, { format: 'CR/DR' });
const numberPadding = pick({}, {}, { padWith: '0' }, { padWith: '*' }, { alignment: 'left' });
const merged = (...parts) => fc.tuple(...parts).map((each) => Object.assign({}, ...each));

/** Each is a field's keys, with the values that are offered to it. */
const KINDS = {
	text: [
		some({
			alignment: pick('left', 'right'),
			padWith: pick('.', '-=', '*'),
			required: mostly(fc.constant(false), fc.constant(true)),
		}),
		mostly(text, longText, 30),
	],
	integer: [merged(signs, numberPadding), units],
	number: [
		merged(
			signs,
			numberPadding,
			pick({}, { impliedDecimals: 2 }, { decimals: 2 }, { decimals: 4 }),
		),
		mostly(
			units.map((count) => count / 100),
			fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0),
			20,
		),
	],
	decimal: [
		merged(signs, numberPadding, pick({}, { impliedDecimals: 3 }, { decimals: 3 })),
		units.map((count) => exact(count, 3)),
	],
	boolean: [
		some({ format: pick('Y/N', '1/0', 'ja/nein', 'X/-'), padWith: pick('0', '-') }),
		fc.boolean(),
	],
	date: [
		some({
			format: pick('ddMMyyyy', 'MM.dd.yyyy', 'dd/MM/yy', 'd MMM yyyy', 'yyyyooo', 'dMyyyy'),
			padWith: pick('0', '.'),
		}),
		instants.map((instant) => instant.toISODate()),
	],
	dateTime: [
		some({
			format: pick(
				'yyyyMMddHHmm',
				'dd.MM.yyyy HH:mm:ss',
				"yyyy-MM-dd'T'HH:mm:ss'Z'",
				'M/d/yyyy h:mm a',
				'yyyy-MM-dd HH:mm ZZ',
			),
		}),
		instants.map((instant) => instant.toISO()),
	],
};

const column = pick(...Object.keys(KINDS), 'text', 'text').chain((type) => {
	const [keys, values] = KINDS[type];
	return all({
		field: keys.map((given) => ({ type, ...given })),
		values: fc.array(mostly(values, fc.constant(null)), { minLength: 4, maxLength: 4 }),
		length: mostly(fc.constant(60), pick(2, 6, 8), 12),
		gap: pick(0, 0, 2),
	});
});
const columns = fc.array(column, { minLength: 1, maxLength: 4 });

const everyFormat = some({
	encoding: pick('utf8', 'utf8', 'utf16', 'utf16be', 'windows1252', 'shiftjis', 'ascii', 'ibm037'),
	lineEnding: pick('crlf', 'lf', 'cr'),
	addBom: fc.boolean(),
});
const everyTable = some({
	firstRow: pick('data', 'fieldNames'),
	decimalType: pick('period', 'comma'),
	commentMarker: pick('#', 'a', '1'),
	nullValues: fc.constant('NULL'),
	keepEmptyRows: fc.boolean(),
});
const delimited = merged(
	all({ fileFormat: fc.constant('delimited'), guardFormulas: fc.constant(false) }),
	pick(
		...['comma', 'semicolon', 'tab', 'pipe', 'space'].map((delimiter) => ({ delimiter })),
		...['||', '§', '\\x1f'].map((customDelimiter) => ({ delimiter: 'custom', customDelimiter })),
	),
	all({ textQualifier: pick('double', 'double', 'single', 'none') }),
	some({ qualify: pick('needed', 'text', 'all'), trimValues: fc.boolean() }),
	pick({}, {}, { qualifierEscape: '\\' }, { delimiterEscape: '\\', escapeForEscape: '\\' }),
);
const fixedWidth = merged(
	all({ fileFormat: fc.constant('fixedWidth') }),
	some({ widthUnit: pick('characters', 'bytes'), raggedLines: fc.boolean() }),
	pick({}, {}, { recordLength: 260 }, { recordLength: 260, lineEnding: 'none' }),
);

function fieldsOf(drawn, isFixed, start = 0) {
	let end = start;
	return drawn.map(({ field, length, gap }, index) => {
		const place = { offset: (end += gap + length) - length, length };
		return { name: `f${index}`, ...field, ...(isFixed && place) };
	});
}

const recordsOf = (drawn, more) =>
	[0, 1, 2, 3].map((row) => ({
		...more,
		...Object.fromEntries(drawn.map(({ values }, index) => [`f${index}`, values[row]])),
	}));

/** The value apart from what a format cannot tell: its padding, a null in text, the zone's name. */
function meaning(value, { type }, profile) {
	if (type === 'dateTime') return value && Date.parse(value);
	if (type !== 'text') return value;
	const { fileFormat, trimValues, textQualifier } = profile;
	const isTrimmed = fileFormat === 'fixedWidth' || (trimValues && textQualifier === 'none');
	return isTrimmed ? (value ?? '').trim() : (value ?? '');
}

/** Counts how often a write is accepted, so that a writer cannot pass by refusing everything. */
async function expectRoundTrips(cases, leastAccepted, check) {
	let accepted = 0;
	const numRuns = 400;
	await fc.assert(
		fc.asyncProperty(
			cases,
			fc.nat(4),
			fc.integer({ min: 1, max: 400 }),
			async (drawn, cut, size) => {
				const parameters = withProfile(drawn.profile);
				const { records } = drawn;
				let bytes;
				try {
					bytes = await write(cut > 0 ? records.slice(0, cut) : records, parameters, 'out', ZONE);
					if (cut > 0) bytes = await appended(bytes, records.slice(cut), parameters, ZONE);
				} catch (error) {
					if (error.name === 'FlatFileError') return;
					throw error;
				}
				accepted++;
				const how = { stop: true, sizes: [size], timeZone: ZONE };
				check((await read(bytes, parameters, how)).records, drawn);
			},
		),
		{ ...SEEDED, numRuns },
	);
	expect(accepted / numRuns).toBeGreaterThan(leastAccepted);
}

function expectSameFields(found, { records, profile }) {
	const meanings = (record) => {
		const { fields } = profile.recordTypes?.find(({ name }) => name === record._type) ?? profile;
		return [record._type, fields.map((field) => meaning(record[field.name], field, profile))];
	};
	expect(found.map(meanings)).toEqual(records.map(meanings));
}

describe.each(Object.entries({ delimited, fixedWidth }))('%s', (name, own) => {
	const isFixed = name === 'fixedWidth';
	const settings = merged(everyFormat, everyTable, own);

	test('fields of every type', () =>
		expectRoundTrips(
			fc.tuple(settings, columns).map(([given, drawn]) => ({
				profile: { ...given, fields: fieldsOf(drawn, isFixed) },
				records: recordsOf(drawn),
			})),
			0.3,
			expectSameFields,
		));

	test('record types, whose codes may overlap', () =>
		expectRoundTrips(
			fc
				.tuple(
					settings,
					fc.uniqueArray(pick('H', 'HD', '@T', '1', '10'), { minLength: 2, maxLength: 2 }),
					columns,
					columns,
				)
				.map(([given, codes, ...drawn]) => ({
					profile: {
						...given,
						recordTypes: codes.map((value, index) => ({
							name: `t${index}`,
							match: isFixed ? { offset: 0, value } : { field: 0, value },
							fields: [
								...(isFixed ? [] : [{ name: 'code', type: 'text' }]),
								...fieldsOf(drawn[index].slice(0, 2), isFixed, 2 * value.length),
							],
						})),
					},
					records: drawn.flatMap((each, index) =>
						recordsOf(each.slice(0, 2), { _type: `t${index}`, code: codes[index] }).slice(2),
					),
				})),
			0.3,
			expectSameFields,
		));
});

test('JSON Lines', () => {
	const value = fc.oneof(
		text,
		longText,
		fc.jsonValue({ maxDepth: 2, stringUnit: 'grapheme-ascii' }),
		fc.constant(Infinity),
	);
	const record = fc.dictionary(text, value, { minKeys: 1, maxKeys: 2, noNullPrototype: true });
	return expectRoundTrips(
		all({
			profile: everyFormat.map((given) => ({ ...given, fileFormat: 'jsonLines' })),
			records: fc.array(record, { minLength: 1, maxLength: 3 }),
		}),
		0.2,
		// JSON has no negative zero.
		(found, { records }) => {
			expect(found).toEqual(JSON.parse(JSON.stringify(records)));
			expect(JSON.stringify(records, (_, each) => (each === Infinity ? 'lost' : each))).toBe(
				JSON.stringify(found),
			);
		},
	);
});

test('Text Content', () =>
	expectRoundTrips(
		all({
			profile: everyFormat.map((given) => ({ ...given, fileFormat: 'text' })),
			records: mostly(text, longText).map((rest) => [{ content: `text${rest}` }]),
		}),
		0.6,
		(found, { records }) =>
			expect(found.map(({ content }) => content)).toEqual([records[0].content]),
	));
