import { setImmediate } from 'node:timers/promises';

const SLICE_MILLISECONDS = 12;

/** Keeps long work from holding the event loop, which n8n shares among all workflows. */
export class Pacer {
	private sliceStart = performance.now();

	constructor(private readonly signal?: AbortSignal) {}

	get due(): boolean {
		return performance.now() - this.sliceStart > SLICE_MILLISECONDS;
	}

	/** Lets other work run, and throws if this work was cancelled meanwhile. */
	async rest(): Promise<void> {
		await setImmediate();
		this.signal?.throwIfAborted();
		this.sliceStart = performance.now();
	}
}
