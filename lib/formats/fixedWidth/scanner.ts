import { isBlank, isLineBreak } from '../lines';
import { type Found, Scanner } from '../scanner';
import type { Ruler } from './ruler';
import { type Span, cutSingleWidth } from './spans';

/** Finds fixed-width records: lines or, given a record length, stretches of that width. */
export class FixedWidthScanner extends Scanner {
	/** The current record. */
	record = '';
	private textIsSingleWidth = true;

	constructor(
		private readonly ruler: Ruler,
		private readonly recordLength: number | undefined,
		private readonly commentMarker: string,
		firstLine: number,
	) {
		super(firstLine, commentMarker);
	}

	get isSingleWidth(): boolean {
		return this.textIsSingleWidth || this.ruler.isSingleWidth(this.record);
	}

	/** Cuts a single-width record straight out of the text, which is faster than cutting a slice. */
	cut(spans: Span[], values: (string | null)[]): void {
		cutSingleWidth(this.text, this.rowStart, this.rowEnd, spans, values);
	}

	protected textChanged(): void {
		this.textIsSingleWidth = this.ruler.isSingleWidth(this.text);
	}

	protected scan(): Found {
		const end = this.recordEnd();
		if (end < 0) return this.needMore();
		const record = (this.record = this.text.slice(this.position, end));
		this.finishRow(end);
		if (this.commentMarker !== '' && record.startsWith(this.commentMarker)) return 'comment';
		return isBlank(record) ? 'blank' : 'row';
	}

	private recordEnd(): number {
		const { text, position, recordLength } = this;
		const lineEnd = this.lineEnd(position);
		if (recordLength === undefined) return lineEnd;
		const limit = lineEnd < 0 ? text.length : lineEnd;
		let end = this.textIsSingleWidth
			? Math.min(position + recordLength, limit)
			: this.ruler.advance(text, position, recordLength, limit);
		if (end === position && end < limit && !isLineBreak(text.charCodeAt(end))) end++;
		// A line break after the record belongs to it, so two more characters must be in sight.
		return lineEnd >= 0 || end < text.length - 2 ? end : -1;
	}
}
