import { MAX_FIELDS } from '../../limits';
import { type Found, Scanner } from '../scanner';
import { type Dialect, escapeMarks } from './dialect';

/** Where a mark is that the text or the dialect lacks. It is all ones, so `& NOWHERE` makes it of -1. */
const NOWHERE = 2 ** 30 - 1;
export const LINE_DONE = -1;
/** Where fields are shorter on average, walking to the next delimiter is faster than a search. */
const SHORT_FIELD = 7;

/**
 * Finds the marks of delimited text, and its simple fields: those that hold no mark, bare or between
 * qualifiers. The next position of each mark is remembered, so that every stretch of text is
 * searched once however far away the mark is.
 */
export abstract class SimpleScanner extends Scanner {
	/**
	 * Reused for every row: only the first `count` belong to the current one. It is no constant list,
	 * as V8 shares those and then stores into them by its slowest way.
	 */
	values = [this.text];
	count = 0;
	/** Whether the current row has qualifiers or escapes, which make even `""` data. */
	hasMarks = false;

	protected readonly delimiter: string;
	protected readonly qualifier: string;
	/** For marks of one character, a look at the next position often spares a search. */
	protected readonly delimiterCode: number;
	private readonly qualifierCode: number;
	private readonly escapeMarks: string[];
	private nextDelimiter = -1;
	protected nextQualifier = -1;
	protected nextEscape = -1;
	private readonly nextMarks: number[];

	constructor(
		protected readonly dialect: Dialect,
		firstLine = 1,
	) {
		super(firstLine, dialect.commentMarker, dialect.delimiter);
		this.delimiter = dialect.delimiter;
		this.qualifier = dialect.qualifier;
		this.delimiterCode = dialect.delimiter.length === 1 ? dialect.delimiter.charCodeAt(0) : -1;
		this.qualifierCode = dialect.qualifier.length === 1 ? dialect.qualifier.charCodeAt(0) : -1;
		this.escapeMarks = escapeMarks(dialect);
		this.nextMarks = this.escapeMarks.map(() => -1);
	}

	/**
	 * Offers rows to `take` for as long as each has `width` fields and a record below it. The first
	 * that has not, or is not taken, is left for `next`. Returns how many were taken.
	 */
	offerRows(width: number, limit: number, take: (values: string[]) => boolean): number {
		if (this.awaitsText || !this.isRecordNext) return 0;
		for (let taken = 0; taken < limit; taken++) {
			const { position } = this;
			const lineEnd = this.lineEnd(position);
			if (lineEnd < 0) return taken;
			this.rowStart = position;
			this.rowLine = this.line;
			const found = this.scanFields(position, lineEnd);
			if (found === 'row' && this.count === width && this.isRecordNext && take(this.values)) {
				continue;
			}
			if (found !== 'none') this.foundAhead = found;
			return taken;
		}
		return limit;
	}

	/** Scans a row that is no comment. It gives `row` for an empty one too. */
	protected abstract scanFields(start: number, lineEnd: number): Found;

