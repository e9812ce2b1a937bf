import { Mismatch } from '../../mismatch';
import { escapeRegExp } from '../../text';
import { DETECTED_DELIMITERS, type Dialect } from './dialect';
import { Escapes } from './escapes';
import { DelimitedScanner } from './scanner';

export type Qualify = 'needed' | 'text' | 'all';

/** By character code. */
const FORMULA_STARTS = Array.from({ length: 65 }, (_, code) =>
	'=+-@\t\r'.includes(String.fromCharCode(code)),
);
const HARMLESS = /^[\d +\-.,()/]*$/;

/** Turns values into delimited text that reads back as the same values. */
export class DelimitedRowWriter {
	formulasGuarded = 0;

	private readonly special: RegExp;
	private readonly specialToDetection: RegExp;
	private readonly inside: Escapes;
	private readonly outside: Escapes;
	/** Marks of several characters and escapes can combine with their neighbours. */
	private readonly proofReader: DelimitedScanner | undefined;

	constructor(
		private readonly dialect: Dialect,
		private readonly qualify: Qualify,
		private readonly guardFormulas: boolean,
	) {
		const { delimiter, qualifier } = dialect;
		this.inside = new Escapes(dialect, 'qualified');
		this.outside = new Escapes(dialect, 'unqualified');
		const marks = [delimiter, qualifier, ...this.inside.marks].filter((mark) => mark !== '');
		const characters = [...marks.join(''), '\r', '\n', '\x1a', '\ufeff'];
		const anyCharacterOf = (list: string[]): RegExp =>
			new RegExp(`[${escapeRegExp(list.join('')).replaceAll('-', '\\-')}]`);
		this.special = anyCharacterOf(characters);
		this.specialToDetection = anyCharacterOf([...characters, ...DETECTED_DELIMITERS]);
		const canCombine = this.inside.marks.length > 0 || marks.some((mark) => mark.length > 1);
		const asWritten = { commentMarker: '', removeEscapes: true, strictQualifiers: false };
		this.proofReader = canCombine
			? new DelimitedScanner({ ...dialect, ...asWritten, trimValues: false })
			: undefined;
	}

	/**
	 * `isText` is false for numbers and the like. `decisive` marks cells by which a reader works
	 * out the delimiter: those of a header or a single column.
	 */
	cell(value: string, isText: boolean, decisive: boolean): string | Mismatch {
		if (isText && this.guardFormulas && isFormula(value)) {
			this.formulasGuarded++;
			value = `'${value}`;
		}
		const forced = this.qualify === 'all' || (this.qualify === 'text' && isText);
		if (value === '' || !(decisive ? this.specialToDetection : this.special).test(value)) {
			const { qualifier } = this.dialect;
			return forced ? qualifier + value + qualifier : value;
		}
		return this.protect(value, forced || decisive);
	}

	/** A first cell that would make its row read as empty or as a comment needs qualifiers. */
	guardRowStart(row: string, firstCell: string): string | Mismatch {
		const { qualifier, delimiter, commentMarker } = this.dialect;
		if (firstCell !== '' && firstCell.charCodeAt(0) === 0xfeff) {
			return unprotected('starts with a byte order mark');
		}
		const isComment = commentMarker !== '' && row.startsWith(commentMarker);
		if (!isComment && (firstCell.trim() !== '' || row.replaceAll(delimiter, '').trim() !== '')) {
			return row;
		}
		if (qualifier === '' || row.startsWith(qualifier)) {
			return unprotected(`would make its record read as ${isComment ? 'a comment' : 'empty'}`);
		}
		const qualified = this.protect(this.outside.remove(firstCell), true, true);
		return qualified instanceof Mismatch ? qualified : qualified + row.slice(firstCell.length);
	}

	private protect(value: string, qualified: boolean, onlyQualified = false): string | Mismatch {
		const { qualifier, delimiter, delimiterEscape } = this.dialect;
		if (qualifier !== '' && !this.proofReader) {
			return qualifier + this.inside.add(value) + qualifier;
		}
		const spellings: string[] = [];
		if (qualifier !== '') spellings.push(qualifier + this.inside.add(value) + qualifier);
		const bareWorks =
			!/[\r\n]/.test(value) && (delimiterEscape !== '' || !value.includes(delimiter));
		if (bareWorks && !onlyQualified) {
			const bare = this.outside.add(value);
			// eslint-disable-next-line no-control-regex -- a final Ctrl-Z is not read as data
			if (qualified || bare !== value || /[\x1a\ufeff]/.test(value) || value.includes(qualifier)) {
				spellings.push(bare);
			} else spellings.unshift(bare);
		}
		return (
			spellings.find((spelling) => this.readsBack(spelling, value)) ??
			unprotected(
				/[\r\n]/.test(value) && qualifier === ''
					? 'holds a line break with nothing to protect it'
					: 'holds a delimiter, qualifier or escape with nothing to protect it',
			)
		);
	}

	private readsBack(spelling: string, value: string): boolean {
		if (!this.proofReader) return true;
		const { delimiter } = this.dialect;
		const cells = this.proofReader.splitLine(`${delimiter}${spelling}${delimiter}`);
		while (this.proofReader.next() !== 'none');
		return cells?.length === 3 && cells[1] === value && cells[2] === '';
	}
}

function isFormula(value: string): boolean {
	if (value === '') return false;
	const first = value.charCodeAt(0);
	return first < FORMULA_STARTS.length && FORMULA_STARTS[first] && !HARMLESS.test(value);
}

function unprotected(problem: string): Mismatch {
	return new Mismatch(
		'unwritable',
		problem,
		"Choose a 'Text Qualifier', or set 'Delimiter Escape' and 'Escape for Escape'.",
	);
}
