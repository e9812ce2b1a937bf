/* eslint-disable no-control-regex -- control characters are delimiters too */
import { isValue } from '../../guess/kinds';
import type { Row } from '../../guess/rows';

/** What is known of a mark before any file is seen. */
export interface Delimiter {
	mark: string;
	/** How likely files are to use it. No reading scores more than this allows. */
	likelihood: number;
	/** How strongly the mark after the cell `before` speaks for a delimiter. 0 is plainly part of a value. */
	proof(row: Row, before: number): number;
	/** Common in prose too, so that it counts only where it splits all rows alike. */
	isLoose?: boolean;
}

/** The proof of a mark that stands as it would within a value: `Lee, Ann` or `1,5`. */
export const PUNCTUATION = 0.35;
const ORDINARY = 2;
const UNMISTAKABLE = 6;

const left = ({ cells }: Row, before: number): string => cells[before].slice(-24);
const right = ({ cells }: Row, before: number): string => cells[before + 1].slice(0, 24);
const isDigit = (code: number): boolean => code >= 48 && code <= 57;

function inPhrase({ cells }: Row, before: number): boolean {
	return cells[before + 1][0] === ' ' && cells[before].at(-1) !== ' ';
}

/** With a space on one side only, or with nothing after it, a mark may be punctuation. */
function isLopsided(row: Row, before: number): boolean {
	const next = row.cells[before + 1];
	if (next === '' && before + 2 === row.cells.length) return true;
	return inPhrase(row, before) || (/\S $/.test(left(row, before)) && next[0] !== ' ');
}

function inDigits({ cells }: Row, before: number): boolean {
	const cell = cells[before];
	return isDigit(cells[before + 1].charCodeAt(0)) && isDigit(cell.charCodeAt(cell.length - 1));
}

function commaProof(row: Row, before: number): number {
	if (inPhrase(row, before)) return PUNCTUATION;
	if (!inDigits(row, before) || row.kinds[before + 1] === 'date') return ORDINARY;
	// After its first mark, a number goes on only in groups of three digits.
	const digits = left(row, before);
	const hasMark =
		/\.\d+$/.test(digits) || (before > 0 && /^\d+$/.test(digits) && inDigits(row, before - 1));
	return hasMark && !/(?:^|\.)\d{3}$/.test(digits) ? ORDINARY : PUNCTUATION;
}

function colonProof(row: Row, before: number): number {
	const [from, to] = [left(row, before), right(row, before)];
	const inTime = /(?:^|[\sT+-])[\da-f]{1,2}$/i.test(from) && /^[\da-f]{2}(?:$|[\s.,+Z-])/i.test(to);
	return (inTime && row.kinds[before + 1] !== 'date') || /^[ /\\]/.test(to) ? 0 : 0.6;
}

function spaceProof(row: Row, before: number): number {
	const [from, to] = [row.kinds[before], row.kinds[before + 1]];
	if (row.cells[before] === '' || row.cells[before + 1] === '') return 0;
	const inTimestamp = from === 'date' && /^\d\d?:/.test(right(row, before));
	const inPhoneNumber = /^(?:[+(]|0)\d+\)?$/.test(row.cells[0]) && /^\d+$/.test(right(row, before));
	if (inTimestamp || inPhoneNumber) return 0;
	return isValue(from) ? 0.6 : isValue(to) ? 0.3 : 0.22;
}

const withFixedProof = (mark: string, likelihood: number, proof: number): Delimiter => ({
	mark,
	likelihood,
	proof: (row, before) => (proof < UNMISTAKABLE && isLopsided(row, before) ? proof / 4 : proof),
});

const KNOWN: Delimiter[] = [
	withFixedProof('\t', 1, UNMISTAKABLE),
	{ mark: ',', likelihood: 0.9, proof: commaProof },
	withFixedProof(';', 0.9, ORDINARY),
	withFixedProof('|', 0.8, ORDINARY),
	withFixedProof('~', 0.7, ORDINARY),
	withFixedProof('^', 0.7, ORDINARY),
	{
		mark: '#',
		likelihood: 0.65,
		proof: (row, before) => (/^$|[ &]$/.test(left(row, before)) ? 0 : 1),
		isLoose: true,
	},
	{ mark: ':', likelihood: 0.65, proof: colonProof, isLoose: true },
	{ mark: ' ', likelihood: 0.65, proof: spaceProof, isLoose: true },
];

/** All but NUL, tab, line breaks, the page break, Ctrl-Z and the escape of terminals. */
const CONTROL_CHARACTERS = /[\x01-\x08\x0e-\x19\x1c-\x1f]/g;
const MOST_CONTROL_CHARACTERS = 3;
/** `||`, `::`, `~|~` and `<|>`. Commas, semicolons and tabs in a row are empty fields. */
const LONG_MARK = /([|~^#:@$*!])\1{1,2}|([|~^#:@$*!%])[|~^#:@$*!%,;]\2|<\|>|~\||\|~|\^\||\|\^/g;

/** A quick look for the two above. */
const PART_OF_RARE_MARK = /[\x01-\x08\x0e-\x1f]|[|~^#:@$*!%<][|~^#:@$*!%,;]/;

/** The marks in some lines, joined as `text`, that may be their delimiter, the likeliest first. */
export function delimitersIn(lines: string[], text: string): Delimiter[] {
	const known = KNOWN.filter(({ mark }) => text.includes(mark));
	if (!PART_OF_RARE_MARK.test(text)) return known;
	const controls = [...new Set(text.match(CONTROL_CHARACTERS))].slice(0, MOST_CONTROL_CHARACTERS);
	return [
		...longMarksIn(lines, text).map((mark) => withFixedProof(mark, 1.1, UNMISTAKABLE)),
		...controls.map((mark) => withFixedProof(mark, 1.05, UNMISTAKABLE)),
		...known,
	];
}

/** A mark of several characters counts where its parts do not also stand alone in the first lines. */
function longMarksIn(lines: string[], text: string): string[] {
	return [...new Set(text.match(LONG_MARK))].slice(0, 3).filter((mark) => {
		const marked = lines.filter((line) => line.includes(mark));
		const parts = [...mark].filter((part) => '|~^'.includes(part) || mark === part + part);
		const isWhole = (line: string): boolean => {
			const rest = line.replaceAll(mark, '');
			return !parts.some((part) => part !== ':' && rest.includes(part));
		};
		return marked.length > lines.length / 3 && marked.slice(0, 4).some(isWhole);
	});
}
