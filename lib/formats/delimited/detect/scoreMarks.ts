import { standingOf } from '../../guess/firstRow';
import { isValue } from '../../guess/kinds';
import { kindOfColumn, mostCommon, shareOf } from '../../guess/rows';
import type { Dialect } from '../dialect';
import { type Delimiter, PUNCTUATION } from './delimiters';
import type { SampleRow } from './sample';

/** What a reading as one column scores before its kinds count: any real delimiter must beat it. */
const ONE_COLUMN = 0.2;
/** What columns that all keep to one kind of value add. */
const KINDS_WEIGHT = 0.5;
/** A delimiter next to a qualifier is hardly ever chance. */
const QUALIFIER_PROOF = 4;
/** The share of its likelihood that a delimiter keeps where qualifiers break the first row. */
const DAMAGED = 0.42;
/** Columns past this tell nothing new. */
const COLUMNS_JUDGED = 40;

/** The most that a reading with this delimiter can score. */
export function ceilingOf(delimiter: Delimiter | undefined): number {
	return (delimiter?.likelihood ?? ONE_COLUMN) * (1 + KINDS_WEIGHT);
}

/**
 * How well some marks explain the first rows: the product of how likely the delimiter is, how
 * regular the rows are, and how well the columns keep to one kind of value.
 */
