import { gunzipSync, gzipSync } from 'node:zlib';
import * as fixedWidth from '@evologi/fixed-width';
import { csvFormat } from 'd3-dsv';
import iconv from 'iconv-lite';
import { type InferSchemaOpts, inferSchema, initParser } from 'udsv';
import type { Options } from '../nodes/shared/parameters';
import { ORDER_TYPES, ORDER_WIDTHS, type Row, type Shape, csvOf, qualified, rowsOf } from './data';
import { packRead, packWrite } from './pack';
import type { Scenario } from './contest';

const ORDERS = 100_000;
const orders = (count = ORDERS): Iterable<Row> => rowsOf('orders', count);
const asItems = (records: object[], pairedItem = { item: 0 }): object[] =>
	records.map((json) => ({ json, pairedItem }));

interface Reading {
	parameters?: Options;
	name?: string;
	text?(bytes: Buffer): string;
	schema?: InferSchemaOpts;
	keep?(record: Row): boolean;
	repeats?: number;
}

function reads(make: () => string | Buffer, how: Reading = {}): Scenario {
	const { parameters, name = 'in', text = String, keep } = how;
	return {
		peerName: 'uDSV',
		repeats: how.repeats,
		input: make,
		pack: (bytes) => () => packRead({ name, chunks: () => [bytes] }, parameters),
		peer: (bytes) => () => {
			const whole = text(bytes);
			const parser = initParser(inferSchema(whole, how.schema));
			const records: Row[] = parameters?.fieldsJson
				? parser.typedObjs(whole)
				: parser.stringObjs(whole);
			return asItems(keep ? records.filter(keep) : records);
		},
	};
}

/** Records come from JSON, as they would from another node. */
function writes(
	shape: Shape,
	count: number,
	more: Partial<Scenario> = {},
	parameters?: Options,
): Scenario {
	return {
		peerName: 'd3-dsv',
		input: () => JSON.stringify([...rowsOf(shape, count)]),
		pack:
			(json, records = JSON.parse(String(json))) =>
			() =>
				packWrite(records, parameters),
		peer:
			(json, records = JSON.parse(String(json))) =>
			() =>
				Buffer.from(`${csvFormat(records)}\n`),
		...more,
	};
}

const fixed = {
	fileFormat: 'fixedWidth',
	fieldsJson: Object.entries(ORDER_WIDTHS).map(([name, length]) => ({ name, length })),
};
const peerLayout = {
	eol: '\n',
	fields: Object.entries(ORDER_WIDTHS).map(([property, width]) => ({ property, width })),
};
const typed = { fieldsJson: Object.entries(ORDER_TYPES).map(([name, type]) => ({ name, type })) };
const edited = (edit: (row: Row) => Row): Row[] => [...orders()].map(edit);

export const formatScenarios: Record<string, Scenario> = {
	'Read, plain': reads(() => csvOf(orders())),
	'Read, typed': reads(() => csvOf(orders()), { parameters: typed }),
	'Read, all qualified': reads(() => csvOf(orders(), qualified)),
	'Read, CRLF': reads(() => csvOf(orders(), undefined, '\r\n')),
	'Read, non-ASCII': reads(() => csvOf(rowsOf('nonAscii', ORDERS))),
	'Read, Windows-1252': reads(() => iconv.encode(csvOf(rowsOf('western', ORDERS)), 'windows1252'), {
		parameters: { encoding: 'windows1252' },
		text: (bytes) => iconv.decode(bytes, 'windows1252'),
	}),
	'Read, backslash escapes': reads(
		() =>
			csvOf(
				edited((row) => ({ ...row, note: row.note.replace(' ', '\\"') })),
				(value) => `"${value}"`,
			),
		{
			parameters: { options: { qualifierEscape: '\\' } },
			schema: { esc: '\\' },
		},
	),
	'Read, 3 columns': reads(() => csvOf(rowsOf('narrow', 500_000))),
	'Read, 300 columns': reads(() => csvOf(rowsOf('wide', 8000))),
	'Read, a third rejected': reads(
		() => csvOf(edited((row) => (+row.id % 3 ? row : { ...row, surplus: 'x' }))),
		{ keep: (row) => +row.id % 3 > 0 },
	),
	'Read, gzip': reads(() => gzipSync(csvOf(orders())), {
		name: 'in.gz',
		text: (bytes) => String(gunzipSync(bytes)),
	}),
	'Read, 1 KB': reads(() => csvOf(orders(6)), { repeats: 500 }),
	'Read, 40 MB': reads(() => csvOf(orders(270_000))),
	'Read, multi-line prose': reads(() => csvOf(rowsOf('prose', 40_000))),
	'Read, 40 sparse columns': reads(() => csvOf(rowsOf('sparse', 90_000))),
	'Write, plain': writes('orders', ORDERS),
	'Write, non-ASCII': writes('nonAscii', ORDERS),
	'Write, 3 columns': writes('narrow', 500_000),
	'Write, 300 columns': writes('wide', 8000),
	'Write, 1 KB': writes('orders', 6, { repeats: 500 }),
	'Write, multi-line prose': writes('prose', 40_000),
	'Write, 40 sparse columns': writes('sparse', ORDERS),
	'Fixed-width read': {
		peerName: '@evologi/fixed-width',
		input: () => fixedWidth.stringify([...orders()], peerLayout),
		pack: (bytes) => () => packRead({ name: 'in', chunks: () => [bytes] }, fixed),
		peer: (bytes) => () => asItems(fixedWidth.parse(bytes, peerLayout)),
	},
	'Fixed-width write': writes(
		'orders',
		ORDERS,
		{
			peerName: '@evologi/fixed-width',
			peer:
				(json, records: Row[] = JSON.parse(String(json))) =>
				() =>
					Buffer.from(fixedWidth.stringify(records, peerLayout)),
		},
		fixed,
	),
};
