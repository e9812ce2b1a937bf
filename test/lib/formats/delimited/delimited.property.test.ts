import { parse } from 'csv-parse/sync';
import * as fc from 'fast-check';
import iconv from 'iconv-lite';
import { DelimitedScanner } from '../../../../lib/formats/delimited/scanner';
import { openReader } from '../../../../lib/formats/open';
import { SEEDED, read, write } from '../../../support/inMemory';
import { reading } from '../../../support/settings';

const textOf = (pieces, maxLength) =>
	fc.array(fc.constantFrom(...pieces), { maxLength, size: 'max' }).map((all) => all.join(''));
const PIECES = [...'ab1 ,;|"\'\\^!#\t\r\n~é😀\x1a', '\r\n', '""', '||', '<e>', 'sep=', '\ufeff'];
const sizes = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1, maxLength: 5 });

const dialects = fc.record({
	delimiter: fc.constantFrom('comma', 'semicolon', 'tab', 'space', 'custom'),
	customDelimiter: fc.constantFrom('||', '|;|', '\\x1f'),
	textQualifier: fc.constantFrom('double', 'single', 'none', 'custom'),
	customTextQualifier: fc.constantFrom('~', '~~'),
	options: fc
		.tuple(
			fc.constantFrom({}, {}, { commentMarker: '#' }),
			fc.constantFrom(
				{},
				{},
				{ qualifierEscape: '\\' },
				{ delimiterEscape: '\\' },
				{ delimiterEscape: '\\', escapeForEscape: '\\' },
				{ delimiterEscape: '<e>', escapeForEscape: '<e>' },
				{ delimiterEscape: '^', qualifierEscape: '\\', escapeForEscape: '!' },
			),
		)
		.map((parts) => Object.assign({}, ...parts)),
});

const readParameters = fc
	.tuple(
		fc.oneof(
			dialects,
			fc.constant({ options: {} }),
			fc.constant({ fileFormat: 'fixedWidth', options: {} }),
		),
		fc.record({ firstRow: fc.constantFrom('data', 'fieldNames'), rejectOnMismatch: fc.boolean() }),
		fc.record(
			{
				strictQualifiers: fc.boolean(),
				keepEmptyRows: fc.boolean(),
				skipLines: fc.nat(2),
				skipFooterLines: fc.nat(2),
				headerRows: fc.constantFrom(1, 2),
				recordLength: fc.constantFrom(3, 7),
			},
			{ requiredKeys: [] },
		),
	)
	.map(([dialect, more, options]) => ({
		...dialect,
		...more,
		options: { ...dialect.options, ...options },
	}));

const outcomeOf = (work) =>
	work.catch((error) => {
		if (error.name !== 'FlatFileError') throw error;
		return error.message;
	});

test('where the input is cut never changes the result', () =>
	fc.assert(
		fc.asyncProperty(
			textOf(PIECES, 60),
			fc.constantFrom(1, 1, 1, 40),
			readParameters,
			sizes,
			async (text, times, parameters, cuts) => {
				// Repeats carry the text past the rows that are sampled before reading begins.
				const input = `${text}\n`.repeat(times - 1) + text;
				expect(await outcomeOf(read(input, parameters, { sizes: cuts }))).toEqual(
					await outcomeOf(read(input, parameters)),
				);
			},
		),
		{ ...SEEDED, numRuns: 1500 },
	));

test('the scanner finds the same rows however it is fed', () =>
	fc.assert(
		fc.property(textOf(PIECES, 80), dialects, sizes, (text, parameters, cuts) => {
			const { dialect } = reading(parameters);
			const scan = (lengths) => {
				const scanner = new DelimitedScanner(dialect);
				const rows = [];
				for (let at = 0, turn = 0; at <= text.length; turn++) {
					scanner.feed(text.slice(at, (at += lengths[turn % lengths.length])), at > text.length);
					for (let found; (found = scanner.next()) !== 'none';) {
						rows.push([found, scanner.rowLine, scanner.raw, found === 'row' && scanner.cells]);
					}
				}
				return rows;
			};
			expect(scan(cuts)).toEqual(scan([Infinity]));
		}),
		{ ...SEEDED, numRuns: 3000 },
	));

