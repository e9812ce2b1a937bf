import { setTimeout as sleep } from 'node:timers/promises';
import { isKind, messageOf } from '../../errors';
import { Folder } from '../../storage/folder';
import { inTurn } from '../../storage/lock';
import type { Claim } from './claim';
import { Ledger } from './ledger';
import { Round } from './round';
import { type WatchHost, type WatchSettings, retryDelay } from './settings';

/** Looks at a folder on a schedule until it is stopped. No error ends it. */
export class Watcher {
	private readonly stopping = new AbortController();
	private readonly running: Promise<void>;
	private alarm = new AbortController();
	private ledger: Ledger | undefined;
	/** By claim, for those seen in the last round. Only this machine's clock is used. */
	private heartbeats = new Map<string, { lease?: string; since: number }>();
	/** The troubles of the last round, each of which has been reported. */
	private troubles = new Set<string>();

	constructor(
		private readonly host: WatchHost,
		private readonly settings: WatchSettings,
	) {
		// After a republish, the watcher before this one may still be waiting for a batch.
		this.running = inTurn(`watcher ${settings.owner}`, () => this.run());
	}

	/** Asks for a look, now or as soon as the current one ends. */
	wake(): void {
		this.alarm.abort();
	}

	/** Resolves once the batches in flight have ended and are on record. */
	stop(): Promise<void> {
		this.stopping.abort();
		this.wake();
		return this.running;
	}

	private async run(): Promise<void> {
		const { pollSeconds, timing } = this.settings;
		const { signal } = this.stopping;
		let isDue = pollSeconds !== undefined;
		for (let failures = 0; !signal.aborted;) {
			isDue ||= this.alarm.signal.aborted;
			this.alarm = new AbortController();
			try {
				await this.round(isDue);
				if (failures > 0) this.host.log('The folder can be watched again');
				failures = 0;
				isDue = pollSeconds !== undefined;
			} catch (error) {
				if (signal.aborted) return;
				if (failures++ === 0) this.host.report(error);
				this.host.log(
					`Trying again in ${retryDelay(timing, failures) / 1000} s: ${messageOf(error)}`,
				);
			}
			const delay = failures > 0 ? retryDelay(timing, failures) : (pollSeconds ?? Infinity) * 1000;
			await sleep(Math.min(delay, 2 ** 31 - 1), undefined, { signal: this.alarm.signal }).catch(
				() => undefined,
			);
		}
	}

	private async round(takesNewFiles: boolean): Promise<void> {
		const { host, settings } = this;
		const { signal } = this.stopping;
		const heartbeats: typeof this.heartbeats = new Map();
		const troubles = new Set<string>();
		const isDead = ({ path, lease }: Claim): boolean => {
			const last = this.heartbeats.get(path);
			const since = last && last.lease === lease ? last.since : performance.now();
			heartbeats.set(path, { lease, since });
			return performance.now() - since >= settings.timing.deadAfter;
		};
		const isolate = async (subject: string, work: () => Promise<void>): Promise<void> => {
			signal.throwIfAborted();
			try {
				await work();
			} catch (error) {
				if (signal.aborted || isKind(error, 'connection', 'timeout', 'login', 'untrusted')) {
					throw error;
				}
				// A cut wait carries the reason for cutting it as its cause.
				const reason = (error as Error).name === 'AbortError' ? (error as Error).cause : error;
				if (isKind(reason, 'changed')) return host.log(reason.message);
				if (!this.troubles.has(subject) && !this.troubles.has(messageOf(reason))) {
					host.report(reason);
				}
				troubles.add(subject).add(messageOf(reason));
			}
		};

		const ledger = (this.ledger ??= await Ledger.open(settings.stateFolder));
		const store = await host.openStore();
		try {
			const folder = await Folder.open(store, settings.folder);
			const round = new Round(folder, { host, settings, ledger, signal, isDead, isolate });
			await round.resumeClaims();
			if (takesNewFiles) await round.takeNewFiles();
			[this.heartbeats, this.troubles] = [heartbeats, troubles];
		} finally {
			await store.close();
		}
	}
}
