import * as fc from 'fast-check';
import { SEEDED, read } from '../../../support/inMemory';

const pick = fc.constantFrom;
const two = (number) => String(number).padStart(2, '0');
const between = (min, max) => fc.integer({ min, max });
const joined = (...parts) => fc.tuple(...parts).map((all) => all.join(''));
const word = pick('Ann', 'Bo', 'Oslo', 'bolt', 'Łódź', 'red', 'Total', 'x', 'open', "O'Neil", 'B2');

/** Columns by which a header can be told from a record. */
const VALUES = {
	count: between(-5, 99_999).map(String),
	price: joined(between(-999, 999), pick('.'), between(0, 99).map(two)),
	betrag: joined(between(-999, 999), pick(','), between(0, 99).map(two)),
	cost: joined(pick('$'), between(1, 9), pick(',200.50')),
	day: joined(pick('2027-01-'), between(1, 28).map(two)),
	datum: joined(between(1, 28).map(two), pick('.03.2027')),
	time: joined(between(0, 23).map(two), pick(':'), between(0, 59).map(two)),
	'Sent at': joined(pick('2027-02-'), between(1, 28).map(two), pick(' 08:15:00')),
	mail: joined(pick('ann', 'bo.park'), pick('@example.com')),
	link: joined(pick('https://example.com/'), pick('a', 'b#c', '~d')),
};
const TEXTS = {
	name: word,
	'Full name': joined(word, pick(', ', ' '), word),
	tags: joined(word, pick('|', ';', ',', '#', '^'), word),
	note: pick(
		'',
		'',
		'see "notes"',
		'5" nail',
		"it's",
		'a; b',
		'two\nlines',
		'Re: x',
		'C:\\dir',
		'#1',
	),
};
const COLUMNS = { ...VALUES, ...TEXTS };

const tables = fc
	.tuple(
		fc.shuffledSubarray(Object.keys(COLUMNS), { minLength: 1, maxLength: 6 }),
		pick(1, 2, 3, 8, 70),
	)
	.chain(([names, length]) =>
		fc
			.array(fc.tuple(...names.map((name) => COLUMNS[name])), {
				minLength: length,
				maxLength: length,
			})
			.map((rows) => ({ names, rows: rows.filter((row) => row.some(Boolean)) })),
	);

const dialects = fc.record({
	delimiter: pick(
		',',
		',',
		';',
		';',
		'\t',
		'|',
		' ',
		'~',
		'^',
		'#',
		':',
		'\x01',
		'\x1f',
		'||',
		'~|~',
	),
	qualifier: pick('"', '"', "'"),
	qualifiesAll: fc.boolean(),
	backslashes: pick(false, false, true),
	lineEnd: pick('\n', '\r\n'),
});

/** Rows above the header. An empty list is an empty row. */
const preambles = pick(
	[],
	[],
	[],
	[['Sales report'], []],
	[['Sales, January 2027'], ['All regions'], []],
	[['Monthly sales report']],
	[['Account:', '4711'], ['Period:', 'January'], []],
	[['Statement'], [], ['Account', '4711'], ['Created', '2027-01-31'], []],
	['# exported', '# by a tool, version 2'],
);

function textOf(rows, { delimiter, qualifier, qualifiesAll, backslashes, lineEnd }) {
	const cell = (value) => {
		const isPlain = ![delimiter, qualifier, '\n'].some((mark) => value.includes(mark));
		const inside = backslashes
			? value.replaceAll('\\', '\\\\').replaceAll(qualifier, `\\${qualifier}`)
			: value.replaceAll(qualifier, qualifier + qualifier);
		return isPlain && !qualifiesAll ? value : qualifier + inside + qualifier;
	};
	const line = (row) => (typeof row === 'string' ? row : row.map(cell).join(delimiter));
	return rows.map((row) => line(row) + lineEnd).join('');
}

/** Files that are, byte for byte, also an ordinary file of another table. */
function hasTwin({ names, rows }, dialect, preamble, hasHeader) {
	const hasValues = names.some((name) => name in VALUES);
	const cells = rows.flat();
	// Words above words: nothing tells a header from a record, or a title from a column's name.
	if (!hasHeader && !hasValues) return true;
	if (names.length === 1 && (preamble.length > 0 || !hasHeader || dialect.qualifier === "'")) {
		return true;
	}
	// `Full name` above `Ann Lee` is one column, and so is `1,5` or `08:15`.
	if (' :#'.includes(dialect.delimiter) && !dialect.qualifiesAll) {
		if (!hasHeader || (!hasValues && (names.length === 2 || preamble.length > 0))) return true;
	}
	if (dialect.delimiter === ' ' && /^(?:day|datum) time$/.test(names.join(' '))) return true;
	// Single qualifiers count only where the first rows show them.
	if (dialect.qualifier === "'" && !textOf(rows.slice(0, 50), dialect).includes("'")) return true;
	// A doubled backslash shows no escape, unless a qualifier needs one too.
	return dialect.backslashes && cells.some((cell) => cell.includes('\\'));
}

test('a random table in a random dialect reads as itself, or the error names a setting', async () => {
	let [tried, refused] = [0, 0];
	await fc.assert(
		fc.asyncProperty(
			tables,
			dialects,
			preambles,
			pick(true, true, true, false),
			fc.boolean(),
			async (table, dialect, preamble, hasHeader, isPadded) => {
				fc.pre(table.rows.length > 0 && !hasTwin(table, dialect, preamble, hasHeader));
				const { names, rows } = table;
				const pad = (row) =>
					isPadded && Array.isArray(row) && dialect.delimiter !== ' '
						? Object.assign(
								names.map(() => ''),
								row,
							)
						: row;
				const text = textOf(
					[...preamble.map(pad), ...(hasHeader ? [names] : []), ...rows],
					dialect,
				);
				const outcome = await read(text, {}, { stop: true }).catch((error) => error);
				if (hasHeader) tried++;
				if (outcome instanceof Error) {
					if (hasHeader) refused++;
					expect(`${outcome.message} ${outcome.advice}`).toMatch(
						/'(?:Field Delimiter|Text Qualifier|First Row|Skip (?:Footer )?Lines|File Format)'/,
					);
					return;
				}
				const records = rows.map((row) =>
					Object.fromEntries(row.map((cell, at) => [names[at], cell])),
				);
				expect({ text, records: outcome.records }).toEqual({ text, records });
			},
		),
		{ ...SEEDED, numRuns: 3000 },
	);
	expect(refused / tried).toBeLessThan(0.02);
});
