import { looksLikeValue } from '../cells';
import { isBlank } from '../lines';
import type { Ruler } from './ruler';
import { type Span, cellsOf } from './spans';

/** Fields start after positions that are blank on every line. The last runs to the end. */
export function guessSpans(lines: string[], hasHeader: boolean, ruler: Ruler): Span[] {
	const used: boolean[] = [];
	for (const line of lines) {
		let position = 0;
		for (const character of line) {
			for (let left = ruler.width(character); left > 0; left--) {
				used[position++] ||= character !== ' ';
			}
		}
	}
	const first = used.indexOf(true);
	const starts = used.flatMap((isUsed, at) => (isUsed && at > first && !used[at - 1] ? [at] : []));
	const pieces = spansFrom([0, ...starts]);
	const rows = lines.map((line) => cellsOf(line, pieces, ruler));
	const data = rows.slice(hasHeader ? 1 : 0);
	const holdsValues = (piece: number): boolean => data.some((row) => looksLikeValue(row[piece]));

	// One blank position may be no more than the space between two words.
	const startsField = (at: number, piece: number): boolean => {
		if (hasHeader && isBlank(rows[0][piece])) return false;
		if (!used[at - 2]) return true;
		if (hasHeader) return data.some((row) => !isBlank(row[piece]));
		return holdsValues(piece) || holdsValues(piece - 1);
	};
	return spansFrom([0, ...starts.filter((at, index) => startsField(at, index + 1))]);
}

function spansFrom(offsets: number[]): Span[] {
	return offsets.map((offset, index) => ({
		offset,
		length: (offsets[index + 1] ?? Infinity) - offset,
	}));
}
