import { FlatFileError } from '../../errors';
import { columnNames, positionalName } from '../columnNames';
import { isRule } from '../guess/rows';
import { isBlank } from '../lines';
import { joinRows } from './detect/findTop';
import { mendHeader } from './detect/mendHeader';
import { type SampleRow, type Start, commonWidth } from './detect/sample';
import { type Query, type Reading, findReading } from './detect/search';
import { type Dialect, assertDialect } from './dialect';

export interface Table {
	dialect: Dialect;
	hasHeader: boolean;
	names: string[];
	/** The header's cell for each name, before it was trimmed and blanks and repeats were renamed. */
	headerCells: string[];
	/** Further fields that rows may end in, as long as these are empty. */
	spareFields: number;
	/** Whether the header ends in them too, so that they are columns without a name. */
	spareInHeader: boolean;
	/** Rows that start before this line are titles and headers. */
	firstDataLine: number;
	linesAboveHeader: number;
	/** Whether some of those are remarks, so that more may follow. */
	hasRemarks: boolean;
	/** The first rows below the header. */
	sample: SampleRow[];
}

const SEP_LINE = /^"?sep=([^\r\n])"?[,;\t ]*(?:\r\n?|\n|$)/i;

/** Works out where the table is and what its columns are called. Undefined asks for more text. */
export function findTable(start: Start, query: Query): Table | undefined {
	if (!start.ended && /^"?s?e?p?=?[^\r\n]?"?[,;\t ]*\r?$/i.test(start.text)) return undefined;
	const sepLine = start.text.slice(0, 5).includes('=') ? SEP_LINE.exec(start.text) : null;
	const firstLine = start.firstLine + (sepLine ? 1 : 0);
	const reading = sepLine ? readingBelow(sepLine, start, query) : findReading(start, query);
	if (!reading) return undefined;

	const { dialect, rows, hasHeader, skipped } = reading;
	const skipsRows = skipped.length > 0;
	const linesAboveHeader = skipsRows ? rows[0].line - start.firstLine : 0;
	const hasRemarks = skipped.some((row) => row.isRemark);
	if (!hasHeader) {
		return {
			dialect,
			hasHeader,
			linesAboveHeader,
			hasRemarks,
			names: Array.from({ length: commonWidth(rows) ?? 0 }, (_, column) => positionalName(column)),
			headerCells: [],
			spareFields: 0,
			spareInHeader: false,
			firstDataLine: skipsRows ? rows[0].line : firstLine,
			sample: rows,
		};
	}

	const header = rows
		.slice(0, query.headerRows)
		.map((row, index) => (query.takesBest ? mendHeader(row, rows.slice(index + 1), dialect) : row));
	const broken = header.find((row) => row.isBroken);
	if (broken) throw brokenHeader(broken.line);
	const { cells } = joinRows(header);
	const names = cells.map((cell) => cell.trim());
	const head = header.length + (underlines(rows[header.length], names) ? 1 : 0);
	const sample = rows.slice(head).filter((row) => !row.isBroken);
	const columns = fitToData(names, sample, query.takesBest);
	const maySpace = query.detectDelimiter && header[0].raw.includes(`${dialect.delimiter} `);
	const trims = maySpace && isSpacedOut([...header, ...sample], dialect);
	return {
		dialect: trims ? { ...dialect, trimValues: true } : dialect,
		hasHeader,
		linesAboveHeader,
		hasRemarks,
		names: columns.names,
		spareFields: columns.spareFields,
		spareInHeader: columns.spareInHeader,
		headerCells: cells.slice(0, columns.names.length),
		firstDataLine: rows[head - 1].line + 1,
		sample,
	};
}

function brokenHeader(line: number): FlatFileError {
	return new FlatFileError(
		'content',
		'the header has a qualifier that is not closed properly',
		"Check 'Text Qualifier' and 'Field Delimiter', or turn off 'Record Error on Metadata Mismatch' to keep the qualifier as text.",
		line,
	);
}

/** Excel's first line `sep=;` states the delimiter. */
function readingBelow(
	[line, delimiter]: string[],
	start: Start,
	query: Query,
): Reading | undefined {
	const below = { ...start, text: start.text.slice(line.length), firstLine: start.firstLine + 1 };
	if (!query.detectDelimiter) return findReading(below, query);
	const dialect = { ...query.dialect, delimiter };
	assertDialect(dialect);
	return findReading(below, { ...query, dialect, detectDelimiter: false });
}

/** Dashes that are only as long as the names tell a rule from a record of empty values. */
function underlines(row: SampleRow | undefined, names: string[]): boolean {
	if (!row || row.hasMarks || row.isBroken || !isRule(row.raw)) return false;
	if (!row.cells.every((cell) => /^\s*(?::?[-=+]+:?\s*)?$/.test(cell))) return false;
	return (
		/-{3}|={3}/.test(row.raw) ||
		row.cells.every((cell, column) => cell.trim().length === names[column]?.length)
	);
}

/** A space after every delimiter, even in the header, belongs to the delimiter: `id, name`. */
function isSpacedOut([header, ...rows]: SampleRow[], { delimiter, qualifier }: Dialect): boolean {
	if (header.cells.length < 2) return false;
	// Some programs leave the space out before a qualifier or an empty value.
	const followers = [' ', qualifier, delimiter].filter(Boolean).map(RegExp.escape).join('|');
	const spaced = new RegExp(`${RegExp.escape(delimiter)}(?=${followers}|$)`, 'g');
	return (
		[header, ...rows].every(
			({ cells, raw }) => (raw.match(spaced)?.length ?? 0) >= cells.length - 1,
		) && !header.cells.some((name) => name.includes(delimiter))
	);
}

/** Drops the empty fields that a delimiter at the end of the header or of every row makes. */
function fitToData(
	header: string[],
	data: SampleRow[],
	repair: boolean,
): Pick<Table, 'names' | 'spareFields' | 'spareInHeader'> {
	const emptyIn = (column: number): boolean =>
		data.every((row) => isBlank(row.cells[column] ?? ''));
	let width = header.length;
	while (width > 1 && header[width - 1] === '' && emptyIn(width - 1)) width--;
	if (width < header.length) {
		const names = columnNames(header.slice(0, width));
		return { names, spareFields: header.length - width, spareInHeader: true };
	}
	const allHave = (count: number): boolean =>
		data.length > 0 && data.every((row) => row.cells.length === count);
	const named = header.filter((name) => name !== '');
	const doubledDelimiter = repair && named.length === width - 1 && allHave(width - 1);
	return {
		names: columnNames(doubledDelimiter ? named : header),
		spareFields: allHave(width + 1) && emptyIn(width) ? 1 : 0,
		spareInHeader: false,
	};
}
