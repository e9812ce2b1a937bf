import iconv from 'iconv-lite';
import { FlatFileError } from '../errors';
import { EBCDIC_PAGES } from './codePages';
import { NO_BYTES, countLineBreaks } from './lines';
import { type CharsetKind, HEAD_SIZE, isOfAnotherKind, looksEbcdic } from './wrongCharset';

for (const [name, chars] of Object.entries(EBCDIC_PAGES)) {
	iconv.addEncoding({ [name]: { type: '_sbcs', chars }, [name.replace('ibm', 'cp')]: name });
}

/** The default. What is known of it beforehand spares a small file the probing of its traits. */
export const UTF8 = 'utf8';
const NOT_CHARACTER_SETS = ['base64', 'hex', 'binary'];

/** iconv-lite follows browsers, which take these names for a Windows set with more characters. */
const EXACT_NAMES: [RegExp, string][] = [
	[/^(?:(?:us|cs)?ascii|us|ansix34.*|(?:cp|ibm)367|iso646(?:us|irv))$/, 'cp20127'],
	[/^(?:iso88591(?:1987)?|(?:csiso)?latin1|l1|(?:cp|ibm)819|isoir100)$/, 'cp28591'],
	[/^(?:iso88599(?:1989)?|(?:csiso)?latin5|l5|isoir148)$/, 'cp28599'],
	[/^(?:iso885911|tis620)$/, 'cp28601'],
];
const PRINTABLE_ASCII = String.fromCharCode(
	9,
	10,
	13,
	...Array.from({ length: 95 }, (_, at) => 32 + at),
);
/** What a lenient decoder gives for bytes that do not fit. */
const UNDECODED = '\ufffd';
const MANY_SCRIPTS = 'é東Ж한';
/** What EBCDIC's line end, 0x15, is in Unicode. */
const NEXT_LINE = '\x85';
/** A run of EBCDIC spaces tells a mainframe file even if it has packed numbers. */
const EBCDIC_PADDING = '@@@@';

interface Traits {
	/** The names to hand to iconv-lite. */
	forReading: string;
	forWriting: string;
	kind: CharsetKind;
	isAsciiCompatible: boolean;
	isSingleByte: boolean;
}
const knownTraits = new Map<string, Traits>([
	[
		UTF8,
		{
			forReading: UTF8,
			forWriting: UTF8,
			kind: 'narrow',
			isAsciiCompatible: true,
			isSingleByte: false,
		},
	],
]);

function traitsOf(encoding: string): Traits {
	return knownTraits.getOrInsertComputed(encoding, probedTraits);
}

function probedTraits(encoding: string): Traits {
	const label = encoding.toLowerCase().replace(/[^a-z\d]/g, '');
	const forWriting = EXACT_NAMES.find(([names]) => names.test(label))?.[1] ?? encoding;
	const sample = iconv.encode(PRINTABLE_ASCII, forWriting, { addBOM: false });
	return {
		// Files called Latin-1 often hold Windows' quotes and euro sign, which read as meant.
		forReading: forWriting === 'cp20127' ? forWriting : encoding,
		forWriting,
		kind: sample.includes(0) ? 'wide' : sample[3] === 0x40 ? 'ebcdic' : 'narrow',
		isAsciiCompatible: !isStateful(encoding) && sample.toString('latin1') === PRINTABLE_ASCII,
		isSingleByte: iconv.encode(MANY_SCRIPTS, forWriting).length === MANY_SCRIPTS.length,
	};
}

export function isEbcdic(encoding: string): boolean {
	return traitsOf(encoding).kind === 'ebcdic';
}

/** Whether tabs, line ends and printable ASCII are written as their own codes. */
export function isAsciiCompatible(encoding: string): boolean {
	return traitsOf(encoding).isAsciiCompatible;
}

export function listEncodings(): string[] {
	return iconv.getEncodings().filter((name) => !NOT_CHARACTER_SETS.includes(name));
}

