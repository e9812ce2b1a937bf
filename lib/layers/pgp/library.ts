import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { type Inflate, createInflate, createInflateRaw } from 'node:zlib';
import type * as OpenPgp from 'openpgp';
import { handled } from '../../errors';
import { MEBIBYTE } from '../../limits';
import { Feed } from './feed';

export type Library = typeof OpenPgp;

type Bytes = AsyncIterable<Uint8Array>;

interface CompressedPacket {
	algorithm: number;
	compressed: Bytes;
	decompress(config: unknown): Promise<void>;
}

export const PIECE_BYTES = MEBIBYTE / 4;

let loading: Promise<Library> | undefined;

export function loadLibrary(): Promise<Library> {
	return (loading ??= import('openpgp').then((library) => {
		inflateOnDemand(library);
		readInLargePieces(library);
		return library;
	}));
}

/**
 * The library inflates with `DecompressionStream`, which in Node.js takes all the input that it can
 * get, and so holds most of a large file in memory. This gives it zlib's plain stream instead.
 */
function inflateOnDemand({ CompressedDataPacket, enums: { compression } }: Library): void {
	const inflaters: Record<number, typeof createInflate | undefined> = {
		[compression.zip]: createInflateRaw,
		[compression.zlib]: createInflate,
	};
	const packet = CompressedDataPacket.prototype as unknown as CompressedPacket;
	const { decompress } = packet;
	packet.decompress = function (config) {
		const create = inflaters[this.algorithm];
		if (create && this.compressed instanceof ReadableStream) {
			const inflate = create({ chunkSize: PIECE_BYTES });
			this.compressed = new Feed(inflated(joined(this.compressed), inflate)).stream;
			this.algorithm = compression.uncompressed;
		}
		return decompress.call(this, config);
	};
}

/** It ends only when its input has, since that is where a failed integrity check shows. */
async function* inflated(input: Bytes, inflate: Inflate): AsyncGenerator<Uint8Array> {
	const feeding = handled(pipeline(Readable.from(input, { highWaterMark: 1 }), inflate));
	try {
		yield* inflate.iterator({ destroyOnReturn: false });
		await feeding;
	} finally {
		inflate.destroy();
	}
}

/** GnuPG cuts data into pieces of 8 KiB, which are joined, as each passes some twenty streams. */
function readInLargePieces(library: Library): void {
	for (const { prototype } of [
		library.SymEncryptedIntegrityProtectedDataPacket,
		library.LiteralDataPacket,
	]) {
		const packet = prototype as { read(bytes: unknown, config: unknown): Promise<void> };
		const { read } = packet;
		packet.read = function (bytes, config) {
			const isStream = bytes instanceof ReadableStream;
			return read.call(this, isStream ? new Feed(joined(bytes)).stream : bytes, config);
		};
	}
}

async function* joined(input: Bytes): AsyncGenerator<Uint8Array> {
	let pieces: Uint8Array[] = [];
	let size = 0;
	for await (const piece of input) {
		pieces.push(piece);
		size += piece.length;
		if (size < PIECE_BYTES) continue;
		yield Buffer.concat(pieces);
		[pieces, size] = [[], 0];
	}
	if (size > 0) yield Buffer.concat(pieces);
}
