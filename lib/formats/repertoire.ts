import { TextDecoding, UTF8, encodeText } from './charset';

const [UNTRIED, HELD, LACKING] = [0, 1, 2];
const known = new Map<string, Repertoire>();

export function repertoireOf(encoding: string): Repertoire {
	return known.getOrInsertComputed(encoding, () => new Repertoire(encoding));
}

/** The characters that a character set can write so that they read back as themselves. */
export class Repertoire {
	readonly isUnicode: boolean;
	readonly isUtf8: boolean;
	/** Whether plain ASCII text is the same bytes in it. */
	readonly keepsAscii: boolean;
	readonly lackingAscii: string[];
	private readonly tried = new Uint8Array(0x10000);

	constructor(readonly encoding: string) {
		this.isUnicode = encoding.toLowerCase().startsWith('utf');
		this.isUtf8 = encoding === UTF8 || this.keeps('é東😀');
		const ascii = this.isUtf8
			? []
			: Array.from({ length: 128 }, (_, code) => String.fromCharCode(code));
		this.keepsAscii = this.isUtf8 || this.keeps(ascii.join(''));
		this.lackingAscii = this.keepsAscii
			? []
			: ascii.filter((each) => !this.has(each.charCodeAt(0)));
	}

	/** Takes a code point. Half of a character is in no character set. */
	has(code: number): boolean {
		if (code >= 0xd800 && code <= 0xdfff) return false;
		if (this.isUnicode) return true;
		if (code > 0xffff) return this.readsBack(code);
		if (this.tried[code] === UNTRIED) this.tried[code] = this.readsBack(code) ? HELD : LACKING;
		return this.tried[code] === HELD;
	}

	/** Whether the text has the same bytes as in UTF-8. */
	private keeps(text: string): boolean {
		return encodeText(text, this.encoding)?.equals(Buffer.from(text)) === true;
	}

	private readsBack(code: number): boolean {
		// Without letters before it, the character might be taken for a byte order mark.
		const text = `text${String.fromCodePoint(code)}`;
		const bytes = encodeText(text, this.encoding);
		if (!bytes) return false;
		try {
			const decoding = new TextDecoding(this.encoding);
			return decoding.write(bytes) + decoding.end() === text;
		} catch {
			return false;
		}
	}
}
