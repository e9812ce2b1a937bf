import iconv from 'iconv-lite';
import { scratch, tree } from '../../../support/disk';
import { failure, jobOf, read, write } from '../../../support/inMemory';
import { inspected } from '../../../support/inspecting';
import { writeToDisk } from '../../../support/writing';

const hex = (text) => Buffer.from(text.replaceAll(' ', ''), 'hex');
const ebcdic = (text) => iconv.encode(text, 'ibm037');
const withCopybook = (copybook, options = {}, more = {}) => ({
	fileFormat: 'copybook',
	copybook,
	options,
	...more,
});
const recordsOf = async (bytes, parameters) =>
	(await read(bytes, parameters, { stop: true, sizes: [3] })).records;
const refusalOf = (bytes, parameters) => failure(recordsOf(bytes, parameters));

async function expectBothWays(bytes, parameters, items) {
	expect(await recordsOf(bytes, parameters)).toEqual(items);
	expect((await write(items, parameters)).toString('hex')).toBe(bytes.toString('hex'));
}

describe('values', () => {
	const field = (clauses, options, more) => withCopybook(`05 V ${clauses}.`, options, more);

	test.each([
		['PIC S9(3)PP COMP-3', '123d', -12300],
		['PIC SVPP9(3) COMP', 'ff85', '-0.00123'],
		['PIC 9(4) COMP-3', '01234f', 1234],
		['PIC 9(4) COMP-6', '1234', 1234],
		['PIC 9(4) COMP-5', 'ffff', 65535],
		['PIC S9(4) COMP-9', 'feff', -2],
		['PIC 9(5) COMP-X', '01e240', 123456],
		['PIC S9(18) COMP-0', 'f21f494c589c0001', '-999999999999999999'],
		['PIC S9(19)V9 COMP', 'fa9438a1d29cf00001', '-9999999999999999999.9'],
		['PIC S9(3) COMP-3', '0000', null],
		['PIC S9(3)', '404040', null],
		['PIC 999 BLANK WHEN ZERO', '404040', 0],
		['PIC S9.9 SIGN LEADING SEPARATE', '60f14bf5', '-1.5'],
		['PIC S9.9', 'f14bd5', '-1.5'],
		['PIC -$$9', '60405bf7', -7],
		['PIC 990', 'f1f2f0', 12],
		['PIC Z.ZZ9,99', 'f14bf2f3f46bf5f0', '1234.50'],
		['PIC N(3) USAGE NATIONAL', '6771 0041 0020', '東A'],
		['COMP-1', 'c276a000', -118.625],
		['COMP-1', '4019999a', 0.1],
		['COMP-2', '401999999999999a', 0.1],
		['COMP-2', '4110000000000000', 1],
	])('%s holds %s as %j', (clauses, bytes, V) =>
		expectBothWays(hex(bytes), field(clauses), [{ V }]),
	);

	test.each([
		['PIC S999 COMP-3', '123b', -123],
		['PIC S999 COMP-3', '000d', 0],
		['PIC 999', 'f1f2c3', 123],
		['PIC 999', '4040f3', 3],
		['PIC 99 COMP', '7530', 30000],
		['PIC X(4)', '00c14000', 'A'],
	])('%s also reads %s as %j', async (clauses, bytes, V) => {
		expect(await recordsOf(hex(bytes), field(clauses))).toEqual([{ V }]);
	});

	test.each([
		['PIC S999 COMP-3', '1234'],
		['PIC 999 COMP-3', '123d'],
		['PIC 99 COMP-3', '123f'],
		['PIC 999', 'f1f2d3'],
		['PIC S999', 'f140c3'],
		['PIC S999', 'c1f2f3'],
		['PIC S99 SIGN TRAILING SEPARATE', 'f1f2f3'],
		['PIC ZZ9.99', 'f1f2f3f4f5f6'],
		['PIC Z,ZZ9', 'f1f2f36bf4'],
		['PIC 9(15) COMP', '7fffffffffffffff'],
	])('%s rejects %s', async (clauses, bytes) => {
		const { rejections } = await read(hex(bytes), field(clauses));
		expect(rejections).toMatchObject([{ line: 1, field: 'V', reason: 'type', raw: bytes }]);
	});

	test.each([
		['PIC 99', 100, 'does not fit'],
		['PIC 99 COMP', 100, 'does not fit'],
		['PIC 99 COMP-5', 65536, 'does not fit'],
		['PIC 99 COMP-3', -1, 'no sign'],
		['PIC ZZ9', -1, 'no sign'],
		['PIC 9V9', 1.25, '1 decimal'],
		['PIC 9PP', 150, 'multiple of 100'],
		['PIC 9(18)', 2 ** 53 + 2, 'exact'],
		['PIC 9 COMP', null, 'empty'],
		['PIC 9', 'x', 'not a number'],
		['COMP-1', 1e80, 'range'],
		['PIC XX', 'abc', '3 bytes'],
		['PIC XX', '€', 'ibm037'],
		['PIC X(9)', { a: 1 }, 'an object'],
		['PIC X OCCURS 2', ['a', 'b', 'c'], 'at most 2'],
		['PIC X OCCURS 2', 'a', 'not a list'],
	])('%s refuses to hold %j', async (clauses, V, words) => {
		expect(await failure(write([{ V }], field(clauses)))).toMatch(
			new RegExp(`item 1: 'V' .*${words}`),
		);
	});

	test('lengths count bytes, and text is cut between characters', async () => {
		const utf8 = field('PIC X(4)', { onOverflow: 'truncate' }, { encoding: 'utf8' });
		expect((await write([{ V: 'aéé' }], utf8)).toString()).toBe('aé ');
		expect(await recordsOf(Buffer.from('aé '), utf8)).toEqual([{ V: 'aé' }]);
		expect(await refusalOf(hex('6161 61c3'), utf8)).toContain('no text in utf8');
		await expectBothWays(hex('9ff5'), field('PIC XX', {}, { encoding: 'ibm1140' }), [{ V: '€5' }]);
	});

	test('with the mismatch check off, what does not convert is text or hexadecimal', async () => {
		const parameters = withCopybook(
			'05 A PIC 99. 05 B PIC 9 COMP-3.',
			{},
			{ rejectOnMismatch: false },
		);
		expect(await recordsOf(hex('c1f1ab'), parameters)).toEqual([{ A: 'A1', B: 'ab' }]);
	});
});

