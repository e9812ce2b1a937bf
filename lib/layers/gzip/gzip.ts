import { Readable, pipeline } from 'node:stream';
import { createGunzip, createGzip } from 'node:zlib';
import { FlatFileError, codeOf, messageOf } from '../../errors';
import { MEBIBYTE } from '../../limits';
import type { Chunks } from '../../storage/store';
import type { Layer } from '../layer';

/** With room for several chunks, zlib's thread goes on while the reader is busy. */
const UNPACKING = { chunkSize: MEBIBYTE / 4, readableHighWaterMark: MEBIBYTE };

export const gzip: Layer = {
	endings: ['.gz'],
	canAppend: true,
	open: async (source) => [{ chunks: () => gunzipped(source.chunks()) }],
	wrap: async (content) => () => pipeline(Readable.from(content()), createGzip(), () => {}),
};

/** zlib takes a zero byte after a member for the end of the file, so it is started anew after those. */
async function* gunzipped(chunks: Chunks): AsyncGenerator<Buffer> {
	const input = (async function* () {
		yield* chunks;
	})();
	const next = async (): Promise<Buffer | undefined> => (await input.next()).value ?? undefined;
	try {
		let chunk = await next();
		do {
			chunk = yield* upToPadding(chunk, next);
			for (; chunk; chunk = await next()) {
				const start = chunk.findIndex((byte) => byte !== 0);
				if (start < 0) continue;
				chunk = chunk.subarray(start);
				break;
			}
		} while (chunk);
	} catch (error) {
		if (!String(codeOf(error)).startsWith('Z_')) throw error;
		throw new FlatFileError(
			'content',
			`the file is not whole gzip data (${messageOf(error)})`,
			"A 'File Name' that ends in .gz is unpacked. Check that the upload finished.",
		);
	} finally {
		await input.return();
	}
}

/** Returns what zlib left of the last chunk that it was given. */
async function* upToPadding(
	first: Buffer | undefined,
	next: () => Promise<Buffer | undefined>,
): AsyncGenerator<Buffer, Buffer | undefined> {
	const gunzip = createGunzip(UNPACKING);
	let last = first;
	let fed = 0;
	const feed = async (): Promise<void> => {
		for (; last; last = await next()) {
			fed += last.length;
			await new Promise((resolve) => gunzip.write(last, resolve));
			if (gunzip.bytesWritten < fed || gunzip.destroyed) return;
		}
		gunzip.end();
	};
	feed().catch((error) => gunzip.destroy(error));
	yield* gunzip;
	const unused = fed - gunzip.bytesWritten;
	return unused > 0 ? last?.subarray(-unused) : undefined;
}
