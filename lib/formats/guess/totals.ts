import { Mismatch } from '../../mismatch';
import type { ReadSettings } from '../settings';
import { kindOf, looksLikeValue } from './kinds';

export const TOTAL_LABEL =
	'(?:grand |sub-?)?totals?(?: général| general)?|total[et]|totaal|totaux|sum|suma|summa|(?:gesamt|end)?summe|gesamt|razem|celkem|итого|合計|合计';
/** `Total 2027` and `Total (EUR)`, but no company that is called Total something. */
const ADDITION = String.raw` (?:\d[\d/.-]*|\(.{1,20}\)|for .{1,30}|amount|all)`;
const LABEL_ALONE = new RegExp(`^\\s*(?:${TOTAL_LABEL})(?:${ADDITION})?\\s?:?\\s*$`, 'i');
const LABEL_IN_FRONT = new RegExp(`^\\s*(?:${TOTAL_LABEL})\\s?:?\\s+(?=\\S)`, 'i');
const COUNT = /^\d+ \p{Ll}+$/u;

export const TOTAL_ROW = new Mismatch(
	'footer',
	'the last row looks like a total, not a record',
	"Turn on 'Skip Total Row' to leave it out, or set 'Skip Footer Lines' to 0 to keep it.",
);

/** Whether to look for a total in the last row. Files with record types have trailers instead. */
export function watchesTotals(settings: ReadSettings): boolean {
	const isInDoubt = settings.rejectOnMismatch && settings.skipFooterLines === undefined;
	return settings.layout.recordTypes.length === 0 && (isInDoubt || settings.skipTotalRow);
}

/** A label and values. Past the first column it takes a gap too, as a payee may be called Total. */
export function isTotalRow(cells: string[]): boolean {
	let label = -1;
	let hasValue = false;
	let hasGap = false;
	for (let column = 0; column < cells.length; column++) {
		const kind = kindOf(cells[column]);
		if (kind === 'empty') hasGap = true;
		else if (kind !== 'text' || isCount(cells[column])) hasValue = true;
		else if (label >= 0) return false;
		else label = column;
	}
	if (label < 0 || !hasValue || (label > 0 && !hasGap)) return false;
	return cells[label].length < 200 && LABEL_ALONE.test(cells[label]);
}

/** A count such as `2 items` is a figure too. */
function isCount(cell: string): boolean {
	return parseInt(cell) >= 0 && COUNT.test(cell);
}

/** `isTotalRow` for fixed width, where a total need not keep to the columns. */
export function isTotalLine(line: string): boolean {
	const label = LABEL_IN_FRONT.exec(line);
	return label !== null && line.slice(label[0].length).trim().split(/\s+/).every(looksLikeValue);
}
