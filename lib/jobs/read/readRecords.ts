import { isKind } from '../../errors';
import type { Findings } from '../../formats/format';
import { LF, NO_BYTES } from '../../formats/lines';
import { openReader } from '../../formats/open';
import type { ReadSettings } from '../../formats/settings';
import { keepShapes } from '../../keepShapes';
import type { Source } from '../../layers/layer';
import type { RecordSink } from '../../layout/records';
import { MEBIBYTE } from '../../limits';
import type { Pacer } from '../../pacer';
import { RecordRange } from './recordRange';

/** Larger text would get memory pages of its own, which cost more than they save. */
const PIECE_BYTES = MEBIBYTE / 16;
/** How much is read between two looks at the clock. */
const VALUES_PER_STEP = 2048;

export interface ReadControl {
	pacer: Pacer;
	/** Hears of every piece of unpacked bytes, and may throw to stop the read. */
	onBytes?(count: number): void;
	/** Awaited after every few records, so that a slow consumer holds the reading back. */
	onStep?(findings: Findings): Promise<void> | void;
}

export interface ReadSummary extends Findings {
	/** Whether 'Skip Records' or 'Max Records' left records out. */
	isPartial: boolean;
}

/** The one way from a file's bytes to its records, for every format and location. */
export async function readRecords(
	source: Source,
	settings: ReadSettings,
	sink: RecordSink,
	control: ReadControl,
): Promise<ReadSummary> {
	const { pacer } = control;
	const { skipRecords, maxRecords } = settings;
	const reader = openReader(settings, source.name);
	const range = new RecordRange(sink, skipRecords, maxRecords);
	const target = skipRecords === 0 && maxRecords === Infinity ? sink : range;
	// Even the first records of a file with a structure are proved only by its end.
	const isDone = (): boolean => range.isFull && !settings.layout.structure;

	const take = async (bytes: Buffer, isLast: boolean): Promise<void> => {
		reader.feed(bytes, isLast);
		const { findings } = reader;
		const recordsPerStep = Math.ceil(VALUES_PER_STEP / Math.max(4, findings.names.length));
		for (let more = true; more && !isDone();) {
			more = reader.drain(
				target,
				range.isFull ? recordsPerStep : Math.min(recordsPerStep, range.wanted),
			);
			const waiting = control.onStep?.(findings);
			if (waiting) await waiting;
			if (pacer.due) await pacer.rest();
		}
	};

	try {
		let hasBegun = false;
		for await (const chunk of source.chunks(true)) {
			for (let at = 0; at < chunk.length && !isDone(); hasBegun = true) {
				const end = pieceEnd(chunk, at, at === 0 && hasBegun);
				control.onBytes?.(end - at);
				await take(chunk.subarray(at, end), false);
				at = end;
			}
			if (isDone()) break;
		}
		if (!isDone()) await take(NO_BYTES, true);
	} catch (error) {
		throw isKind(error, 'content', 'limit') ? error.inFile(source.name) : error;
	}
	// Read to its end, the reader holds no more of the file than its last rows.
	if (!isDone()) keepShapes(`${settings.format.name} reader`, reader);
	const { findings } = reader;
	// A record with another after it is whole, wherever the bytes fed so far end.
	const endsInLineBreak = findings.endsInLineBreak || range.isFull;
	return { ...findings, endsInLineBreak, isPartial: range.isPartial };
}

/**
 * Pieces end with a line where they can, and a chunk's first line goes alone. The scanner then
 * has nothing left over when a large piece comes, and need not copy it to join the two.
 */
function pieceEnd(chunk: Buffer, from: number, continuesLine: boolean): number {
	const window = chunk.subarray(from, from + PIECE_BYTES);
	if (!continuesLine && from + window.length === chunk.length) return chunk.length;
	return (
		from + ((continuesLine ? window.indexOf(LF) : window.lastIndexOf(LF)) + 1 || window.length)
	);
}
