import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { SEEDED, failure, read, sourceOf } from '../../../support/inMemory';
import { inspected } from '../../../support/inspecting';
import { withProfile } from '../../../support/settings';

/** Inspects a file, and checks that its profile and its parameters both read all of it. */
async function fitting(text, given = {}) {
	const item = await inspected(text, given);
	const records = await item.read();
	expect(item).toMatchObject({
		fits: true,
		records: records.length,
		preview: records.slice(0, 10),
	});
	expect((await read(text, item.parameters, { stop: true })).records).toEqual(records);
	const types = item.profile.fields?.map(({ type, format }) => format ?? type);
	return { ...item, all: records, types, said: item.notes.join('\n') };
}
const FIXED = { fileFormat: 'fixedWidth' };

describe('delimited', () => {
	test('a European export', async () => {
		const table =
			'zip;n;sum;day;paid;at;phone\n01067;3;1234,50;31/01/2027;yes;2027-01-31 08:00;+4930123\n80331;;7,25;01/02/2027;no;2027-02-01 09:30;+4989456\n';
		const item = await fitting(`Sales\n\n${table.replace('1234', '1.234')}`);
		expect(item.profile).toMatchObject({ delimiter: 'semicolon', decimalType: 'comma' });
		expect(item.parameters).toMatchObject({ delimiter: 'semicolon', options: { skipLines: 2 } });
		expect(item.types).toEqual([
			'text',
			'integer',
			'number',
			'dd/MM/yyyy',
			'yes/no',
			'yyyy-MM-dd HH:mm',
			'text',
		]);
		expect(item.all[1]).toMatchObject({ sum: 7.25, day: '2027-02-01', paid: false });
		expect(await item.write(item.all)).toBe(table);
		expect(await item.read(table)).toEqual(item.all);
	});

	test.each([
		['03/04/2027 13/04/2027', 'dd/MM/yyyy', '2027-04-03'],
		['3/4/2027 4/13/2027', 'M/d/yyyy', '2027-03-04'],
		['03-04-2027 04-13-2027', 'MM-dd-yyyy', '2027-03-04'],
		['03.04.2027', 'dd.MM.yyyy', '2027-04-03'],
		['03-Apr-2027', 'dd-MMM-yyyy', '2027-04-03'],
		['20270403 20270131 20261224', 'yyyyMMdd', '2027-04-03'],
		['2027-04-03', 'date', '2027-04-03'],
		['2027-04-03T08:00:00Z', 'dateTime', '2027-04-03T08:00:00.000Z'],
		['20270403 20271399 20270404', 'integer', 20270403],
		['$1,500 $3', 'decimal', '1500'],
		['-9,13€ 1.200,00€', 'decimal', '-9.13'],
		['(3.20) 4.00', 'number', -3.2],
		['5.00DR 7.10CR', 'CR/DR', -5],
		['1,234 1,234,567', 'number', 1234],
		['12345678901234567.10', 'decimal', '12345678901234567.10'],
		['３．４５ 6.20', 'number', 3.45],
		['TRUE FALSE', 'TRUE/FALSE', true],
	])('the column %s is %s', async (values, type, first) => {
		const item = await fitting(
			`id;v\n${values
				.split(' ')
				.map((value) => `1;${value}\n`)
				.join('')}`,
		);
		expect(item.types[1]).toBe(type);
		expect(item.all[0].v).toBe(first);
	});

	test.each([
		['03/04/2027', 'dd/MM/yyyy or MM/dd/yyyy'],
		['31.01.27', 'two digits'],
		['1,234', 'thousands or decimals'],
		['1.234', 'thousands or decimals'],
		['5.00CR', 'plus or minus'],
		...['12E4', '1234567890123456', '007', '192.168.100.200', 'N', ''].map((value) => [value, '']),
	])('%j stays text', async (value, note) => {
		const item = await fitting(`id;v\n1;${value}\n`);
		expect(item.all).toEqual([{ id: 1, v: value }]);
		expect(item.said).toMatch(note || /^$/);
	});

	test('two currencies in a column stay text', async () => {
		expect((await fitting('id,v\n1,$5\n2,€5\n')).types).toEqual(['integer', 'text']);
	});

	test('one late value decides a type', async () => {
		expect((await fitting(`a,b\n${'1,2\n'.repeat(5000)}x,2.5\n`)).types).toEqual([
			'text',
			'number',
		]);
	});

	test('a file without a header, below a title and in single quotes', async () => {
		const { profile, all } = await fitting("'Our people'\n\n1,'Ann'\n2,'Bo'\n");
		expect(profile).toMatchObject({ firstRow: 'data', textQualifier: 'single', skipLines: 2 });
		expect(all[0]).toEqual({ Field1: 1, Field2: 'Ann' });
	});

	test.each([
		'id\x01v\n1\x01"a \\"b\\""\n',
		'\ufeffid||v\r\n1||a\r\n',
		'name\n"Lee, Ann"\n',
		'a,b\n',
		'H,Acme,20270131\nD,1,Ann,12.50\nD,2,Bo,7.00\nT,2\n',
		'H,20270131,Acme,\nD,1,Ann,12.50\nD,2,Bo,7.00\nT,2,,\n',
	])('Write makes %j again', async (text) => {
		const item = await fitting(text);
		expect(await item.write(item.all)).toBe(text === 'a,b\n' ? await item.write([]) : text);
		expect(item.profile.recordTypes?.map(({ name }) => name).join('')).toBe(
			text.startsWith('H') ? 'HDT' : undefined,
		);
	});

	test.each(['ID,NAME\n1,Ann\n2,Bo\n', 'SEX,NAME,AGE\nM,Al,5\nF,Bea,\nM,Cy,7\n'])(
		'%j has no record types',
		async (text) => expect((await fitting(text)).profile.firstRow).toBe('fieldNames'),
	);

	test('a total is left out, but never the last record of a file without one', async () => {
		const item = await fitting('id, shop, sum\n1, A, 1\nTotal, , 1\n');
		expect(item.all).toEqual([{ id: 1, shop: 'A', sum: 1 }]);
		expect(await item.read('id,shop,sum\n1,A,1\n2,B,2\n')).toHaveLength(2);
	});

	test('a row count below the table is a footer', async () => {
		const item = await fitting('id,name\n--,----\n1,Ann\n2,Bo\n\n(2 rows affected)\n');
		expect(item).toMatchObject({ records: 2, profile: { skipFooterLines: 1 } });
	});

	test('a record that does not fit is reported, and the check stays on', async () => {
		const item = await inspected(`a,b\n${'1,2\n'.repeat(500)}3\n4,5\n`);
		expect(item).toMatchObject({ fits: false, records: 501, rejected: 1 });
		expect(item.problems).toEqual([expect.stringContaining('Line 502: the record has 1 field')]);
		expect(await failure(item.read())).toContain('line 502');
	});

	test.each([
		['a,b;c\nx,y;z\n', 'Field Delimiter'],
		['name,qty\nAnn,1\nBo,2\n\nsku,qty,price\nX,1,2\n', 'Skip Lines'],
		['<html><body>Try later</body></html>', 'HTML'],
	])('%j stays in doubt', async (text, setting) =>
		expect(await failure(inspected(text))).toContain(setting),
	);

	test.each([
		['', 0],
		['name\nLee, Ann\nRay, Bo\n', 2],
		['sep=:\na:b\n1:2\n', 1],
		['a,A,a,,2027\n1,2,3,4,5\n', 1],
	])('%j', async (text, count) => expect((await fitting(text)).all).toHaveLength(count));

	test('a long value is cut short in the preview', async () => {
		const { preview } = await inspected(`a,b\n1,"${'x y,'.repeat(100_000)}"\n`);
		expect(preview[0].b).toHaveLength(2001);
	});
});

