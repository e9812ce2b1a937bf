import { FlatFileError } from '../../../errors';
import { show } from '../../../text';
import { areAligned } from '../../guess/aligned';
import { countProvenNames, noHeader, standingOf } from '../../guess/firstRow';
import { isValue } from '../../guess/kinds';
import { startInDoubt } from '../../guess/preamble';
import { isRule } from '../../guess/rows';
import { type Dialect, delimiterName } from '../dialect';
import { type MarksQuery, type Split, findMarks } from './findMarks';
import { type Top, type TopQuery, areClose, findTops } from './findTop';
import { mendHeader } from './mendHeader';
import type { SampleRow, Start } from './sample';

export interface Query extends MarksQuery, TopQuery {
	/** Take the best reading also where it is in doubt. */
	takesBest: boolean;
}

export interface Reading {
	dialect: Dialect;
	/** The first rows, from the table's first on. */
	rows: SampleRow[];
	hasHeader: boolean;
	/** The rows above them. */
	skipped: SampleRow[];
}

/**
 * Finds how a delimited file is to be read, from its start. Undefined asks for more text.
 *
 * The search has two rounds, as a header can only be judged once the rows are split: `findMarks`
 * scores the delimiters, qualifiers and escapes, and `findTops` the rows where the table may start.
 * Each round ends here, with its best candidate or with an error that names the setting.
 */
export function findReading(start: Start, query: Query): Reading | undefined {
	const marks = findMarks(start, query);
	if (!marks) return undefined;
	const { dialect, rows } = marks.best;
	const limit = rows.at(-1)?.limit;
	if (limit) throw limit;
	if (query.detectDelimiter && !query.takesBest) {
		if (dialect.delimiter === '' || dialect.delimiter === ' ') assertDelimited(marks.best, query);
		if (marks.rival) throw delimiterInDoubt(marks.best, marks.rival);
	}
	if (query.headerRows === 0 || rows.length === 0) {
		return { dialect, rows, hasHeader: false, skipped: [] };
	}

	if (query.takesBest) rows[0] = mendHeader(rows[0], rows.slice(1), dialect);
	const tops = findTops(rows, query);
	const { index, hasHeader } = query.takesBest
		? tops.find((top) => top.losesNothing)!
		: soundTop(tops, rows);
	const hasValuesNext = rows[index + 1]?.kinds.some(isValue);
	if (query.findsHeader && query.wantedNames.length === 0 && !query.takesBest && !hasValuesNext) {
		assertOneHeaderRow(rows.slice(index), query.detectDelimiter && dialect.delimiter === ' ');
	}
	return { dialect, rows: rows.slice(index), hasHeader, skipped: rows.slice(0, index) };
}

function soundTop([best, ...others]: Top[], rows: SampleRow[]): Top {
	const lineOf = ({ index }: Top): number => rows[index].line;
	const rival = others.find((other) => areClose(best, other));
	if (!best.hasHeader && !rival?.hasHeader) throw noHeader(lineOf(best), best.index > 0);
	if (!best.losesNothing) {
		const upper = others.find((other) => other.losesNothing && other.index < best.index)!;
		throw startInDoubt(lineOf(upper), lineOf(best));
	}
	if (rival && (rival.hasHeader || rival.losesNothing)) {
		const lines = [lineOf(best), lineOf(rival)];
		throw startInDoubt(Math.min(...lines), Math.max(...lines));
	}
	return best;
}

/** Units, or names in a second language, would otherwise become the first record. */
function assertOneHeaderRow([header, ...rows]: SampleRow[], splitsAtSpaces: boolean): void {
	const [next, ...rest] = rows.filter((row) => row.filled > 0);
	// In a single column, one odd line at the end would outweigh a few values.
	const below = header.cells.length === 1 ? rest.slice(0, 3) : rest;
	if (below.length === 0 || next.raw === header.raw || next.kinds.some(isValue)) return;
	if (isRule(next.raw)) return;
	// Spaces split any title, so there less proof will do.
	const needed = splitsAtSpaces ? 1 : below.length < 3 ? 3 : Math.min(2, header.cells.length);
	const proven = countProvenNames(next, below);
	if (proven === 0) return;
	const ofValues = next.cells.filter((_, column) =>
		below.every(({ kinds }) => isValue(kinds[column])),
	);
	const lacksKey = next.kinds[0] === 'empty' && below.every(({ kinds }) => kinds[0] !== 'empty');
	if (
		Math.max(proven, ofValues.length) < needed &&
		!(lacksKey && ofValues.length > 0 && below.length > 2)
	) {
		return;
	}
	throw new FlatFileError(
		'content',
		"the row has words where the rows below have values, so 'Header Rows' is needed",
		`Set 'Header Rows' to 2 if it is part of the header, or to 1 if it is a record. If it is the header, set 'Skip Lines' to ${next.line - 1}.`,
		next.line,
	);
}

/** Refuses two kinds of file that only seem to be one column: fixed width, and rows quoted whole. */
function assertDelimited({ rows }: Split, query: Query): void {
	if (!rows.some((row) => row.hasMarks) && areAligned(rows)) {
		throw new FlatFileError(
			'content',
			'the columns are set by spaces, not by a delimiter',
			"Set 'File Format' to Fixed Width, or to NACHA or ABA for a payment file. The operation Inspect tells which, and proposes the fields. For a single column, set 'Field Delimiter' to None.",
			rows[0].line,
		);
	}
	if (rows.length < 2 || !rows.every((row) => row.hasMarks && row.cells.length === 1)) return;
	const text = rows.map(({ cells }) => cells[0]).join('\n');
	const inner = findMarks({ text, ended: true, firstLine: 1 }, query)!.best;
	const [first, ...below] = inner.rows;
	const width = first?.cells.length ?? 0;
	const isTable =
		width > 1 &&
		below.length === rows.length - 1 &&
		below.every(({ cells }) => cells.length === width);
	const hasPhrases = inner.dialect.delimiter === ' ' || first?.raw.includes(', ');
	if (isTable && !hasPhrases && (width > 2 || standingOf(first, below) === 'firm')) {
		throw new FlatFileError(
			'content',
			"each row stands whole inside one pair of the 'Text Qualifier', which hides its delimiters",
			"A spreadsheet does this to a file that it opened as one column: export the file again. If it is one column, set 'Field Delimiter' to None.",
			rows[0].line,
		);
	}
}

function delimiterInDoubt(best: Split, rival: Split): FlatFileError {
	const [first, second] = [best, rival]
		.map(({ dialect }) => dialect.delimiter)
		.sort((a, b) => b.length - a.length)
		.map((mark) => mark && (delimiterName(mark) ?? show(mark)));
	return new FlatFileError(
		'content',
		second
			? `${first} and ${second} split the rows equally well, so the 'Field Delimiter' is in doubt`
			: `the rows may be one column or be split by ${first}, so the 'Field Delimiter' is in doubt`,
		"Set 'Field Delimiter' to the one this file uses, or to None for a single column.",
		best.rows[0].line,
	);
}
