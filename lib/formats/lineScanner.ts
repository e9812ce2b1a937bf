import { type Found, Scanner } from './scanner';

/** Finds every line, blank ones too. */
export class LineScanner extends Scanner {
	protected scan(): Found {
		const end = this.lineEnd(this.position);
		if (end < 0) return this.needMore();
		this.finishRow(end);
		return 'row';
	}

	protected textChanged(): void {}
}
