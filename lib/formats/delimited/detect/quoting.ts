import { shareOf } from '../../guess/rows';
import type { Dialect } from '../dialect';
import type { SampleRow } from './sample';
import { tidiness } from './scoreMarks';

/** The first rows, as one qualifier and one way of escaping it give them. */
export interface Quoting {
	dialect: Dialect;
	rows: SampleRow[];
}

/** The usual way of quoting, then those of which the text shows a sign. */
export function quotingsIn(text: string, plain: Dialect): Dialect[] {
	const { delimiter } = plain;
	const hasSingles = text.includes("'") && opensField(delimiter).test(text);
	const dialects = hasSingles ? [plain, { ...plain, qualifier: "'" }] : [plain];
	const mayEscape = !plain.qualifierEscape && !plain.delimiterEscape && text.includes('\\');
	return mayEscape ? withBackslashes(dialects, text, delimiter) : dialects;
}

function opensField(delimiter: string): RegExp {
	return new RegExp(`(?:^${delimiter && `|${RegExp.escape(delimiter)}`})[ \\t]{0,64}'`, 'm');
}

function withBackslashes(dialects: Dialect[], text: string, delimiter: string): Dialect[] {
	// A backslash before anything else shows that the writer does not double its backslashes.
	const escaped = new RegExp(`\\\\[\\\\"'nrtN0${RegExp.escape(delimiter.slice(0, 1))}]`, 'g');
	const escapes = /\\./.test(text.replace(escaped, ''))
		? { qualifierEscape: '\\' }
		: { delimiterEscape: '\\', escapeForEscape: '\\' };
	return dialects.flatMap((dialect) =>
		text.includes(`\\${dialect.qualifier}`) || (delimiter && text.includes(`\\${delimiter}`))
			? [dialect, { ...dialect, ...escapes }]
			: [dialect],
	);
}

/** Another way of quoting than the first must show in the rows, and must mend some of them. */
export function bestQuoting(
	dialects: Dialect[],
	sampleWith: (dialect: Dialect) => SampleRow[] | undefined,
): Quoting | undefined {
	let best: Quoting | undefined;
	for (const dialect of dialects) {
		const rows = sampleWith(dialect);
		if (!rows) return undefined;
		if (dialect.qualifier !== dialects[0].qualifier && !usesQualifier(rows, dialect)) continue;
		if (!best || faultsIn({ dialect, rows }) < faultsIn(best)) best = { dialect, rows };
	}
	return best;
}

/** A row that is broken or unlike its header counts twice as much as a qualifier left in a value. */
function faultsIn({ dialect, rows }: Quoting): number {
	let width: number | undefined;
	let faults = 0;
	for (const row of rows) {
		if (row.isSetApart) width = undefined;
		if (row.isRemark && width === undefined) continue;
		if (row.filled > 1) width ??= row.cells.length;
		if (row.isBroken || row.cells.length !== (width ?? row.cells.length)) faults += 2;
		if (tidiness(row, dialect) < 1) faults++;
	}
	return faults;
}

/** Whether single quotes are clearly qualifiers: they are a habit, or some value needs them. */
function usesQualifier(rows: SampleRow[], { delimiter }: Dialect): boolean {
	const needsThem = (cell: string): boolean =>
		/[\r\n]/.test(cell) || (delimiter !== '' && cell.includes(delimiter));
	const isAllQualified = ({ cells, raw }: SampleRow): boolean =>
		cells.length > 1 && cells.every((cell) => raw.includes(`'${cell}'`));
	const shows = (row: SampleRow): boolean =>
		row.hasMarks &&
		(row.cells.some(needsThem) || /\p{L}['\\]'[\p{L} ]/u.test(row.raw) || isAllQualified(row));
	return shareOf(rows, (row) => row.hasMarks) > 0.5 || rows.some(shows);
}
