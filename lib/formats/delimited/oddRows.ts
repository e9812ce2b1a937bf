import { Mismatch } from '../../mismatch';
import { isValue, kindOf } from '../guess/kinds';
import { kindOfColumn } from '../guess/rows';
import type { Table } from './table';

/** Shorter names may equal a record's values by chance, unless their columns hold numbers or dates. */
const SHORTEST_TELLING_HEADER = 8;

export const REMARK = new Mismatch(
	'header',
	'the row looks like the remarks above the header',
	"Set 'Comment Marker' to leave out all remarks, or 'Skip Lines' to keep this one as a record.",
);

export function repeatsHeader(values: string[], table: Table): boolean {
	// The second value settles it for nearly every row.
	const mayRepeat = values[1] === table.names[1] || values[1] === table.headerCells[1];
	return mayRepeat && table.names.length > 1 && isSurelyHeader(values, table);
}

function isSurelyHeader(values: string[], { headerCells, sample }: Table): boolean {
	const isHeader = (cells: string[]): boolean =>
		headerCells.every((cell, column) => cells[column]?.trim() === cell.trim());
	if (!isHeader(values)) return false;
	if (headerCells.map((cell) => cell.trim()).join('').length >= SHORTEST_TELLING_HEADER) {
		return true;
	}
	const records = sample.filter(({ cells }) => !isHeader(cells));
	return headerCells.some(
		(cell, column) => kindOf(cell) === 'text' && isValue(kindOfColumn(records, column)),
	);
}

/** Whether a row below an empty one has only words, also where the table has values. */
export function startsAnotherTable(cells: string[], { sample }: Table): boolean {
	const kinds = cells.map(kindOf);
	if (kinds.some(isValue) || kinds.filter((kind) => kind === 'text').length < 2) return false;
	const end = sample.findIndex((row, index) => index > 0 && row.isSetApart);
	const rows = end < 0 ? sample : sample.slice(0, end);
	const ofValues = kinds.filter((_, column) => isValue(kindOfColumn(rows, column)));
	return ofValues.length > 0 && ofValues.every((kind) => kind === 'text');
}

export function inAnotherTable(line: number): Mismatch {
	return new Mismatch(
		'header',
		`the row belongs to a second table, which starts on line ${line}`,
		`Set 'Skip Lines' to ${line - 1} to read that table, or 'Skip Footer Lines' to leave it out. If its first row is a record, set 'Header Rows' to 1.`,
	);
}
