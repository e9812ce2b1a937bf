import * as fc from 'fast-check';
import { parseCopybook } from '../../../lib/layout/copybook/parseCopybook';
import { allFields } from '../../../lib/layout/nested/tree';
import { SEEDED, failure, read, write } from '../../support/inMemory';

/** Each value as `NAME offset+length`. */
const placesOf = (copybook) =>
	allFields(parseCopybook(copybook).records[0].fields)
		.filter(({ storage, isFiller }) => storage && !isFiller)
		.map(({ name, offset, length }) => `${name.toUpperCase()} ${offset}+${length}`);

const LINES = [
	' 01  ORDER-REC.',
	"*    The order's head. 05 OLD PIC X.",
	"     05  KIND            PIC X(2) VALUE 'A.'.",
	"         88  IS-OPEN     VALUES 'A.', 'B' THRU 'D'.",
	'     05  AMOUNT          PIC S9(5)V99',
	'                         USAGE IS COMPUTATIONAL-3.',
	'/',
	'     05  ITEMS           OCCURS',
	'                         10 TIMES INDEXED BY IX.',
	'         10  SKU         PIC',
	'                         999.',
	'     05  TOTAL           PIC ZZ,ZZ9.99-.',
	' 66  BOTH RENAMES KIND THRU AMOUNT.',
	' 77  COUNTER             PIC 9.',
];
const PLACES = ['KIND 0+2', 'AMOUNT 2+4', 'SKU 6+3', 'TOTAL 36+10'];
const number = (index, width = 6) => String(100 * (index + 1)).padStart(width, '0');
const card = (line, index) => `${line.padEnd(66)}ORDR${number(index, 4)}`;
const eachLine = (change) => LINES.map(change).join('\n');
const PLAIN = eachLine((line) => `      ${line}`);

test.each(
	Object.entries({
		'a blank margin': PLAIN,
		'sequence numbers': eachLine((line, at) => number(at) + line),
		'short sequence numbers': eachLine((line, at) => String(at + 1).padStart(6) + line).replace(
			/^ +\d+(?= +(?:US|999|10 T))/gm,
			'      ',
		),
		'tags in the margin': eachLine((line) => `CHG01A${line}`),
		'line numbers of an editor': eachLine((line, at) => `${number(at, 8)}       ${line}`),
		'card names': eachLine((line, at) => number(at) + card(line, at)),
		'remarks past column 72': eachLine((line) => `      ${line.padEnd(66)}see the manual`),
		'no margin': LINES.join('\n'),
		'no margin, but card names': eachLine(card),
		'no indentation': eachLine((line) => line.trim()),
		'a first line that lost its margin': PLAIN.trim(),
		tabs: eachLine((line) => line.replace(/ +/g, '\t')),
		'lower case': PLAIN.toLowerCase(),
		'CRLF, a byte order mark and hard spaces': `\ufeff${PLAIN.replaceAll('\n', '\r\n').replaceAll('  ', '\u00a0 ')}`,
		'one line': LINES.filter((line) => line[0] === ' ').join(''),
		'code past column 72': eachLine((line) => (line[0] === ' ' ? ' '.repeat(44) + line : line)),
		'inline remarks': eachLine((line) => `      ${line} *> it's 05 X PIC X.`),
		'no level 01': PLAIN.replace(/.*\n/, ''),
		'no last period': PLAIN.slice(0, -1),
		'an FD and a listing directive': `       FILE SECTION.\n       FD ORDERS RECORDING MODE F.\n       EJECT\n${PLAIN}`,
		'a continued word': PLAIN.replace('COMPUTATIONAL', 'COMPUTA\n      -    TIONAL'),
	}),
)('a copybook with %s', (_, copybook) => expect(placesOf(copybook)).toEqual(PLACES));

test('a continued literal keeps its spaces up to column 72', async () => {
	const copybook = `${' '.repeat(45)}05 A PIC X(9) VALUE 'it''\n      -    's'. 05 B PIC X.`;
	const file = await write([{ B: '|' }], { fileFormat: 'copybook', copybook, encoding: 'utf8' });
	expect(file.toString()).toBe("it'  s   |");
});

test("slack bytes follow IBM's rules", () => {
	const copybook = `01 R. 05 A PIC X. 05 T OCCURS 2. 10 B PIC X. 10 C PIC S9(6) COMP SYNC.
		10 D PIC S999 COMP SYNC. 10 E PIC X(5). 05 F PIC S9(18) COMP SYNC. 05 G PIC X SYNC.`;
	expect(placesOf(copybook)).toEqual([
		'A 0+1',
		'B 1+1',
		'C 4+4',
		'D 8+2',
		'E 10+5',
		'F 36+8',
		'G 44+1',
	]);
});

