import { MAX_FIELDS, tooManyFields } from '../../limits';
import { isBlank, isLineBreak } from '../lines';
import type { Found } from '../scanner';
import { DialectEscapes } from './escapes';
import { LINE_DONE, SimpleScanner } from './simpleScanner';

const SPACE = 32;
const TAB = 9;
const EQUALS = 61;

/** The grammar of delimited text: rows, comments, and the fields that are not simple. */
export class DelimitedScanner extends SimpleScanner {
	/** Whether a qualifier stands in one of the current row's unqualified fields. */
	hasStray = false;
	/** Whether the current row is broken because the file ends within one of its qualified values. */
	isCutOff = false;

	private readonly escapes = new DialectEscapes(this.dialect);
	private sawEscape = false;

	get cells(): string[] {
		return this.values.slice(0, this.count);
	}

	/** The cells of one line on its own, or undefined if its qualifiers are broken. */
	splitLine(line: string): string[] | undefined {
		this.feed(line, true);
		const found = this.next();
		return found === 'row' || found === 'blank' ? this.cells : undefined;
	}

	override feed(chunk: string, isLast: boolean): void {
		this.brokenQualifierAt = Math.max(0, this.brokenQualifierAt - this.position);
		super.feed(chunk, isLast);
	}

	protected scan(): Found {
		const start = this.position;
		const lineEnd = this.lineEnd(start);
		if (lineEnd < 0) return this.needMore();
		const { commentMarker } = this.dialect;
		if (commentMarker !== '' && this.text.startsWith(commentMarker, start)) {
			this.finishRow(lineEnd);
			return 'comment';
		}
		const found = this.scanFields(start, lineEnd);
		return found === 'row' && this.isEmptyRow() ? 'blank' : found;
	}

	protected scanFields(start: number, lineEnd: number): Found {
		this.count = 0;
		this.lines = 1;
		this.lastLineEnd = lineEnd;
		this.hasMarks = this.hasStray = this.isCutOff = false;
		const rest = this.takeSimpleFields(start);
		if (rest !== LINE_DONE) return this.scanRest(rest, lineEnd);
		this.finishRow(this.lastLineEnd, this.lines);
		return 'row';
	}

	/** Goes on from a field that holds marks, and that may span lines or be broken. */
	private scanRest(at: number, firstLineEnd: number): Found {
		const { text, values, dialect } = this;
		while (at !== LINE_DONE) {
			let lineEnd = this.lastLineEnd;
			if (this.count === MAX_FIELDS) throw tooManyFields(this.rowLine);
			this.specialFrom(at);
			// A field that opens with a qualifier ends where that closes, whatever delimiters follow.
			let end = lineEnd;
			let opening = at;
			if (at !== this.nextQualifier) {
				end = this.fieldEnd(at, lineEnd);
				opening = this.isSpreadsheetText(at, lineEnd) ? at + 1 : this.skipSpace(at, end);
			}
			if (opening === this.nextQualifier) {
				const contentStart = opening + this.qualifier.length;
				const closing = this.findClosing(contentStart, lineEnd);
				if (closing === text.length && !this.ended) return this.needMore(true);
				if (closing < 0) return this.giveUp(firstLineEnd, 0);
				if (closing > lineEnd) this.assertRecordFits(closing, true);
				if (closing === text.length) return this.neverClosed(firstLineEnd);
				const content = text.slice(contentStart, closing);
				if (!this.reachLineOf(closing)) return this.needMore();
				lineEnd = this.lastLineEnd;
				end = closing + this.qualifier.length;
				if (end !== lineEnd && text.charCodeAt(end) !== this.delimiterCode) {
					const fieldEnd = this.fieldEnd(end, lineEnd);
					if (this.skipSpace(end, fieldEnd) !== fieldEnd) return this.giveUp(firstLineEnd, closing);
					end = fieldEnd;
				}
				this.hasMarks = true;
				values[this.count++] =
					this.sawEscape && dialect.removeEscapes ? this.escapes.inside.remove(content) : content;
			} else {
				end = this.findUnqualifiedEnd(at, end, lineEnd);
				const value = text.slice(at, end);
				if (this.sawEscape) this.hasMarks = true;
				if (this.nextQualifier < end) this.hasStray = true;
				if (dialect.strictQualifiers && this.holdsQualifier(value)) {
					return this.giveUp(firstLineEnd, at);
				}
				const plain =
					this.sawEscape && dialect.removeEscapes ? this.escapes.outside.remove(value) : value;
				values[this.count++] = dialect.trimValues ? plain.trim() : plain;
			}
			at = end === lineEnd ? LINE_DONE : this.takeSimpleFields(end + this.delimiter.length);
		}
		this.finishRow(this.lastLineEnd, this.lines);
		return 'row';
	}