describe('items to write', () => {
	const copybook = `01 R. 05 FILLER PIC X VALUE '#'. 05 THE-CODE PIC XX VALUE ALL '*'.
		05 G VALUE ZEROS. 10 A PIC XX. 05 N PIC S9 COMP-3. 05 H PIC X VALUE HIGH-VALUE.`;

	test('get VALUE, zero or spaces for what they leave out', async () => {
		expect(
			(await write([{ n: 1 }, { the_code: 'x' }], withCopybook(copybook))).toString('hex'),
		).toBe('7b5c5cf0f01cff' + '7ba740f0f00cff');
	});

	test.each([
		[{ N: 1, A: 'x' }, "'A', which belongs within 'G'"],
		[{ other: 1 }, "none of the copybook's"],
		[{ G: 'x' }, "'G' is not an object"],
	])('are refused where %j would be passed over', async (item, words) => {
		expect(await failure(write([item], withCopybook(copybook)))).toContain(words);
	});
});

describe('lists', () => {
	const copybook = `01 R. 05 N PIC 9. 05 ROW OCCURS 1 TO 2 DEPENDING ON N.
		10 M PIC 9. 10 CELL PIC X OCCURS 2 DEPENDING ON M. 05 TAIL PIC X.`;
	const item = {
		N: 2,
		ROW: [
			{ M: 0, CELL: [] },
			{ M: 1, CELL: ['a'] },
		],
		TAIL: 'z',
	};

	test('move what follows them, or keep their size', async () => {
		await expectBothWays(ebcdic('201az   '), withCopybook(copybook), [item]);
		await expectBothWays(ebcdic('20  1a z'), withCopybook(copybook, { occursKeepSize: true }), [
			item,
		]);
	});

	test('name the setting when they turn out to keep their size', async () => {
		expect(await refusalOf(ebcdic('11a    z'), withCopybook(copybook))).toContain(
			'Occurs Keep Size',
		);
	});

	test('have their counts filled in, and checked', async () => {
		const written = await write(
			[{ N: 2, ROW: [{ CELL: ['a', 'b'] }], TAIL: 'z' }],
			withCopybook(copybook),
		);
		expect(written).toEqual(ebcdic('12abz   '));
		expect(await refusalOf(ebcdic('203abcz '), withCopybook(copybook))).toContain("'M(2)' is 3");
		const shared = '05 N PIC 9. 05 A PIC X OCCURS 2 DEPENDING N. 05 B PIC X OCCURS 2 DEPENDING N.';
		expect(await failure(write([{ A: ['a'], B: [] }], withCopybook(shared)))).toContain(
			'another list',
		);
	});
});

