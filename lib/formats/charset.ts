import iconv from 'iconv-lite';
import { FlatFileError } from '../errors';
import { countLineBreaks } from './lines';

const NOT_CHARACTER_SETS = ['base64', 'hex', 'binary'];

export function listEncodings(): string[] {
	return iconv.getEncodings().filter((name) => !NOT_CHARACTER_SETS.includes(name));
}

export function assertEncoding(encoding: string): void {
	if (iconv.encodingExists(encoding) && !NOT_CHARACTER_SETS.includes(encoding)) return;
	throw new FlatFileError(
		'settings',
		`"${encoding}" is not a known character set`,
		"Pick one from the 'File Encoding' list.",
	);
}

/** UTF-16, or a byte order mark, that the wrong character set accepts as ordinary text. */
const MISREAD_START = /^(?:ï»¿|ÿþ|þÿ|\ufffe|[^\0]\0[^\0]\0|\0[^\0]\0[^\0])/;

/** Strict streaming decoding. An error's line counts from the start of the failing chunk. */
export class TextDecoding {
	private readonly decoder;
	private start = '';

	constructor(private readonly encoding: string) {
		this.decoder = iconv.getDecoder(encoding, { fatal: true });
	}

	write(bytes: Buffer): string {
		let text: string;
		try {
			text = this.decoder.write(bytes);
		} catch {
			const marked = iconv.decode(bytes, this.encoding);
			throw this.undecodable(countLineBreaks(marked.substring(0, marked.indexOf('\ufffd'))));
		}
		if (this.start.length < 4) {
			this.start += text.slice(0, 4);
			if (MISREAD_START.test(this.start)) throw this.undecodable(0);
		}
		return text;
	}

	end(): string {
		try {
			return this.decoder.end() ?? '';
		} catch {
			throw this.undecodable(0);
		}
	}

	private undecodable(line: number): FlatFileError {
		return new FlatFileError(
			'content',
			`the bytes do not fit the 'File Encoding' ${this.encoding}`,
			"Set 'File Encoding' to the one the file was saved in. Exports from Windows programs are often Windows-1252 or UTF-16, most others UTF-8.",
			line,
		);
	}
}

/** Undefined if the character set lacks one of the text's characters. */
export function encodeText(text: string, encoding: string): Buffer | undefined {
	// Unicode lacks only halves of characters, which the engine finds far faster than a handler.
	if (encoding.startsWith('utf')) {
		return text.isWellFormed() ? iconv.encode(text, encoding, { addBOM: false }) : undefined;
	}
	try {
		return iconv.encode(text, encoding, { addBOM: false, invalidCharHandler: refuse })!;
	} catch {
		return undefined;
	}
}

function refuse(): never {
	throw new RangeError('Character outside the encoding');
}

/** Empty for character sets that have none. Plain UTF-16 and UTF-32 always need theirs. */
export function byteOrderMark(encoding: string, wanted: boolean): Buffer {
	return iconv.encode('', encoding, wanted ? { addBOM: true } : {});
}

/** Whether a character's bytes depend on those before it, so that it has no width of its own. */
export function isStateful(encoding: string): boolean {
	return /utf-?7|2022/i.test(encoding);
}
