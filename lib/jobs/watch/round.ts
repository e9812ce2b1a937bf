import { posix } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ignoring } from '../../errors';
import { type FoundFile, queryMatcher } from '../../storage/findFiles';
import type { Folder } from '../../storage/folder';
import { inTurn } from '../../storage/lock';
import { NOTE_SUFFIX } from '../../storage/ownNames';
import { writeWhole } from '../../storage/place';
import { type Store, isSameState } from '../../storage/store';
import { counted } from '../../text';
import { postProcess } from '../postProcess';
import { findCandidates, keepReady, markerPathOf } from '../readiness';
import { Claim } from './claim';
import { deliverFile } from './deliverFile';
import type { Ledger } from './ledger';
import { type Progress, newProgress, noteOf, reopen } from './progress';
import type { WatchHost, WatchSettings } from './settings';

export interface RoundContext {
	host: WatchHost;
	settings: WatchSettings;
	ledger: Ledger;
	signal: AbortSignal;
	isDead(claim: Claim): boolean;
	/** Keeps one file's trouble from holding up the next. */
	isolate(subject: string, work: () => Promise<void>): Promise<void>;
}

/** One look at the folder, and the processing of all that is ready in it. */
export class Round {
	private readonly store: Store;
	private readonly matches: (name: string) => boolean;
	private readonly presentKeys = new Set<string>();

	constructor(
		private readonly folder: Folder,
		private readonly context: RoundContext,
	) {
		this.store = folder.store;
		this.matches = queryMatcher(folder, context.settings.selection);
	}

	/** Goes on with this watcher's own claims, and with those of dead ones. */
	async resumeClaims(): Promise<void> {
		const { settings, isDead, isolate } = this.context;
		for (const claim of await Claim.list(this.folder)) {
			this.presentKeys.add(this.keyOf(claim.path));
			const isOwn = claim.isOwnedBy(settings.owner);
			if (!isOwn && (settings.rule.action === 'none' || !isDead(claim))) continue;
			await isolate(claim.path, async () => {
				if (claim.fileName === undefined) return this.release(claim);
				const progress = await this.progressOf(claim);
				if (!isOwn && !this.matches(progress.name)) return;
				await claim.renew(settings.owner);
				await this.processClaimed(claim, progress);
			});
		}
	}

	async takeNewFiles(): Promise<void> {
		const { settings, ledger, signal, isolate } = this.context;
		const { selection, rule, owner } = settings;
		// The folder is there, as its claims were just listed. A name in it may still be to come.
		const found = (await findCandidates(this.folder, selection).catch(ignoring('missing'))) ?? [];
		for (const file of found) this.presentKeys.add(this.keyOf(file.path));
		await ledger.prune(this.presentKeys);

		const known = (file: FoundFile): Progress | undefined => {
			const progress = ledger.get(this.keyOf(file.path));
			return isSameState(progress, file) ? progress : undefined;
		};
		const unfinished = found.filter((file) => !known(file)?.outcome);
		let filesWithRecords = 0;
		for (const file of await keepReady(this.folder, unfinished, selection, signal)) {
			if (filesWithRecords === selection.maxFiles) break;
			const progress = known(file) ?? newProgress(file);
			await isolate(file.path, async () => {
				// The files before this one may have taken hours.
				if (!isSameState(await this.store.stat(file.path), file)) return;
				if (rule.action === 'none') return this.processInPlace(file, progress);
				const claim = await Claim.take(this.folder, file, owner);
				if (!claim) return;
				if (selection.doneMarker) {
					await this.store
						.remove(markerPathOf(file.path, selection.doneMarker))
						.catch(ignoring('missing'));
				}
				await this.processClaimed(claim, progress);
			});
			if (progress.batches > 0) filesWithRecords++;
		}
	}

	private keyOf(path: string): string {
		return this.store.id + path;
	}

