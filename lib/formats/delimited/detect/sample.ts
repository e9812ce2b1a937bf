import { FlatFileError, isKind } from '../../../errors';
import { MAX_RECORD_LENGTH, MEBIBYTE } from '../../../limits';
import { Row, mostCommon } from '../../guess/rows';
import type { Dialect } from '../dialect';
import { DelimitedScanner } from '../scanner';

const SAMPLE_ROWS = 60;
/** Long rows end the sample early, once it has enough of them to compare. */
export const SAMPLE_LENGTH = MEBIBYTE / 16;
const FEWEST_ROWS = 12;

/** The start of a file. More of it may follow, unless it has `ended`. */
export interface Start {
	text: string;
	ended: boolean;
	firstLine: number;
}

export class SampleRow extends Row {
	/** Whether qualifiers or escapes are at work in it. */
	hasMarks = false;
	/** Whether a qualifier stands in an unqualified field, with no escape before it. */
	hasStray = false;
	/** Set on a last row that is past a limit. */
	limit?: FlatFileError;
}

/**
 * The first non-empty rows of a text, or undefined if more text is needed. The rows are the same
 * however much of the text has arrived, so nothing worked out from them depends on chunk sizes.
 */
export function sampleRows(
	{ text, ended, firstLine }: Start,
	dialect: Dialect,
	headerRows: number,
): SampleRow[] | undefined {
	const scanner = new DelimitedScanner(dialect, firstLine);
	scanner.feed(text, ended);
	const rows: SampleRow[] = [];
	const hasEscapes = dialect.qualifierEscape + dialect.delimiterEscape !== '';
	let leadingRemarks = 0;
	let afterBlank = false;
	const isEnough = (): boolean => {
		const { consumed } = scanner;
		const wanted = consumed > SAMPLE_LENGTH ? FEWEST_ROWS : SAMPLE_ROWS + leadingRemarks;
		if (consumed > MAX_RECORD_LENGTH && rows.length < Math.max(1, headerRows)) throw noTable();
		if (consumed > MAX_RECORD_LENGTH) return true;
		return rows.length >= headerRows + (consumed > MEBIBYTE ? 1 : wanted);
	};
	try {
		while (!isEnough()) {
			const found = scanner.next();
			if (found === 'none' && !ended) return undefined;
			if (found === 'none') break;
			if (found === 'comment') continue;
			const cells = found === 'broken' ? [] : scanner.cells;
			if (found !== 'blank') {
				const row = new SampleRow(cells, scanner.raw, scanner.rowLine, afterBlank);
				row.isBroken = found === 'broken';
				row.hasMarks = scanner.hasMarks;
				row.hasStray = scanner.hasStray && (!hasEscapes || /(?<!\\)["']/.test(row.raw));
				if (rows.length === leadingRemarks && row.isRemark) leadingRemarks++;
				rows.push(row);
			}
			afterBlank = found === 'blank';
		}
	} catch (error) {
		// A wrong guess at the delimiter may run into a limit.
		if (!isKind(error, 'limit')) throw error;
		const raw = text.slice(scanner.consumed, scanner.consumed + SAMPLE_LENGTH);
		const row = new SampleRow([], raw, scanner.rowLine, afterBlank);
		rows.push(Object.assign(row, { isBroken: true, limit: error }));
	}
	return rows.some((row) => row.hasMarks || row.isSetApart) ? withoutSpacers(rows) : rows;
}

/** Whether the rows are one block of one width, with no remark on top. */
export function areEven(rows: SampleRow[]): boolean {
	const width = rows[0]?.cells.length ?? 0;
	if (width < 2 || rows[0].isRemark) return false;
	return rows.every((row, index) => row.cells.length === width && (index === 0 || !row.isSetApart));
}

export function commonWidth(rows: SampleRow[]): number | undefined {
	return mostCommon(rows.filter((row) => !row.isBroken).map((row) => row.cells.length));
}

function withoutSpacers(sample: SampleRow[]): SampleRow[] {
	// Programs that qualify every value write an empty row as `""` or `"",""`.
	const isSpacer = (row: SampleRow): boolean => row.hasMarks && !row.isBroken && row.filled === 0;
	let rows = sample;
	if (sample.some(isSpacer) && sample.some((row) => row.cells.length > 1 && !isSpacer(row))) {
		sample.slice(1).forEach((row, before) => (row.isSetApart ||= isSpacer(sample[before])));
		rows = sample.filter((row) => !isSpacer(row));
	}
	// An empty line below every row sets none apart.
	if (rows.length > 2 && rows.every((row, index) => index === 0 || row.isSetApart)) {
		for (const row of rows) row.isSetApart = false;
	}
	return rows;
}

function noTable(): FlatFileError {
	return new FlatFileError(
		'content',
		'the first 16 MiB hold nothing but empty rows and comments',
		"Set 'Skip Lines' to the number of lines above the header.",
	);
}
