import { Socket } from 'node:net';

/** ssh2 writes each packet in three pieces. This socket sends all that is written in one go at once. */
export class GatheringSocket extends Socket {
	override write(...args: [Uint8Array | string, ...never[]]): boolean {
		if (this.writableCorked === 0) {
			this.cork();
			queueMicrotask(() => this.uncork());
		}
		return super.write(...args);
	}
}
