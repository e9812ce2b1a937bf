import { gzipSync } from 'node:zlib';
import iconv from 'iconv-lite';
import { listEncodings } from '../../../../lib/formats/charset';
import { failure, read, write } from '../../../support/inMemory';

const TABLE = 'id,name,city\n1,Ann,Oslo\n2,Bo,Rome\n';
const RECORDS = [
	{ id: '1', name: 'Ann', city: 'Oslo' },
	{ id: '2', name: 'Bo', city: 'Rome' },
];

describe('with only a name filled in', () => {
	test.each(
		Object.entries({
			tabs: TABLE.replaceAll(',', '\t'),
			pipes: TABLE.replaceAll(',', '|'),
			'a quoted sep line': `"sep=:"\r\n${TABLE.replaceAll(',', ':')}`,
			'a title straight above': `Customers\n${TABLE}`,
			'spaces after the delimiters': TABLE.replaceAll(',', ', '),
			'comment lines': `# Exported: 2027-01-31\n${TABLE}`,
			'two titles': `Customers\nJanuary 2027\n\n${TABLE}`,
			'a title with a comma': `Customers, January\n\n${TABLE}`,
			'a title with a comma above semicolons': `Customers, January\n${TABLE.replaceAll(',', ';')}`,
			'a title with an inch mark': `"Big" customers\n\n${TABLE}`,
			'export details': `Account:,4711\nPeriod:,January\nCreated:,2027-01-31\n\n${TABLE}`,
			'details with no empty row below': `Account,4711,\n${TABLE}`,
			'padded details': `Report,,\nAccount,4711,\n,,\n${TABLE}`,
			'empty rows everywhere': `\n \n${TABLE.replaceAll('\n', '\r\r\n')},,\n`,
			'a delimiter ending every row': TABLE.replaceAll('\n', ',\n'),
			'a delimiter ending the header': TABLE.replace('\n', ',\n'),
			'empty columns on the right': TABLE.replaceAll('\n', ',,,\n'),
		}),
	)('%s', async (_, text) =>
		expect((await read(text, {}, { stop: true })).records).toEqual(RECORDS),
	);

	test.each([
		['names with commas', 'name\nLee, Ann\nRay, Bo\n', ['Lee, Ann', 'Ray, Bo']],
		['decimal commas', 'price\n1,5\n22,75\n', ['1,5', '22,75']],
		['one stray semicolon', 'note\na\nb;c\nd\n', ['a', 'b;c', 'd']],
		['a title', 'Postal codes\n\nzip\n00501\n', ['00501']],
	])('one column of %s', async (_, text, values) => {
		expect((await read(text, {}, { stop: true })).records.flatMap(Object.values)).toEqual(values);
	});

	test('commas inside names and numbers lose to semicolons', async () => {
		expect((await read('Name, first;Sum\nLee, Ann;1,5\n')).records).toEqual([
			{ 'Name, first': 'Lee, Ann', Sum: '1,5' },
		]);
		expect((await read('1,5;2,5\n3,5;4,5\n', { firstRow: 'data' })).records[0]).toEqual({
			Field1: '1,5',
			Field2: '2,5',
		});
	});

	test('a row called Total is a record unless it is the last, and then if asked', async () => {
		const text = 'shop,sum\nTotal,1\nOther,2\nTotal,3\n';
		expect(await read(text)).toMatchObject({ lines: [2, 3], rejectedLines: [4] });
		expect(await read(text, { options: { skipFooterLines: 0 } })).toMatchObject({
			lines: [2, 3, 4],
		});
	});

	test('a phrase above rows of plain words is a title', async () => {
		expect((await read('Customer list\nname,city\nAnn,Oslo\n')).names).toEqual(['name', 'city']);
	});

	test('years can be names', async () => {
		expect((await read('Sales\n\nshop,2026,2027\nA,1,2\n')).records).toEqual([
			{ shop: 'A', 2026: '1', 2027: '2' },
		]);
	});

	test.each([
		['a tie', 'a,b;c\nx,y;z\n', 'Field Delimiter'],
		['a lone cell above numbers', 'id\n1,x,3\n4,y,6\n', 'Skip Lines'],
		['a lone cell above pairs of words', 'name\nLee,Ann\nRay,Bo\n', 'Skip Lines'],
		['details as wide as the table', 'Account,4711\n\nname,sum\nAnn,1\n', 'Skip Lines'],
		['a header of two rows', 'Buyer,,Sum\nid,name,net\n1,Ann,2\n', 'Header Rows'],
		['a small table above a wider one', 'a,b\n1,2\n3,4\n\nx,y,z\n1,2,3\n', 'Skip Lines'],
		['a short header', 'a,b\n1,2,3\n4,5,6\n', '3 fields instead of 2'],
		['a short header and an empty row', 'a,b\n\n1,2,3\n4,5,6\n', '3 fields instead of 2'],
		['a footer', `${TABLE}End of report\n`, 'Skip Footer Lines'],
		['a total', `${TABLE}Total,,3\n\n`, 'line 4: the last row looks like a total'],
		['a second header', TABLE + TABLE, 'line 4: the row repeats the header'],
		['a broken header', 'a,"b\n1,2\n', 'line 1: the header'],
		[
			'a row short of a field where all end in a delimiter',
			`a,b\n${'1,2,\n'.repeat(80)}1,\n`,
			'line 82',
		],
		['UTF-16 without a mark', Buffer.from(TABLE, 'utf16le'), 'File Encoding'],
	])('%s is named', async (_, text, advice) =>
		expect(await failure(read(text, {}, { stop: true }))).toContain(advice),
	);

	test('a late value under a blank name is kept', async () => {
		expect((await read(`a,b,\n${'1,2,\n'.repeat(80)}1,2,x\n`)).records.at(-1)).toEqual({
			a: '1',
			b: '2',
			Field3: 'x',
		});
	});

	test.each([1, 200])('names are plain data in %i rows', async (count) => {
		const text = '__proto__,constructor,"a""b\\",${x}\n' + '1,2,3,4\n'.repeat(count);
		const [record] = (await read(text)).records;
		expect(JSON.stringify(record)).toBe(
			'{"__proto__":"1","constructor":"2","a\\"b\\\\":"3","${x}":"4"}',
		);
		expect(Object.getPrototypeOf(record)).toBe(Object.prototype);
		expect((await write([record, { '${x}': null }])).toString()).toBe(
			'__proto__,constructor,"a""b\\",${x}\r\n1,2,3,4\r\n"",,,\r\n',
		);
	});
});

