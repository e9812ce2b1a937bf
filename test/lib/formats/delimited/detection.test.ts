import { gzipSync } from 'node:zlib';
import { failure, read, write, writeText } from '../../../support/inMemory';

const rowsOf = async (text, parameters = {}) =>
	(await read(text, parameters, { stop: true })).records.map(Object.values);
const refusal = (text, parameters = {}) => failure(read(text, parameters, { stop: true }));
const FIXED = { fileFormat: 'fixedWidth', firstRow: 'fieldNames' };

test.each([' ', '^', '#', ':', '\x01', '\x1f', '||', '::', '^|^', '<|>'])(
	'%j is found as the delimiter',
	async (mark) =>
		expect(await rowsOf('id,name\n1,Ann\n2,Bo\n'.replaceAll(',', mark))).toEqual([
			['1', 'Ann'],
			['2', 'Bo'],
		]),
);

test.each([
	['Full name', 'Ann Lee', 'Bo Park'],
	['Net weight', '5 kg', '7 kg'],
	['Invoice No', 'INV 1001', 'INV 1002'],
	['Order Date', '2027-01-04 08:15', '2027-01-05 09:30'],
	['Phone No', '030 1234', '+49 5678'],
	['time', '08:15', '09:30'],
	['link', 'https://example.com/a#b', 'https://example.com/c#d'],
	['mac', '00:1A:2B:3C', '00:1A:2B:3D'],
	['address', '12, Main St, Oslo', '7, High St, Rome'],
	['comment', 'It was very good', 'Too late and too small for us'],
])('%s stays one column', async (...lines) =>
	expect(await rowsOf(lines.join('\n'))).toEqual(lines.slice(1).map((line) => [line])),
);

test.each([
	['a value that needs single quotes', "a,b\n1,x\n2,'y, z'\n3,w\n", 'y, z'],
	['one value in single quotes', "a,b\n1,x\n2,'y'\n3,w\n", "'y'"],
	['a path before a closing quote', 'a,b\n1,x\n2,"C:\\dir\\"\n', 'C:\\dir\\'],
	['doubled backslashes beside escaped quotes', 'a,b\n1,"\\"x\\""\n2,"C:\\\\"\n', 'C:\\'],
	[
		'single backslashes beside escaped quotes',
		'a,b\n1,"\\"x\\""\n2,"\\\\host\\dir"\n',
		'\\\\host\\dir',
	],
	['escaped quotes without qualifiers', 'a,b\n1,x\n2,say \\"hi\\"\n', 'say "hi"'],
	['JSON in a column', 'a\tb\n1\tx\n2\t{"k":"a \\"b\\""}\n', '{"k":"a \\"b\\""}'],
	['a delimiter in spreadsheet text', 'a,b\n1,x\n2,="1,5"\n', '1,5'],
	['a space after all delimiters but one', 'a, b, c\n1,"x, y", z\n2, w,\n', 'w'],
	['a formula', 'a,b\n1,x\n2,="a"&B1\n', '="a"&B1'],
	['a payee called Total', 'a,b,c\n1,x,5\n2,Total,7\n', 'Total'],
	['words below an empty row', 'a,b\nv,w\n\nx,y\n', 'y'],
])('%s', async (_, text, value) => expect((await rowsOf(text))[1][1]).toBe(value));

test('a chosen qualifier is taken at its word', async () => {
	const double = { textQualifier: 'double' };
	expect(await refusal('a,b\n1,"x \\"y\\""\n', double)).toContain('Qualifier Escape');
	expect(await rowsOf("a,b\n'1','x'\n'2','y'\n", double)).toContainEqual(["'1'", "'x'"]);
});

test('what Write makes does not mislead detection', async () => {
	const records = [{ a: '---', b: '===' }, ...Array(5).fill({ a: "'x'", b: "'y'" })];
	expect(await rowsOf(await write(records, { options: { guardFormulas: false } }))).toEqual(
		records.map(Object.values),
	);
});

test('the delimiter None is one column, for reading and for writing', async () => {
	expect(await rowsOf('a,b\nx,y\n', { delimiter: 'none' })).toEqual([['x,y']]);
	expect(await writeText([{ a: 'x,y' }], { delimiter: 'none' })).toBe('a\r\n"x,y"\r\n');
	expect(await failure(write([{ a: 1, b: 2 }], { delimiter: 'none' }))).toContain('several fields');
});

