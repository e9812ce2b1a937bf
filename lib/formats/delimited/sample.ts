import { FlatFileError, isKind } from '../../errors';
import { MAX_RECORD_LENGTH, MEBIBYTE } from '../../limits';
import type { Dialect } from './dialect';
import { DelimitedScanner } from './scanner';

const SAMPLE_ROWS = 60;
/** Long rows end the sample early, once it has enough of them to compare. */
const SAMPLE_LENGTH = MEBIBYTE / 16;
const FEWEST_ROWS = 12;

export interface SampleRow {
	/** Empty if the row is broken. */
	cells: string[];
	broken: boolean;
	afterBlank: boolean;
	raw: string;
	line: number;
	/** Set on a last row that is past a limit. */
	limit?: FlatFileError;
}

/**
 * The first non-empty rows of a text, or undefined if more text is needed. The rows are the same
 * however much of the text has arrived, so nothing worked out from them depends on chunk sizes.
 */
export function sampleRows(
	text: string,
	ended: boolean,
	dialect: Dialect,
	firstLine: number,
	headerRows = 1,
): SampleRow[] | undefined {
	const scanner = new DelimitedScanner(dialect, firstLine);
	scanner.feed(text, ended);
	const rows: SampleRow[] = [];
	let afterBlank = false;
	try {
		while (
			rows.length <
			headerRows + (scanner.consumed > SAMPLE_LENGTH ? FEWEST_ROWS : SAMPLE_ROWS)
		) {
			if (scanner.consumed > MEBIBYTE && rows.length > headerRows) break;
			if (scanner.consumed > MAX_RECORD_LENGTH && rows.length < Math.max(1, headerRows)) {
				throw noTable();
			}
			if (scanner.consumed > MAX_RECORD_LENGTH) break;
			const found = scanner.next();
			if (found === 'none') return ended ? rows : undefined;
			if (found === 'comment') continue;
			if (found !== 'blank') {
				const broken = found === 'broken';
				const { raw, rowLine: line } = scanner;
				rows.push({ cells: broken ? [] : scanner.cells, broken, afterBlank, raw, line });
			}
			afterBlank = found === 'blank';
		}
	} catch (error) {
		// A wrong guess at the delimiter may run into a limit.
		if (!isKind(error, 'limit')) throw error;
		const raw = text.slice(scanner.consumed, scanner.consumed + SAMPLE_LENGTH);
		rows.push({ cells: [], broken: true, afterBlank, raw, line: scanner.rowLine, limit: error });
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
