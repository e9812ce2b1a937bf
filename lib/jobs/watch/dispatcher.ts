import { setTimeout as sleep } from 'node:timers/promises';
import { counted } from '../../text';
import { type Batch, type WatchHost, type WatchSettings, retryDelay } from './settings';

/** A batch has failed on every attempt. */
export class AttemptsSpent extends Error {}

/** Keeps up to `concurrency` batches in flight, and tries failed ones again. */
export class Dispatcher {
	private readonly inFlight = new Set<Promise<void>>();
	private readonly halt = new AbortController();

	constructor(
		private readonly host: WatchHost,
		private readonly settings: WatchSettings,
		private readonly signal: AbortSignal,
	) {}

	/** Waits for a free place, and throws the reason if no more batches may start. */
	async room(): Promise<void> {
		while (this.inFlight.size >= this.settings.concurrency) await Promise.race(this.inFlight);
		this.halt.signal.throwIfAborted();
		this.signal.throwIfAborted();
	}

	/** A batch keeps its place until `onDone` has recorded it. */
	start(batch: Batch, onDone: (isParked: boolean) => Promise<void>): void {
		const flight: Promise<void> = this.attempt(batch)
			.then(onDone)
			.catch((error: unknown) => this.halt.abort(error))
			.finally(() => this.inFlight.delete(flight));
		this.inFlight.add(flight);
	}

	/** Waits for the batches in flight, and throws the first reason why one was not recorded. */
	async settle(): Promise<void> {
		await Promise.all(this.inFlight);
		this.halt.signal.throwIfAborted();
	}

	private async attempt(batch: Batch): Promise<boolean> {
		const { maxAttempts, timing } = this.settings;
		for (let attempts = 1; ; attempts++) {
			const outcome = await this.host.deliver(batch);
			if (outcome.status !== 'failed') return outcome.status === 'parked';
			// An execution that fails while n8n shuts down says nothing about the batch.
			this.signal.throwIfAborted();
			if (attempts >= maxAttempts) {
				throw new AttemptsSpent(
					`batch ${batch.number} failed after ${counted(attempts, 'attempt')}: ${outcome.cause}`,
				);
			}
			const signal = AbortSignal.any([this.signal, this.halt.signal]);
			await sleep(retryDelay(timing, attempts), undefined, { signal });
		}
	}
}