describe('fixed width', () => {
	const line = (name, amount, note = 'ok') => `${name.padEnd(10)}${amount.padStart(10)}  ${note}\n`;
	const header = line('Name', 'Amount', 'Do');

	test('aligned columns are found without being asked for', async () => {
		const item = await fitting(
			'Stock\n\nId  Full name    Sum\n1   Ann Lee     12.5\n22  Christopher  7.0\n',
		);
		expect(item.profile).toMatchObject({ fileFormat: 'fixedWidth', firstRow: 'fieldNames' });
		expect(item.fields).toEqual([
			{ name: 'Id', type: 'integer', offset: 0, length: 4, alignment: 'left' },
			{ name: 'Full name', type: 'text', offset: 4, length: 11 },
			{ name: 'Sum', type: 'number', decimals: 1, offset: 15, length: 5 },
		]);
		expect(item.said).toContain("'Full name' is taken for one field whose name has a space");
		expect(await item.read(await item.write(item.all))).toEqual(item.all);
	});

	test('a wide number far down the file is whole', async () => {
		const text = header + line('Ann', '12.50').repeat(300);
		const { all } = await fitting(text + line('Bo', '1234567.89') + line('Cy', '-999.50'));
		expect(all.slice(-2).map(({ Amount }) => Amount)).toEqual([1234567.89, -999.5]);
	});

	test("tomorrow's wider number fits, and nothing else that grows is cut", async () => {
		const item = await fitting(header + line('Christophe', '12.50') + line('Bo', '7.00'));
		expect(await item.read(header + line('Christophe', '1234567.89'))).toMatchObject([
			{ Name: 'Christophe', Amount: 1234567.89 },
		]);
		const signBehind = line('Bo', '7.00').replace('00  ', '00- ');
		expect(await failure(item.read(header + signBehind))).toContain('between two fields');
	});

	test('a code does not take the gap from the name before it', async () => {
		const item = await fitting('Ann       0012\nBo        0700\n', FIXED);
		expect(await item.read('Christophe0001\n')).toEqual([{ Field1: 'Christophe', Field2: '0001' }]);
	});

	test('without a header, Write makes the same lines', async () => {
		const text = '007 Ann Lee  2027-01-31   5 x\n012 Bob Ray  2027-02-01  17 y\n';
		const item = await fitting(text, FIXED);
		expect(Object.values(item.all[0])).toEqual(['007', 'Ann Lee', '2027-01-31', 5, 'x']);
		expect(item.said).toContain("'Field2' may be two fields");
		expect(await item.write(item.all)).toBe(text);
	});

	test('fields that touch are parted by the header, or else named', async () => {
		const named = await fitting(
			'Name      City   Qty\nChristopheOslo     1\nAnn       Rome    22\n',
		);
		expect(named.all[0]).toEqual({ Name: 'Christophe', City: 'Oslo', Qty: 1 });
		expect(named.said).toContain("'Name' touches the next field");
		expect((await fitting('0001Ann\n0002Bob\n', FIXED)).said).toContain('meet at position 4');
	});

	test.each([
		['lines without their trailing spaces', 'Id  City\n1   Rio de Janeiro\n2   Oslo\n'],
		['a total', 'Id   Amount\n1     12.50\n2   -999.50\n\nTotal  -987.00\n'],
		['a total under a rule', 'Id   Amount\n1     12.50\n2      7.00\n-----------\nTotal 19.50\n'],
		[
			'a database listing',
			'Id          name\n----------- -----\n          1 Ann L\n          2 Bo\n\n(2 rows affected)\n',
		],
		['widths in bytes', 'Name    Id\nJörg    1\nAnn      2\n'],
	])('%s', async (_, text) =>
		expect((await fitting(text)).all.map(({ Id }) => Id)).toEqual([1, 2]),
	);

	test('thousands of fields that touch are parted', async () => {
		const text = `${'a  '.repeat(5000)}\n${'1'.repeat(15_000)}\n`;
		const given = { ...FIXED, firstRow: 'fieldNames', options: { headerRows: 1 } };
		expect((await inspected(text, given)).fields).toHaveLength(5000);
	});

	test('a file without line ends, given its record length', async () => {
		const text = 'Ann    1Bo    22Cy     3';
		const item = await fitting(text, { ...FIXED, options: { recordLength: 8 } });
		expect(item.all[1]).toEqual({ Field1: 'Bo', Field2: 22 });
		expect(await item.write(item.all)).toBe(text);
	});

	test.each([
		[
			'H20270131ACME      \nD0001Ann       00001250\nD0002Bo        00000700\nT000200001950\n',
			'H D T',
		],
		['HDR 20270131 ACME\nDTL Ann     12.50\nDTL Bo       7.00\nTRL 0002    19.50\n', 'HDR DTL TRL'],
		['01ACME LTD    \n02Ann   001250\n02Bo    000700\n09000200001950\n', '01 02 09'],
		['HACME LTD    \nDANN   001250\nDBO    000700\nT000200001950\n', 'D T H'],
		['M Al     5\nF Beata  6\nM Cy    17\nF Di     8\n', undefined],
		['1  Ann      5\n2  Beatrix  6\n3  Cy      17\n', undefined],
	])('%j has the record types %s', async (text, names) => {
		const item = await fitting(text);
		expect(item.profile.recordTypes?.map(({ name }) => name).join(' ')).toBe(names);
		expect(await item.write(item.all)).toBe(text);
	});

	test('any aligned table reads as itself', () => {
		const cells = {
			name: fc.constantFrom('Ann', 'Bo', 'Christopher', 'Zoë', 'Al'),
			count: fc.integer({ min: -9999, max: 999_999 }),
			price: fc.integer({ min: -99_999, max: 9_999_999 }).map((cents) => cents + 0.25),
			day: fc.constantFrom('2027-01-31', '2027-12-01'),
		};
		const tables = fc.shuffledSubarray(Object.keys(cells), { minLength: 2 }).chain((names) =>
			fc.tuple(
				fc.constant(names),
				fc.array(fc.record(Object.fromEntries(names.map((name) => [name, cells[name]]))), {
					minLength: 1,
				}),
				fc.tuple(...names.map((name) => (name === 'name' ? fc.constant(false) : fc.boolean()))),
			),
		);
		return fc.assert(
			fc.asyncProperty(
				tables,
				fc.constantFrom('', 'Stock list\n\n'),
				fc.boolean(),
				async ([names, records, alignsRight], title, trims) => {
					const lineOf = (values) => {
						const padded = values.map((value, at) =>
							String(value)[alignsRight[at] ? 'padStart' : 'padEnd'](12),
						);
						return `${trims ? padded.join('  ').trimEnd() : padded.join('  ')}\n`;
					};
					const rows = [names, ...records.map((record) => names.map((name) => record[name]))];
					const item = await inspected(title + rows.map(lineOf).join(''));
					expect(await item.read()).toEqual(records);
					expect(await item.read(await item.write(records))).toEqual(records);
				},
			),
			{ ...SEEDED, numRuns: 300 },
		);
	});
});

