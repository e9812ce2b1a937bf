import type { Ruler } from './ruler';

export type Alignment = 'left' | 'right';

/** Padding starts with its first character wherever it begins, and is cut where it ends. */
export function padding(padWith: string, width: number, ruler: Ruler): string | undefined {
	const repeated = padWith.repeat(Math.ceil(width / ruler.width(padWith)));
	const fitted = repeated.slice(0, ruler.advance(repeated, 0, width));
	return ruler.width(fitted) === width ? fitted : undefined;
}
