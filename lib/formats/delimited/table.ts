import { FlatFileError } from '../../errors';
import { looksLikeNames, mostCommon } from '../cells';
import { columnNames, positionalName } from '../columnNames';
import { isBlank } from '../lines';
import { detectDelimiter } from './detectDelimiter';
import { DELIMITERS, type Dialect, assertDialect } from './dialect';
import { findHeader } from './findHeader';
import { LineRepair } from './repair';
import { type SampleRow, sampleRows } from './sample';
import { DelimitedScanner } from './scanner';

export interface TableQuery {
	dialect: Dialect;
	detectDelimiter: boolean;
	/** 0 if the first row is data. */
	headerRows: number;
	skipTitles: boolean;
	repair: boolean;
}

export interface Table {
	dialect: Dialect;
	names: string[];
	/** Further fields that rows may end in, as long as these are empty. */
	spareFields: number;
	/** Whether the header ends in them too, so that they are columns without a name. */
	spareInHeader: boolean;
	/** Rows that start before this line are titles and headers. */
	firstDataLine: number;
	linesAboveHeader: number;
}

const SEP_LINE = /^"?sep=([^\r\n])"?[,;\t ]*(?:\r\n?|\n|$)/i;

/** Works out from the first rows where the table is and what its columns are called. */
export function findTable(
	start: string,
	ended: boolean,
	firstLine: number,
	query: TableQuery,
): Table | undefined {
	if (!ended && /^"?s?e?p?=?[^\r\n]?"?[,;\t ]*\r?$/i.test(start)) return undefined;
	const sepLine = SEP_LINE.exec(start);
	const text = start.slice(sepLine?.[0].length ?? 0);
	const topLine = firstLine + (sepLine ? 1 : 0);

	const samples = new Map<string, SampleRow[] | undefined>();
	const sampleWith = (delimiter: string): SampleRow[] | undefined => {
		if (!samples.has(delimiter)) {
			const dialect = { ...query.dialect, delimiter };
			samples.set(delimiter, sampleRows(text, ended, dialect, topLine, query.headerRows));
		}
		return samples.get(delimiter);
	};
	const delimiter = query.detectDelimiter
		? (sepLine?.[1] ?? detectDelimiter(query.dialect, sampleWith))
		: query.dialect.delimiter;
	const rows = delimiter === undefined ? undefined : sampleWith(delimiter);
	if (delimiter === undefined || !rows) return undefined;
	const dialect = { ...query.dialect, delimiter };
	assertDialect(dialect);
	const limit = rows.at(-1)?.limit;
	if (limit) throw limit;

	const widthOf = (some: SampleRow[]): number | undefined =>
		mostCommon(some.filter((row) => !row.broken).map((row) => row.cells.length));
	const plain = { dialect, spareFields: 0, spareInHeader: false, linesAboveHeader: 0 };
	if (query.headerRows === 0 || rows.length === 0) {
		const names = Array.from({ length: widthOf(rows) ?? 0 }, (_, column) => positionalName(column));
		return { ...plain, names, firstDataLine: topLine };
	}

	const mend = (index: number): SampleRow =>
		query.repair ? mendHeader(rows[index], rows.slice(index + 1), dialect, widthOf) : rows[index];
	rows[0] = mend(0);
	const top = query.skipTitles ? findHeader(rows, query.headerRows) : 0;
	const header = rows.slice(top, top + query.headerRows).map((_, offset) => mend(top + offset));
	const broken = header.find((row) => row.broken);
	if (broken) {
		throw new FlatFileError(
			'content',
			'the header has a qualifier that is not closed properly',
			"Check 'Text Qualifier' and 'Field Delimiter', or turn off 'Record Error on Metadata Mismatch' to keep the qualifier as text.",
			broken.line,
		);
	}
	const data = rows.slice(top + header.length).filter((row) => !row.broken);
	return {
		...plain,
		dialect:
			query.detectDelimiter && isSpacedOut(rows.slice(top), dialect)
				? { ...dialect, trimValues: true }
				: dialect,
		...fitToData(joinHeaderRows(header), data, query.repair),
		firstDataLine: header.at(-1)!.line + 1,
		linesAboveHeader: top === 0 ? 0 : header[0].line - firstLine,
	};
}

function mendHeader(
	row: SampleRow,
	below: SampleRow[],
	dialect: Dialect,
	widthOf: (rows: SampleRow[]) => number | undefined,
): SampleRow {
	const width = widthOf(below);
	if (!row.broken && (width ?? row.cells.length) === row.cells.length) return row;
	const repair = new LineRepair(dialect);
	if (row.broken) return { ...row, broken: false, cells: repair.repair(row.raw, width) };
	let cells = repair.restoreDelimiter(row.raw, width);
	if (row.cells.length === 1 && !looksLikeNames(below[0].cells) && !/[\r\n]/.test(row.raw)) {
		// Not a title, as no header follows: a header typed with another delimiter than its rows.
		cells ??= Object.values(DELIMITERS)
			.map((delimiter) => new DelimitedScanner({ ...dialect, delimiter }).splitLine(row.raw))
			.find((split) => split?.length === width);
	}
	return { ...row, cells: cells ?? row.cells };
}

/** A space after every delimiter, even in the header, belongs to the delimiter: `id, name`. */
function isSpacedOut(rows: SampleRow[], { delimiter }: Dialect): boolean {
	return (
		rows.every(
			({ cells, raw }) =>
				cells.length > 1 && `${raw} `.split(`${delimiter} `).length >= cells.length,
		) && !rows[0].cells.some((name) => name.includes(delimiter))
	);
}

function joinHeaderRows(rows: SampleRow[]): string[] {
	return Array.from({ length: Math.max(...rows.map((row) => row.cells.length)) }, (_, column) =>
		rows
			.map((row) => row.cells[column]?.trim() ?? '')
			.filter((part) => part !== '')
			.join(' '),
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
