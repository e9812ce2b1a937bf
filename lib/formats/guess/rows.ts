import { isBlank } from '../lines';
import { type Kind, isValue, isYear, kindOf } from './kinds';

/** The share of a column's filled cells that must agree for it to keep to one kind. */
const AGREEMENT = 0.8;

const WRITTEN = /[\p{L}\d"']/u;

/** Longer text is not taken for a field's name. */
export const LONGEST_NAME = 2000;

/** One of a file's first rows, as the guesses see it. */
export class Row {
	/** Its qualifiers do not close properly. It then has no cells. */
	isBroken = false;
	private knownKinds: Kind[] | undefined;
	private someKinds: Kind[] | undefined;
	private knownFilled: number | undefined;
	private knownYears: number | undefined;

	constructor(
		readonly cells: string[],
		readonly raw: string,
		readonly line: number,
		/** Whether an empty row stands straight above it. */
		public isSetApart: boolean,
	) {}

	get kinds(): Kind[] {
		return (this.knownKinds ??= this.cells.map((_, column) => this.kindAt(column)));
	}

	/** For a look at a few cells of a row that may have thousands. */
	kindAt(column: number): Kind {
		if (column >= this.cells.length) return 'empty';
		this.someKinds ??= Array<Kind>(this.cells.length);
		return (this.someKinds[column] ??= kindOf(this.cells[column]));
	}

	get isRemark(): boolean {
		return this.raw[0] === '#' ? !/^#\d/.test(this.raw) : this.raw.startsWith('//');
	}

	/** Whether it holds several different years. */
	get hasYears(): boolean {
		return (this.knownYears ??= new Set(this.cells.filter(isYear)).size) > 1;
	}

	get filled(): number {
		return (this.knownFilled ??= this.cells.filter((cell) => !isBlank(cell)).length);
	}
}

/** The kind that a column keeps to: `empty` if it has no values, `text` if they are mixed. */
export function kindOfColumn(rows: Row[], column: number): Kind {
	let filled = 0;
	let leader: Kind = 'text';
	let lead = 0;
	let texts = 0;
	for (const row of rows) {
		const kind = row.kindAt(column);
		if (kind === 'empty') continue;
		if (kind === 'text' && rows.length - ++texts < AGREEMENT * rows.length) return 'text';
		filled++;
		// A kind that most cells have is the one left when unlike cells cancel out in pairs.
		if (lead === 0) leader = kind;
		lead += kind === leader ? 1 : -1;
	}
	if (filled === 0) return 'empty';
	if (!isValue(leader)) return 'text';
	let agreeing = 0;
	for (const row of rows) if (row.kindAt(column) === leader) agreeing++;
	return agreeing >= AGREEMENT * filled ? leader : 'text';
}

/** Whether a line is only drawn, in dashes or equals signs. */
export function isRule(line: string): boolean {
	return (line.includes('--') || line.includes('==')) && !WRITTEN.test(line);
}

/** Of equally common values, the one seen first. */
export function mostCommon<T>(values: T[]): T | undefined {
	if (values.every((value) => value === values[0])) return values[0];
	const counts = new Map<T, number>();
	for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
	return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0];
}

/** The lists of those that share a key, in the order first seen. */
export function groupsOf<T>(list: T[], keyOf: (each: T) => unknown): T[][] {
	return [...Map.groupBy(list, keyOf).values()];
}

export function shareOf<T>(list: T[], test: (each: T) => boolean): number {
	return list.length === 0 ? 0 : list.filter(test).length / list.length;
}
