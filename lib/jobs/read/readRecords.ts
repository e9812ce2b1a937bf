import { Readable, pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { FlatFileError, codeOf, isKind, messageOf } from '../../errors';
import { TextDecoding } from '../../formats/charset';
import type { Dialect } from '../../formats/delimited/dialect';
import { LineScanner } from '../../formats/lineScanner';
import { LF, countLineBreaks } from '../../formats/lines';
import { keepShapes } from '../../keepShapes';
import { MEBIBYTE } from '../../limits';
import type { Pacer } from '../../pacer';
import type { Chunks } from '../../storage/store';
import { type ReadSettings, isPacked, isWholeText } from '../formatSettings';
import { delimitedRows } from './delimitedRows';
import { fixedWidthRows } from './fixedWidthRows';
import { RecordReader, type RecordSink, type RowsOpener, atLine } from './recordReader';

/** Larger text would get memory pages of its own, which cost more than they save. */
const PIECE_BYTES = MEBIBYTE / 16;
/** How much is read between two looks at the clock. */
const VALUES_PER_STEP = 2048;

export interface Source {
	name: string;
	/** The bytes, as `Store.read` gives them. It throws at their end if they are not the whole file. */
	chunks(isTransient?: boolean): Chunks;
}

export interface ReadControl {
	pacer: Pacer;
	/** Hears of every piece of unpacked bytes, and may throw to stop the read. */
	onBytes?(count: number): void;
	/** Awaited after every few records, so that a slow consumer holds the reading back. */
	onStep?(): Promise<void> | void;
}

export interface ReadSummary {
	isPartial: boolean;
	names: string[];
	dialect?: Dialect;
	spareFields: number;
	linesAboveHeader: number;
	endsInLineBreak: boolean;
}

/** The one way from a file's bytes to its records, for every text format and location. */
export async function readRecords(
	source: Source,
	settings: ReadSettings,
	sink: RecordSink,
	control: ReadControl,
): Promise<ReadSummary> {
	const { pacer } = control;
	const isOneRecord = isWholeText(settings);
	const reader = new RecordReader(settings, rowsOpener(settings, source.name));
	const decoding = new TextDecoding(settings.encoding);
	let content = '';
	let lastText = '';

	const take = async (bytes: Buffer | undefined): Promise<void> => {
		let text: string;
		try {
			text = bytes ? decoding.write(bytes) : decoding.end();
		} catch (error) {
			throw atLine(reader.lastLineFed + countLineBreaks(content), error);
		}
		lastText = text || lastText;
		if (isOneRecord) content += text;
		else reader.feed(text, !bytes);
		const rowsPerStep = Math.ceil(VALUES_PER_STEP / Math.max(4, reader.rows?.names.length ?? 0));
		for (let more = true; more;) {
			more = reader.drain(sink, rowsPerStep);
			const waiting = control.onStep?.();
			if (waiting) await waiting;
			if (pacer.due) await pacer.rest();
		}
	};

	try {
		for await (const chunk of unpacked(source)) {
			for (let at = 0; at < chunk.length && !reader.isFull;) {
				const end = pieceEnd(chunk, at, at === 0 && lastText !== '');
				control.onBytes?.(end - at);
				await take(chunk.subarray(at, end));
				at = end;
			}
			if (reader.isFull) break;
		}
		if (!reader.isFull) await take(undefined);
	} catch (error) {
		throw isKind(error, 'content', 'limit') ? error.inFile(source.name) : error;
	}
	// Read to its end, the reader holds no more of the file than its last rows.
	if (!reader.isFull) keepShapes(`${settings.format} reader`, reader);
	if (isOneRecord) sink.record({ file: source.name, content }, 1);
	const { names = [], dialect, spareFields = 0, linesAboveHeader = 0 } = reader.rows ?? {};
	const endsInLineBreak = /[\r\n]/.test(lastText.slice(-1));
	return {
		isPartial: reader.isPartial,
		names,
		dialect,
		spareFields,
		linesAboveHeader,
		endsInLineBreak,
	};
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

function rowsOpener(settings: ReadSettings, file: string): RowsOpener {
	if (settings.format === 'delimited') return delimitedRows(settings);
	if (settings.format === 'fixedWidth') return fixedWidthRows(settings);
	return (_start, _ended, firstLine) => {
		const scanner = new LineScanner(firstLine);
		const toRecord = (): { file: string; content: string } => ({ file, content: scanner.raw });
		return { scanner, toRecord, names: ['file', 'content'], linesAboveHeader: 0 };
	};
}

export function unpacked(source: Source): Chunks {
	return isPacked(source.name) ? gunzipped(source.chunks()) : source.chunks(true);
}

async function* gunzipped(chunks: Chunks): AsyncGenerator<Buffer> {
	try {
		yield* pipeline(Readable.from(chunks), createGunzip({ chunkSize: 4 * PIECE_BYTES }), () => {});
	} catch (error) {
		if (!String(codeOf(error)).startsWith('Z_')) throw error;
		throw new FlatFileError(
			'content',
			`the file is not whole gzip data (${messageOf(error)})`,
			"A 'File Name' that ends in .gz is unpacked. Check that the upload finished.",
		);
	}
}