describe('row options', () => {
	test('skipped lines need not be well-formed, and still count', async () => {
		const result = await read(`"open\r\nx\r${TABLE}Total,2\n\nEnd\n\n`, {
			options: { skipLines: 2, skipFooterLines: 2 },
		});
		expect(result).toMatchObject({ records: RECORDS, lines: [4, 5], rejectedLines: [] });
	});

	test('header rows are joined', async () => {
		expect(
			(await read('Buyer,,Sum\nid,name,net\n1,Ann,2\n', { options: { headerRows: 2 } })).names,
		).toEqual(['Buyer id', 'name', 'Sum net']);
	});

	test('only records left out make a read partial', async () => {
		expect(await read(TABLE, { options: { maxRecords: 1 } })).toMatchObject({
			records: [RECORDS[0]],
			isPartial: true,
		});
		expect(await read(TABLE, { options: { maxRecords: 2 } })).toMatchObject({ isPartial: false });
	});

	test('empty rows, trimming and null values', async () => {
		const options = { keepEmptyRows: true, trimValues: true, nullValues: 'NULL, n/a' };
		expect((await read('a,b\n,\n \n x ," y "\nN/A,null\n', { options })).records).toEqual([
			{ a: '', b: '' },
			{ a: 'x', b: ' y ' },
			{ a: null, b: null },
		]);
	});

	test('text comes whole or by line', async () => {
		expect((await read('a\r\n\nb', { fileFormat: 'text' })).records).toEqual([
			{ file: 'in.csv', content: 'a\r\n\nb' },
		]);
		const { records } = await read('a\r\n\nb\n', {
			fileFormat: 'text',
			options: { splitLines: true },
		});
		expect(records.map(({ content }) => content)).toEqual(['a', '', 'b']);
	});
});

