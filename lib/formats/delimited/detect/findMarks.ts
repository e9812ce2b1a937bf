import { type Dialect, clashesWithDelimiter } from '../dialect';
import { type Delimiter, delimitersIn } from './delimiters';
import { type Quoting, bestQuoting, quotingsIn } from './quoting';
import { SAMPLE_LENGTH, type SampleRow, type Start, areEven, sampleRows } from './sample';
import { ceilingOf, holdsBareDelimiter, scoreMarks } from './scoreMarks';

/** A rival that scores this share of the best leaves the delimiter in doubt. */
const CLOSE = 0.87;
/** Past this score, spaces, colons and hash signs are taken to be part of the values. */
const BEATS_LOOSE_MARKS = 0.8;

export interface MarksQuery {
	dialect: Dialect;
	detectDelimiter: boolean;
	detectQualifier: boolean;
	headerRows: number;
}

/** One way to split the first rows. */
export class Split implements Quoting {
	private knownScore: number | undefined;

	constructor(
		readonly dialect: Dialect,
		readonly rows: SampleRow[],
		private readonly delimiter: Delimiter | undefined,
	) {}

	/** Worked out only where there is a rival, which an ordinary file has not. */
	get score(): number {
		return (this.knownScore ??= scoreMarks(this.rows, this.dialect, this.delimiter));
	}

	/** Whether another delimiter, or none at all, need not be tried after this one. */
	rulesOut(other: Delimiter | undefined, firstLine: SampleRow): boolean {
		// These could only make a title of a row that splits like all the others.
		const failsOnFirstLine = other
			? other.isLoose && !firstLine.raw.includes(other.mark)
			: holdsBareDelimiter(firstLine);
		if (failsOnFirstLine && !this.delimiter?.isLoose && areEven(this.rows)) return true;
		return this.score > (other?.isLoose ? BEATS_LOOSE_MARKS : ceilingOf(other) / CLOSE);
	}
}

/**
 * Tries every delimiter that the first lines hold, and none at all, each with every qualifier and
 * escape that they show. Gives the best, and a rival if one is close. Undefined asks for more text.
 */
export function findMarks(
	start: Start,
	query: MarksQuery,
): { best: Split; rival?: Split } | undefined {
	const given = query.dialect;
	const sampleWith = (dialect: Dialect): SampleRow[] | undefined =>
		sampleRows(start, dialect, query.headerRows);
	const detectsMarks = query.detectDelimiter || query.detectQualifier;
	const unsplit = detectsMarks ? sampleWith({ ...given, delimiter: '', qualifier: '' }) : [];
	if (!unsplit) return undefined;
	const plainLines = unsplit.filter((row) => !row.isRemark);
	const shown = plainLines.length > 0 ? plainLines : unsplit;
	const lines = shown.map(({ raw }) => raw.slice(0, SAMPLE_LENGTH / 4));
	const text = lines.join('\n');
	const delimiters = query.detectDelimiter ? delimitersIn(lines, text) : [];

	const splits: Split[] = [];
	for (const delimiter of [...delimiters, undefined]) {
		if (delimiter && clashesWithDelimiter(given, delimiter.mark)) continue;
		if (splits.some((split) => split.rulesOut(delimiter, shown[0]))) continue;
		const plain = { ...given, delimiter: delimiter?.mark ?? given.delimiter };
		const quoting = bestQuoting(
			query.detectQualifier ? quotingsIn(text, plain) : [plain],
			sampleWith,
		);
		if (!quoting) return undefined;
		splits.push(new Split(quoting.dialect, quoting.rows, delimiter));
	}
	// Where nothing scores, the file stays one column.
	const [best, second] = splits.reverse().sort((a, b) => b.score - a.score);
	return { best, rival: second && second.score > CLOSE * best.score ? second : undefined };
}
