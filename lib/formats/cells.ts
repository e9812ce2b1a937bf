import { isBlank } from './lines';

const NUMBER_OR_DATE = /^[(+\-−]?\p{Sc}?\s?\d[\d\s.,:/'’T+-]*(?:[)%Z]|\p{Sc})?$/u;
const PERIOD_NAME = /^(?:19|20)\d\d(?:[-/](?:0[1-9]|1[0-2]))?$/;

/** Whether a cell is a number, amount, date or time rather than a name. */
export function looksLikeValue(cell: string): boolean {
	return cell.length < 48 && NUMBER_OR_DATE.test(cell.trim());
}

export function countFilled(cells: string[]): number {
	return cells.reduce((count, cell) => (isBlank(cell) ? count : count + 1), 0);
}

/** Years and months name columns too, as long as some name is a word. */
export function looksLikeNames(cells: string[]): boolean {
	const values = cells.filter(looksLikeValue);
	return (
		values.length < countFilled(cells) && values.every((cell) => PERIOD_NAME.test(cell.trim()))
	);
}

/** The firmest sign of a header: a word above a column that holds nothing but values. */
export function headsValues(cells: string[], rowsBelow: string[][]): boolean {
	if (!looksLikeNames(cells)) return false;
	return cells.some((name, column) => {
		if (isBlank(name) || looksLikeValue(name)) return false;
		const filled = rowsBelow.map((row) => row[column] ?? '').filter((cell) => !isBlank(cell));
		return filled.length > 0 && filled.every(looksLikeValue);
	});
}

/** Of equally common values, the one seen first. */
export function mostCommon<T>(values: T[]): T | undefined {
	const counts = new Map<T, number>();
	for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
	return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0];
}