	/** Adds the simple fields from `at` on. Returns where the first other field starts, or `LINE_DONE`. */
	protected takeSimpleFields(at: number, lineEnd: number): number {
		const { text, values, delimiter, delimiterCode, qualifier, qualifierCode } = this;
		const { trimValues } = this.dialect;
		const step = delimiter.length;
		const limit = earlier(lineEnd, this.nextEscape < at ? this.escapeFrom(at) : this.nextEscape);
		const isDense = step === 1 && lineEnd - at < SHORT_FIELD * values.length;
		const walkUntil = isDense ? lineEnd : 0;
		let { count, nextDelimiter, nextQualifier } = this;
		while (at <= lineEnd && count < MAX_FIELDS) {
			if (nextQualifier < at) {
				const isHere = at < lineEnd && text.charCodeAt(at) === qualifierCode;
				nextQualifier = isHere ? at : text.indexOf(qualifier, at) & NOWHERE;
			}
			if (nextQualifier === at) {
				const closing = text.indexOf(qualifier, at + 1) & NOWHERE;
				if (closing >= limit || qualifierCode < 0) break;
				if (closing + 1 < lineEnd && text.charCodeAt(closing + 1) !== delimiterCode) break;
				values[count++] = text.slice(at + 1, closing);
				this.hasMarks = true;
				at = closing + 2;
				continue;
			}
			const bareUntil = earlier(nextQualifier, limit);
			if (nextDelimiter < at) nextDelimiter = text.indexOf(delimiter, at) & NOWHERE;
			while (nextDelimiter < bareUntil && count < MAX_FIELDS - 1) {
				const value = text.slice(at, nextDelimiter);
				values[count++] = trimValues ? value.trim() : value;
				at = nextDelimiter += step;
				while (nextDelimiter < walkUntil && text.charCodeAt(nextDelimiter) !== delimiterCode) {
					nextDelimiter++;
				}
				if (nextDelimiter >= walkUntil) {
					nextDelimiter = text.indexOf(delimiter, nextDelimiter) & NOWHERE;
				}
			}
			if (nextQualifier === at) continue;
			if (bareUntil < lineEnd || nextDelimiter < lineEnd) break;
			const last = text.slice(at, lineEnd);
			values[count++] = trimValues ? last.trim() : last;
			at = lineEnd + 1;
		}
		this.count = count;
		this.nextDelimiter = nextDelimiter;
		this.nextQualifier = nextQualifier;
		return at > lineEnd ? LINE_DONE : at;
	}

	protected textChanged(): void {
		// Storing new strings into an array that has grown old costs a write barrier each.
		this.values = this.values.slice();
		this.forgetMarks();
	}

	protected forgetMarks(): void {
		this.nextDelimiter = this.delimiter === '' ? NOWHERE : -1;
		this.nextQualifier = this.qualifier === '' ? NOWHERE : -1;
		this.nextEscape = this.nextMarks.length === 0 ? NOWHERE : -1;
		this.nextMarks.fill(-1);
	}

	protected override rewind(from: number, upTo: number): void {
		super.rewind(from, upTo);
		this.nextDelimiter = this.findAgain(this.delimiter, from, upTo, this.nextDelimiter);
		this.nextQualifier = this.findAgain(this.qualifier, from, upTo, this.nextQualifier);
		this.escapeMarks.forEach((mark, index) => {
			this.nextMarks[index] = this.findAgain(mark, from, upTo, this.nextMarks[index]);
			this.nextEscape = -1;
		});
	}

	/** The next qualifier or escape mark. */
	protected specialFrom(from: number): number {
		if (this.nextQualifier < from) {
			const isHere = from < this.text.length && this.text.charCodeAt(from) === this.qualifierCode;
			this.nextQualifier = isHere ? from : this.text.indexOf(this.qualifier, from) & NOWHERE;
		}
		return earlier(this.nextQualifier, this.escapeFrom(from));
	}

	protected escapeFrom(from: number): number {
		if (this.nextEscape >= from) return this.nextEscape;
		const { nextMarks } = this;
		this.nextEscape = NOWHERE;
		for (let index = 0; index < nextMarks.length; index++) {
			if (nextMarks[index] < from) {
				nextMarks[index] = this.text.indexOf(this.escapeMarks[index], from) & NOWHERE;
			}
			if (nextMarks[index] < this.nextEscape) this.nextEscape = nextMarks[index];
		}
		return this.nextEscape;
	}

	protected fieldEnd(from: number, lineEnd: number): number {
		if (this.nextDelimiter < from) {
			this.nextDelimiter = this.text.indexOf(this.delimiter, from) & NOWHERE;
		}
		return earlier(this.nextDelimiter, lineEnd);
	}
}

/** V8 would run `Math.min` in floating point here. */
function earlier(a: number, b: number): number {
	return a < b ? a : b;
}
