import { trimmed } from '../../values/text';

/** What a cell looks like. All kinds but `empty` and `text` are values, which names seldom are. */
export type Kind = 'empty' | 'text' | 'number' | 'date' | 'flag' | 'address';

const LONGEST_VALUE = 48;
const LONGEST_ADDRESS = 2048;

const UNIT = String.raw`(?:\p{Sc}|%|EUR|USD|GBP|CHF|CAD|AUD|JPY|SEK|NOK|DKK|PLN|CZK|CR|DR)`;
const DIGITS = String.raw`(?:\d{1,3}(?:[,.'’\s]\d{3})+(?:[.,]\d+)?|\d+(?:[.,]\d*)?|[.,]\d+)`;
const NUMBER = new RegExp(
	String.raw`^[(+\-−]?(?:${UNIT}\s?)?-?${DIGITS}(?:[eE][+-]?\d+)?(?:\s?${UNIT})?[)-]?$`,
	'u',
);
const MONTH = '(?:jan|feb|m[aä]r|apr|ma[iy]|ju[nl]|aug|sep|o[ck]t|nov|de[cz])[a-z]{0,6}\\.?';
const DAY = [
	String.raw`\d{1,4}[-/.] ?\d\d?[-/.] ?\d{1,4}\.?`,
	String.raw`\d{4}[-/]\d\d|\d\d?/\d{4}`,
	String.raw`(?:\d\d?\.?[- /]?)?${MONTH}[- /]?\d\d(?:\d\d)?`,
	String.raw`${MONTH} \d\d?,? \d{4}`,
].join('|');
const TIME = String.raw`\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?(?: ?(?:z|utc|[+-]\d\d:?\d\d))?`;
const DATE = new RegExp(`^(?:(?:${DAY})(?:(?:T|,? +)${TIME})?|${TIME})$`, 'i');
const ADDRESS = /^(?:[a-z]{2,6}:\/\/[^\s,;|]+|[\w.+-]+@[\w-]+(?:\.[\w-]+)+)$/i;
/** Most values are one of these, which spares compiling the long patterns: that takes 2 ms. */
const PLAIN_NUMBER = /^\d+(?:\.\d+)?$/;
const PLAIN_DAY = /^\d{4}-\d\d-\d\d$/;
const LONGEST_WORD = 5;
const NO_VALUES = ['-', '?', '.', 'null', 'na', 'n/a', '#na', '#n/a', 'nan', 'none', 'nil', '\\n'];
const WORDS = new Map<string, Kind>([
	['true', 'flag'],
	['false', 'flag'],
	...NO_VALUES.map((word) => [word, 'empty'] as const),
]);
const YEAR = /^(?:19|20)\d\d$/;

export function kindOf(cell: string): Kind {
	const text = trimmed(cell);
	if (text === '') return 'empty';
	if (text.length <= LONGEST_VALUE && /\d/.test(text)) {
		if (PLAIN_NUMBER.test(text)) return 'number';
		if (PLAIN_DAY.test(text)) return 'date';
		if (NUMBER.test(text)) return 'number';
		if (DATE.test(text)) return 'date';
	}
	if (text.length <= LONGEST_WORD) return WORDS.get(text.toLowerCase()) ?? 'text';
	const mayBeAddress = text.length <= LONGEST_ADDRESS && (text.includes('@') || text.includes(':'));
	return mayBeAddress && ADDRESS.test(text) ? 'address' : 'text';
}

export function isValue(kind: Kind | undefined): boolean {
	return kind !== undefined && kind !== 'empty' && kind !== 'text';
}

export function looksLikeValue(cell: string): boolean {
	return isValue(kindOf(cell));
}

export function isYear(cell: string): boolean {
	const text = trimmed(cell);
	return text.length === 4 && YEAR.test(text);
}
