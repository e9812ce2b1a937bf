import { FlatFileError } from '../../errors';
import { Mismatch } from '../../mismatch';
import type { CopyRules } from '../copyRules';
import { LONG_TEXT, type TextOutput } from '../textOutput';
import { DETECTED_DELIMITERS, type Dialect, escapeMarks } from './dialect';
import { DialectEscapes } from './escapes';
import { DelimitedScanner } from './scanner';

export type Qualify = 'needed' | 'text' | 'all';

const AT_SIGN = 64;
const FORMULA_STARTS = '=+-@\t\r';
/** Bare, these could pass for a value in single qualifiers, or for a rule under the header. */
const MISLEADING = /^(?:'[^]*'|--+|==+)$/;
const MISLEADING_STARTS = "'-=";
const HARMLESS = /^[\d +\-.,()/]*$/;

/** Adds values to the output as delimited text that reads back as the same values. */
export class DelimitedRowWriter {
	formulasGuarded = 0;

	/** The characters that a bare value cannot hold. */
	private readonly special: CopyRules;
	/** The same in a row from which a reader works out the delimiter. */
	private readonly specialToDetection: CopyRules;
	private readonly escapes: DialectEscapes;
	/** Marks of several characters and escapes can combine with their neighbours. */
	private readonly proofReader: DelimitedScanner | undefined;
	/** Undefined unless doubling an ASCII qualifier is all that a qualified value needs. */
	private readonly qualified: CopyRules | undefined;
	/** -1 unless the delimiter is one byte. */
	private readonly delimiterCode: number;
	/** Undefined if the first value was copied as it is. */
	private firstCellBytes: number | undefined;

	constructor(
		private readonly output: TextOutput,
		private readonly dialect: Dialect,
		private readonly qualify: Qualify,
		private readonly guardFormulas: boolean,
	) {
		const { delimiter, qualifier } = dialect;
		this.escapes = new DialectEscapes(dialect);
		const escapes = escapeMarks(dialect).join('');
		const marks = delimiter + qualifier + escapes;
		const canCombine = escapes !== '' || delimiter.length > 1 || qualifier.length > 1;
		const asWritten = { commentMarker: '', removeEscapes: true, strictQualifiers: false };
		this.proofReader = canCombine
			? new DelimitedScanner({ ...dialect, ...asWritten, trimValues: false })
			: undefined;

		const unfit = output.write(marks);
		if (unfit) {
			const message = `A delimiter, qualifier or escape ${unfit.message}`;
			throw new FlatFileError('settings', message, "Change it, or change 'File Encoding'.");
		}
		output.undoRecord();
		const anywhere = `${marks}\r\n\x1a\ufeff`;
		const atStart = MISLEADING_STARTS + (guardFormulas ? FORMULA_STARTS : '');
		this.special = output.rulesFor({ anywhere, atStart });
		this.specialToDetection = output.rulesFor({
			anywhere: anywhere + DETECTED_DELIMITERS,
			atStart,
		});
		this.qualified =
			!canCombine && isOneByte(qualifier)
				? output.rulesFor({ anywhere: '', qualifier })
				: undefined;
		this.delimiterCode = isOneByte(delimiter) ? delimiter.charCodeAt(0) : -1;
	}

	/** Adds the values from `from` that need at most qualifiers, and returns the position of the next. */
	plainCells(values: unknown[], from: number, to: number, showsDelimiter: boolean): number {
		const { delimiterCode } = this;
		if (delimiterCode < 0 || this.qualify !== 'needed' || this.dialect.trimValues) return from;
		if (from === 0) this.firstCellBytes = undefined;
		const rules = showsDelimiter ? this.specialToDetection : this.special;
		return this.output.copyValues(values, from, to, rules, delimiterCode, this.qualified);
	}

	delimiter(): void {
		if (this.delimiterCode >= 0) this.output.byte(this.delimiterCode);
		else this.output.write(this.dialect.delimiter);
	}