	protected override needMore(inQualifier = false): Found {
		this.forgetMarks();
		return super.needMore(inQualifier);
	}

	private skipSpace(from: number, limit: number): number {
		while (from < limit) {
			const code = this.text.charCodeAt(from);
			if (code !== SPACE && code !== TAB) break;
			from++;
		}
		return from;
	}

	/** `="0123"` keeps a spreadsheet from dropping the zero. A longer formula stays as it is. */
	private isSpreadsheetText(at: number, lineEnd: number): boolean {
		const { text, delimiter } = this;
		if (text.charCodeAt(at) !== EQUALS || this.nextQualifier !== at + 1) return false;
		const after = this.qualifier === '"' ? this.find('"', at + 2) + 1 : Infinity;
		return (
			after === lineEnd ||
			(after < lineEnd && delimiter !== '' && text.startsWith(delimiter, after))
		);
	}

	/** The closing qualifier, the end of the text if there is none, or -1 if it is known to break. */
	private findClosing(from: number, lineEnd: number): number {
		const { text, qualifier } = this;
		this.sawEscape = false;
		for (;;) {
			const special = this.specialFrom(from);
			if (special > lineEnd && lineEnd < this.brokenQualifierAt) return -1;
			if (special >= text.length) return text.length;
			let skip = 0;
			if (special === this.nextEscape) skip = this.escapes.inside.lengthAt(text, special);
			if (skip === 0 && special === this.nextQualifier) {
				const after = special + qualifier.length;
				if (!this.doublesQualifier || !this.qualifierAt(after)) return special;
				skip = 2 * qualifier.length;
			}
			if (skip > 0) this.sawEscape = true;
			from = special + (skip || 1);
		}
	}

	private qualifierAt(at: number): boolean {
		const { text, qualifier } = this;
		// The first comparison settles nearly every call, and is far cheaper than the second.
		return (
			at < text.length &&
			text.charCodeAt(at) === qualifier.charCodeAt(0) &&
			text.startsWith(qualifier, at)
		);
	}

	/** Moves `end` past every escaped delimiter. */
	private findUnqualifiedEnd(from: number, end: number, lineEnd: number): number {
		this.sawEscape = false;
		for (let escape = this.escapeFrom(from); escape < end; escape = this.escapeFrom(from)) {
			const skip = this.escapes.outside.lengthAt(this.text, escape);
			if (skip > 0) this.sawEscape = true;
			from = escape + (skip || 1);
			if (from > end) end = this.fieldEnd(from, lineEnd);
		}
		return end;
	}

	private holdsQualifier(value: string): boolean {
		return this.qualifier !== '' && this.escapes.outside.strip(value).includes(this.qualifier);
	}

	/** Without a last line end the file was cut, and the lines of its last value are no records. */
	private neverClosed(firstLineEnd: number): Found {
		const { length } = this.text;
		if (isLineBreak(this.text.charCodeAt(length - 1))) return this.giveUp(firstLineEnd, length);
		this.isCutOff = true;
		this.finishRow(length);
		return 'broken';
	}

	/** A broken qualifier costs the line on which its record began. */
	private giveUp(firstLineEnd: number, brokeAt: number): Found {
		if (brokeAt > firstLineEnd) {
			this.brokenQualifierAt = brokeAt;
			this.rewind(firstLineEnd, brokeAt + this.qualifier.length);
		}
		this.finishRow(firstLineEnd);
		return 'broken';
	}

	private isEmptyRow(): boolean {
		if (this.hasMarks) return false;
		for (let index = 0; index < this.count; index++) {
			if (!isBlank(this.values[index])) return false;
		}
		return true;
	}
}
