import type { Mismatch } from '../mismatch';
import { OneCurrency, groupsWithComma, splitCurrency } from './currency';
import { type Decimal, LARGEST_EXPONENT, decimal, shift } from './decimal';
import { type Spelling, type ValueKeys, badValue } from './field';
import { removeOverpunch } from './overpunch';

const GROUP_MARKS = ",. '’\u00a0\u202f";
const SIGNED = /^(?:\((.*)\)|([+\-−]) *(.*)|(.*)([+\-−]))$/;
/** `1.000`: one with three decimals, or a thousand. */
const THOUSANDS_OR_DECIMALS = /^[1-9]\d{0,2}[.,]\d{3}$/;

/** The words for plus and minus in a format such as `CR/DR`. One of them may be empty. */
export function signWords(format: string): [plus: string, minus: string] {
	const [plus, minus] = format.split('/');
	return [plus, minus];
}

export function isSignFormat(format: string): boolean {
	if (!/^[^/\d]*\/[^/\d]*$/.test(format)) return false;
	const [plus, minus] = signWords(format.toLowerCase()).map((word) => word.trim());
	return plus !== minus;
}

/** Takes the word off `5.00 DR` or `DR 5.00`. */
function signWordSplitter(format: string): (text: string) => { rest: string; negative?: boolean } {
	const [plus, minus] = signWords(format).map((word) => word.trim());
	const words = [plus, minus].filter(Boolean).map(RegExp.escape).join('|');
	const word = new RegExp(`^(?:${words})(?!\\p{L})|(?<!\\p{L})(?:${words})$`, 'iu');
	return (text) => {
		const found = word.exec(text)?.[0].toLowerCase();
		if (found === undefined) return { rest: text, negative: minus === '' ? true : undefined };
		return { rest: text.replace(word, '').trim(), negative: found === minus.toLowerCase() };
	};
}

function unsignedPattern({ decimalMark, thousandsSeparator }: Spelling): RegExp {
	const groupMarks = thousandsSeparator.trim() ? [thousandsSeparator] : [...GROUP_MARKS];
	const group = groupMarks.filter((mark) => mark !== decimalMark).map(RegExp.escape);
	// Groups of two before the last are how India writes them.
	const whole = `\\d*|[1-9]\\d{0,2}(${group.join('|')})(?:(?:\\d{3}\\2)*|(?:\\d\\d\\2)+)\\d{3}`;
	return new RegExp(`^(${whole})(?:${RegExp.escape(decimalMark)}(\\d*))?(?:[eE]([+-]?\\d{1,3}))?$`);
}

function switchMark({ decimalMark }: Spelling): string {
	const [marks, other] = decimalMark === ',' ? ['points', 'Period'] : ['commas', 'Comma'];
	return `If this file uses decimal ${marks}, set 'Decimal Type' to ${other}.`;
}

function notANumber(text: string, rest: string, spelling: Spelling): Mismatch {
	let advice = "Change the field's 'Type', or list the value under 'Null Values'.";
	if (/\d[.,]\d/.test(rest) && !/\p{L}|\p{Sc}|%/u.test(rest)) advice = switchMark(spelling);
	if (/\d ?(?:CR|DR|DB)$/i.test(rest)) {
		advice = "Set the field's 'Format' to its words for plus and minus, such as CR/DR.";
	}
	return badValue(text, 'is not a number', advice);
}

/** Whether the decimal mark in a whole number may as well part its thousands. */
export function mayBeThousands(unsigned: string, { type, decimals }: ValueKeys): boolean {
	return type === 'integer' && decimals !== 3 && THOUSANDS_OR_DECIMALS.test(unsigned);
}

/** Reads a number as people spell it. */
export function numberParser(
	keys: ValueKeys,
	spelling: Spelling,
): (text: string, currencies?: OneCurrency) => Decimal | Mismatch {
	const { decimalMark, thousandsSeparator } = spelling;
	const unsignedNumber = unsignedPattern(spelling);
	const splitWord = keys.format ? signWordSplitter(keys.format) : undefined;
	const ownCurrencies = new OneCurrency();

	return (text, currencies = ownCurrencies) => {
		if (text.length > 4 * LARGEST_EXPONENT) return notANumber(text, '', spelling);
		// Full-width digits and signs, as East Asian keyboards type them.
		let rest = text.replace(/[\uff0b-\uff19]/g, (character) => character.normalize('NFKC'));
		if (keys.overpunch) rest = removeOverpunch(rest);
		const worded = splitWord?.(rest);
		rest = worded?.rest ?? rest;
		const priced = splitCurrency(rest);
		rest = priced?.rest ?? rest;
		const signed = SIGNED.exec(rest);
		const unsigned = signed ? (signed[1] ?? signed[3] ?? signed[4]).trim() : rest;

		const [, grouped, separator, fraction, exponent] = unsignedNumber.exec(unsigned) ?? [];
		const hasTwoSigns = signed !== null && worded?.negative !== undefined;
		// In an overpunched number an E is a digit that has slipped, not an exponent.
		const hasBadExponent = exponent && (keys.overpunch || Math.abs(+exponent) > LARGEST_EXPONENT);
		if ((!grouped && !fraction) || hasTwoSigns || hasBadExponent) {
			return notANumber(text, rest, spelling);
		}

		const groups = separator ? grouped.split(separator) : [grouped];
		const isSettled =
			separator === thousandsSeparator ||
			(separator === ',' && priced !== undefined && groupsWithComma(priced.currency));
		if (/^[.,]$/.test(separator) && groups.length === 2 && fraction === undefined && !isSettled) {
			const advice = `If the mark separates thousands, set 'Thousands Separator'. ${switchMark(spelling)}`;
			return badValue(text, 'may be read in two ways', advice);
		}
		if (!separator && !thousandsSeparator && mayBeThousands(unsigned, keys)) {
			const other = decimalMark === ',' ? 'Period' : 'Comma';
			const advice = `If the mark separates thousands, set 'Thousands Separator' to it and 'Decimal Type' to ${other}. If it marks decimals, set the field's 'Type' to Number.`;
			return badValue(text, 'may be read in two ways', advice);
		}

		const earlier = priced && currencies.clashOf(priced.currency);
		if (earlier) {
			const advice = "To keep each amount's currency, set the field's 'Type' to Text.";
			return badValue(text, `is not in ${earlier}, as the amounts before it are`, advice);
		}
		const negative = worded?.negative ?? (signed !== null && (signed[2] ?? signed[5]) !== '+');
		return shift(decimal(negative, groups.join(''), fraction ?? ''), Number(exponent ?? 0));
	};
}
