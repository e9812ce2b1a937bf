import { MAX_RECORD_LENGTH, recordTooLong } from '../limits';
import { BYTE_ORDER_MARK, CR, LF, countLineBreaks, isPrinted } from './lines';

/** What a scanner found. `none` asks for more text or, after the end, says that none is left. */
export type Found = 'row' | 'broken' | 'blank' | 'comment' | 'none';

/**
 * A resumable cursor over text that arrives in chunks. It does no I/O, and where the chunks
 * are cut never changes what it finds.
 */
export abstract class Scanner {
	/** The line on which the row last found starts. */
	rowLine = 0;
	protected rowStart = 0;
	protected rowEnd = 0;
	protected text = '';
	protected position = 0;
	protected ended = false;
	/** A row that is scanned, but that `next` has yet to give. */
	protected foundAhead: Found | undefined;
	private nextLf = -1;
	private nextCr = -1;
	/** An unfinished record is scanned again only once its text has doubled, to stay linear. */
	private lengthWanted = 0;

	/** The first characters of the marks that an empty row or a comment may start with. */
	private readonly commentStart: number;
	private readonly delimiterStart: number;

	constructor(
		protected line: number,
		commentMarker = '',
		delimiter = '',
	) {
		this.commentStart = commentMarker === '' ? -1 : commentMarker.charCodeAt(0);
		this.delimiterStart = delimiter === '' ? -1 : delimiter.charCodeAt(0);
	}

	get raw(): string {
		return this.text.slice(this.rowStart, this.rowEnd);
	}

	/** How far into the text fed so far the scanner has come, while it was fed only once. */
	get consumed(): number {
		return this.position;
	}

	get lastLineFed(): number {
		return this.line + countLineBreaks(this.text.slice(this.position));
	}

	/** Whether the next character shows a row that is neither empty nor a comment, as it mostly does. */
	get isRecordNext(): boolean {
		if (this.position >= this.text.length) return false;
		const code = this.text.charCodeAt(this.position);
		return isPrinted(code) && code !== this.delimiterStart && code !== this.commentStart;
	}

	protected get awaitsText(): boolean {
		return this.text.length - this.position < this.lengthWanted && !this.ended;
	}

	feed(chunk: string, isLast: boolean): void {
		this.text = this.text.slice(this.position) + chunk;
		this.position = 0;
		this.ended = isLast;
		this.nextLf = this.nextCr = -1;
		this.textChanged();
	}

	next(): Found {
		const { foundAhead } = this;
		this.foundAhead = undefined;
		if (foundAhead) return foundAhead;
		if (this.awaitsText) return 'none';
		let available = this.text.length - this.position;
		// Files that were joined each bring their own byte order mark.
		for (; available > 0 && this.text.charCodeAt(this.position) === BYTE_ORDER_MARK; available--) {
			this.position++;
		}
		if (available === 0) return 'none';
		this.rowStart = this.position;
		this.rowLine = this.line;
		const found = this.scan();
		if (found === 'none') this.lengthWanted = Math.min(2 * available, MAX_RECORD_LENGTH + 2);
		return found;
	}

	protected abstract scan(): Found;

	protected abstract textChanged(): void;

	/** The next position of `needle`, or the end of the text. */
	protected find(needle: string, from: number): number {
		const at = this.text.indexOf(needle, from);
		return at < 0 ? this.text.length : at;
	}

	/** The end of the line that holds `from`, or -1 while that line or its break may still grow. */
	protected lineEnd(from: number): number {
		if (this.nextLf < from) this.nextLf = this.find('\n', from);
		if (this.nextCr < from) this.nextCr = this.find('\r', from);
		const end = this.nextLf < this.nextCr ? this.nextLf : this.nextCr;
		return this.ended || end < this.text.length - (end === this.nextCr ? 1 : 0) ? end : -1;
	}

	/** The next position of `needle` after going back to `from`, given the one known from `upTo`. */
	protected findAgain(needle: string, from: number, upTo: number, known: number): number {
		const at = needle === '' ? -1 : this.text.slice(from, upTo + needle.length).indexOf(needle);
		return at < 0 ? known : from + at;
	}

	protected rewind(from: number, upTo: number): void {
		this.nextLf = this.findAgain('\n', from, upTo, this.nextLf);
		this.nextCr = this.findAgain('\r', from, upTo, this.nextCr);
	}

	protected assertRecordFits(end: number, inQualifier = false): void {
		if (end - this.rowStart > MAX_RECORD_LENGTH) throw recordTooLong(this.rowLine, inQualifier);
	}

	protected needMore(inQualifier = false): Found {
		this.assertRecordFits(this.text.length - 1, inQualifier);
		this.nextLf = this.nextCr = -1;
		return 'none';
	}

	/** Ends the row at `end` and steps over the line break there, if there is one. */
	protected finishRow(end: number, lines = 1): void {
		this.assertRecordFits(end);
		this.lengthWanted = 0;
		this.rowEnd = end;
		this.line += lines;
		this.position = this.afterLineBreak(end);
	}

	protected afterLineBreak(at: number): number {
		const { text } = this;
		if (at < text.length && text.charCodeAt(at) === CR) at++;
		if (at < text.length && text.charCodeAt(at) === LF) at++;
		return at;
	}
}
