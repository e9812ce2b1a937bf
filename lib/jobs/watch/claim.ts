import { posix } from 'node:path';
import { text } from 'node:stream/consumers';
import { FlatFileError, ignoring, isKind } from '../../errors';
import { type FoundFile, isPlainEntry } from '../../storage/findFiles';
import type { Folder } from '../../storage/folder';
import { inTurn } from '../../storage/lock';
import { CLAIM_PREFIX, isOwnName, randomId } from '../../storage/ownNames';
import { writeWhole } from '../../storage/place';
import type { Store } from '../../storage/store';
import { type Progress, newProgress } from './progress';

const LEASE_PREFIX = '_flatfile-lease-';
const PROGRESS_NAME = '_flatfile-progress.json';

/**
 * A file that one watcher has taken: a folder that holds the file under its own name, its progress
 * and an empty lease file. The lease's name is the owner and the heartbeat. Renaming it is atomic,
 * so it both renews a claim and takes one over, and it fails for whoever has lost.
 */
export class Claim {
	private constructor(
		private readonly store: Store,
		readonly path: string,
		public lease: string | undefined,
		/** Undefined if its owner died before taking the file, or after letting it go. */
		readonly fileName: string | undefined,
	) {}

	static async list({ store, path }: Folder): Promise<Claim[]> {
		const claims: Claim[] = [];
		for (const { name, kind } of await store.list(path)) {
			if (kind !== 'folder' || !new RegExp(`^${CLAIM_PREFIX}\\w+$`).test(name)) continue;
			const entries = await store.list(posix.join(path, name)).catch(ignoring('missing'));
			if (!entries) continue;
			const lease = entries.find((entry) =>
				new RegExp(`^${LEASE_PREFIX}\\w+-\\w+$`).test(entry.name),
			);
			claims.push(
				new Claim(store, posix.join(path, name), lease?.name, entries.find(isPlainEntry)?.name),
			);
		}
		return claims.sort((a, b) => (a.path < b.path ? -1 : 1));
	}

	/** Undefined if another watcher was first. */
	static async take(
		{ store, path }: Folder,
		file: FoundFile,
		owner: string,
	): Promise<Claim | undefined> {
		// The time in the name keeps claims in the order in which they were made.
		const name = `${CLAIM_PREFIX}${Date.now()}_${randomId()}`;
		const claim = new Claim(store, posix.join(path, name), undefined, posix.basename(file.name));
		await store.makeFolder(claim.path).catch(ignoring('exists'));
		try {
			await claim.renew(owner);
			await claim.save(newProgress(file));
			await store.rename(file.path, claim.filePath, true);
			return claim;
		} catch (error) {
			await claim.release().catch(() => undefined);
			return ignoring('missing')(error);
		}
	}

	get filePath(): string {
		return posix.join(this.path, this.fileName!);
	}

	isOwnedBy(owner: string): boolean {
		return this.lease?.startsWith(`${LEASE_PREFIX}${owner}-`) ?? false;
	}

	/** Fails with `changed` if the claim has gone to someone else. */
	async renew(owner: string): Promise<void> {
		await inTurn(this.store.id + this.path, async () => {
			const next = `${LEASE_PREFIX}${owner}-${randomId()}`;
			const target = posix.join(this.path, next);
			try {
				if (this.lease) await this.store.rename(posix.join(this.path, this.lease), target, true);
				else await this.store.write(target, () => []);
			} catch (error) {
				throw isKind(error, 'missing')
					? new FlatFileError('changed', `${this.fileName} was taken over by another watcher`)
					: error;
			}
			this.lease = next;
		});
	}

	async load(): Promise<Progress | undefined> {
		const json = await text(this.store.read(posix.join(this.path, PROGRESS_NAME))).catch(
			ignoring('missing'),
		);
		return json ? (JSON.parse(json) as Progress) : undefined;
	}

	async save(progress: Progress): Promise<void> {
		const bytes = Buffer.from(JSON.stringify(progress));
		await writeWhole(this.store, posix.join(this.path, PROGRESS_NAME), () => [bytes], 'overwrite');
	}

	/** Removes the claim, unless the file is still in it. */
	async release(): Promise<void> {
		const entries = await this.store.list(this.path);
		if (entries.some(isPlainEntry)) return;
		for (const { name } of entries) {
			if (isOwnName(name)) {
				await this.store
					.remove(posix.join(this.path, posix.basename(name)))
					.catch(ignoring('missing'));
			}
		}
		await this.store.removeFolder(this.path);
	}
}
