import { FlatFileError } from '../../errors';
import { countFilled, headsValues, looksLikeNames, looksLikeValue, mostCommon } from '../cells';
import { isBlank } from '../lines';
import type { SampleRow } from './sample';

const MOST_ROWS_ABOVE = 30;

/** The index of the header among the first rows. Titles and export details stand above it. */
export function findHeader(rows: SampleRow[], headerRows: number): number {
	const below = (index: number): string[][] => rows.slice(index + 1).map((row) => row.cells);
	const headsTable = (index: number): boolean => headsValues(rows[index].cells, below(index));

	if (rows.every((row) => row.cells.length === 1)) return oneColumnHeader(rows);

	let header = afterDetails(rows, headsTable);
	const titlesFrom = header;
	while (header + 1 < rows.length && isTitle(rows[header].cells)) header++;
	const width = rows[header].cells.length;
	if (isTitle(rows[header].cells) && !rows[header].broken) {
		// Nothing fills a second cell: a single column, whose title an empty row sets apart.
		return oneColumnHeader(rows);
	}

	if (header > titlesFrom) {
		const title = rows[header - 1];
		const named = rows[header].broken || looksLikeNames(rows[header].cells);
		const setApart = rows[header].afterBlank || title.cells.length > 1 || headsTable(header);
		// Above rows of plain words, a lone word may just as well be a header that is too short.
		const isPhrase = /\S \S|^#/.test(title.raw) && title.raw.split(/[,;|\t]/).length !== width;
		if (!named || !(setApart || isPhrase)) {
			throw inDoubt(title, rows[header]);
		}
	}

	const next = rows[header + 1];
	if (headerRows === 1 && next && !rows[header].broken && headsTable(header + 1)) {
		const leavesNamesOut = countFilled(rows[header].cells) < countFilled(next.cells);
		const holdsValues = !looksLikeNames(rows[header].cells);
		if (next.cells.length === width && (leavesNamesOut || holdsValues)) {
			throw inDoubt(rows[header], next);
		}
	}
	return header;
}

function isTitle(cells: string[]): boolean {
	return countFilled(cells) === 1 && !isBlank(cells[0]);
}

/** Details fill fewer cells than the header, and an empty row follows them. */
function afterDetails(rows: SampleRow[], headsTable: (index: number) => boolean): number {
	let start = 0;
	let fullest = 0;
	for (let index = 1; index < Math.min(rows.length, MOST_ROWS_ABOVE); index++) {
		fullest = Math.max(fullest, countFilled(rows[index - 1].cells));
		const { cells, afterBlank } = rows[index];
		if (!afterBlank || countFilled(cells) < 2 || !looksLikeNames(cells)) continue;
		const above = rows.slice(start, index).filter((row) => !isTitle(row.cells));
		const widthBelow = mostCommon(rows.slice(index + 1).map((row) => row.cells.length));
		if (countFilled(cells) > fullest && (widthBelow ?? Infinity) > fullest) {
			if (isTable(above)) throw inDoubt(above[0], rows[index]);
			start = index;
		} else if (above.length > 0 && headsTable(index)) {
			const lone = above.length === 1 && rows.length > index + 1 && !rows[index + 1].afterBlank;
			if (lone || !looksLikeNames(above[0].cells) || above.every(isLabelled)) {
				throw inDoubt(above[0], rows[index]);
			}
		}
	}
	return start;
}

function isLabelled({ cells }: SampleRow): boolean {
	return cells.length === 2 && !looksLikeValue(cells[0]) && cells[0].trimEnd().endsWith(':');
}

/** Rows that may be a table of their own, and so are not dropped as details. */
function isTable(rows: SampleRow[]): boolean {
	const [first, ...rest] = rows.map((row) => row.cells);
	if (rest.length === 0 || rows.every(isLabelled)) return false;
	if (rest.some((cells) => cells.length !== first.length)) return false;
	// Details are pairs of a label and a value.
	const pairs = rest.every((cells) => countFilled(cells) <= 2 && !looksLikeValue(cells[0]));
	return !pairs && looksLikeNames(first);
}

function oneColumnHeader(rows: SampleRow[]): number {
	const blanks = rows.flatMap((row, index) => (index > 0 && row.afterBlank ? [index] : []));
	const [first] = blanks;
	if (blanks.length !== 1 || first > 3 || first === rows.length - 1) return 0;
	const below = rows.slice(first + 1).map((row) => row.cells);
	if (headsValues(rows[first].cells, below)) return first;
	if (first === 1 && looksLikeNames(rows[1].cells)) throw inDoubt(rows[0], rows[1]);
	return 0;
}

function inDoubt(upper: SampleRow, lower: SampleRow): FlatFileError {
	return new FlatFileError(
		'content',
		`the header may be this line or line ${lower.line}, so 'Skip Lines' is needed`,
		`Set 'Skip Lines' to ${upper.line - 1} for this line, or to ${lower.line - 1} for the other. For a header of several rows set 'Header Rows', for a file without one 'First Row', and for a single column 'Field Delimiter'.`,
		upper.line,
	);
}
