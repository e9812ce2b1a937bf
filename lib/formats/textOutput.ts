import { isAscii } from 'node:buffer';
import { Mismatch } from '../mismatch';
import { isVisible, show } from '../text';
import { encodeText } from './charset';
import { type CopyRules, STOP, type SpecialCharacters, copyRules } from './copyRules';
import { type Repertoire, repertoireOf } from './repertoire';

const FIRST_BLOCK_BYTES = 2048;
const BLOCK_BYTES = 1024 * 1024;
/** The most UTF-8 bytes for one UTF-16 unit. */
const WIDEST = 3;
/** Room for a separator, two qualifiers, and the four bytes that storing a character touches. */
const SLACK = 5;
/** From this length, a call into the engine copies faster than a loop. */
export const LONG_TEXT = 96;

/**
 * Fills buffers with records. They are made in UTF-8, and turned into another character set a
 * block at a time. A record never spans two blocks, so the current one can be looked at and undone.
 */
export class TextOutput {
	private bytes = Buffer.allocUnsafe(FIRST_BLOCK_BYTES);
	private view = viewOf(this.bytes);
	private end = 0;
	private recordStart = 0;
	/** Where the bytes begin that are not yet in `done`. */
	private blockStart = 0;
	private done: Buffer[];
	private readonly repertoire: Repertoire;
	private readonly anyText: CopyRules;

	constructor(
		private readonly encoding: string,
		lead: Buffer[],
	) {
		this.repertoire = repertoireOf(encoding);
		this.anyText = this.rulesFor({ anywhere: '' });
		this.done = lead.filter((bytes) => bytes.length > 0);
	}

	/** In UTF-8. */
	get recordBytes(): number {
		return this.end - this.recordStart;
	}

	get recordText(): string {
		return this.bytes.toString('utf8', this.recordStart, this.end);
	}

	/** Whether the record's first byte alone shows that it is neither blank nor a comment. */
	startsPlainly(commentMarker: string): boolean {
		if (this.end === this.recordStart) return false;
		const first = this.bytes[this.recordStart];
		return isVisible(first) && (commentMarker === '' || first !== commentMarker.charCodeAt(0));
	}

	rulesFor(special: SpecialCharacters): CopyRules {
		return copyRules(this.repertoire, special);
	}

	endRecord(): void {
		this.recordStart = this.end;
	}

	undoRecord(): void {
		this.end = this.recordStart;
	}

	byte(code: number): void {
		this.reserve(1);
		this.bytes[this.end++] = code;
	}

	repeat(code: number, count: number): void {
		this.reserve(count);
		this.end = fill(this.bytes, this.end, code, count);
	}

	/** Adds text between its padding, or nothing if the rules stop at one of its characters. */
	copy(text: string, rules: CopyRules, pad = 0, before = 0, after = 0): boolean {
		const { length } = text;
		this.reserve(before + WIDEST * length + after + SLACK);
		const { bytes } = this;
		const start = fill(bytes, this.end, pad, before);
		const at = length < LONG_TEXT ? copyPlain(text, rules.plain, bytes, start) : 0;
		const end = at === length ? start + length : this.put(text, at, rules, start + at);
		if (end === STOP) return false;
		this.end = fill(bytes, end, pad, after);
		return true;
	}

	/**
	 * Adds values from the position `from`, each but a row's first after a separator, for as long as
	 * they are text that the rules let through. Returns the position of the first that is not. After
	 * a row's first, a value that only the rules `qualified` let through is put in their qualifiers.
	 */
	copyValues(
		values: unknown[],
		from: number,
		to: number,
		rules: CopyRules,
		separator: number,
		qualified: CopyRules | undefined,
	): number {
		const { bytes } = this;
		const { plain, stopsAtStart } = rules;
		const room = bytes.length - SLACK;
		let { end } = this;
		let position = from;
		for (; position < to; position++) {
			const text = values[position];
			if (typeof text !== 'string') break;
			const { length } = text;
			if (end + WIDEST * length > room) break;
			let start = end;
			if (position > 0) bytes[start++] = separator;
			let at = length < LONG_TEXT ? copyPlain(text, plain, bytes, start) : 0;
			at = at === length ? start + length : this.put(text, at, rules, start + at);
			if (at === STOP && qualified && position > 0) {
				bytes[start++] = qualified.qualifierCode;
				at = this.put(text, 0, qualified, start);
				if (at !== STOP) bytes[at++] = qualified.qualifierCode;
			}
			if (at === STOP || (length > 0 && stopsAtStart[bytes[start]] !== 0)) break;
			end = at;
		}
		this.end = end;
		return position;
	}

