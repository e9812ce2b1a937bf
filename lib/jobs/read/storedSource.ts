import { isKind } from '../../errors';
import type { Source } from '../../layers/layer';
import { MEBIBYTE } from '../../limits';
import { fault } from '../../storage/faults';
import type { FoundFile } from '../../storage/findFiles';
import { LOCAL_STORE_ID, type Store, observed } from '../../storage/store';
import { assertUnchanged } from '../postProcess';

const SMALL_FILE_BYTES = MEBIBYTE / 16;

/** A file's bytes, which end without an error only if they are the file as it was found. */
export function storedSource(store: Store, file: FoundFile): Source {
	return {
		name: file.name,
		size: file.size,
		async *chunks(isTransient) {
			let bytes = 0;
			try {
				const chunks = store.read(file.path, 0, isTransient, file.size);
				yield* observed(chunks, (count) => (bytes += count));
			} catch (error) {
				// A connection that was cut after the last byte finds no file to go on with.
				if (!isKind(error, 'missing') || bytes === 0 || bytes !== file.size) throw error;
			}
			// A mailbox removes a file once it is fetched.
			await assertUnchanged(store, file, bytes === file.size && store.id !== LOCAL_STORE_ID);
			if (bytes !== file.size) {
				throw fault.connection(store.id, `${bytes} of ${file.size} bytes of ${file.name} arrived`);
			}
		},
	};
}

/**
 * The same, but a small local file is fetched at once, so that several can be on their way. A server
 * is never asked ahead of time, as a mailbox would remove a file that the run may not get to.
 */
export async function fetchedEarly(store: Store, file: FoundFile): Promise<Source> {
	const source = storedSource(store, file);
	if (store.id !== LOCAL_STORE_ID || file.size > SMALL_FILE_BYTES) return source;
	try {
		const chunks = await Array.fromAsync(source.chunks());
		return { ...source, chunks: () => chunks };
	} catch {
		// The read meets the fault again, in its turn.
		return source;
	}
}
