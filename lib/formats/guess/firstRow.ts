import { FlatFileError } from '../../errors';
import { trimmed } from '../../values/text';
import { isValue, isYear } from './kinds';
import { type Row, kindOfColumn } from './rows';

/** `firm`: names, with proof. `possible`: words above words. `data`: a row like those below it. */
export type Standing = 'firm' | 'possible' | 'data';

/** What a cell that is no proven name says about its row. A `count` is a year or small number, which may also be a name. */
type Sign = 'value' | 'count' | 'none';

/** How much a row looks like the header of the rows below it. */
export function standingOf(row: Row, rowsBelow: Row[]): Standing {
	const below = comparableTo(row, rowsBelow);
	const unproven = unprovenColumns(row, below);
	const names = row.cells.length - unproven.length;
	let values = 0;
	let hasCounts = false;
	let unseen = unproven.length;
	for (const column of unproven) {
		if (values + unseen-- < names) break;
		const sign = signOf(row, column, below);
		if (sign === 'value' && ++values >= names) return 'data';
		hasCounts ||= sign === 'count';
	}
	return names > 0 ? 'firm' : hasCounts ? 'data' : 'possible';
}

/** In how many columns the row has a word above nothing but values. */
export function countProvenNames(row: Row, rowsBelow: Row[]): number {
	return row.cells.length - unprovenColumns(row, comparableTo(row, rowsBelow)).length;
}

function comparableTo(row: Row, rowsBelow: Row[]): Row[] {
	const below: Row[] = [];
	for (const each of rowsBelow) {
		// What follows an empty row may be another table.
		if (each.isSetApart && each !== rowsBelow[0]) break;
		if (each.raw !== row.raw) below.push(each);
	}
	return below;
}

function unprovenColumns({ kinds }: Row, below: Row[]): number[] {
	const columns: number[] = [];
	for (let column = 0; column < kinds.length; column++) {
		if (kinds[column] !== 'text' || !isValue(kindOfColumn(below, column))) columns.push(column);
	}
	return columns;
}

function signOf(row: Row, column: number, below: Row[]): Sign {
	const kind = row.kinds[column];
	if (kind === 'empty') return 'none';
	const cell = row.cells[column].trim();
	const others: string[] = [];
	for (const { cells } of below) {
		const other = trimmed(cells[column] ?? '');
		if (other !== '') others.push(other);
	}
	if (kind === 'text') return resembles(cell, others) ? 'value' : 'none';
	if (isYear(cell)) return isOneOfYears(row, others) ? 'count' : 'none';
	if (kind === 'number') {
		// Columns may be numbered, but that takes a firm name beside them to believe.
		return /^\d{1,4}$/.test(cell) ? 'count' : 'value';
	}
	return others.length === 0 || below.some(({ kinds }) => kinds[column] === kind)
		? 'value'
		: 'none';
}

/** Whether a year in the row is like the others in its column, and so no name. */
function isOneOfYears(row: Row, others: string[]): boolean {
	return row.hasYears
		? others.length > 0 && others.every(isYear)
		: others.some((other) => /^(?:[5-9]\d\d|[1-9]\d{3})$/.test(other));
}

/** Text is a value where it comes again and again, or is built like all the codes below it. */
function resembles(cell: string, others: string[]): boolean {
	if (others.length < 2) return false;
	let repeats = 0;
	let asLong = 0;
	for (const other of others) {
		if (other.length !== cell.length) continue;
		asLong++;
		if (other === cell) repeats++;
	}
	if (repeats >= Math.max(2, others.length / 2)) return true;
	if (asLong < others.length || cell.length > 48 || !/\d\D*\d\D*\d/.test(cell)) return false;
	const pattern = patternOf(cell);
	return others.every((other) => patternOf(other) === pattern);
}

function patternOf(code: string): string {
	return code.replace(/\p{L}/gu, 'a').replace(/\d/g, '9');
}

export function noHeader(line: number, hasRowsAbove: boolean): FlatFileError {
	const skip = hasRowsAbove ? ` and 'Skip Lines' to ${line - 1}` : '';
	return new FlatFileError(
		'content',
		"the row looks like a record, but 'First Row' says that it holds the field names",
		`If the file has no header, set 'First Row' to Data${skip}. If these are the names, set 'Header Rows' to 1.`,
		line,
	);
}
