import { isVisible } from '../text';

export const LF = 10;
export const CR = 13;
export const BYTE_ORDER_MARK = 0xfeff;
export const NO_BYTES: Buffer = Buffer.alloc(0);

/** By the names that 'Line Ending' stores. CRLF comes first, as it holds both of the others. */
export const LINE_ENDINGS = { crlf: '\r\n', lf: '\n', cr: '\r' };

export function isLineBreak(code: number): boolean {
	return code === LF || code === CR;
}

export function endsInLineBreak(text: string): boolean {
	return isLineBreak(text.charCodeAt(text.length - 1));
}

/** LF, CRLF and CR count one each. */
export function countLineBreaks(text: string): number {
	let count = 0;
	for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
	for (let at = text.indexOf('\r'); at >= 0; at = text.indexOf('\r', at + 1)) {
		if (text.charCodeAt(at + 1) !== LF) count++;
	}
	return count;
}

/** True for most characters, and for none that is white space or a byte order mark. */
export function isPrinted(code: number): boolean {
	return code < 0x1680 ? code > 32 && code !== 0xa0 : code > 0x3000 && code !== BYTE_ORDER_MARK;
}

export function isBlank(text: string): boolean {
	// The first character settles it for nearly all text, far sooner than `trim` does.
	return text === '' || (!isVisible(text.charCodeAt(0)) && text.trim() === '');
}
