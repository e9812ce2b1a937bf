import { closeSync, openSync, writeSync } from 'node:fs';

export type Row = Record<string, string>;
export type Shape = 'orders' | 'nonAscii' | 'western' | 'narrow' | 'wide' | 'prose' | 'sparse';

function seeded(seed: number): (below: number) => number {
	return (below) => (seed = (seed * 48_271) % 2_147_483_647) % below;
}

const LETTERS = { nonAscii: 'aeioüéñжя東京', western: 'aeioubcdäöüé€' } as Record<string, string>;

/** The same rows for the same arguments. `orders` has 12 fields and about 150 bytes a row. */
export function* rowsOf(shape: Shape, count: number): Generator<Row> {
	const random = seeded(20_270_102);
	const letters = LETTERS[shape] ?? 'abcdefghijklmnopqrstuvwxyz';
	const word = (least: number, spread = 5): string =>
		Array.from({ length: least + random(spread) }, () => letters[random(letters.length)]).join('');
	const words = (length: number): string => Array.from({ length }, () => word(3)).join(' ');
	const columns = (length: number, value: (column: number) => string): Row =>
		Object.fromEntries(Array.from({ length }, (_, column) => [`c${column}`, value(column)]));
	for (let id = 1; id <= count; id++) {
		if (shape === 'narrow') yield { id: String(id), code: word(3), n: String(random(1000)) };
		else if (shape === 'wide') {
			yield columns(300, (column) => (column % 2 ? word(2) : String(random(1e4))));
		} else if (shape === 'sparse') {
			yield columns(40, (column) => (column === 0 || random(5) === 0 ? word(2) : ''));
		} else if (shape === 'prose') {
			yield {
				id: String(id),
				title: `${words(3)}, "${word(4)}"`,
				body: `${words(30)},\n${words(30)}`,
			};
		} else {
			yield {
				id: String(id),
				first_name: word(4),
				last_name: word(6),
				email: `${word(10)}@example.com`,
				city: word(7),
				country: word(2, 1),
				amount: (random(1e6) / 100).toFixed(2),
				quantity: String(random(100)),
				day: new Date(Date.UTC(2025, 0, 1 + random(730))).toISOString().slice(0, 10),
				active: random(2) ? 'true' : 'false',
				sku: word(10, 1),
				note: words(9),
			};
		}
	}
}

export const ORDER_TYPES: Record<string, string> = {
	id: 'integer',
	amount: 'number',
	quantity: 'integer',
	day: 'date',
	active: 'boolean',
};
export const ORDER_WIDTHS = {
	id: 8,
	first_name: 10,
	last_name: 12,
	email: 28,
	city: 12,
	country: 2,
	amount: 8,
	quantity: 3,
	day: 10,
	active: 5,
	sku: 10,
	note: 72,
};

export function qualified(value: string): string {
	return `"${value.replaceAll('"', '""')}"`;
}

export function csvOf(
	rows: Iterable<Row>,
	cell = (value: string) => (/[",\n]/.test(value) ? qualified(value) : value),
	lineEnd = '\n',
): string {
	const lines: string[] = [];
	for (const row of rows) {
		if (lines.length === 0) lines.push(Object.keys(row).map(cell).join(','));
		lines.push(Object.values(row).map(cell).join(','));
	}
	return lines.join(lineEnd) + lineEnd;
}

/** Orders, repeated up to the given size. Returns the number of records. */
export function writeLargeFile(path: string, megabytes: number): number {
	const text = csvOf(rowsOf('orders', 50_000));
	const body = Buffer.from(text.slice(text.indexOf('\n') + 1));
	const repeats = Math.round((megabytes * 1e6) / body.length);
	const file = openSync(path, 'w');
	writeSync(file, text.slice(0, text.indexOf('\n') + 1));
	for (let done = 0; done < repeats; done++) writeSync(file, body);
	closeSync(file);
	return repeats * 50_000;
}
