import { FlatFileError } from '../errors';
import type { DataRecord } from '../layout/layout';
import type { RecordSink } from '../layout/records';
import { Mismatch } from '../mismatch';
import { TextDecoding } from './charset';
import type { Dialect } from './delimited/dialect';
import type { Findings, RecordReader } from './format';
import { type OtherKind, TELLING_BYTES, notATable, otherKindOf } from './guess/otherKinds';
import { withRowAdvice } from './guess/strayRows';
import { NO_BYTES, countLineBreaks, endsInLineBreak } from './lines';
import { LineWindow } from './lineWindow';
import type { Found, Scanner } from './scanner';
import type { ReadSettings } from './settings';

/** A format that has seen enough of a file's start to read its rows. */
export interface Rows {
	scanner: Scanner;
	/** The record of the row just found, or undefined for a title, a header or an empty row. */
	toRecord(found: 'row' | 'broken' | 'blank'): DataRecord | Mismatch | undefined;
	/**
	 * Passes on the records of up to `limit` rows that need no closer look, faster than `toRecord`
	 * would and with the same result. Returns their number.
	 */
	passOrdinary?(sink: RecordSink, limit: number): number;
	/** Of the row just read. */
	recordType?: string;
	/** What to make of the row just read, should it prove to be the last. */
	mismatchIfLast?: Mismatch;
	/** The fields of a record, where all records have the same. */
	names: string[];
	dialect?: Dialect;
	hasHeader?: boolean;
	/** Empty fields that every row ends in. */
	spareFields?: number;
	linesAboveHeader?: number;
	/** Whether records follow each other without line ends. */
	isUnbroken?: boolean;
}

/** A row that waits to see whether it is the last. */
interface HeldRow {
	record: DataRecord | Mismatch;
	line: number;
	raw: string;
	ifLast: Mismatch;
}

/** Undefined asks for more of the file's start. */
export type RowsOpener = (start: string, ended: boolean, firstLine: number) => Rows | undefined;

/** The reader of every format that is text in rows: it decodes, and leaves out skipped lines. */
export class RowReader implements RecordReader {
	private rows: Rows | undefined;
	private readonly decoding: TextDecoding;
	private readonly window: LineWindow;
	private start = '';
	private startWanted = 0;
	private ended = false;
	private hasText = false;
	private hasRows = false;
	private endsInLineBreak = false;
	private held: HeldRow | undefined;
	/** The first bytes, held until they tell the kind of file. Undefined once they have. */
	private firstBytes: Buffer | undefined;

	/** With `ownKinds`, a file of any other well-known kind is refused by its name. */
	constructor(
		private readonly settings: ReadSettings,
		private readonly openRows: RowsOpener,
		private readonly ownKinds?: OtherKind[],
	) {
		this.firstBytes = ownKinds && NO_BYTES;
		this.decoding = new TextDecoding(settings.encoding);
		this.window = new LineWindow(settings.skipLines ?? 0, settings.skipFooterLines ?? 0);
	}

	get raw(): string {
		return this.held?.raw ?? this.rows!.scanner.raw;
	}

	get recordType(): string | undefined {
		return this.rows?.recordType;
	}

	get findings(): Findings {
		const {
			names = [],
			dialect,
			hasHeader,
			spareFields = 0,
			linesAboveHeader = 0,
		} = this.rows ?? {};
		const isClosed = this.endsInLineBreak || this.rows?.isUnbroken === true;
		return { names, dialect, hasHeader, spareFields, linesAboveHeader, endsInLineBreak: isClosed };
	}

	feed(bytes: Buffer, isLast: boolean): void {
		if (this.firstBytes) {
			if (bytes.length === 0) bytes = this.firstBytes;
			else if (this.firstBytes.length > 0 || bytes.length < TELLING_BYTES) {
				bytes = this.firstBytes = Buffer.concat([this.firstBytes, bytes]);
			}
			if (bytes.length < TELLING_BYTES && !isLast) return;
			this.firstBytes = undefined;
			const kind = otherKindOf(bytes, this.settings.encoding);
			if (kind && !this.ownKinds!.includes(kind)) throw notATable(kind);
		}
		this.ended = isLast;
		const text = this.window.push(this.decode(bytes, isLast));
		this.hasText ||= text !== '';
		if (isLast && !this.hasText) this.assertLinesWereSkipped();
		if (this.rows) return this.rows.scanner.feed(text, isLast);
		this.start += text;
		if (this.start.length < this.startWanted && !isLast) return;
		this.startWanted = 2 * this.start.length;
		this.rows = this.openRows(this.start, isLast, 1 + (this.settings.skipLines ?? 0));
		if (!this.rows) return;
		this.rows.scanner.feed(this.start, isLast);
		this.start = '';
	}

	drain(sink: RecordSink, limit: number): boolean {
		const { rows } = this;
		if (!rows) return false;
		const { scanner } = rows;
		const passed = this.hasRows && !this.held ? rows.passOrdinary?.(sink, limit) : 0;
		for (let taken = passed ?? 0; taken < limit; taken++) {
			const found: Found = scanner.next();
			if (found === 'none') {
				const { held } = this;
				const isRejected = held && this.ended && !this.settings.skipTotalRow;
				if (isRejected) sink.reject(held.ifLast, held.line, held.raw);
				return false;
			}
			let record = found === 'comment' ? undefined : rows.toRecord(found);
			if (record === undefined) continue;
			if (record instanceof Mismatch) {
				record = withRowAdvice(record, scanner.raw, !this.hasRows, this.settings);
			}
			this.hasRows = true;
			if (this.held) this.release(this.held, sink);
			if (rows.mismatchIfLast) {
				const { rowLine: line, raw } = scanner;
				this.held = { record, line, raw, ifLast: rows.mismatchIfLast };
			} else if (record instanceof Mismatch) sink.reject(record, scanner.rowLine, scanner.raw);
			else sink.record(record, scanner.rowLine);
		}
		return true;
	}

	private release({ record, line, raw }: HeldRow, sink: RecordSink): void {
		if (record instanceof Mismatch) sink.reject(record, line, raw);
		else sink.record(record, line);
		this.held = undefined;
	}

	private decode(bytes: Buffer, isLast: boolean): string {
		let text: string;
		try {
			text = this.decoding.write(bytes);
			if (isLast) text += this.decoding.end();
		} catch (error) {
			throw atLine(this.lastLineFed(), error);
		}
		if (text !== '') this.endsInLineBreak = endsInLineBreak(text);
		return text;
	}

	/** The line on which the text fed so far ends. */
	private lastLineFed(): number {
		const { skipLines = 0 } = this.settings;
		const passedOn = this.rows
			? this.rows.scanner.lastLineFed - skipLines
			: 1 + countLineBreaks(this.start);
		return passedOn + this.window.lineBreaksKept;
	}

	/** A file without line ends is one line, and skipping that would drop every record. */
	private assertLinesWereSkipped(): void {
		const { recordLength = Infinity, skipLines = 0, skipFooterLines = 0 } = this.settings;
		if (this.window.withheld <= Math.max(1, skipLines + skipFooterLines) * (recordLength + 2)) {
			return;
		}
		throw new FlatFileError(
			'content',
			'the file has no line ends, so skipping a line would skip all of it',
			"Remove 'Skip Lines' and 'Skip Footer Lines', and tell such records apart by record types.",
			1,
		);
	}
}

export function atLine(line: number, error: unknown): unknown {
	if (!(error instanceof FlatFileError)) return error;
	return new FlatFileError(error.kind, error.message, error.advice, line + (error.line ?? 0));
}
