import { open, unlink } from 'node:fs/promises';
import { join } from 'node:path';
import { codeOf } from '../../errors';
import { fault } from '../../storage/faults';
import type { FoundFile } from '../../storage/findFiles';
import { readHandle } from '../../storage/local';
import { randomId } from '../../storage/ownNames';
import type { Store } from '../../storage/store';
import type { Source } from '../read/readRecords';
import { storedSource } from '../read/storedSource';

/**
 * Copies a remote file to local disk, so that a slow workflow cannot time the transfer out. The
 * copy is unlinked while still open: it goes with the process, however that ends.
 */
export async function withSpool<T>(
	store: Store,
	file: FoundFile,
	where: { folder: string; signal: AbortSignal; pauseEvery: number },
	use: (source: Source) => Promise<T>,
): Promise<T> {
	// FTP does one thing at a time, so a long download stops now and then for the heartbeat.
	async function* inStretches(): AsyncGenerator<Buffer> {
		for (let position = 0, paused = true; paused;) {
			const until = performance.now() + where.pauseEvery;
			paused = false;
			for await (const chunk of store.read(file.path, position)) {
				position += chunk.length;
				yield chunk;
				if ((paused = position < file.size && performance.now() > until)) break;
			}
		}
	}

	const path = join(where.folder, `${randomId()}.spool`);
	const spool = await open(path, 'wx+', 0o600);
	try {
		await unlink(path);
		for await (const chunk of storedSource(store, file, inStretches).chunks()) {
			where.signal.throwIfAborted();
			await spool.writeFile(chunk).catch((error) => {
				throw codeOf(error) === 'ENOSPC' ? fault.diskFull(`a local copy of ${file.name}`) : error;
			});
		}
		return await use(storedSource(store, file, (isTransient) => readHandle(spool, 0, isTransient)));
	} finally {
		await spool.close();
	}
}
