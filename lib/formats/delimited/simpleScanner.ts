import { MAX_FIELDS } from '../../limits';
import { isLineBreak } from '../lines';
import { type Found, Scanner } from '../scanner';
import { type Dialect, escapeMarks, escapeOfQualifier } from './dialect';

/** Where a mark is that the text or the dialect lacks. It is all ones, so `& NOWHERE` makes it of -1. */
const NOWHERE = 2 ** 30 - 1;
export const LINE_DONE = -1;
/** Where fields are shorter on average, walking to the next delimiter is faster than a search. */
const SHORT_FIELD = 7;
/** A longer value may never be closed, and the pieces between its qualifiers would fill the memory. */
const LONGEST_SIMPLE_VALUE = 4096;

/**
 * Finds the marks of delimited text, and its simple fields: bare ones that hold no mark, and qualified
 * ones without escape marks. The next position of each mark is remembered, so that every stretch of
 * text is searched once however far away the mark is.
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

	/** The end of the line that the current row has reached, and the number of its lines so far. */
	protected lastLineEnd = 0;
	protected lines = 1;
	/**
	 * Where the last qualified value of several lines turned out to be broken. A value that is still
	 * open at a line end before this place would break here too, so it is given up without a search.
	 */
	protected brokenQualifierAt = 0;

	protected readonly delimiter: string;
	protected readonly qualifier: string;
	/** For marks of one character, a look at the next position often spares a search. */
	protected readonly delimiterCode: number;
	private readonly qualifierCode: number;
	protected readonly doublesQualifier: boolean;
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
		this.doublesQualifier = escapeOfQualifier(dialect) === dialect.qualifier;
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
	protected takeSimpleFields(at: number): number {
		const { text, values, delimiter, delimiterCode, qualifier, qualifierCode } = this;
		const { trimValues } = this.dialect;
		const step = delimiter.length;
		let lineEnd = this.lastLineEnd;
		let limit = earlier(lineEnd, this.nextEscape < at ? this.escapeFrom(at) : this.nextEscape);
		const isDense = step === 1 && lineEnd - at < SHORT_FIELD * values.length;
		const walkUntil = isDense ? lineEnd : 0;
		let { count, nextDelimiter, nextQualifier } = this;
		while (at <= lineEnd && count < MAX_FIELDS) {
			if (nextQualifier < at) {
				const isHere = at < lineEnd && text.charCodeAt(at) === qualifierCode;
				nextQualifier = isHere ? at : text.indexOf(qualifier, at) & NOWHERE;
			}
			if (nextQualifier === at) {
				if (qualifierCode < 0) break;
				let closing = text.indexOf(qualifier, at + 1) & NOWHERE;
				const endsField = closing + 1 >= lineEnd || text.charCodeAt(closing + 1) === delimiterCode;
				if (closing < limit && endsField) values[count] = text.slice(at + 1, closing);
				else {
					closing = this.takeProse(at + 1, closing, count);
					if (closing < 0) break;
					lineEnd = this.lastLineEnd;
					limit = earlier(lineEnd, this.nextEscape);
				}
				count++;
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

	/** Goes on to the line that holds `at`. False if that line may still grow. */
	protected reachLineOf(at: number): boolean {
		let lineEnd = this.lastLineEnd;
		let { lines } = this;
		for (; lineEnd < at; lines++) {
			lineEnd = this.lineEnd(this.afterLineBreak(lineEnd));
			if (lineEnd < 0) return false;
		}
		this.lastLineEnd = lineEnd;
		this.lines = lines;
		return true;
	}

	/**
	 * Takes a qualified value with doubled qualifiers or line breaks, given the first qualifier within
	 * it. Returns the place of the closing one, or -1 if the value is not simple.
	 */
	private takeProse(from: number, closing: number, column: number): number {
		const { text, lastLineEnd } = this;
		const lastPlace = lastLineEnd < this.brokenQualifierAt ? lastLineEnd : text.length - 1;
		const limit = earlier(earlier(lastPlace, this.nextEscape), from + LONGEST_SIMPLE_VALUE);
		let value = '';
		while (closing < limit) {
			const next = text.charCodeAt(closing + 1);
			if (next !== this.qualifierCode) {
				if (next !== this.delimiterCode && !isLineBreak(next)) break;
				if (!this.reachLineOf(closing)) break;
				this.values[column] = value + text.slice(from, closing);
				return closing;
			}
			if (!this.doublesQualifier || !this.dialect.removeEscapes) break;
			value += text.slice(from, closing + 1);
			from = closing + 2;
			closing = text.indexOf(this.qualifier, from) & NOWHERE;
		}
		return -1;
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
