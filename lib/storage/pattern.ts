import { LOST_LETTER } from './nameBytes';

/** A dot also starts rsync's temporary names, and `~$` the lock files of Office. */
const HIDDEN_STARTS = ['.', '~$'];
const UNFINISHED_ENDS = ['.part', '.filepart', '.partial', '.tmp', '.crdownload'];

export function hasWildcards(pattern: string): boolean {
	return /[*?]/.test(pattern);
}

/** Only `*` and `?` are special, and letter case is ignored. */
export function nameMatcher(pattern: string): (name: string) => boolean {
	const [first, ...rest] = pattern
		.normalize('NFC')
		.split('*')
		.map((part) => Array.from(part, expressionFor).join(''));
	const last = rest.pop();
	// Each middle part takes its first fit and is never tried again, so many stars stay cheap.
	const middle = rest.map((part, index) => `(?=(?<p${index}>.*?${part}))\\k<p${index}>`).join('');
	const expression = new RegExp(
		`^${first}${middle}${last === undefined ? '' : `.*${last}`}$`,
		'isu',
	);
	return (name) => expression.test(name.normalize('NFC'));
}

function expressionFor(character: string): string {
	if (character === '?') return '.';
	const itself = RegExp.escape(character);
	// A name that lost a letter on its way here must not go unnoticed for that.
	return /[ -~\p{Cc}]/u.test(character) ? itself : `[${itself}${LOST_LETTER}?]`;
}

/** The same, but a wildcard matches no hidden or unfinished file unless the pattern spells it out. */
export function pickupMatcher(pattern: string): (name: string) => boolean {
	const matches = nameMatcher(pattern);
	if (!hasWildcards(pattern)) return matches;
	const starts = HIDDEN_STARTS.filter((start) => !pattern.startsWith(start));
	const ends = UNFINISHED_ENDS.filter((end) => !pattern.toLowerCase().includes(end));
	return (name) =>
		matches(name) &&
		!starts.some((start) => name.startsWith(start)) &&
		!ends.some((end) => name.toLowerCase().endsWith(end));
}
