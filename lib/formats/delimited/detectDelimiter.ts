import { FlatFileError } from '../../errors';
import { headsValues, looksLikeValue, mostCommon } from '../cells';
import { DETECTED_DELIMITERS, type Dialect, delimiterName } from './dialect';
import type { SampleRow } from './sample';

/** A header that agrees with the rows below it outweighs a few damaged rows. */
const FIRST_ROW_WEIGHT = 0.25;

interface Candidate {
	delimiter: string;
	rows: SampleRow[];
	width: number;
	consistency: number;
	strayQualifiers: number;
}

/**
 * Picks the delimiter that splits the first rows most consistently: empty for a one-column file,
 * undefined while more text is needed.
 */
export function detectDelimiter(
	dialect: Dialect,
	sampleWith: (delimiter: string) => SampleRow[] | undefined,
): string | undefined {
	const { qualifier, qualifierEscape, delimiterEscape, escapeForEscape } = dialect;
	const marks = qualifier + qualifierEscape + delimiterEscape + escapeForEscape;
	const possible = DETECTED_DELIMITERS.filter((delimiter) => !marks.includes(delimiter));
	const firstSample = sampleWith(possible[0] ?? '');
	if (!firstSample) return undefined;

	let candidates: Candidate[] = [];
	for (const delimiter of possible) {
		if (!firstSample.some((row) => row.raw.includes(delimiter))) continue;
		const rows = sampleWith(delimiter);
		if (!rows) return undefined;
		const candidate = assess(delimiter, rows, qualifier);
		if (candidate) candidates.push(candidate);
	}
	if (candidates.some(({ delimiter, consistency }) => delimiter !== ',' && consistency >= 0.5)) {
		candidates = candidates.filter((each) => each.delimiter !== ',' || !isPunctuation(each));
	}

	const [best, second] = candidates.sort(compare);
	if (second && compare(best, second) === 0) {
		throw new FlatFileError(
			'content',
			`${delimiterName(best.delimiter)} and ${delimiterName(second.delimiter)} split the rows equally well, so the 'Field Delimiter' is in doubt`,
			"Set 'Field Delimiter' to the one this file uses.",
			best.rows[0].line,
		);
	}
	return !best || isOneColumn(best) ? '' : best.delimiter;
}

function compare(a: Candidate, b: Candidate): number {
	return (
		b.consistency - a.consistency || a.strayQualifiers - b.strayQualifiers || b.width - a.width
	);
}

function assess(delimiter: string, rows: SampleRow[], qualifier: string): Candidate | undefined {
	const widths = rows.map((row) => row.cells.length);
	const split = widths.filter((count) => count > 1);
	const width = mostCommon(split);
	if (width === undefined) {
		// With nothing but a damaged header to go by, its delimiter is still the best evidence.
		const damaged = rows.some(
			(row, index) => (index === 0 ? row.broken : row.limit) && row.raw.includes(delimiter),
		);
		return damaged ? { delimiter, rows, width: 0, consistency: 0, strayQualifiers: 0 } : undefined;
	}
	const agreeing = widths.filter((count) => count === width).length;
	const cells = rows.flatMap((row) => row.cells);
	return {
		delimiter,
		rows,
		width,
		consistency: agreeing / rows.length + (widths[0] === width ? FIRST_ROW_WEIGHT : 0),
		strayQualifiers: qualifier ? cells.filter((cell) => cell.includes(qualifier)).length : 0,
	};
}

/** Whether every delimiter reads as part of a number (`1,5`) or a phrase (`Lee, Ann`). */
function isPunctuation({ rows, delimiter }: Candidate): boolean {
	return rows.every(({ cells }) =>
		cells.slice(1).every((cell, before) => {
			const inNumber = delimiter === ',' && /^\d/.test(cell) && /\d/.test(cells[before].slice(-1));
			return inNumber || /^ [^"]/.test(cell);
		}),
	);
}

/** A first row that does not split is either a title or the header of the only column. */
function isOneColumn(candidate: Candidate): boolean {
	const { rows } = candidate;
	if (rows[0].cells.length !== 1 || candidate.width === 0) return false;
	const firstSplit = rows.findIndex((row) => row.cells.length > 1);
	const below = rows.slice(firstSplit + 1).map((row) => row.cells);
	if (rows[firstSplit].afterBlank || headsValues(rows[firstSplit].cells, below)) return false;
	if (rows.filter((row) => row.cells.length === 1).length > rows.length / 2) return true;
	const numbersHaveOneComma = rows.every(
		({ cells }) => cells.length < 3 || !cells.every(looksLikeValue),
	);
	return isPunctuation(candidate) && numbersHaveOneComma;
}