describe('with the mismatch check off', () => {
	test.each([
		['1,"open,3', ['1', '"open', '3']],
		['1,"5" nail, long",3', ['1', '5" nail, long', '3']],
		['1,"a,b","', ['1', 'a,b', '"']],
		['1"x,y,z,w",3', ['1', 'x,y,z,w', '3']],
		['w"x,y",3', ['w', 'x,y', '3']],
		['5\'10",6\'2",3', ['5\'10"', '6\'2"', '3']],
		['1,"x"3', ['1', 'x', '3']],
		['say "hi",2', ['say "hi"', '2', null]],
	])('%s is repaired', async (line, values) => {
		const { records } = await read(`a,b,c\n${line}\n7,8,9\n`, { rejectOnMismatch: false });
		expect(records.map(Object.values)).toEqual([values, ['7', '8', '9']]);
	});

	test.each(['a,,b,c', 'a b c', 'a"b",c'])('the header %s is repaired', async (header) => {
		expect((await read(`${header}\n1,2,3\n4,5,6\n`, { rejectOnMismatch: false })).names).toEqual([
			'a',
			'b',
			'c',
		]);
	});

	test('a surplus field never takes the name of a column', async () => {
		expect((await read('a,Field3\n1,2\n1,2,3\n', { rejectOnMismatch: false })).records[1]).toEqual({
			a: '1',
			Field3: '2',
			Field3_2: '3',
		});
	});
});

describe('bytes', () => {
	test.each(listEncodings())('%s goes there and back', async (encoding) => {
		const letters = [...'aéŁЖαאش東한ก'].filter(
			(letter) => iconv.decode(iconv.encode(letter, encoding), encoding) === letter,
		);
		const records = [{ id: '1', text: letters.join('') }];
		expect(
			(await read(await write(records, { encoding }), { encoding }, { sizes: [1] })).records,
		).toEqual(records);
	});

	test.each([[Infinity], [5], [40_000]])(
		'a bad byte is placed on its line, in chunks of %s',
		async (size) => {
			const bytes = Buffer.from(`t\na,b\n${'1,2\r\n'.repeat(20_000)}\xe9,3\n`, 'latin1');
			expect(await failure(read(bytes, { options: { skipLines: 1 } }, { sizes: [size] }))).toMatch(
				/in.csv, line 20003: .*Windows-1252/,
			);
		},
	);

	test.each([
		['ascii', 0xe9],
		['iso88593', 0xa5],
		['windows1253', 0xaa],
	])('in %s, byte %i has no character and is placed on its line', async (encoding, byte) => {
		const rows = Buffer.from(`a,b\n${'1,2\r\n'.repeat(20_000)}`);
		const bytes = Buffer.concat([rows, Buffer.of(byte), Buffer.from(',3\n')]);
		for (const size of [Infinity, 7]) {
			expect(await failure(read(bytes, { encoding }, { sizes: [size] }))).toMatch(
				/line 20002: the bytes do not fit/,
			);
		}
	});

	test('the wrong byte order is not read as other characters', async () => {
		const bytes = Buffer.from(`\ufeff${TABLE}`, 'utf16le').swap16();
		expect(await failure(read(bytes, { encoding: 'utf16' }))).toContain('File Encoding');
	});

	test('gzip goes by the name, and must be whole', async () => {
		const name = 'in.csv.GZ';
		expect((await read(await write(RECORDS, {}, name), {}, { name })).records).toEqual(RECORDS);
		expect(await failure(read(gzipSync(TABLE).subarray(0, -9), {}, { name }))).toContain(
			'not whole gzip',
		);
	});
});

test.each([',customer,city', 'id,customer ,city', 'id,customer,customer', 'id,a,b'])(
	'the header %j is noticed where joined files repeat it',
	async (header) => {
		const { lines, rejections } = await read(`${header}\n1,Ann,Rome\n${header}\n2,Bob,Oslo\n`);
		expect(lines).toEqual([2, 4]);
		expect(rejections).toMatchObject([{ line: 3, reason: 'header' }]);
	},
);