describe('redefines', () => {
	const copybook = `01 R. 05 KIND PIC X. 05 COMPANY. 10 NAME PIC XX. 10 FILLER PIC XX.
		05 PERSON REDEFINES COMPANY. 10 NAME PIC XX. 10 AGE PIC 99.`;
	const ruled = (values) =>
		withCopybook(copybook, { redefines: JSON.stringify([{ field: 'kind', values }]) });
	const RULED = ruled({ C: 'COMPANY', P: 'PERSON' });

	test('give the part that a rule chooses', async () => {
		await expectBothWays(ebcdic('Cab  Pcd42'), RULED, [
			{ KIND: 'C', COMPANY: { NAME: 'ab' } },
			{ KIND: 'P', PERSON: { NAME: 'cd', AGE: 42 } },
		]);
		expect(await refusalOf(ebcdic('Xab  '), RULED)).toContain(`'KIND' is "X"`);
		expect(await recordsOf(ebcdic('Xab  '), ruled({ P: 'PERSON', '*': 'COMPANY' }))).toEqual([
			{ KIND: 'X', COMPANY: { NAME: 'ab' } },
		]);
	});

	test('are written with the code that reads them back', async () => {
		expect(await write([{ PERSON: { AGE: 7 } }], RULED)).toEqual(ebcdic('P  07'));
		expect(await failure(write([{ KIND: 'C', PERSON: { AGE: 7 } }], RULED))).toContain(
			"as 'PERSON'",
		);
	});

	test('may hold the field that chooses them', () => {
		const within = `01 R. 05 HEAD. 10 T PIC 9. 10 DAY PIC XX. 05 LINE REDEFINES HEAD. 10 T PIC 9. 10 N PIC 99.`;
		const redefines = '[{"field": "T", "values": {"01": "HEAD", "2": "LINE"}}]';
		return expectBothWays(ebcdic('1Mo242'), withCopybook(within, { redefines }), [
			{ HEAD: { T: 1, DAY: 'Mo' } },
			{ LINE: { T: 2, N: 42 } },
		]);
	});

	test('give every part without a rule, and lose none of them on writing', async () => {
		const both = { KIND: 'P', COMPANY: { NAME: 'cd' }, PERSON: { NAME: 'cd', AGE: 42 } };
		await expectBothWays(ebcdic('Pcd42'), withCopybook(copybook), [both]);
		expect((await recordsOf(ebcdic('Cabxx'), withCopybook(copybook)))[0].PERSON).toBeNull();
		expect(await write([{ ...both, COMPANY: { NAME: 'zz' } }], withCopybook(copybook))).toEqual(
			ebcdic('Pzz  '),
		);
	});

	test('reject a record in which no part converts', async () => {
		const numbers = withCopybook('05 A PIC 99. 05 B REDEFINES A PIC 999 COMP-3.');
		expect(await refusalOf(ebcdic('ab'), numbers)).toContain("'A' holds the bytes 8182");
	});

	test('under FILLER give their fields to the object around them', () =>
		expectBothWays(
			ebcdic('2701'),
			withCopybook('05 D PIC 9(4). 05 FILLER REDEFINES D. 10 Y PIC 99. 10 M PIC 99.'),
			[{ D: 2701, Y: 27, M: 1 }],
		));

	test.each([
		[{ C: 'KIND' }, 'neither has a REDEFINES'],
		[{}, 'has no values'],
		['COMPANY', 'not a list of rules'],
		[['COMPANY'], 'not a list of rules'],
	])('refuse the rule %j', async (values, words) => {
		expect(await refusalOf(hex(''), ruled(values))).toContain(words);
	});
});