test('runs of ordinary rows give what a close look at each row gives', async () => {
	const odd = fc.oneof(
		textOf(PIECES, 8),
		fc.constantFrom('', ',,', 'identity,name,n', 'Total,,3', '# note', 'REM,x,1', 'x,y,z', '1,2'),
		fc.constantFrom('\ufeff1,a,2', '1,"a""b",', '1,"a\nb",2', '1,a"b,2', '1,a\\,b,2', '1, "a",2'),
	);
	const ordinary = fc.constantFrom('1,Ann,5', '2,"Lee, Bo",', '-3, é ,"7"', '"4","",8');
	const parameters = fc.record(
		{
			rejectOnMismatch: fc.boolean(),
			fieldsJson: fc.constant([{ name: 'identity', type: 'integer' }]),
			options: fc.record(
				{
					commentMarker: fc.constantFrom('#', 'REM'),
					delimiterEscape: fc.constant('\\'),
					trimValues: fc.boolean(),
					keepEmptyRows: fc.boolean(),
					maxRecords: fc.integer({ min: 130, max: 160 }),
				},
				{ requiredKeys: [] },
			),
		},
		{ requiredKeys: [] },
	);
	const offerRows = jest.spyOn(DelimitedScanner.prototype, 'offerRows');
	await fc.assert(
		fc.asyncProperty(
			fc.constantFrom('', '', '# export\n'),
			fc.array(fc.oneof(odd, ordinary, ordinary, ordinary), { maxLength: 40, size: 'max' }),
			fc.constantFrom('\n', '\r\n', '\r'),
			parameters,
			fc.integer({ min: 20, max: 120 }),
			async (top, rows, lineEnd, parameters, size) => {
				const sampled = Array(130).fill('10,Ann Lee,5');
				const text = top + ['identity,name,n', ...sampled, ...rows].join(lineEnd);
				// A file this short is one step if it comes whole, and a run never begins in the first.
				expect(await outcomeOf(read(text, parameters, { sizes: [size] }))).toEqual(
					await outcomeOf(read(text, parameters)),
				);
			},
		),
		{ ...SEEDED, numRuns: 500 },
	);
	const inRuns = offerRows.mock.results.reduce((sum, { value }) => sum + value, 0);
	offerRows.mockRestore();
	expect(inRuns).toBeGreaterThan(1000);
});

test.each([
	['bare', 'x'.repeat(50_000)],
	['qualified', `"${'x\n'.repeat(25_000)}"`],
])('after a long %s value, the reader catches up with the bytes', (_, long) => {
	const rows = (count) => '1,Ann\n'.repeat(count);
	const bytes = Buffer.from(`id,name\n${rows(30_000)}2,${long}\n${rows(30_000)}`);
	const reader = openReader(reading({}), 'a.csv');
	let records = 0;
	const sink = { record: () => records++ };
	for (let at = 0; at < bytes.length; at += 1000) {
		reader.feed(bytes.subarray(at, at + 1000), false);
		while (reader.drain(sink, 100));
	}
	expect(records).toBeGreaterThanOrEqual(60_000);
});

test('doubled qualifiers and line breaks read the same in short and long values', async () => {
	const notes = [0, 1, 4088, 4089, 4090, 4091, 4092, 4093, 4094, 4095, 9000].map(
		(length) => `"a\r\n${'x'.repeat(length)}"\n"`,
	);
	const rows = notes.map((note) => `"${note.replaceAll('"', '""')}",1\n`);
	const { records, rejections } = await read(`note,n\n${rows.join('')}"b\nc","d"e\n`, {
		delimiter: 'comma',
	});
	expect(records).toEqual(notes.map((note) => ({ note, n: '1' })));
	expect(rejections[0]).toMatchObject({ line: 2 + 3 * notes.length, raw: '"b' });
});

const tables = (pieces) =>
	fc.integer({ min: 1, max: 4 }).chain((width) =>
		fc.array(fc.array(textOf(pieces, 5), { minLength: width, maxLength: width }), {
			minLength: 1,
			maxLength: 6,
		}),
	);
const recordsOf = (rows, prefix = 'c') =>
	rows.map((row) =>
		Object.fromEntries(row.map((value, index) => [`${prefix}${index + 1}`, value])),
	);

test('write then read is the identity across dialects, or the write is refused', async () => {
	let refused = 0;
	const writeOptions = fc.record({
		lineEnding: fc.constantFrom('crlf', 'lf', 'cr'),
		qualify: fc.constantFrom('needed', 'text', 'all'),
		addBom: fc.boolean(),
	});
	await fc.assert(
		fc.asyncProperty(
			tables(PIECES),
			dialects,
			writeOptions,
			fc.constantFrom('data', 'fieldNames'),
			async (rows, dialect, more, firstRow) => {
				const records = recordsOf(rows, 'Field');
				const parameters = {
					...dialect,
					firstRow,
					options: { ...dialect.options, ...more, guardFormulas: false },
				};
				const bytes = await outcomeOf(write(records, parameters));
				if (typeof bytes === 'string') {
					const hasEscapes = dialect.options.qualifierEscape || dialect.options.delimiterEscape;
					expect(hasEscapes || ['none', 'custom'].includes(dialect.textQualifier)).toBeTruthy();
					return void refused++;
				}
				expect((await read(bytes, parameters, { stop: true })).records).toEqual(records);
			},
		),
		{ ...SEEDED, numRuns: 3000 },
	);
	expect(refused).toBeLessThan(1200);
});

