import { encodeText } from './charset';
import type { Repertoire } from './repertoire';

/** In `CopyRules.bytes`, a character at which copying gives up. */
export const STOP = -1;
const RULES_KEPT = 16;
const known = new Map<string, CopyRules>();

export interface SpecialCharacters {
	/** Characters that cannot be copied as they are. */
	anywhere: string;
	/** ASCII characters for which that holds only at the start of a value. */
	atStart?: string;
	/** The ASCII character around the text. Within it, it is written twice. */
	qualifier?: string;
	/** Whether to stop at characters that take several bytes in the file. */
	oneByteOnly?: boolean;
}

export function copyRules(repertoire: Repertoire, special: SpecialCharacters): CopyRules {
	const { anywhere, atStart = '', qualifier = '', oneByteOnly = false } = special;
	// All but the last part are ASCII.
	const key = `${repertoire.encoding}§${oneByteOnly}§${qualifier}§${atStart}§${anywhere}`;
	if (!known.has(key)) {
		if (known.size === RULES_KEPT) known.clear();
		known.set(key, new CopyRules(repertoire, special));
	}
	return known.get(key)!;
}

/** What becomes of each character, in a table, so that checking and encoding it is one step. */
export class CopyRules {
	/** By ASCII code: whether it is copied as it is. */
	readonly plain = new Uint8Array(128).fill(1);
	/** By a value's first byte. */
	readonly stopsAtStart = new Uint8Array(256);
	/** Whether every whole character but the marks is copied as its UTF-8. */
	readonly takesAllOthers: boolean;
	readonly qualifierCode: number;
	private readonly marks: string[];
	private anySpecial: RegExp | undefined;
	private table: Int32Array | undefined;

	constructor(
		private readonly repertoire: Repertoire,
		private readonly special: SpecialCharacters,
	) {
		const { anywhere, atStart = '', qualifier = '' } = special;
		for (const character of atStart) this.stopsAtStart[character.charCodeAt(0)] = 1;
		this.marks = [...anywhere, ...qualifier, ...repertoire.lackingAscii];
		for (const mark of this.marks) if (mark < '\x80') this.plain[mark.charCodeAt(0)] = 0;
		this.qualifierCode = qualifier === '' ? -1 : qualifier.charCodeAt(0);
		this.takesAllOthers = repertoire.isUnicode && !special.oneByteOnly;
	}

	/**
	 * By UTF-16 unit: up to three bytes of UTF-8, with their number in the highest byte. It is filled
	 * as characters turn up, and 0 until then. Plain ASCII never needs it.
	 */
	get bytes(): Int32Array {
		return (this.table ??= new Int32Array(0x10000));
	}

	learn(code: number): number {
		const character = String.fromCharCode(code);
		const { special, repertoire } = this;
		const stops =
			special.anywhere.includes(character) ||
			!repertoire.has(code) ||
			(special.oneByteOnly && encodeText(character, repertoire.encoding)!.length > 1);
		if (stops) return (this.bytes[code] = STOP);
		const utf8 = Buffer.from(character.repeat(character === special.qualifier ? 2 : 1));
		return (this.bytes[code] = utf8.readUIntLE(0, utf8.length) | (utf8.length << 24));
	}

	/** Whether the text holds one of the characters that are special anywhere. */
	stopsWithin(text: string): boolean {
		this.anySpecial ??= new RegExp(`[${RegExp.escape(this.special.anywhere)}]`);
		return this.anySpecial.test(text);
	}

	/** Whether the text holds an ASCII or special character that is not copied as it is. */
	findsMark(text: string): boolean {
		// In long text, a search for each is fastest.
		for (const mark of this.marks) if (text.includes(mark)) return true;
		return false;
	}
}