describe('several records of level 01', () => {
	const types = (head, line) =>
		`01 HEAD. 05 T PIC X${head}. 05 DAY PIC XX. 01 LINE. 05 T PIC X${line}. 05 N PIC 9.`;
	const items = [
		{ _type: 'HEAD', T: 'H', DAY: 'Mo' },
		{ _type: 'LINE', T: 'L', N: 4 },
	];

	test.each([
		[
			'a rule',
			withCopybook(types('', ''), {
				redefines: '[{"field":"T","values":{"H":"HEAD","L":"LINE"}}]',
			}),
		],
		['VALUE', withCopybook(types(" VALUE 'H'", " VALUE 'L'"))],
		['level 88', withCopybook(types(". 88 IS-HEAD VALUE 'H'", ". 88 IS-LINE VALUE 'L'"))],
	])('are told apart by %s', async (_, parameters) => {
		await expectBothWays(ebcdic('HMoL4 '), parameters, items);
		expect(await write([{ _type: 'LINE', N: 4 }], parameters)).toEqual(ebcdic('L4 '));
		expect(await failure(write([{ _type: 'LINE', T: 'H' }], parameters))).toContain("as 'LINE'");
		expect((await read(ebcdic('X4 '), parameters)).rejections).toMatchObject([
			{ reason: 'recordType' },
		]);
	});

	test('are parts of one record where they only redefine each other', () =>
		expectBothWays(ebcdic('42'), withCopybook('01 A PIC XX. 01 B REDEFINES A. 05 N PIC 99.'), [
			{ A: '42', B: { N: 42 } },
		]));

	test('are told apart by their lengths, or else refused', async () => {
		const bytes = hex('00070000 c8d496 00060000 d3f4');
		await expectBothWays(bytes, withCopybook(types('', ''), {}, { recordFraming: 'rdw' }), items);
		expect(await refusalOf(bytes, withCopybook(types('', '')))).toContain("Set 'Redefines'");
	});
});

