import { type Dialect, escapeOfQualifier } from './dialect';

/** The escape sequences of a dialect, for reading and for writing. */
export class Escapes {
	private readonly meanings = new Map<string, string>();
	private readonly sequences = new Map<string, string>();
	/** Made when first needed, which for most files is never. */
	private anySequence: RegExp | undefined;
	private anyMeaning: RegExp | undefined;
	/** Most dialects have one sequence, for which a plain search is much faster. */
	private readonly only: { sequence: string; meaning: string } | undefined;
	private readonly all: string[];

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
		this.all = [...this.meanings.keys()];
		this.only = pairs.length === 1 ? { sequence: this.all[0], meaning: pairs[0][1] } : undefined;
	}

	/** The length of the sequence that starts at `at`, or 0. */
	lengthAt(text: string, at: number): number {
		for (const sequence of this.all) {
			if (text.startsWith(sequence, at)) return sequence.length;
		}
		return 0;
	}

	remove(text: string): string {
		if (this.only) return replaceEach(text, this.only.sequence, this.only.meaning);
		this.anySequence ??= anyOf(this.all);
		return text.replace(this.anySequence, (sequence) => this.meanings.get(sequence)!);
	}

	strip(text: string): string {
		return text.replace((this.anySequence ??= anyOf(this.all)), '');
	}

	add(text: string): string {
		if (this.only) return replaceEach(text, this.only.meaning, this.only.sequence);
		this.anyMeaning ??= anyOf([...this.sequences.keys()]);
		return text.replace(this.anyMeaning, (meaning) => this.sequences.get(meaning)!);
	}
}

/** The sequences inside and outside qualifiers. Made when first needed, which for most files is never. */
export class DialectEscapes {
	private insideEscapes: Escapes | undefined;
	private outsideEscapes: Escapes | undefined;

	constructor(private readonly dialect: Dialect) {}

	get inside(): Escapes {
		return (this.insideEscapes ??= new Escapes(this.dialect, 'qualified'));
	}

	get outside(): Escapes {
		return (this.outsideEscapes ??= new Escapes(this.dialect, 'unqualified'));
	}
}

function replaceEach(text: string, old: string, replacement: string): string {
	// Every piece that is joined stays in memory, so half of a doubled mark is left where it is.
	const kept = old.startsWith(replacement) ? replacement.length : 0;
	const added = replacement.slice(kept);
	let result = '';
	let done = 0;
	for (let at = text.indexOf(old); at >= 0; at = text.indexOf(old, done)) {
		result += text.slice(done, at + kept) + added;
		done = at + old.length;
	}
	return result + text.slice(done);
}

/** With no texts, it matches nothing. */
function anyOf(texts: string[]): RegExp {
	return new RegExp(texts.map(RegExp.escape).join('|') || '(?!)', 'g');
}
