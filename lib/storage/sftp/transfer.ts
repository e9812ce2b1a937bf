import type { Stats } from 'ssh2';
import { handled, ignoring } from '../../errors';
import { type Chunks, skipping } from '../store';
import type { OpenFile } from './openFile';

/** ssh2's own streams wait for each answer. With requests in flight, latency stops mattering. */
const BYTES_IN_FLIGHT = 4 * 1024 * 1024;
const MOST_IN_FLIGHT = 64;
/** A first answer that is short, but at least this long, shows the most that the server sends. */
const SMALLEST_BLOCK = 4096;

/**
 * A file from `start` on. Requests go out in the order of the bytes, as some servers ignore offsets.
 * Where it would matter whether this one does, the file is read again from its first byte.
 */
export async function* download(
	open: () => Promise<OpenFile>,
	start: number,
): AsyncGenerator<Buffer> {
	const files = [await open()];
	try {
		let rereadFrom: number | undefined = start;
		if (start === 0 || (await heedsOffsets(files[0]))) {
			rereadFrom = yield* readAhead(files[0], start, MOST_IN_FLIGHT);
		}
		if (rereadFrom === undefined) return;
		// The first handle stays open, since a mailbox may remove the file when it is closed.
		files.push(await open());
		yield* skipping(readAhead(files[1], 0, 1), rereadFrom);
	} finally {
		for (const file of files) await file.close().catch(() => undefined);
	}
}

/** Returns the position of a gap that a short answer may have left before those in flight. */
async function* readAhead(
	file: OpenFile,
	start: number,
	mostInFlight: number,
): AsyncGenerator<Buffer, number | undefined> {
	const ahead: Promise<Buffer>[] = [];
	let length = file.requestBytes;
	try {
		for (let position = start, window = 1; ;) {
			while (ahead.length < window) {
				ahead.push(handled(readAt(file, position + ahead.length * length, length)));
			}
			const block = await ahead.shift()!;
			if (block.length === 0) return undefined;
			position += block.length;
			yield block;
			if (block.length === length) {
				window = Math.min(2 * window, mostInFlight, Math.ceil(BYTES_IN_FLIGHT / length));
				continue;
			}
			const later = await Promise.allSettled(ahead.splice(0));
			if (later.some((each) => each.status === 'fulfilled' && each.value.length > 0)) {
				return position;
			}
			if (window === 1 && block.length >= SMALLEST_BLOCK) length = block.length;
			window = 1;
		}
	} finally {
		await Promise.allSettled(ahead);
	}
}

async function readAt(file: OpenFile, position: number, length: number): Promise<Buffer> {
	const block = Buffer.allocUnsafe(length);
	const count = await file.request<number>((sftp, done) =>
		sftp.read(file.handle, block, 0, length, position, done),
	);
	// A small file must not keep a whole block in memory.
	return count < SMALLEST_BLOCK ? Buffer.from(block.subarray(0, count)) : block.subarray(0, count);
}

/** At a file's end there is nothing to read, unless the server reads from elsewhere. */
async function heedsOffsets(file: OpenFile): Promise<boolean> {
	const isEmptyAtEnd = async (): Promise<boolean> => {
		const { size } = await file.request<Stats>((sftp, done) => sftp.fstat(file.handle, done));
		return size > 0 && (await readAt(file, size, 1)).length === 0;
	};
	return (await isEmptyAtEnd().catch(ignoring('forbidden', 'storage'))) ?? false;
}

/** Resolves to the number of bytes written. */
export async function upload(file: OpenFile, chunks: Chunks, start: number): Promise<number> {
	const { handle, requestBytes } = file;
	const window = Math.min(MOST_IN_FLIGHT, Math.ceil(BYTES_IN_FLIGHT / requestBytes));
	const inFlight: Promise<void>[] = [];
	let position = start;
	try {
		for await (const chunk of chunks) {
			for (let offset = 0; offset < chunk.length; offset += requestBytes) {
				if (inFlight.length === window) await inFlight.shift();
				const [length, at] = [Math.min(requestBytes, chunk.length - offset), position];
				inFlight.push(
					handled(
						file.request((sftp, done) => sftp.write(handle, chunk, offset, length, at, done)),
					),
				);
				position += length;
			}
		}
		await Promise.all(inFlight);
		return position - start;
	} finally {
		await Promise.allSettled(inFlight);
	}
}