	/** `isText` is false for numbers and the like. `isGuarded` is false for text from the layout. */
	cell(
		value: string,
		isText: boolean,
		isGuarded: boolean,
		showsDelimiter: boolean,
	): Mismatch | undefined {
		if (isText && isGuarded && this.guardFormulas && isFormula(value)) {
			this.formulasGuarded++;
			value = `'${value}`;
		}
		const { output, qualify } = this;
		const forced =
			qualify === 'all' || (isText && (qualify === 'text' || this.wouldMislead(value)));
		if (forced && this.qualified) return this.qualifiedCell(value, this.qualified);
		if (!(showsDelimiter ? this.specialToDetection : this.special).stopsWithin(value)) {
			const { qualifier } = this.dialect;
			return output.write(forced ? qualifier + value + qualifier : value);
		}
		if (this.qualified) return this.qualifiedCell(value, this.qualified);
		const spelling = this.protect(value, forced || showsDelimiter);
		return spelling instanceof Mismatch ? spelling : output.write(spelling);
	}

	endFirstCell(): void {
		this.firstCellBytes = this.output.recordBytes;
	}

	/** A first cell that would make its row read as empty or as a comment needs qualifiers. */
	guardStart(firstValue: string): Mismatch | undefined {
		const { output, firstCellBytes } = this;
		const { qualifier, delimiter, commentMarker } = this.dialect;
		if (firstValue !== '' && output.startsPlainly(commentMarker)) return undefined;
		const row = output.recordText;
		const firstCell =
			firstCellBytes === undefined
				? firstValue
				: Buffer.from(row).toString('utf8', 0, firstCellBytes);
		if (firstCell.startsWith('\ufeff')) return unprotected('starts with a byte order mark');
		const isComment = commentMarker !== '' && row.startsWith(commentMarker);
		if (!isComment && (firstCell.trim() !== '' || row.replaceAll(delimiter, '').trim() !== '')) {
			return undefined;
		}
		if (qualifier === '' || row.startsWith(qualifier)) {
			return unprotected(`would make its record read as ${isComment ? 'a comment' : 'empty'}`);
		}
		const qualified = this.protect(this.escapes.outside.remove(firstCell), true, true);
		if (qualified instanceof Mismatch) return qualified;
		output.undoRecord();
		return output.write(qualified + row.slice(firstCell.length));
	}

	private wouldMislead(value: string): boolean {
		const { qualifier, trimValues } = this.dialect;
		return (qualifier === '"' && MISLEADING.test(value)) || (trimValues && value !== value.trim());
	}

	private qualifiedCell(value: string, rules: CopyRules): Mismatch | undefined {
		const { output } = this;
		output.byte(rules.qualifierCode);
		const isCopied = value.length < LONG_TEXT && output.copy(value, rules);
		const mismatch = isCopied ? undefined : output.write(this.escapes.inside.add(value));
		output.byte(rules.qualifierCode);
		return mismatch;
	}

	private protect(value: string, qualified: boolean, onlyQualified = false): string | Mismatch {
		const { qualifier, delimiter, delimiterEscape } = this.dialect;
		if (qualifier !== '' && !this.proofReader) {
			return qualifier + this.escapes.inside.add(value) + qualifier;
		}
		const spellings: string[] = [];
		if (qualifier !== '') spellings.push(qualifier + this.escapes.inside.add(value) + qualifier);
		const bareWorks =
			!/[\r\n]/.test(value) && (delimiterEscape !== '' || !value.includes(delimiter));
		if (bareWorks && !onlyQualified) {
			const bare = this.escapes.outside.add(value);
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

function isOneByte(mark: string): boolean {
	return mark.length === 1 && mark < '\x80';
}

function isFormula(value: string): boolean {
	if (value === '' || value.charCodeAt(0) > AT_SIGN) return false;
	return FORMULA_STARTS.includes(value[0]) && !HARMLESS.test(value);
}

function unprotected(problem: string): Mismatch {
	return new Mismatch(
		'unwritable',
		problem,
		"Choose a 'Text Qualifier', or set 'Delimiter Escape' and 'Escape for Escape'.",
	);
}
