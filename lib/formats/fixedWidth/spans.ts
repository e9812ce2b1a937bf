import { countFilled, looksLikeNames } from '../cells';
import { isBlank } from '../lines';
import type { Ruler } from './ruler';

const SPACE = 32;

export interface Span {
	offset: number;
	/** Infinity runs to the end of the line. */
	length: number;
	/** Whether spaces at its end may be left out, which spares cutting the value twice. */
	dropsSpaces?: boolean;
}

export function endOf(spans: Span[]): number {
	return spans.reduce((end, span) => Math.max(end, span.offset + span.length), 0);
}

/**
 * Cuts a record into `values`, with null for what lies past its end. Returns the index of a span
 * whose edge falls inside a character, or -1.
 */
export function cutRecord(
	record: string,
	spans: Span[],
	values: (string | null)[],
	ruler: Ruler | undefined,
): number {
	if (!ruler) {
		for (let index = 0; index < spans.length; index++) {
			const { offset, length, dropsSpaces } = spans[index];
			let end = offset + length < record.length ? offset + length : record.length;
			if (dropsSpaces) while (end > offset && record.charCodeAt(end - 1) === SPACE) end--;
			values[index] = offset < record.length ? record.slice(offset, end) : null;
		}
		return -1;
	}
	let torn = -1;
	let at = 0;
	let reached = 0;
	const moveTo = (target: number, index: number): number => {
		if (target < reached) at = reached = 0;
		const from = at;
		at = ruler.advance(record, at, target - reached);
		reached += ruler.width(record.slice(from, at));
		if (reached < target && at < record.length && torn < 0) torn = index;
		return at;
	};
	spans.forEach(({ offset, length }, index) => {
		const start = moveTo(offset, index);
		values[index] =
			start < record.length ? record.slice(start, moveTo(offset + length, index)) : null;
	});
	return torn;
}

/** The text of each span, for looking at a few lines. */
export function cellsOf(line: string, spans: Span[], ruler: Ruler): string[] {
	const cells: (string | null)[] = [];
	cutRecord(line, spans, cells, ruler);
	return cells.map((cell) => cell ?? '');
}

/** Each name's start begins a field. The first starts with the line, and the last ends with it. */
export function spansOfHeader(header: string, ruler: Ruler): Span[] {
	let offset = 0;
	const names = header.match(/^\s*\S+\s*|\S+\s*/g) ?? [];
	return names.map((each, index) => {
		const span = { offset, length: index === names.length - 1 ? Infinity : ruler.width(each) };
		offset += span.length;
		return span;
	});
}

/** The index of a value that runs on into the next one without a gap, or -1. */
export function findStraddle(values: (string | null)[], count: number): number {
	for (let index = 1; index < count; index++) {
		const value = values[index];
		if (value && !isBlank(value[0]) && !isBlank(values[index - 1]!.slice(-1))) return index - 1;
	}
	return -1;
}

/** The index of the header among the first lines, where no fields say what it looks like. */
export function findHeaderLine(lines: string[], ruler: Ruler): number {
	const columnsOf = (line: string): string[] => line.trim().split(/\s{2,}/);
	const fits = (index: number): boolean => {
		const spans = spansOfHeader(lines[index], ruler);
		const rows = lines.slice(index + 1).filter((line) => !isBlank(line));
		const fitting = rows.filter(
			(row) => findStraddle(cellsOf(row, spans, ruler), spans.length) < 0,
		);
		return spans.length > 1 && fitting.length > rows.length / 2;
	};
	const first = lines.findIndex((line) => !isBlank(line));
	let fullest = 0;
	for (let index = first; index >= 0 && index < Math.min(lines.length, 12); index++) {
		if (isBlank(lines[index])) continue;
		const afterBlank = index > first && isBlank(lines[index - 1]);
		const columns = afterBlank ? lines[index].trim().split(/\s+/) : columnsOf(lines[index]);
		const belowTitle = afterBlank || fullest === 1;
		if (
			belowTitle &&
			columns.length > fullest &&
			looksLikeNames(columns) &&
			(fits(index) || (afterBlank && columnsOf(lines[index]).length > 1))
		) {
			if (!fits(first) || columns.length > spansOfHeader(lines[first], ruler).length) return index;
		}
		fullest = Math.max(fullest, countFilled(columnsOf(lines[index])));
	}
	return first;
}
