import { Mismatch } from '../../mismatch';
import { looksLikeValue } from '../cells';
import { isBlank } from '../lines';

const TOTAL_LABEL = /^(?:grand total|totals?|totale|totaal|sum|summe|gesamt):? *$/i;
const [G, S, T, LOWER_CASE] = [103, 115, 116, 32];
/** Shorter names may equal a record's values by chance. */
const SHORTEST_TELLING_HEADER = 8;

export const TOTAL_ROW = new Mismatch(
	'footer',
	'the last row looks like a total, not a record',
	"Set 'Skip Footer Lines' to 1 to leave it out, or to 0 to keep it.",
);

export const REPEATED_HEADER = new Mismatch(
	'header',
	'the row repeats the header',
	"The file may be several files joined. Set 'On Rejected Records' to a second output to read past such rows.",
);

export function looksLikeTotal(values: string[], count: number): boolean {
	const label = values[0];
	// This runs on every row, and nearly all are turned away by their first letter.
	const initial = label === '' ? 0 : label.charCodeAt(0) | LOWER_CASE;
	if ((initial !== G && initial !== S && initial !== T) || !TOTAL_LABEL.test(label)) return false;
	const filled = values.slice(1, count).filter((cell) => !isBlank(cell));
	return filled.length > 0 && filled.every(looksLikeValue);
}

export function repeatsHeader(values: string[], names: string[]): boolean {
	if (values[1] !== names[1] || names.length < 2) return false;
	return (
		names.every((name, column) => values[column].trim() === name) &&
		names.join('').length >= SHORTEST_TELLING_HEADER
	);
}