test('what Write makes with its defaults, Read takes back with its own', () =>
	fc.assert(
		fc.asyncProperty(
			tables(PIECES),
			fc.constantFrom('comma', 'semicolon', 'tab', 'pipe'),
			fc.constantFrom('c', 'a,b ', 'x;'),
			async (rows, delimiter, prefix) => {
				const records = recordsOf(rows, prefix);
				const bytes = await write(records, { delimiter, options: { guardFormulas: false } });
				expect((await read(bytes, {}, { stop: true })).records).toEqual(records);
			},
		),
		{ ...SEEDED, numRuns: 1500 },
	));

test('well-formed CSV reads as csv-parse reads it', () =>
	fc.assert(
		fc.asyncProperty(
			tables([...'ab1 ,;"\r\né😀']),
			fc.constantFrom('\n', '\r\n'),
			fc.boolean(),
			async (rows, lineEnd, quoteAll) => {
				const cell = (value) =>
					quoteAll || /[",\r\n]|^ *$/.test(value) ? `"${value.replaceAll('"', '""')}"` : value;
				const text = rows.map((row) => row.map(cell).join(',')).join(lineEnd);
				const { records } = await read(
					text,
					{ delimiter: 'comma', firstRow: 'data' },
					{ stop: true },
				);
				expect(records.map(Object.values)).toEqual(parse(text));
			},
		),
		SEEDED,
	));

test('arbitrary bytes end in records or in an error of our own', () =>
	fc.assert(
		fc.asyncProperty(
			fc.uint8Array({ maxLength: 200, size: 'max' }),
			readParameters,
			fc.constantFrom('utf8', 'cp28591', 'utf16', 'shiftjis'),
			async (bytes, parameters, encoding) => {
				const outcome = await outcomeOf(read(bytes, { ...parameters, encoding }));
				expect(await outcomeOf(read(bytes, { ...parameters, encoding }, { sizes: [3] }))).toEqual(
					typeof outcome === 'string' ? expect.stringMatching(/^in\.csv/) : outcome,
				);
				if (typeof outcome === 'string') return expect(outcome).toMatch(/^in\.csv, line \d+: /);
				// Each rejection is text from the file, and no line is reported twice.
				const text = iconv.decode(Buffer.from(bytes), encoding);
				for (const { raw } of outcome.rejections) expect(text).toContain(raw);
				const lines = [...outcome.lines, ...outcome.rejectedLines];
				expect(new Set(lines).size).toBe(lines.length);
			},
		),
		{ ...SEEDED, numRuns: 1500 },
	));

test('every line of a damaged file is in a record, a rejection, a comment or a skipped row', () => {
	const valid =
		'# export\nid,name,note\n1,"Lee, Ann",x\n\n2,Bo,"two\nlines"\n,,\n3,"5"" nail",z\n4,Cy,\n';
	const edits = fc.array(
		fc.tuple(fc.nat(valid.length), fc.nat(2), fc.constantFrom('', ...'",\n\r #x')),
		{ maxLength: 5 },
	);
	return fc.assert(
		fc.asyncProperty(edits, fc.boolean(), async (changes, rejectOnMismatch) => {
			const text = changes.reduce(
				(all, [at, cut, insert]) => all.slice(0, at) + insert + all.slice(at + cut),
				valid,
			);
			const parameters = {
				delimiter: 'comma',
				firstRow: 'data',
				rejectOnMismatch,
				options: { commentMarker: '#' },
			};
			const { records, lines, rejections } = await read(text, parameters);
			const spans = [
				...records.map((record, index) => [lines[index], Object.values(record).join()]),
				...rejections.map(({ line, raw }) => [line, raw]),
			];
			const covered = spans.flatMap(([line, content]) =>
				content.split(/\r\n?|\n/).map((_, offset) => line + offset),
			);
			expect(new Set(covered).size).toBe(covered.length);
			const leftOver = text.split(/\r\n?|\n/).filter((_, index) => !covered.includes(index + 1));
			expect(leftOver.filter((line) => !/^#|^[ ,]*$/.test(line))).toEqual([]);
			if (!rejectOnMismatch) expect(rejections).toEqual([]);
		}),
		{ ...SEEDED, numRuns: 2000 },
	);
});