export function scoreMarks(
	sample: SampleRow[],
	dialect: Dialect,
	delimiter: Delimiter | undefined,
): number {
	const belowRemarks = sample.findIndex((row) => !row.isRemark);
	const rows =
		belowRemarks < 0
			? sample
			: sample.slice(belowRemarks).filter(({ raw }) => !/^#(?: |$)/.test(raw));
	if (!delimiter) {
		if (rows.length > 0 && holdsBareDelimiter(rows[0])) return 0;
		const regularity = mean(rows, (row) => tidiness(row, dialect));
		return ONE_COLUMN * regularity * kindsFactor(rows, 1);
	}

	const top = rows.findIndex((row) => row.cells.length > 1);
	// With little but a header to go by, as it or all below it is damaged, its delimiter is the best evidence.
	const sign = top < 0 ? delimiter.mark : delimiter.mark + dialect.qualifier;
	const hasOnlyHeader = top === 0 && rows.slice(1).every((row) => row.isBroken);
	const isDamaged = rows.some(
		(row, index) =>
			(index === 0 || hasOnlyHeader ? row.isBroken : row.limit) && row.raw.includes(sign),
	);
	const least = isDamaged && !delimiter.isLoose ? delimiter.likelihood * DAMAGED : 0;
	if (top < 0) return least;
	// A loose mark splits titles too, so its table may also start below the last of them.
	const belowTitles = delimiter.isLoose
		? rows.findLastIndex((row, index) => row.isSetApart && index < rows.length - 1)
		: -1;
	const scoreFrom = (index: number): number => scoreTable(rows, index, dialect, delimiter);
	return Math.max(least, scoreFrom(top), belowTitles > top ? scoreFrom(belowTitles) : 0);
}

function scoreTable(
	rows: SampleRow[],
	top: number,
	dialect: Dialect,
	delimiter: Delimiter,
): number {
	const table = rows.slice(top);
	const width = mostCommon(table.map(({ cells }) => cells.length).filter((count) => count > 1));
	if (width === undefined) return 0;
	const fitting = table.filter((row) => row.cells.length === width);
	const regularity = mean(table, (row) => fitOf(row, width, delimiter) * tidiness(row, dialect));
	return (
		delimiter.likelihood *
		proofOf(fitting, delimiter, top > 0 || delimiter.isLoose === true) *
		(delimiter.isLoose ? regularity ** 2 : regularity) *
		titlesFactor(rows.slice(0, top), table, delimiter) *
		kindsFactor(fitting, width)
	);
}

/** Such a first row is no name or value of a single column, however badly the others split. */
export function holdsBareDelimiter({ raw, hasMarks, kinds }: SampleRow): boolean {
	return !hasMarks && kinds[0] === 'text' && /\t|[,;|](?! )/.test(raw);
}

function mean(rows: SampleRow[], measure: (row: SampleRow) => number): number {
	return rows.reduce((sum, row) => sum + measure(row), 0) / Math.max(1, rows.length);
}

/** A row of another width still speaks for a mark that prose does not have. */
function fitOf({ cells, hasMarks }: SampleRow, width: number, { isLoose }: Delimiter): number {
	if (cells.length === width) return 1;
	return cells.length > 1 && (!isLoose || hasMarks) ? 0.65 : 0;
}

/** Less than 1 for a row in which qualifiers are left over. */
export function tidiness({ cells, isBroken, hasStray }: SampleRow, { qualifier }: Dialect): number {
	if (isBroken) return 0;
	const other = qualifier === "'" ? '"' : "'";
	const hasOthers =
		cells.some((cell) => cell.trimStart().startsWith(other)) &&
		cells.some((cell) => cell.trimEnd().endsWith(other));
	return (hasStray && qualifier === '"') || hasOthers ? 0.6 : 1;
}

/** From 0 to 1: how surely the cuts are between values, not within them. */
function proofOf(rows: SampleRow[], delimiter: Delimiter, mayBeProse: boolean): number {
	// In a single row, quotes further in may be those of a sentence.
	const isQualified = rows.some(
		(row) => row.hasMarks && (rows.length > 1 || /^["']/.test(row.raw)),
	);
	if (delimiter.isLoose && !isQualified && readsAsPhrases(rows, delimiter)) return 0;
	// A header is words on both sides of any mark, so it says nothing about a loose one.
	const judged = delimiter.isLoose && !rows[0].hasMarks && rows.length > 1 ? rows.slice(1) : rows;
	return mean(judged, (row) => {
		let proof = row.hasMarks ? QUALIFIER_PROOF : 0;
		let punctuation = 0;
		for (let before = Math.min(row.cells.length, COLUMNS_JUDGED) - 2; before >= 0; before--) {
			const cut = delimiter.proof(row, before);
			if (cut > PUNCTUATION) proof += cut;
			else punctuation += cut;
		}
		// A long sentence is no more of a table than a short one.
		proof += mayBeProse ? Math.min(punctuation, 1.4 * PUNCTUATION) : punctuation;
		return proof / (proof + 1);
	});
}

/** One row proves nothing for a loose mark, and neither does `5 kg`, `7 kg` or `INV 1`, `INV 2`. */
function readsAsPhrases(rows: SampleRow[], { mark }: Delimiter): boolean {
	if (rows.length < 2) return true;
	if (rows[0].cells.length > 2) return false;
	if (mark === ' ' && /^\p{Lu}\p{Ll}+ \p{Ll}+$/u.test(rows[0].raw)) return true;
	const [, first, ...rest] = rows;
	const isFixedWord = (column: number): boolean =>
		first.kinds[column] === 'text' &&
		rest.every(({ cells }) => cells[column] === first.cells[column]);
	return mark === ' ' && rest.length > 0 && (isFixedWord(0) || isFixedWord(1));
}

/** Rows on top that do not split are titles, or else the header and values of the only column. */
function titlesFactor(titles: SampleRow[], table: SampleRow[], { isLoose }: Delimiter): number {
	if (titles.length === 0) return 1;
	const [first, ...below] = table;
	if (first.isSetApart || standingOf(first, below) === 'firm') return 0.9;
	if (below.length > 0 && titles.every((row) => row.isBroken)) return 0.6;
	const outnumbered = titles.length > table.length ? table.length / titles.length : 1;
	return outnumbered * (isLoose || below.length === 0 ? 0.3 : 0.45);
}

function kindsFactor(rows: SampleRow[], width: number): number {
	const values = rows.length > 1 ? rows.slice(1) : rows;
	const columns = Array.from({ length: Math.min(width, COLUMNS_JUDGED) }, (_, column) => column);
	const share = shareOf(columns, (column) => isValue(kindOfColumn(values, column)));
	// The square root makes the first column of values count for more than further ones.
	return 1 + KINDS_WEIGHT * Math.sqrt(share);
}