	/** The ledger is ahead if the server was away. The claim is if another watcher had it. */
	private async progressOf(claim: Claim): Promise<Progress> {
		const copies = [await claim.load(), this.context.ledger.get(this.keyOf(claim.path))];
		const [newest] = copies
			.filter((copy) => copy !== undefined)
			.sort((a, b) => b.revision - a.revision);
		const progress = newest ?? newProgress({ name: claim.fileName!, size: -1 });
		// The name has been on the server, where others may have changed it.
		return { ...progress, name: this.folder.relative(progress.name) };
	}

	private saver(path: string, progress: Progress, claim?: Claim): () => Promise<void> {
		const key = this.keyOf(path);
		return () =>
			inTurn(`progress ${this.context.settings.owner} ${key}`, async () => {
				progress.revision++;
				await this.context.ledger.set(key, progress);
				await claim?.save(progress);
			});
	}

	private async processInPlace(file: FoundFile, progress: Progress): Promise<void> {
		const { host, settings, signal } = this.context;
		const save = this.saver(file.path, progress);
		await deliverFile(host, settings, { store: this.store, file, progress, save, signal });
		this.logEnd(progress, 'left in place');
	}

	private async processClaimed(claim: Claim, progress: Progress): Promise<void> {
		const { host, settings } = this.context;
		const { store } = this;
		const lost = new AbortController();
		const signal = AbortSignal.any([this.context.signal, lost.signal]);
		let renewal = Promise.resolve();
		const heartbeat = setInterval(() => {
			renewal = claim.renew(settings.owner).catch((error: unknown) => lost.abort(error));
		}, settings.timing.heartbeat);
		try {
			const state = await store.stat(claim.filePath);
			if (state && !isSameState(state, progress)) {
				// Whoever uploads it still had it open when it was claimed.
				await sleep(Math.max(1, settings.selection.stableSeconds) * 1000, undefined, { signal });
				if (!isSameState(await store.stat(claim.filePath), state)) return;
				reopen(progress, state);
			}
			const { name, size, modifiedAt } = progress;
			const file = { name, size, modifiedAt, path: claim.filePath };
			const save = this.saver(claim.path, progress, claim);
			if (!progress.outcome) {
				await deliverFile(host, settings, { store, file, progress, save, signal });
			}
			await claim.renew(settings.owner);
			await this.finish(file, progress);
		} finally {
			clearInterval(heartbeat);
			await renewal;
		}
		await this.release(claim);
	}

	private async finish(file: FoundFile, progress: Progress): Promise<void> {
		const { settings, ledger } = this.context;
		const beforeMove = async (target: string): Promise<void> => {
			if (this.matches(posix.relative(this.folder.path, target))) {
				await ledger.set(this.keyOf(target), progress);
			}
			if (progress.outcome === 'Success') return;
			await writeWhole(
				this.store,
				target + NOTE_SUFFIX,
				() => [Buffer.from(noteOf(progress))],
				'overwrite',
			);
		};
		const instant = { milliseconds: Date.now(), timeZone: settings.timeZone };
		const source = { ...file, folder: this.folder.path };
		// A file claimed under an earlier rule cannot stay in its claim.
		const rule =
			settings.rule.action === 'none'
				? { ...settings.rule, action: 'move' as const }
				: settings.rule;
		const { action, movedTo } = await postProcess(
			this.store,
			source,
			progress.outcome!,
			rule,
			instant,
			beforeMove,
		);
		// A move to another file system may round the time by which the ledger knows the file.
		const state = movedTo && ledger.get(this.keyOf(movedTo)) && (await this.store.stat(movedTo));
		if (state) await ledger.set(this.keyOf(movedTo), { ...progress, modifiedAt: state.modifiedAt });
		this.logEnd(progress, action === 'move' ? `moved to ${movedTo}` : 'deleted');
	}

	private async release(claim: Claim): Promise<void> {
		await claim.release().catch(ignoring('missing'));
		await this.context.ledger.delete(this.keyOf(claim.path));
	}

	private logEnd({ name, outcome, records, cause }: Progress, fate: string): void {
		this.context.host.log(
			`${name}: ${outcome} after ${counted(records, 'record')}, ${fate}${cause ? ` (${cause})` : ''}`,
		);
	}
}
