import { mkdir, open, readFile, readdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { digest } from '../../storage/ownNames';
import type { Progress } from './progress';

/** A share that is unmounted for a while looks empty, and its files must not come again. */
const FORGET_AFTER_MILLISECONDS = 7 * 24 * 3600 * 1000;

interface LedgerEntry {
	key: string;
	progress: Progress;
	missingSince?: number;
}

/** One watcher's memory on local disk: a small JSON file for each file it knows. */
export class Ledger {
	private constructor(
		readonly folder: string,
		private readonly entries: Map<string, LedgerEntry>,
	) {}

	static async open(folder: string): Promise<Ledger> {
		await mkdir(folder, { recursive: true });
		const entries = new Map<string, LedgerEntry>();
		for (const name of await readdir(folder)) {
			if (!name.endsWith('.json')) continue;
			const entry = JSON.parse(await readFile(join(folder, name), 'utf8')) as LedgerEntry;
			entries.set(entry.key, entry);
		}
		return new Ledger(folder, entries);
	}

	get(key: string): Progress | undefined {
		return this.entries.get(key)?.progress;
	}

	async set(key: string, progress: Progress, missingSince?: number): Promise<void> {
		const entry = { key, progress, missingSince };
		this.entries.set(key, entry);
		const path = this.pathOf(key);
		const file = await open(`${path}.tmp`, 'w', 0o600);
		try {
			await file.writeFile(JSON.stringify(entry));
			await file.datasync();
		} finally {
			await file.close();
		}
		await rename(`${path}.tmp`, path);
	}

	async delete(key: string): Promise<void> {
		this.entries.delete(key);
		await rm(this.pathOf(key), { force: true });
	}

	/** Forgets what has been gone for a week. */
	async prune(present: Set<string>, now = Date.now()): Promise<void> {
		for (const { key, progress, missingSince } of [...this.entries.values()]) {
			if (present.has(key)) {
				if (missingSince !== undefined) await this.set(key, progress);
			} else if (missingSince === undefined) await this.set(key, progress, now);
			else if (now - missingSince > FORGET_AFTER_MILLISECONDS) await this.delete(key);
		}
	}

	private pathOf(key: string): string {
		return join(this.folder, `${digest(key)}.json`);
	}
}