export function assertEncoding(encoding: string): void {
	if (encoding === UTF8) return;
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
	private readonly kind: CharsetKind;
	private readonly isSingleByte: boolean;
	private start = '';
	private head = NO_BYTES;

	constructor(private readonly encoding: string) {
		const { forReading, kind, isSingleByte } = traitsOf(encoding);
		// No single byte means U+FFFD, so a search for that finds the same faults in half the time.
		this.decoder = iconv.getDecoder(forReading, { fatal: !isSingleByte });
		this.kind = kind;
		this.isSingleByte = isSingleByte;
	}

	write(bytes: Buffer): string {
		if (this.head.length < HEAD_SIZE && bytes.length > 0) {
			this.head = Buffer.concat([this.head, bytes.subarray(0, HEAD_SIZE - this.head.length)]);
			if (this.head.length === HEAD_SIZE) this.checkHead();
		}
		let text: string;
		try {
			text = this.decoder.write(bytes);
		} catch {
			throw this.undecodableIn(iconv.decode(bytes, traitsOf(this.encoding).forReading));
		}
		if (this.isSingleByte && text.includes(UNDECODED)) throw this.undecodableIn(text);
		if (this.start.length < 4) {
			this.start += text.slice(0, 4);
			if (MISREAD_START.test(this.start)) throw this.undecodable(0);
		}
		return this.kind === 'ebcdic' ? text.replaceAll(NEXT_LINE, '\n') : text;
	}

	end(): string {
		this.checkHead();
		try {
			return this.decoder.end() ?? '';
		} catch {
			throw this.undecodable(0);
		}
	}

	private checkHead(): void {
		if (isOfAnotherKind(this.head, this.kind)) throw this.undecodable(0);
	}

	private undecodableIn(marked: string): FlatFileError {
		return this.undecodable(countLineBreaks(marked.substring(0, marked.indexOf(UNDECODED))));
	}

	private undecodable(line: number): FlatFileError {
		return new FlatFileError(
			'content',
			`the bytes do not fit the 'File Encoding' ${this.encoding}`,
			this.advice(),
			line,
		);
	}

	private advice(): string {
		if (this.kind !== 'ebcdic' && (looksEbcdic(this.head) || this.head.includes(EBCDIC_PADDING))) {
			return "The file looks like EBCDIC from a mainframe. Set 'File Encoding' to its code page, such as IBM037. If it came with a copybook, set 'File Format' to COBOL Copybook.";
		}
		return "Set 'File Encoding' to the one the file was saved in. Exports from Windows programs are often Windows-1252 or UTF-16, most others UTF-8.";
	}
}

/** Undefined if the character set lacks one of the text's characters. */
export function encodeText(text: string, encoding: string): Buffer | undefined {
	// Unicode lacks only halves of characters, which the engine finds far faster than a handler.
	if (encoding.startsWith('utf')) {
		return text.isWellFormed() ? iconv.encode(text, encoding, { addBOM: false }) : undefined;
	}
	const { forWriting, kind } = traitsOf(encoding);
	if (kind === 'ebcdic' && text.includes(NEXT_LINE)) return undefined;
	try {
		return iconv.encode(text, forWriting, { addBOM: false, invalidCharHandler: refuse })!;
	} catch {
		return undefined;
	}
}

function refuse(): never {
	throw new RangeError('Character outside the encoding');
}

/** Empty for character sets that have none. Plain UTF-16 and UTF-32 always need theirs. */
export function byteOrderMark(encoding: string, wanted: boolean): Buffer {
	if (encoding === UTF8 && !wanted) return NO_BYTES;
	return iconv.encode('', encoding, wanted ? { addBOM: true } : {});
}

/** Whether a character's bytes depend on those before it, so that it has no width of its own. */
export function isStateful(encoding: string): boolean {
	return /utf-?7|2022/i.test(encoding);
}

/** Text that stands alone, such as one field. Undefined if the bytes do not fit. */
export function decodeText(bytes: Buffer, encoding: string): string | undefined {
	try {
		return iconv.decode(bytes, traitsOf(encoding).forReading, { fatal: true, stripBOM: false });
	} catch {
		return undefined;
	}
}

/** The character of each byte, with U+FFFD for none. Undefined if some characters take several. */
export function singleByteCharacters(encoding: string): string | undefined {
	const { forWriting, isSingleByte } = traitsOf(encoding);
	if (!isSingleByte) return undefined;
	return iconv.decode(Buffer.from(Array.from({ length: 256 }, (_, byte) => byte)), forWriting);
}