describe('other formats', () => {
	const payroll = readFileSync('examples/files/payments/payroll.ach', 'utf8');

	test('JSON Lines is recognized', async () => {
		expect(await fitting('{"a":1}\n{"a":[2]}\n')).toMatchObject({
			profile: { fileFormat: 'jsonLines' },
			preview: [{ a: 1 }, { a: [2] }],
		});
	});

	test('a shipped profile is recognized, and its totals are checked', async () => {
		expect((await fitting(payroll)).profile.fileFormat).toBe('nacha');
		const cut = await inspected(
			payroll
				.split(/(?<=\n)/)
				.slice(0, 4)
				.join(''),
		);
		expect(cut).toMatchObject({ fits: false, profile: { fileFormat: 'nacha' } });
	});

	test('a profile with fields is checked, not replaced', async () => {
		const profile = {
			fileFormat: 'delimited',
			delimiter: 'comma',
			fields: [{ name: 'n', type: 'integer' }],
		};
		const item = await inspected('n\n1\nx\n', withProfile(profile));
		expect(item).toMatchObject({ profile, records: 1, rejected: 1 });
	});

	test('text has lines to show, and binary content nothing', async () => {
		expect(await inspected('a\nb\n', { fileFormat: 'text' })).toMatchObject({ records: 2 });
		expect(await failure(inspected('a', { fileFormat: 'binary' }))).toContain('no records');
	});

	test('a small file is fetched once', async () => {
		const source = sourceOf('a,b\n1,2\n');
		const chunks = jest.fn(source.chunks);
		await inspected({ ...source, chunks });
		expect(chunks).toHaveBeenCalledTimes(1);
	});
});
