import { inspect } from '../../../lib/jobs/inspect/inspect';
import { Pacer } from '../../../lib/pacer';
import { parametersFor } from '../../../nodes/FlatFileRead/inspect.operation';
import { read, sourceOf } from '../../support/inMemory';
import { reading } from '../../support/settings';

/** Inspects a file, and checks that the result reads it without a rejection. */
async function inspected(text, given = {}) {
	const inspection = await inspect(
		sourceOf(text),
		reading({ operation: 'inspect', ...given }),
		256,
		new Pacer(),
	);
	const parameters = parametersFor(inspection, given.options ?? {});
	const { records } = await read(text, parameters, { stop: true });
	expect(inspection.preview).toEqual(records.slice(0, 10));
	return {
		...inspection,
		parameters,
		records,
		types: inspection.fields.map(({ type, format }) => format ?? type),
	};
}

test('a European export', async () => {
	const result = await inspected(
		'Sales\n\nzip;n;sum;day;paid;at;phone\n01067;3;1.234,50;31/01/2027;yes;2027-01-31 08:00;+4930123\n80331;;7,25;01/02/2027;no;2027-02-01 09:30;+4989456\n',
	);
	expect(result.parameters).toMatchObject({
		delimiter: 'semicolon',
		decimalType: 'comma',
		rejectOnMismatch: true,
		options: { skipLines: 2 },
	});
	expect(result.types).toEqual([
		'text',
		'integer',
		'number',
		'd/M/yyyy',
		'boolean',
		'dateTime',
		'text',
	]);
	expect(result.records[1]).toMatchObject({ sum: 7.25, day: '2027-02-01' });
});

test('doubtful columns and codes stay text', async () => {
	const { types } = await inspected(
		'a;b;c;d;e;f\n03/04/2027;1,234;12E4;1234567890123456;;12345678901234567.10\n',
	);
	expect(types).toEqual(['text', 'text', 'text', 'text', 'text', 'decimal']);
});

test('one late value decides a type', async () => {
	expect((await inspected(`a,b\n${'1,2\n'.repeat(5000)}x,2.5\n`)).types).toEqual([
		'text',
		'number',
	]);
});

test('a file without a header, in single quotes', async () => {
	const { parameters, records } = await inspected("1,'Ann'\n2,'Bo'\n");
	expect(parameters).toMatchObject({ firstRow: 'data', textQualifier: 'single' });
	expect(records[0]).toEqual({ Field1: 1, Field2: 'Ann' });
});

test('aligned columns are fixed width', async () => {
	const { parameters, fields } = await inspected(
		'Stock\n\nId  Full name    Sum\n1   Ann Lee     12.5\n22  Christopher  7.0\n',
	);
	expect(parameters).toMatchObject({
		fileFormat: 'fixedWidth',
		firstRow: 'fieldNames',
		rejectOnMismatch: true,
	});
	expect(fields).toEqual([
		{ name: 'Id', type: 'integer', offset: 0, length: 4 },
		{ name: 'Full name', type: 'text', offset: 4, length: 12 },
		{ name: 'Sum', type: 'number', offset: 16, length: 4 },
	]);
});

test('fixed width without a header', async () => {
	const { records } = await inspected('007 Ann Lee  2027-01-31\n012 Bob Ray  2027-02-01\n', {
		fileFormat: 'fixedWidth',
	});
	expect(records[0]).toEqual({ Field1: '007', Field2: 'Ann Lee', Field3: '2027-01-31' });
});

test.each(['a,b\n1,2\n3\n4,5\n', 'Id  City\n1   Rio de Janeiro\n2   Oslo\n'])(
	'irregular records are counted in %j',
	async (text) => {
		expect(await inspected(text)).toMatchObject({
			irregular: 1,
			parameters: { rejectOnMismatch: false },
		});
	},
);

test.each([
	['', 0],
	['a,b\n', 0],
	['shop, sum\nA, 1\nTotal, 1\n', 1],
	['name\nLee, Ann\nRay, Bo\n', 2],
	['sep=:\na:b\n1:2\n', 1],
])('%j', async (text, count) => {
	expect((await inspected(text)).records).toHaveLength(count);
});
