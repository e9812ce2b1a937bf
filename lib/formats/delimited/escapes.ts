import { escapeRegExp } from '../../text';
import { type Dialect, escapeOfQualifier } from './dialect';

/** The escape sequences of a dialect, for reading and for writing. */
export class Escapes {
	/** The distinct marks that begin a sequence. A doubled qualifier is not counted as one. */
	readonly marks: string[];
	private readonly meanings = new Map<string, string>();
	private readonly sequences = new Map<string, string>();
	private readonly anySequence: RegExp;
	private readonly anyMeaning: RegExp;

	constructor(dialect: Dialect, place: 'qualified' | 'unqualified') {
		const { delimiter, qualifier, delimiterEscape, escapeForEscape } = dialect;
		const qualifierEscape = escapeOfQualifier(dialect);
		const pairs = [
			[escapeForEscape, delimiterEscape],
			[delimiterEscape, delimiter],
			[qualifierEscape === qualifier && place === 'unqualified' ? '' : qualifierEscape, qualifier],
		].filter(([mark, meaning]) => mark && meaning);
		for (const [mark, meaning] of pairs) {
			this.meanings.set(mark + meaning, meaning);
			this.sequences.set(meaning, mark + meaning);
		}
		this.marks = [...new Set(pairs.map(([mark]) => mark))].filter((mark) => mark !== qualifier);
		this.anySequence = anyOf([...this.meanings.keys()]);
		this.anyMeaning = anyOf([...this.sequences.keys()]);
	}

	/** The length of the sequence that starts at `at`, or 0. */
	lengthAt(text: string, at: number): number {
		for (const sequence of this.meanings.keys()) {
			if (text.startsWith(sequence, at)) return sequence.length;
		}
		return 0;
	}

	remove(text: string): string {
		return text.replace(this.anySequence, (sequence) => this.meanings.get(sequence)!);
	}

	strip(text: string): string {
		return text.replace(this.anySequence, '');
	}

	add(text: string): string {
		return text.replace(this.anyMeaning, (meaning) => this.sequences.get(meaning)!);
	}
}

/** With no texts, it matches nothing. */
export function anyOf(texts: string[], flags = 'g'): RegExp {
	return new RegExp(texts.map(escapeRegExp).join('|') || '(?!)', flags);
}
