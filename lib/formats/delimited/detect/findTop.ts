import { foldName } from '../../../text';
import { type Standing, standingOf } from '../../guess/firstRow';
import { isValue } from '../../guess/kinds';
import { endsLabelInColon, isProse, mayBeSkipped } from '../../guess/preamble';
import { LONGEST_NAME, Row, isRule, mostCommon, shareOf } from '../../guess/rows';
import { isBlank } from '../../lines';
import { type SampleRow, areEven } from './sample';

/** Remarks aside, a table starts within this many rows. */
const MOST_ROWS_ABOVE = 30;
/** A rival that comes within this many points of the best leaves the start in doubt. */
const CLOSE = 1;

const POINTS = {
	namesTheFields: 5,
	namesAboveValues: 2,
	setApart: 0.25,
	noHeader: -1,
	otherWidthThanBelow: -1.5,
	remarkAsHeader: -1.5,
	proseAsHeader: -3,
	detailAsHeader: -4,
	/** For a header that names none of the filled columns. */
	namesMissing: -4,
	/** For skipping rows that may be a header or records. */
	skipsPossibleRows: -3.5,
};

export interface TopQuery {
	headerRows: number;
	/** Whether 'Skip Lines' leaves it open where the table starts. */
	findsStart: boolean;
	/** Whether a first row that looks like data may be taken for data. */
	findsHeader: boolean;
	/** Columns that the fields ask for. */
	wantedNames: string[];
}

/** One place where the table may start. */
export class Top {
	readonly header: Row;
	readonly below: SampleRow[];
	/** Whether its header names the columns that the fields ask for. */
	readonly isWanted: boolean;
	readonly standing: Standing;
	readonly hasHeader: boolean;
	private knownScore: number | undefined;

	constructor(
		readonly rows: SampleRow[],
		/** Of its first row. */
		readonly index: number,
		{ headerRows, wantedNames, findsHeader }: TopQuery,
	) {
		this.header = joinRows(rows.slice(index, index + headerRows));
		this.below = tableBelow(rows, index + headerRows);
		this.isWanted = wantedNames.length > 0 && namesTheFields(this.header, wantedNames);
		this.standing = this.isWanted ? 'firm' : firmOnlyIfNearest(this.header, this.below);
		this.hasHeader = this.standing !== 'data' || !findsHeader;
	}

	/** Whether the rows above it cannot be part of a table. */
	get losesNothing(): boolean {
		const { rows, index } = this;
		return (
			index === 0 || mayBeSkipped(rows.slice(0, index), rows[index], this.header, this.standing)
		);
	}

	/** Worked out only where there is a rival, which an ordinary file has not. */
	get score(): number {
		return (this.knownScore ??= scoreTop(this));
	}
}

/** The rows at which the table may start. The best come first. */
export function findTops(rows: SampleRow[], query: TopQuery): Top[] {
	const remarks = Math.max(
		0,
		rows.findIndex((row) => !row.isRemark),
	);
	const last = query.findsStart ? Math.min(rows.length - 1, remarks + MOST_ROWS_ABOVE) : 0;
	const first = new Top(rows, 0, query);
	const headsAll =
		first.standing === 'firm' && !first.header.kinds.includes('empty') && areEven(rows);
	const tops = [first];
	for (let index = 1; index <= last; index++) {
		if (!mayStartAt(rows, index, remarks)) continue;
		const top = new Top(rows, index, query);
		if (!headsAll || top.standing !== 'data') tops.push(top);
	}
	return tops.sort((a, b) => b.score - a.score);
}

export function areClose(best: Top, rival: Top): boolean {
	return best.score - rival.score < CLOSE;
}

/** Something must change at a row for a table to start there. */
function mayStartAt(rows: SampleRow[], index: number, remarks: number): boolean {
	if (index < remarks - 2) return false;
	const [above, row] = [rows[index - 1], rows[index]];
	if (row.isSetApart || index <= remarks + 1) return true;
	return above.filled < row.filled && !row.kinds.every(isValue);
}

