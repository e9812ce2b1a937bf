import { MAX_RECORD_LENGTH, recordTooLong } from '../limits';
import { countLineBreaks, isBlank } from './lines';

const CTRL_Z = '\x1a';

/** Passes text on without its first lines, its last non-blank lines and a final Ctrl-Z. */
export class LineWindow {
	private held = '';
	private skipped = 0;
	private skippedUpToCr = false;
	/** Characters taken in and not passed on. */
	withheld = 0;

	constructor(
		private readonly skipLines: number,
		private readonly footerLines: number,
	) {}

	/** Line breaks taken in and not passed on. */
	get lineBreaksKept(): number {
		return this.skipped + countLineBreaks(this.held);
	}

	push(chunk: string): string {
		const text = this.held + (this.skipLines === 0 ? chunk : this.withoutHead(chunk));
		const keepFrom = this.footerStart(text.endsWith(CTRL_Z) ? text.slice(0, -1) : text);
		this.held = text.slice(keepFrom);
		if (this.held.length > MAX_RECORD_LENGTH) throw recordTooLong(undefined);
		this.withheld += chunk.length - keepFrom;
		return text.slice(0, keepFrom);
	}

	private withoutHead(chunk: string): string {
		let at = 0;
		if (this.skippedUpToCr && chunk !== '') {
			this.skippedUpToCr = false;
			if (chunk[0] === '\n') at = 1;
		}
		const lineBreak = /\r\n?|\n/g;
		while (this.skipped < this.skipLines) {
			lineBreak.lastIndex = at;
			const match = lineBreak.exec(chunk);
			if (!match) return '';
			at = lineBreak.lastIndex;
			this.skipped++;
			this.skippedUpToCr = match[0] === '\r' && at === chunk.length;
		}
		return chunk.slice(at);
	}

	private footerStart(text: string): number {
		if (this.footerLines === 0) return text.length;
		let start = text.trimEnd().length;
		let found = 0;
		let lf = start;
		let cr = start;
		for (let end = start; found < this.footerLines && start > 0; end = start - 1) {
			if (lf >= end) lf = end === 0 ? -1 : text.lastIndexOf('\n', end - 1);
			if (cr >= end) cr = end === 0 ? -1 : text.lastIndexOf('\r', end - 1);
			start = Math.max(lf, cr) + 1;
			if (!isBlank(text.slice(start, end))) found++;
		}
		return start;
	}
}
