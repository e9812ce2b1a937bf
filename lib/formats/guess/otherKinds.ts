import iconv from 'iconv-lite';
import { FlatFileError } from '../../errors';
import { isVisible } from '../../text';
import { isAsciiCompatible } from '../charset';

/** Enough of a file's start to tell its kind. */
export const TELLING_BYTES = 1024;

export type OtherKind =
	'workbook' | 'zip' | 'gzip' | 'pgp' | 'pdf' | 'html' | 'xml' | 'json' | 'jsonLines';

const EXTRACT =
	"Set 'File Format' to Binary Content, and pass the file to n8n's Extract From File node.";
const NOT_THE_FILE =
	"A server often sends such a page in place of a file that it cannot give. To read it all the same, set 'File Format' to Text Content.";

const DESCRIPTIONS: Record<OtherKind, [name: string, advice: string]> = {
	workbook: ['a workbook, such as Excel saves', `Save it as CSV. Or: ${EXTRACT}`],
	zip: ['a zip archive', "A 'File Name' that ends in .zip is unpacked."],
	gzip: ['gzip data', "A 'File Name' that ends in .gz is unpacked."],
	pgp: ['a PGP message', "Set 'Encryption' to PGP."],
	pdf: ['a PDF document', EXTRACT],
	html: ['an HTML page', NOT_THE_FILE],
	xml: ['XML', "Set 'File Format' to Text Content, and pass the text to n8n's XML node."],
	json: ['JSON', EXTRACT],
	jsonLines: ['JSON Lines', "Set 'File Format' to JSON Lines."],
};

/** Few files have one of the first characters, so that the pattern is seldom even compiled. */
type Sign = [kind: OtherKind, firstCharacters: string, pattern: RegExp];

/* eslint-disable no-control-regex -- these are the first bytes of binary files */
const BY_BYTES: Sign[] = [
	[
		'workbook',
		'P',
		/^PK\x03\x04[^]*(?:\[Content_Types\]\.xml|xl\/|_rels\/|opendocument\.spreadsheet)/,
	],
	['workbook', '\xd0', /^\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1/],
	['zip', 'P', /^PK(?:\x03\x04|\x05\x06)/],
	['gzip', '\x1f', /^\x1f\x8b\x08/],
	['pdf', '%', /^%PDF-\d/],
	// The first packet holds a session key: its tag, its length and its version.
	[
		'pgp',
		'\x84\x85\xc1',
		/^(?:\x84[^]|\x85[\x00-\x08][^]|\xc1[^\xc0-\xff]|\xc1[\xc0-\xc8][^])[\x03\x06]/,
	],
	['pgp', '\x8c\xc3', /^[\x8c\xc3][\x04-\x60][\x04-\x06]/],
];
/* eslint-enable no-control-regex */

const KEY = String.raw`\s*"(?:[^"\\\n]|\\.)*"\s*:`;
const BY_TEXT: Sign[] = [
	['pgp', '-', /^-----BEGIN PGP (?:SIGNED )?MESSAGE-----/],
	[
		'html',
		'<',
		/^(?:<\?xml[^>]*>\s*)?(?:<!--[^>]*>\s*)?<(?:!doctype html|html|head|body|table|h1|meta|title)[\s>]/i,
	],
	['xml', '<', /^<\?xml\s|^<([a-z][\w:.-]*)(?:\s[^<>]*)?>\s*<[a-z][^]*<\//i],
	['jsonLines', '{', new RegExp(String.raw`^\{${KEY}.*\}[ \t]*[\r\n]\s*\{`)],
	// One line, or several that are indented. An object in the first column of a table is neither.
	[
		'json',
		'[{',
		new RegExp(String.raw`^(?:\[\s*)?\{${KEY}(?:.*\s*$|.*[^}\s][ \t]*[\r\n]+\s*["\]}{])`),
	],
	['json', '[', /^\[\s*\]\s*$|^\[[ \t]*[\r\n]+\s*["[{]/],
];

const FIRST_CHARACTERS = [...BY_BYTES, ...BY_TEXT].map(([, first]) => first).join('');

/** What a file is, if it plainly is no table in text. */
export function otherKindOf(start: Buffer, encoding: string): OtherKind | undefined {
	const isAscii = isVisible(start[0]) && isAsciiCompatible(encoding);
	if (isAscii && !FIRST_CHARACTERS.includes(String.fromCharCode(start[0]))) return undefined;
	const head = start.subarray(0, TELLING_BYTES);
	return (
		shownBy(BY_BYTES, head.toString('latin1', 0, 256)) ??
		shownBy(BY_TEXT, iconv.decode(head, encoding).trimStart())
	);
}

function shownBy(signs: Sign[], text: string): OtherKind | undefined {
	return signs.find(([, first, pattern]) => first.includes(text[0]) && pattern.test(text))?.[0];
}

/** Also where the first line is longer than the bytes that `otherKindOf` looks at, or the only one. */
export function holdsJsonLines(start: Buffer, encoding: string): boolean {
	const line = new RegExp(String.raw`^\s*\{${KEY}.*\}[ \t]*(?:[\r\n]|$)`);
	return line.test(iconv.decode(start, encoding));
}

export function notATable(kind: OtherKind): FlatFileError {
	const [name, advice] = DESCRIPTIONS[kind];
	const message = `the file is ${name}, which is not the chosen 'File Format'`;
	return new FlatFileError('content', message, advice, 1);
}