test('names that repeat, or are reserved elsewhere, are kept', () => {
	expect(placesOf('05 TYPE PIC X. 05 TYPE PIC X. 05 PIC X. 05 :P:-1ST PIC X.')).toEqual([
		'TYPE 0+1',
		'TYPE_2 1+1',
		':P:-1ST 3+1',
	]);
});

test.each([
	['05 B USAGE POINTER.', '"POINTER" is a usage that is not supported'],
	['05 B PIC 9 COMP-7.', '"COMP-7" is not supported'],
	['05 B PIC G(2).', '"G(2)" is not a picture that is supported'],
	['05 B PIC N(2).', '"N(2)" is double-byte'],
	['05 B PIC +9.9E+99.', '"+9.9E+99" is not a picture'],
	['05 B PIC 9(39).', '"9(39)" has more than 38 digits'],
	['05 B PIC X(0).', '"X(0)" is not a picture'],
	['05 B PIC X COMP-3.', '"COMP-3" does not go with the picture X'],
	['05 B PIC X SIDEWAYS.', '"SIDEWAYS" is not a clause'],
	['05 B PIC X 05 C PIC X.', '"05" starts an entry, but the one before it lacks its period'],
	["88 B VALUE 'a' 05 C PIC X.", '"C" is not a value'],
	["05 B PIC X VALUE 'a.", `"'a." lacks its closing quote`],
	['05 B.', '"B" has neither a picture'],
	['10 B PIC X.', '"B" lies within A'],
	['COPY OTHER.', '"COPY" names another copybook'],
	['55 B PIC X.', '"55" is not a level number'],
	['05 B REDEFINES C PIC X.', '"C" is not the field straight before B'],
	['05 B PIC X OCCURS 2 DEPENDING ON N.', '"N" is not a field of the record'],
	['05 B PIC X OCCURS 2 DEPENDING ON A.', '"A" is not a whole number'],
	['05 B PIC X OCCURS 2 DEPENDING ON N. 05 N PIC 9.', '"N" must come before B'],
	['05 B PIC X OCCURS 0 TO 2.', '"B" has a range of entries'],
	['05 B PIC X(999999999).', '"X(999999999)" is longer than 16 MiB'],
	['05 B OCCURS 99999. 10 C PIC X(9) OCCURS 99999.', '"B" ends past 16 MiB'],
])('refuses %s', async (line, words) => {
	expect(await failure(() => parseCopybook(`01 R. 05 A PIC X.\n${line}`))).toContain(
		`'Copybook', line 2: ${words}`,
	);
});

test('a mutated copybook gives a layout that works, or a refusal with its line', async () => {
	const rich = `${PLAIN}\n       01 OTHER-REC. 05 KIND PIC XX VALUE 'Z'. 05 N PIC 9 COMP SYNC.
		05 L OCCURS 0 TO 3 DEPENDING ON N OF OTHER-REC. 10 A PIC X(4) JUST.
		10 B REDEFINES A. 15 C PIC S9V9 SIGN LEADING SEPARATE. 05 D COMP-2. 05 E PIC $$9.9CR BLANK ZERO.`;
	const pieces = rich.match(/\s+|[\w-]+|./g);
	const insertion = fc.oneof(
		fc.constantFrom(...pieces),
		fc.constantFrom(
			'',
			'\n      -',
			'999999999',
			'"',
			'(',
			'*',
			'FILLER',
			'__proto__',
			'constructor',
		),
		fc.string({ unit: 'binary', maxLength: 3 }),
	);
	const mutations = fc.array(fc.tuple(fc.nat(pieces.length - 1), fc.nat(3), insertion), {
		minLength: 1,
		maxLength: 3,
	});
	const outcomes = { layout: 0, refusal: 0 };
	await fc.assert(
		fc.asyncProperty(mutations, async (changes) => {
			const mutated = [...pieces];
			for (const [at, dropped, added] of changes) mutated.splice(at, dropped, added);
			const copybook = mutated.join('');
			let layout;
			try {
				layout = parseCopybook(copybook);
			} catch (error) {
				outcomes.refusal++;
				expect(error).toMatchObject({
					kind: 'settings',
					message: expect.stringMatching(/^'Copybook', line \d+: "/),
				});
				return;
			}
			outcomes.layout++;
			const parameters = { fileFormat: 'copybook', copybook };
			const items = layout.records.map(({ name }) => ({ _type: name }));
			await write(items, parameters)
				.then((file) => read(file, parameters))
				.catch((error) => expect(error.name).toBe('FlatFileError'));
		}),
		{ ...SEEDED, numRuns: 3000 },
	);
	expect(Math.min(outcomes.layout, outcomes.refusal)).toBeGreaterThan(200);
});
