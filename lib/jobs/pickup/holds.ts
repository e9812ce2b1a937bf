import { posix } from 'node:path';
import { ignoring } from '../../errors';
import { type Clock, clockOf } from '../../storage/clock';
import { makeFolders } from '../../storage/folder';
import { Lease } from '../../storage/lease';
import { inTurn, withLock } from '../../storage/lock';
import { digest, randomId } from '../../storage/ownNames';
import { type FileState, type Store, isSameState } from '../../storage/store';
import {
	HOLDS_FOLDER,
	HOLD_PREFIX,
	HOLD_TIMING,
	type HeldFile,
	type HeldList,
	type Holder,
	holdsIn,
	isBeating,
	saveList,
} from './heldList';
import { type SideFolder, inFirstAllowed, sideFoldersOf } from './sideFolder';

/** What became of the execution that holds a file. `waiting`: it is still running or parked. */
export type Fate = 'waiting' | 'failed' | 'unknown';

/**
 * How a file came to this execution. `orphaned`: its holder failed, perhaps in the middle of a
 * move. `unsettled`: its holder was parked, and may have processed it.
 */
export type Taken = 'free' | 'orphaned' | 'unsettled';

export interface HoldsSetup {
	holder: Holder;
	/** For heartbeats and for letting go. It is closed after each use. */
	store: Store;
	/** Where leases go if the server takes none. */
	spare: SideFolder;
	/** Asked of parked executions only. */
	fateOf(execution: string): Promise<Fate>;
}

type Wanted = FileState & { path: string };

interface Hold {
	lease: Lease;
	side: SideFolder;
	files: Map<string, HeldFile>;
	clock: Clock;
	/** The leases of parked runs that have vanished. Each goes once its files have been moved. */
	unsettled: Map<string, { lease: Lease; files: HeldFile[] }>;
}

/**
 * The files that one execution holds on one store, which other runs pass by. They stay where they
 * are. Each folder has one lease that lists them, so a thousand files cost no more than one.
 */
export class Holds {
	private readonly owner: string;
	/** A cancel ends the execution while its node is still taking files, so the two take turns. */
	private readonly turn = randomId();
	private readonly byFolder = new Map<string, Hold>();
	private heartbeat: NodeJS.Timeout | undefined;
	private hasEnded = false;
	private beating = Promise.resolve();

	constructor(private readonly setup: HoldsSetup) {
		this.owner = digest(`${setup.holder.instance} ${setup.holder.execution}`);
	}

	/** Takes the files that no other run holds, by path. `via` is a connection that is open anyway. */
	async take(via: Store, files: Wanted[]): Promise<Map<string, Taken>> {
		const taken = new Map<string, Taken>();
		const takeAll = async (): Promise<void> => {
			for (const [folder, wanted] of inFolders(files)) {
				await inFirstAllowed(sideFoldersOf(via, folder, this.setup.spare), (side) =>
					withHoldsLock(side, () => this.takeIn(side, folder, wanted, taken)),
				);
				this.heartbeat ??= setInterval(() => this.beat(), HOLD_TIMING.heartbeat).unref();
			}
		};
		try {
			await inTurn(this.turn, takeAll);
		} finally {
			if (this.hasEnded) await this.release();
		}
		return taken;
	}

	/** For a parked execution: keeps these files, with no heartbeat, and lets the others go. */
	async park(files: Wanted[]): Promise<void> {
		const kept = inFolders(files);
		await this.end(async (hold, folder) => {
			const held = kept.get(folder)?.filter(({ name }) => hold.files.has(name)) ?? [];
			await (held.length > 0 ? this.save(hold, held, true) : this.letGo(hold, folder));
		});
	}

	async release(): Promise<void> {
		await this.end((hold, folder) => this.letGo(hold, folder));
	}

