import { handled } from './errors';

/** Enough to keep a disk or a connection busy, and few enough to stop soon after a failure. */
const AT_ONCE = 32;

/**
 * Does the work for several items at once, begun in their order, and gives the results in that
 * order. However the loop over them ends, it ends only when all that was begun has.
 */
export async function* overlapping<Item, Result>(
	items: Iterable<Item>,
	work: (item: Item) => Promise<Result>,
	atOnce = AT_ONCE,
): AsyncGenerator<Result> {
	const running: Promise<Result>[] = [];
	try {
		for (const item of items) {
			// A failure is thrown in its turn.
			if (running.push(handled(work(item))) === atOnce) yield running.shift()!;
		}
		while (running.length > 0) yield running.shift()!;
	} finally {
		await Promise.allSettled(running);
	}
}

export function mapOverlapping<Item, Result>(
	items: Iterable<Item>,
	work: (item: Item) => Promise<Result>,
	atOnce?: number,
): Promise<Result[]> {
	return Array.fromAsync(overlapping(items, work, atOnce));
}