	/** Adds any text that the character set can hold. */
	write(text: string): Mismatch | undefined {
		const { repertoire } = this;
		const isLong = repertoire.isUnicode && text.length >= LONG_TEXT;
		if (!isLong && this.copy(text, this.anyText)) return undefined;
		if (!repertoire.isUnicode || !text.isWellFormed()) {
			for (const character of text) {
				if (!repertoire.has(character.codePointAt(0)!)) return this.lacking(character);
			}
		}
		this.reserve(text.length < BLOCK_BYTES ? WIDEST * text.length : Buffer.byteLength(text));
		this.end += this.bytes.write(text, this.end);
		return undefined;
	}

	/** The records ended since the last call. */
	take(): Buffer[] {
		this.closeBlock();
		const { done } = this;
		this.done = [];
		return done;
	}

	/** Copies what `copyPlain` has left. Returns where the text ends, or `STOP`. */
	private put(text: string, from: number, rules: CopyRules, end: number): number {
		const { length } = text;
		if (length >= LONG_TEXT) {
			if (rules.findsMark(text)) return STOP;
			const written = this.bytes.write(text, end);
			if (written === length || (rules.takesAllOthers && text.isWellFormed())) return end + written;
		}
		const { view } = this;
		const table = rules.bytes;
		for (let at = from; at < length; at++) {
			const code = text.charCodeAt(at);
			let entry = table[code];
			if (entry <= 0 && (entry === STOP || (entry = rules.learn(code)) === STOP)) return STOP;
			view.setInt32(end, entry, true);
			end += entry >> 24;
		}
		return end;
	}

	private reserve(count: number): void {
		if (this.end + count > this.bytes.length) this.openBlock(count);
	}

	private closeBlock(): void {
		if (this.recordStart === this.blockStart) return;
		const block = this.bytes.subarray(this.blockStart, this.recordStart);
		const { isUtf8, keepsAscii } = this.repertoire;
		const isFinal = isUtf8 || (keepsAscii && isAscii(block));
		this.done.push(isFinal ? block : encodeText(block.toString(), this.encoding)!);
		this.blockStart = this.recordStart;
	}

	private openBlock(room: number): void {
		this.closeBlock();
		const usual = Math.min(8 * this.bytes.length, BLOCK_BYTES);
		const bytes = Buffer.allocUnsafe(Math.max(usual, 2 * this.recordBytes + room));
		this.end = this.bytes.copy(bytes, 0, this.recordStart, this.end);
		this.recordStart = this.blockStart = 0;
		this.bytes = bytes;
		this.view = viewOf(bytes);
	}

	private lacking(character: string): Mismatch {
		return new Mismatch(
			'unwritable',
			`holds ${show(character)}, which ${this.encoding} cannot encode`,
			"Set 'File Encoding' to UTF-8, or replace the character before this node.",
		);
	}
}

/** Checks and copies in one pass, up to the first character that is not `plain`. Returns its place. */
function copyPlain(text: string, plain: Uint8Array, bytes: Buffer, start: number): number {
	const { length } = text;
	for (let at = 0; at < length; at++) {
		const code = text.charCodeAt(at);
		if (code > 127 || plain[code] === 0) return at;
		bytes[start + at] = code;
	}
	return length;
}

function fill(bytes: Buffer, start: number, code: number, count: number): number {
	for (let at = 0; at < count; at++) bytes[start + at] = code;
	return start + count;
}

function viewOf(bytes: Buffer): DataView {
	return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}