function scoreTop({ rows, index, header, below, isWanted, standing, losesNothing }: Top): number {
	const above = rows.slice(0, index);
	const widthBelow = mostCommon(below.map(({ cells }) => cells.length)) ?? header.cells.length;
	const named = standing === 'data' ? 0 : namedShare(header, below, widthBelow);
	const { isBroken } = rows[index];
	const points: [number, boolean | number][] = [
		[POINTS.noHeader, standing === 'data'],
		[POINTS.namesTheFields, isWanted],
		[POINTS.namesAboveValues, standing === 'firm' && named > 0.5],
		[POINTS.setApart, index > 0 && rows[index].isSetApart],
		[POINTS.namesMissing, standing === 'data' || isBroken ? 0 : 1 - named],
		[POINTS.otherWidthThanBelow, isBroken || !fitsWidth(header, below, widthBelow)],
		[POINTS.remarkAsHeader, /^(?:#+|\/\/) /.test(rows[index].raw)],
		[
			POINTS.detailAsHeader,
			endsLabelInColon(header) && below.some((row) => row.isSetApart || row.filled > header.filled),
		],
		[POINTS.proseAsHeader, isProse(rows[index], below[0])],
		[
			POINTS.skipsPossibleRows,
			!losesNothing && !outranks(header, standing, above) && !mayHeadList(rows, index),
		],
	];
	return points.reduce((sum, [worth, applies]) => sum + worth * Number(applies), 0);
}

export function joinRows(rows: Row[]): Row {
	if (rows.length === 1) return rows[0];
	const width = Math.max(...rows.map((row) => row.cells.length));
	const cells = Array.from({ length: width }, (_, column) =>
		rows
			.map((row) => row.cells[column]?.trim() ?? '')
			.filter((part) => part !== '')
			.join(' '),
	);
	return new Row(cells, rows[0].raw, rows[0].line, rows[0].isSetApart);
}

/** The sound rows from `from` on, without rules drawn in dashes. */
function tableBelow(rows: SampleRow[], from: number): SampleRow[] {
	return rows.slice(from).filter((row) => !row.isBroken && !isRule(row.raw));
}

function namesTheFields({ cells }: Row, wantedNames: string[]): boolean {
	const names = new Set(cells.filter((cell) => cell.length <= LONGEST_NAME).map(foldName));
	return shareOf(wantedNames, (name) => names.has(foldName(name))) > 0.5;
}

/** Of several rows of words above values, only the lowest is a firm header. */
function firmOnlyIfNearest(header: Row, below: Row[]): Standing {
	const standing = standingOf(header, below);
	if (standing !== 'firm') return standing;
	return below[0].raw === header.raw || below[0].kinds.some(isValue) ? 'firm' : 'possible';
}

/** The share of the filled columns that have a name. A first column of row labels needs none. */
function namedShare(header: Row, below: Row[], fullWidth: number): number {
	if (header.cells.length === fullWidth && header.filled === fullWidth) return 1;
	const columns = Array.from({ length: fullWidth }, (_, column) => column).filter((column) =>
		below.some(({ cells }) => !isBlank(cells[column] ?? '')),
	);
	const isNamed = (column: number): boolean =>
		!isBlank(header.cells[column] ?? '') || (column === 0 && header.filled >= columns.length - 1);
	return columns.length === 0 ? 1 : shareOf(columns, isNamed);
}

/** A delimiter at the end of the header, or of the rows, makes no difference. */
function fitsWidth({ cells }: Row, below: Row[], widthBelow: number): boolean {
	if (cells.length >= widthBelow) return cells.slice(widthBelow).every(isBlank);
	return below.every((row) => row.cells.slice(cells.length).every(isBlank));
}

/** Whether a row is so much more of a header than any above that those do not count against it. */
function outranks(header: Row, standing: Standing, above: SampleRow[]): boolean {
	if (standing !== 'firm') return false;
	const { filled } = header;
	return above.every((row) => row.filled < filled || row.isRemark || row.kinds.some(isValue));
}

/** In a single column of words, a lone empty row near the top is all that shows a title. */
function mayHeadList(rows: SampleRow[], index: number): boolean {
	if (index === 0 || index === rows.length - 1 || rows[index].kinds[0] !== 'text') return false;
	const areTitles =
		index === 1 || (index <= 3 && rows.slice(0, index).every(({ raw }) => raw.includes(' ')));
	return (
		areTitles &&
		rows.every((row, at) => row.filled === 1 && (at === 0 || row.isSetApart === (at === index)))
	);
}