describe('framing', () => {
	const copybook = '05 A PIC XX. 05 N PIC 999 COMP-3.';
	const framed = (recordFraming, options) => withCopybook(copybook, options, { recordFraming });
	const RECORD = 'c1c2 150f';
	const ITEM = { A: 'AB', N: 150 };
	const FILES = [
		['fixed', {}, RECORD.repeat(3), 'to Fixed'],
		['lines', {}, `${RECORD} 15`.repeat(3), 'to Lines'],
		['lines', { lineEnding: 'crlf' }, `${RECORD} 0d25`.repeat(3), 'to Lines'],
		['rdw', {}, `00080000 ${RECORD}`.repeat(3), 'to RDW'],
		['rdw', { rdwExcludesItself: true }, `00040000 ${RECORD}`.repeat(3), "Excludes Itself' on"],
		['rdw', { rdwLittleEndian: true }, `08000000 ${RECORD}`.repeat(3), "Little-Endian' on"],
		['bdw', {}, `001c0000 ${`00080000 ${RECORD}`.repeat(3)}`, 'to BDW'],
	];

	test.each(FILES)('%s with %j', (framing, options, bytes) =>
		expectBothWays(hex(bytes), framed(framing, options), [ITEM, ITEM, ITEM]),
	);

	test.each(FILES)('%s with %j is named when another is set', async (framing, _, bytes, words) => {
		for (const other of ['fixed', 'lines', 'rdw', 'bdw'].filter((each) => each !== framing)) {
			expect(await refusalOf(hex(bytes), framed(other))).toContain(words);
		}
	});

	test.each(FILES)('%s with %j fails when it is cut off', async (framing, options, bytes) => {
		const reading = read(hex(bytes).subarray(0, -3), framed(framing, options));
		expect(await failure(reading)).toMatch(/^in.csv, line 3: /);
	});

	test.each(FILES)('%s with %j can be added to', async (framing, options, bytes) => {
		const folder = scratch({ whole: hex(bytes), cut: hex(bytes).subarray(0, -3) });
		const append = async (name) => {
			const job = jobOf([ITEM], framed(framing, { ...options, lineEnding: undefined }), name);
			await writeToDisk(folder, 'append', job);
			return tree(folder, 'hex')[name];
		};
		const appended = hex(await append('whole'));
		expect(await recordsOf(appended, framed(framing, options))).toEqual([ITEM, ITEM, ITEM, ITEM]);
		if (framing === 'lines') expect(appended.length).toBe((hex(bytes).length / 3) * 4);
		else expect(await failure(append('cut'))).toContain('cut: its');
	});

	test('a size that fits longer records names Record Length', async () => {
		const bytes = hex(`${RECORD} 40`.repeat(3));
		expect(await refusalOf(bytes, framed('fixed'))).toContain("have 5 bytes, set 'Record Length'");
		await expectBothWays(bytes, framed('fixed', { recordLength: 5 }), [ITEM, ITEM, ITEM]);
	});

	test('a record in parts is joined', async () => {
		const bytes = hex('00090000 00050100 c1 8000000f 00050300 c2 00060200 150f');
		expect(await recordsOf(bytes, framed('bdw'))).toEqual([ITEM]);
	});

	test('a record of the wrong length is rejected alone', async () => {
		const bytes = hex(`00060000 c1c2 00090000 ${RECORD} c1 00080000 ${RECORD}`);
		const { records, rejections } = await read(bytes, framed('rdw'));
		expect(records).toEqual([ITEM]);
		expect(rejections.map(({ line, reason }) => [line, reason])).toEqual([
			[1, 'recordLength'],
			[2, 'recordLength'],
		]);
	});

	test('blocks stay within the size that z/OS takes', async () => {
		const file = await write(Array(9000).fill(ITEM), framed('bdw'));
		expect(file.readUInt16BE(0)).toBeLessThanOrEqual(27_998);
		expect((await read(file, framed('bdw'))).records).toHaveLength(9000);
	});

	test('lines of characters may lack their spaces, but not be cut off', async () => {
		const lines = withCopybook(
			'05 A PIC XX. 05 N PIC 99. 05 B PIC XX.',
			{},
			{ recordFraming: 'lines', encoding: 'utf8' },
		);
		expect(await recordsOf('ab12c\r\n\r\nd\r\n\x1a', lines)).toEqual([
			{ A: 'ab', N: 12, B: 'c' },
			{ A: 'd', N: null, B: '' },
		]);
		expect((await read('ab1\nab12cde\nab12cd  \n', lines)).rejectedLines).toEqual([1, 2]);
		expect(await refusalOf('ab12cd\nab12c', lines)).toContain('cut off');
		expect(await failure(write([{ A: 'a\n' }], lines))).toContain('line break');
	});

	test('a file in the other kind of encoding is refused', async () => {
		const text = withCopybook('05 A PIC X(8).');
		expect(await refusalOf('Ann Lee ', text)).toContain('looks like ASCII');
		expect(await refusalOf(ebcdic('Ann     '), { ...text, encoding: 'windows1252' })).toContain(
			'looks like EBCDIC',
		);
		expect(await refusalOf('', { ...text, encoding: 'utf16' })).toContain('counts in bytes');
	});
});

test('Inspect lists the fields of each record type with their first values', async () => {
	const copybook = `01 HEAD. 05 T PIC X VALUE 'H'. 05 FILLER PIC XX.
		01 LINE. 05 T PIC X VALUE 'L'. 05 G OCCURS 2. 10 N PIC S9 COMP-3.`;
	const { layout, recordLength, profile } = await inspected(
		hex('c84040 d31c2d d33cff'),
		withCopybook(copybook),
	);
	expect(recordLength).toBe(3);
	expect(profile).toMatchObject({ fileFormat: 'copybook', copybook });
	expect(
		layout.map(({ recordType, name, offset, values }) => [recordType, name, offset, values]),
	).toEqual([
		['HEAD', 'T', 0, ['H']],
		['HEAD', 'FILLER', 1, []],
		['LINE', 'T', 0, ['L', 'L']],
		['LINE', 'G[].N', 1, [1, -2, 3, 'ff']],
	]);
});