	private async takeIn(
		side: SideFolder,
		folder: string,
		wanted: HeldFile[],
		taken: Map<string, Taken>,
	): Promise<void> {
		const parent = posix.join(side.path, HOLDS_FOLDER);
		await makeFolders(side.store, parent);
		const hold = this.byFolder.get(folder) ?? (await this.newHold(side, parent));
		const others: Record<Fate, Map<string, HeldFile>> = {
			waiting: new Map(),
			failed: new Map(),
			unknown: new Map(),
		};
		const dead: Lease[] = [];
		for (const { lease, list } of await holdsIn(side)) {
			const files = list?.files ?? [];
			if (lease.isOwnedBy(this.owner)) {
				hold.lease.leaseFile = lease.leaseFile;
				for (const file of files) hold.files.set(file.name, file);
				continue;
			}
			const fate = await this.fateOf(lease, list, hold.clock);
			for (const file of files) others[fate].set(file.name, file);
			if (fate === 'failed') dead.push(lease);
			if (fate === 'unknown') hold.unsettled.set(lease.path, { lease, files });
		}
		for (const file of wanted.filter(({ name }) => !others.waiting.has(name))) {
			const wasHeld = (fate: Fate): boolean => isSameState(others[fate].get(file.name), file);
			const how = wasHeld('unknown') ? 'unsettled' : wasHeld('failed') ? 'orphaned' : 'free';
			taken.set(posix.join(folder, file.name), how);
			hold.files.set(file.name, file);
		}
		if (hold.files.size > 0) {
			await this.renewAndSave(hold, side.store).catch(async (error: unknown) => {
				// Nothing else knows of a first lease that was only half made.
				if (!this.byFolder.has(folder)) await this.remove(hold, folder).catch(() => undefined);
				throw error;
			});
			this.byFolder.set(folder, hold);
		}
		for (const lease of dead) await lease.release().catch(ignoring('missing'));
	}

	private async newHold(side: SideFolder, parent: string): Promise<Hold> {
		const clock = (await clockOf(side.store, parent)) ?? Date.now;
		const store = side.store === this.setup.spare.store ? side.store : this.setup.store;
		const lease = new Lease(store, posix.join(parent, HOLD_PREFIX + this.owner));
		return { lease, side: { ...side, store }, files: new Map(), clock, unsettled: new Map() };
	}

	private async renewAndSave(hold: Hold, via: Store): Promise<void> {
		const { lease, side } = hold;
		lease.store = via;
		try {
			await via.makeFolder(lease.path).catch(ignoring('exists'));
			await lease.renew(this.owner, hold.clock());
			await this.save(hold, [...hold.files.values()], false);
		} finally {
			lease.store = side.store;
		}
	}

	private async fateOf(lease: Lease, list: HeldList | undefined, clock: Clock): Promise<Fate> {
		if (!list?.isParked) return isBeating(lease, clock) ? 'waiting' : 'failed';
		// Another n8n's executions cannot be looked up.
		const isHere = list.instance === this.setup.holder.instance;
		return isHere ? this.setup.fateOf(list.execution) : 'waiting';
	}

	private save({ lease }: Hold, files: HeldFile[], isParked: boolean): Promise<void> {
		return saveList(lease, { version: 1, ...this.setup.holder, files, isParked });
	}

	/** A beat that fails is made up for by the next. */
	private beat(): void {
		this.beating = this.beating.then(async () => {
			for (const { lease, clock } of this.byFolder.values()) {
				await lease.renew(this.owner, clock()).catch(() => undefined);
			}
			await this.setup.store.close();
		});
	}

	/** A lease that cannot be removed dies by itself, and only delays the next run. */
	private async letGo(hold: Hold, folder: string): Promise<void> {
		await withHoldsLock(hold.side, () => this.remove(hold, folder)).catch(() => undefined);
	}

	private async remove({ lease, side: { store }, unsettled }: Hold, folder: string): Promise<void> {
		await lease.release().catch(ignoring('missing'));
		for (const other of unsettled.values()) {
			if (await this.isAnyLeft(folder, other.files)) continue;
			await new Lease(store, other.lease.path).release();
		}
		const parent = posix.dirname(lease.path);
		if ((await store.list(parent)).length === 0) await store.removeFolder(parent);
	}

	private async isAnyLeft(folder: string, files: HeldFile[]): Promise<boolean> {
		for (const file of files) {
			if (isSameState(await this.setup.store.stat(posix.join(folder, file.name)), file)) {
				return true;
			}
		}
		return false;
	}

	private async end(finish: (hold: Hold, folder: string) => Promise<void>): Promise<void> {
		this.hasEnded = true;
		await inTurn(this.turn, async () => {
			clearInterval(this.heartbeat);
			this.heartbeat = undefined;
			await this.beating;
			try {
				for (const [folder, hold] of this.byFolder) await finish(hold, folder);
			} finally {
				this.byFolder.clear();
				await this.setup.store.close();
			}
		});
	}
}

function inFolders(files: Wanted[]): Map<string, HeldFile[]> {
	const folders = new Map<string, HeldFile[]>();
	for (const { path, size, modifiedAt } of files) {
		const { dir, base } = posix.parse(path);
		folders.getOrInsert(dir, []).push({ name: base, size, modifiedAt });
	}
	return folders;
}

function withHoldsLock<T>({ store, path }: SideFolder, work: () => Promise<T>): Promise<T> {
	return withLock(store, posix.join(path, HOLDS_FOLDER), work);
}
