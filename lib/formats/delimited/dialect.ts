import { FlatFileError } from '../../errors';

/** An empty string stands for "none". Every mark may be several characters long. */
export interface Dialect {
	/** Empty in a one-column file. */
	delimiter: string;
	qualifier: string;
	commentMarker: string;
	qualifierEscape: string;
	delimiterEscape: string;
	escapeForEscape: string;
	removeEscapes: boolean;
	strictQualifiers: boolean;
	trimValues: boolean;
}

export const DELIMITERS = { comma: ',', semicolon: ';', tab: '\t', pipe: '|', space: ' ' };
export const QUALIFIERS = { double: '"', single: "'", none: '' };
export const DETECTED_DELIMITERS = ',;\t|~^';

export function delimiterName(delimiter: string): string | undefined {
	return Object.entries(DELIMITERS).find(([, text]) => text === delimiter)?.[0];
}

/** What stands before a qualifier that is meant as text. */
export function escapeOfQualifier(dialect: Dialect): string {
	return dialect.qualifierEscape || dialect.delimiterEscape || dialect.qualifier;
}

/** The distinct marks that begin an escape sequence. A doubled qualifier is not counted as one. */
export function escapeMarks(dialect: Dialect): string[] {
	const { delimiter, qualifier, qualifierEscape, delimiterEscape, escapeForEscape } = dialect;
	if (qualifierEscape === '' && delimiterEscape === '') return [];
	const marks = [
		delimiterEscape && escapeForEscape,
		delimiter && delimiterEscape,
		qualifier && escapeOfQualifier(dialect),
	];
	return [...new Set(marks)].filter((mark) => mark !== '' && mark !== qualifier);
}

/** Whether a delimiter could not be told apart from one of the other marks. */
export function clashesWithDelimiter(dialect: Dialect, delimiter: string): boolean {
	const { qualifier, qualifierEscape, delimiterEscape, escapeForEscape } = dialect;
	return [qualifier, qualifierEscape, delimiterEscape, escapeForEscape].some((mark) =>
		clash(mark, delimiter),
	);
}

function clash(mark: string, delimiter: string): boolean {
	return mark !== '' && delimiter !== '' && (mark.includes(delimiter) || delimiter.includes(mark));
}

const MARKS = [
	['delimiter', 'Field Delimiter'],
	['qualifier', 'Text Qualifier'],
	['commentMarker', 'Comment Marker'],
	['qualifierEscape', 'Qualifier Escape'],
	['delimiterEscape', 'Delimiter Escape'],
	['escapeForEscape', 'Escape for Escape'],
] as const;

export function assertDialect(dialect: Dialect): void {
	const { delimiter, qualifier } = dialect;
	for (const [key, label] of MARKS) {
		const mark = dialect[key];
		if (mark.includes('\r') || mark.includes('\n')) refuse(`'${label}' holds a line break`);
		if (key === 'delimiter' || key === 'commentMarker') continue;
		if (clash(mark, delimiter)) refuse(`'${label}' and 'Field Delimiter' cannot be told apart`);
	}
	if (qualifier !== qualifier.trimStart()) refuse("'Text Qualifier' starts with white space");
	if (dialect.escapeForEscape && !dialect.delimiterEscape) {
		refuse("'Escape for Escape' needs a 'Delimiter Escape'");
	}
}

function refuse(message: string): never {
	throw new FlatFileError('settings', message, 'Change or remove that setting.');
}
