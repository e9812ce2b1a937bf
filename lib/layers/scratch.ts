import { randomUUID } from 'node:crypto';
import { type FileHandle, open, unlink } from 'node:fs/promises';
import { join } from 'node:path';
import { FlatFileError, messageOf } from '../errors';
import { MEBIBYTE } from '../limits';
import { Pacer } from '../pacer';
import { isDiskFull } from '../storage/faults';
import type { Chunks } from '../storage/store';
import { tooLarge } from './limits';

const MOST_IN_MEMORY = 8 * MEBIBYTE;

/** Bytes that can be read again, from any position. */
export interface Held {
	size: number;
	chunks(): Chunks;
	read(position: number, length: number): Promise<Buffer>;
}

/**
 * Holds bytes for the length of a job: the first few in memory, the rest in one file that only its
 * owner may read. That file is unlinked while still empty, so it goes with the process.
 */
export class Scratch {
	readonly pacer: Pacer;
	private file: FileHandle | undefined;
	private inMemory = 0;
	private onDisk = 0;

	constructor(
		private readonly folder: string,
		private readonly maxBytes = Infinity,
		signal?: AbortSignal,
	) {
		this.pacer = new Pacer(signal);
	}

	/** One call at a time. */
	async hold(chunks: Chunks): Promise<Held> {
		const start = this.onDisk;
		let pending: Buffer[] = [];
		let size = 0;
		const pendingBytes = (): number => size - (this.onDisk - start);
		const flush = async (): Promise<void> => {
			await this.append(pending, pendingBytes());
			pending = [];
		};
		for await (const chunk of chunks) {
			pending.push(chunk);
			size += chunk.length;
			if (start + this.inMemory + size > this.maxBytes) throw tooLarge(this.maxBytes);
			if (this.inMemory + size > MOST_IN_MEMORY && pendingBytes() >= MEBIBYTE) await flush();
			if (this.pacer.due) await this.pacer.rest();
		}
		if (this.inMemory + size <= MOST_IN_MEMORY) {
			this.inMemory += size;
			return held(size, async (position, length) => {
				// Joined only when read, which the copy of a download seldom is.
				if (pending.length !== 1) pending = [Buffer.concat(pending)];
				return pending[0].subarray(position, position + length);
			});
		}
		await flush();
		return held(size, (position, length) => this.readAt(start + position, length));
	}

	async close(): Promise<void> {
		await this.file?.close();
	}

	private async append(chunks: Buffer[], size: number): Promise<void> {
		try {
			if (!this.file) {
				const path = join(this.folder, `flat-file-${randomUUID()}.tmp`);
				this.file = await open(path, 'ax+', 0o600);
				await unlink(path);
			}
			const { bytesWritten } = await this.file.writev(chunks);
			// A short write hides its cause, which writing the rest brings out.
			if (bytesWritten < size) {
				await this.file.appendFile(Buffer.concat(chunks).subarray(bytesWritten));
			}
			this.onDisk += size;
		} catch (error) {
			throw new FlatFileError(
				isDiskFull(error) ? 'diskFull' : 'storage',
				`A working copy could not be kept in ${this.folder} (${messageOf(error)})`,
				"Check the free space and the rights in n8n's own folder.",
			);
		}
	}

	private async readAt(position: number, length: number): Promise<Buffer> {
		const buffer = Buffer.allocUnsafeSlow(length);
		return buffer.subarray(0, (await this.file!.read(buffer, 0, length, position)).bytesRead);
	}
}

function held(size: number, readInside: Held['read']): Held {
	const read: Held['read'] = (position, length) =>
		readInside(position, Math.max(0, Math.min(length, size - position)));
	return {
		size,
		read,
		async *chunks() {
			for (let position = 0; position < size; position += MEBIBYTE) {
				yield await read(position, MEBIBYTE);
			}
		},
	};
}

export function isHeld<T extends object>(bytes: T): bytes is T & Held {
	return 'read' in bytes;
}
