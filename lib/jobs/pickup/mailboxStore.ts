import { once } from 'node:events';
import { posix } from 'node:path';
import { PassThrough } from 'node:stream';
import { handled } from '../../errors';
import { type Held, Scratch } from '../../layers/scratch';
import { MEBIBYTE } from '../../limits';
import { ForwardingStore } from '../../storage/forwarding';
import { isOwnName } from '../../storage/ownNames';
import { type Content, type Entry, type Stat, type Store, skipping } from '../../storage/store';

/** A server may have sent this much more than a reader has taken, and count the file as fetched. */
const MOST_BYTES_UNDER_WAY = 16 * MEBIBYTE;
/** How far the copy may fall behind, so that the reader need not wait for the disk. */
const COPY_BACKLOG_BYTES = 8 * MEBIBYTE;

/** Keeps the bytes of a file that the server no longer has, and resolves to them if that worked. */
export type Rescue = (path: string, content: Content) => Promise<Content | undefined>;

/**
 * A mailbox removes a file once it is fetched, and nothing tells beforehand which server is one.
 * So each download is held until the server has been asked whether the file is still there.
 */
export class MailboxStore extends ForwardingStore {
	private readonly sizes = new Map<string, number>();
	private readonly rescued = new Map<string, Content>();
	/** A reader asks the same right after its download, which need not cost another round trip. */
	private justAsked: { path: string; stat: Stat | undefined } | undefined;

	constructor(
		inner: Store,
		private readonly scratchFolder: string,
		private readonly rescue: Rescue,
	) {
		super(inner);
	}

	override async list(folder: string): Promise<Entry[]> {
		const entries = await super.list(folder);
		for (const { name, state } of entries) {
			if (state) this.noteSize(posix.join(folder, name), state.size);
		}
		return entries;
	}

	override async stat(path: string): Promise<Stat | undefined> {
		const { justAsked } = this;
		this.justAsked = undefined;
		const stat = justAsked?.path === path ? justAsked.stat : await super.stat(path);
		if (stat) this.noteSize(path, stat.size);
		return stat;
	}

	override read(path: string, start = 0): AsyncIterable<Buffer> {
		const rescued = this.rescued.get(path);
		if (rescued) return skipping(rescued(), start);
		return start > 0 || path.split('/').some(isOwnName)
			? super.read(path, start)
			: this.fetch(path);
	}

	private noteSize(path: string, size: number): void {
		this.sizes.set(path, size);
		// It is a new file under the old name.
		this.rescued.delete(path);
	}

	private async *fetch(path: string): AsyncGenerator<Buffer> {
		const scratch = new Scratch(this.scratchFolder);
		const copy = new PassThrough({
			writableHighWaterMark: COPY_BACKLOG_BYTES,
			// Or the chunks that wait would be joined.
			readableObjectMode: true,
		});
		const holding = handled(scratch.hold(copy));
		const download = this.inner.read(path)[Symbol.asyncIterator]();
		let left = this.sizes.get(path) ?? Infinity;
		let state = 'open' as 'open' | 'whole' | 'failed';
		const next = async (): Promise<Buffer | undefined> => {
			state = 'failed';
			const { done, value } = await download.next();
			state = done ? 'whole' : 'failed';
			if (done) return undefined;
			left -= value.length;
			if (!copy.destroyed && !copy.write(value)) {
				await Promise.race([once(copy, 'drain'), holding]).catch(() => undefined);
			}
			// Without a copy the download stops, but only while the server is sure to keep the file.
			if (copy.destroyed && left > MOST_BYTES_UNDER_WAY) await holding;
			state = 'open';
			return value;
		};
		try {
			for (let chunk; (chunk = await next());) yield chunk;
		} finally {
			const isLeftEarly = state === 'open';
			try {
				while (state === 'open' && Math.abs(left) <= MOST_BYTES_UNDER_WAY) {
					await next().catch(() => undefined);
				}
				await download.return?.();
				copy.end();
				if (state === 'whole' || left === 0) await this.rescueIfGone(path, holding);
				if (isLeftEarly) this.justAsked = undefined;
			} finally {
				copy.destroy();
				// Freeing its space takes a while, which no one need wait for.
				void handled(holding.finally(() => scratch.close()));
			}
		}
	}

	private async rescueIfGone(path: string, holding: Promise<Held>): Promise<void> {
		try {
			this.justAsked = { path, stat: await this.inner.stat(path) };
			if (this.justAsked.stat) return;
		} catch {
			// A server that cannot be asked may have removed it as well.
		}
		const rescued = await this.rescue(path, async function* () {
			yield* (await holding).chunks();
		});
		if (rescued) this.rescued.set(path, rescued);
	}
}
