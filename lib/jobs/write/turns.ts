import { mapOverlapping } from '../../overlap';
import type { Content } from '../../storage/store';

/** A file's place in a row of files that are written at once. */
export interface Turn {
	/** The content, held back until that of the file before it has gone out. */
	sending(content: Content): Content;
	/** Resolves when the file may take its name, and rejects if the row has stopped before it. */
	toName: Promise<void>;
}

/**
 * Writes files so that they wait for the disk together. They get their bytes and their names one
 * after the other, and `conclude` sees each before the next is named. If it throws, no more are.
 */
export async function writeInTurns<File, Result>(
	files: File[],
	atOnce: number,
	write: (file: File, turn: Turn) => Promise<Result>,
	conclude: (file: File, writing: Promise<Result>) => Promise<void>,
): Promise<void> {
	let lastSent: Promise<unknown> = Promise.resolve();
	let lastConcluded = Promise.resolve();
	const begin = (file: File): Promise<void> => {
		const [toSend, toName] = [lastSent, lastConcluded];
		const { promise: sent, resolve: onSent } = Promise.withResolvers<void>();
		const writing = write(file, {
			sending: (content) =>
				async function* () {
					await toSend;
					yield* content();
					onSent();
				},
			toName,
		});
		const ended = Promise.allSettled([writing]);
		lastSent = toSend.then(() => Promise.race([sent, ended]));
		lastConcluded = ended.then(() => toName).then(() => conclude(file, writing));
		return lastConcluded;
	};
	await mapOverlapping(files, begin, atOnce);
}
