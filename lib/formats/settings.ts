import type { Layout, Spelling } from '../layout/layout';
import type { Dialect } from './delimited/dialect';
import type { Qualify } from './delimited/rowWriter';
import type { WidthUnit } from './fixedWidth/ruler';
import type { Format } from './format';

/** What reading and writing both need to know about a file. */
export interface FormatSettings<Own = unknown> {
	format: Format;
	/** What the format's `prepare` returned. */
	own: Own;
	encoding: string;
	dialect: Dialect;
	hasHeader: boolean;
	layout: Layout;
	spelling: Spelling;
	/** Unset means characters, and on writing refuses text for which the choice matters. */
	widthUnit?: WidthUnit;
	recordLength?: number;
	keepEmptyRows: boolean;
}

export interface ReadSettings<Own = unknown> extends FormatSettings<Own> {
	detectDelimiter: boolean;
	/** Whether to look for single qualifiers and backslash escapes. */
	detectQualifier: boolean;
	rejectOnMismatch: boolean;
	/** Unset: find the table. */
	skipLines?: number;
	headerRows: number;
	/** Whether 'Header Rows' is set, which says that the header is one whatever it looks like. */
	trustsHeader: boolean;
	/** Unset: none, but a last row that looks like a total is a mismatch. */
	skipFooterLines?: number;
	skipTotalRow: boolean;
	raggedLines: boolean;
	strictGaps: boolean;
	skipRecords: number;
	maxRecords: number;
	/** Whether the whole file becomes a single record. */
	isOneRecord: boolean;
	/** Whether the job holds all records in memory. It changes only how fast they are made. */
	keepsRecords?: boolean;
}

export interface WriteSettings<Own = unknown> extends FormatSettings<Own> {
	/** Unset: that of the file appended to, or else the format's usual one. */
	lineEnding?: string;
	addBom: boolean;
	qualify: Qualify;
	guardFormulas: boolean;
	truncateOverflow: boolean;
	/** The columns of files read earlier, whose order an item's keys may have lost. */
	columnOrders?: string[][];
}
