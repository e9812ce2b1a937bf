import { isUtf8 } from 'node:buffer';

/** This many of a file's first bytes are judged. */
export const HEAD_SIZE = 512;

export type CharsetKind = 'ebcdic' | 'wide' | 'narrow';

const EBCDIC_SPACE = 0x40;
const EBCDIC_NEW_LINE = 0x15;
const EBCDIC_LINE_FEED = 0x25;

/** Spaces, digits, commas and line feeds in ASCII. In EBCDIC these are control characters. */
function isAsciiOnly(byte: number): boolean {
	return byte === 0x0a || (byte >= 0x20 && byte < EBCDIC_SPACE && byte !== EBCDIC_LINE_FEED);
}

function count(bytes: Buffer, test: (byte: number) => boolean): number {
	return bytes.reduce((sum, byte) => sum + Number(test(byte)), 0);
}

export function looksEbcdic(head: Buffer): boolean {
	if (head.some(isAsciiOnly)) return false;
	if (![EBCDIC_NEW_LINE, EBCDIC_LINE_FEED, '@@'].some((mark) => head.includes(mark))) return false;
	return head.some((byte) => byte >= 0x80) && !isUtf8(head);
}

/**
 * Some character sets accept any bytes, and would make one long line of nonsense out of a file in
 * another. This tells such a file by the bytes that it starts with.
 */
export function isOfAnotherKind(head: Buffer, kind: CharsetKind): boolean {
	if (kind === 'narrow') return looksEbcdic(head);
	if (kind === 'ebcdic') return count(head, isAsciiOnly) > count(head, (byte) => byte >= 0x80);
	return looksNarrow(head);
}

/** In UTF-16 and UTF-32 every digit, delimiter and line end holds a zero byte. */
function looksNarrow(head: Buffer): boolean {
	const hasOrderMark = /^(?:fffe|feff)/.test(head.toString('hex', 0, 2));
	if (head.length === 0 || hasOrderMark || head.includes(0)) return false;
	const isCutUtf8 = [0, 1, 2].some(
		(cut) => head.length > 8 && isUtf8(head.subarray(0, head.length - cut)),
	);
	return isCutUtf8 || count(head, (byte) => byte < 0x80) >= 0.8 * head.length;
}