describe('the header', () => {
	test.each([
		['shop,2027-01-31,2027-02-28\nA,1,2\n', 'shop'],
		['shop,2027\nA,1\n', 'shop'],
		['id,1,2\n7,5,6\n', 'id'],
		['#id,name\nx,Ann\ny,Bo\n', '#id'],
		[`${'# remark, and more\n'.repeat(100)}id,name\n1,Ann\n`, 'id'],
		[',name,city\nr1,Ann,Oslo\n', 'Field1'],
		['Name:,Age:\nAnn,5\n', 'Name:'],
		['id | name\n---+-----\n 1 | Ann\n', 'id'],
	])('of %j starts with %s', async (text, name) => {
		const { names, records } = await read(text, {}, { stop: true });
		expect([names[0], records.length > 0]).toEqual([name, true]);
	});

	test.each([
		['one record alone', '2027-01-04,Shop,-12.40\n', 'First Row'],
		['codes', 'AB-1001,Ann\nAB-1002,Bo\nAC-1003,Cy\n', 'First Row'],
		['addresses', 'Ann,ann@example.com\nBo,bo@example.com\n', 'First Row'],
		['years above years', 'Ann,1990\nBo,1985\n', 'First Row'],
		[
			'a title above records',
			'Report\n\n1,a,2\n3,b,4\n',
			"'First Row' to Data and 'Skip Lines' to 2",
		],
		['units for some columns', 'id,n,price\n,-,$\n1,2,3.5\n2,4,6.5\n', 'Header Rows'],
		['a title above one column', 'Title\nid\n1\n2\n3\n', 'Skip Lines'],
		['words between spaces', 'name city land\nAnn Oslo NO\nBo Rome IT\n', 'Field Delimiter'],
		['a remark among the records', '# note\nid,name\n1,Ann\n# more, text\n', 'Comment Marker'],
		['a title above one column of words', 'People\n\nname\nAnn\nBo\n', 'Skip Lines'],
		[
			'a title and an empty value above one column',
			'A report\n""\nid\n1\n2\n3\nend\n',
			'Skip Lines',
		],
		['units', 'at,temp,load\nh,C,%\n1,20,5\n2,21,6\n3,22,7\n', 'Header Rows'],
		[
			'a first table of words',
			'name,city\nAnn,Oslo\nBo,Rome\n\nsku,qty,price\nX,1,2\n',
			'Skip Lines',
		],
		['a padded first table', 'name,qty,\nAnn,1,\n,,\nsku,qty,price\nX,1,2\n', 'Skip Lines'],
		['a first table of one column', 'id\n1\n2\n3\n\nsku,qty\nX,1\n', 'Skip Lines'],
	])('%s is named', async (_, text, setting) => expect(await refusal(text)).toContain(setting));

	test('is trusted once Header Rows is set, or the fields name it', async () => {
		const text = '10,20\n1,2\n';
		expect(await rowsOf(text, { options: { headerRows: 1 } })).toEqual([['1', '2']]);
		expect(await rowsOf(text, { fieldsJson: [{ name: '10' }, { name: '20' }] })).toEqual([
			['1', '2'],
		]);
	});

	test('is data with the mismatch check off, if it looks like data', async () =>
		expect(await rowsOf('1.5,a\n2.5,b\n', { rejectOnMismatch: false })).toHaveLength(2));

	test('gives the delimiter where every row below it has a broken qualifier', async () => {
		const row = `1,"some name,${'and a note '.repeat(9)}\n`;
		const { names, rejections } = await read(`id,name,note\n${row.repeat(100)}`);
		expect(names).toEqual(['id', 'name', 'note']);
		expect(rejections.map(({ reason }) => reason)).toEqual(Array(100).fill('qualifier'));
	});

	test('of a second table, far down, rejects that table', async () => {
		const { records, rejectedLines } = await read(`a,b\n${'x,1\n'.repeat(100)}\nc,d\ny,2\n`);
		expect([records.length, rejectedLines]).toEqual([100, [103, 104]]);
	});
});

