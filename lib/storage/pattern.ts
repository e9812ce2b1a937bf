import { escapeRegExp } from '../text';

export function hasWildcards(pattern: string): boolean {
	return /[*?]/.test(pattern);
}

/** Only `*` and `?` are special, and letter case is ignored. */
export function nameMatcher(pattern: string): (name: string) => boolean {
	const [first, ...rest] = pattern
		.normalize('NFC')
		.split('*')
		.map((part) => part.split('?').map(escapeRegExp).join('.'));
	const last = rest.pop();
	// Each middle part takes its first fit and is never tried again, so many stars stay cheap.
	const middle = rest.map((part, index) => `(?=(?<p${index}>.*?${part}))\\k<p${index}>`).join('');
	const expression = new RegExp(
		`^${first}${middle}${last === undefined ? '' : `.*${last}`}$`,
		'isu',
	);
	return (name) => expression.test(name.normalize('NFC'));
}