describe('a total', () => {
	const typed = { fieldsJson: [{ name: 'id', type: 'integer' }] };
	test.each([
		['id,n\n1,5\nTotal,5\n,\n', {}],
		['id,n\n1,5\nTotal,5\n', typed],
		['id,name,n\n1,A,5\nTotal 2027,1 item,5\n', {}],
		['1,5\nGrand Total:,5\n', { firstRow: 'data' }],
		['id,n\n1,5\nTotal,5\nREM end\n', { options: { commentMarker: 'REM' } }],
		['id,n\n1,5\nTotal,5\n\u00a0\n', {}],
		['id§n\n1§5\nTotal§5\n§\n', { delimiter: 'custom', customDelimiter: '§' }],
		['id   n\n1    5\n  Sum 5\nREM end\n', { ...FIXED, options: { commentMarker: 'REM' } }],
		['id   n\n1    5\n  Sum 5\n', FIXED],
		['1      5\nTotal  5\n', { fileFormat: 'fixedWidth' }],
	])('in %j is named, and left out if asked', async (text, parameters) => {
		expect(await refusal(text, parameters)).toContain('Skip Total Row');
		const options = { ...parameters.options, skipTotalRow: true };
		expect(await rowsOf(text, { ...parameters, options })).toHaveLength(1);
	});
});

describe('in fixed width', () => {
	test.each([
		['1   Ann   12.50\n2   Bo     7.00\n', 'First Row'],
		['name  qty\nAnn   1\nBo    2\n\nsku  qty  price\nX    1    2\n', 'Skip Lines'],
		['name  qty\nAnn   1\nname  qty\nBo    2\n', 'repeats the header'],
	])('%j is named', async (text, setting) => expect(await refusal(text, FIXED)).toContain(setting));

	test('a byte order mark at the start of a line is not data', async () =>
		expect(await rowsOf('a  b\n\ufeff1  2\n', FIXED)).toEqual([['1', '2']]));
});

describe('record types', () => {
	const type = (value, width) => ({
		name: value,
		match: { field: 0, value },
		fields: Array.from({ length: width }, (_, column) => ({ name: `c${column}` })),
	});
	const parameters = { fieldsJson: { recordTypes: [type('H', 2), type('L', 3)] } };

	test.each(['H,Mon,\nL,A,1\n', 'H,Mon,\nL,A,1,\n'])(
		'read without the padding of %j',
		async (text) =>
			expect(await rowsOf(text, parameters)).toEqual([
				['H', 'H', 'Mon'],
				['L', 'L', 'A', '1'],
			]),
	);

	test('still reject a shifted row', async () =>
		expect((await read('H,Mon\nL,A,1\nL,Lee, Ann,\n', parameters)).rejectedLines).toEqual([3]));
});

test('a cut file gives its last record as far as it goes, with the mismatch check off', async () =>
	expect(await rowsOf('a,b\n1,"x\ny, z', { rejectOnMismatch: false })).toEqual([['1', 'x\ny, z']]));

describe.each([
	[{}],
	[{ delimiter: 'comma', options: { skipLines: 1 } }],
	[{ fileFormat: 'fixedWidth' }],
])('under %j', (parameters) => {
	test.each([
		['workbook', Buffer.from('d0cf11e0a1b11ae10000', 'hex')],
		['zip archive', Buffer.from('PK\x03\x04\x14\x00a.csv')],
		['gzip', gzipSync('a,b\n')],
		['PGP', Buffer.from('85010c03aabbccdd', 'hex')],
		['PGP', '-----BEGIN PGP MESSAGE-----\n\nhQEM\n'],
		['PDF', '%PDF-1.7\n'],
		['HTML', '\ufeff\n<!DOCTYPE html>\n<html lang="en">'],
		['XML', '<?xml version="1.0"?>\n<Error/>\n'],
		['XML', '<Error>\n  <Code>NoSuchKey</Code>\n</Error>\n'],
		['is JSON,', '{"error":"not found","code":404}'],
		['is JSON,', '[\n  {\n    "a": 1\n  }\n]\n'],
		['is JSON,', '{\n  "a": 1\n}\n'],
		['JSON Lines', '{"a":1,"b":2}\n{"a":3,"b":4}\n'],
	])('%s is called by its name', async (name, content) =>
		expect(await refusal(content, parameters)).toContain(name),
	);
});

test.each(['[id],[name]\n1,Ann\n', '<id>,<name>\n1,Ann\n', 'PK,name\n1,Ann\n'])(
	'%j is a table',
	async (text) => expect(await rowsOf(text)).toEqual([['1', 'Ann']]),
);
