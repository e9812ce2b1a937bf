import { once } from 'node:events';
import { TLSSocket } from 'node:tls';
import { FTPContext, FTPError } from 'basic-ftp';
import { codeOf } from '../errors';

const VERDICT_MILLISECONDS = 1000;

/** basic-ftp's control connection, with three races taken out. */
export class FtpControl extends FTPContext {
	/** Ending a TLS connection before its handshake, as an empty upload would, hangs the server. */
	dataHandshake: Promise<unknown> | undefined;
	isUploading = false;
	private unfinishedLine = '';

	watchDataHandshake(): void {
		// Waiting to fill a packet would add 40 ms to every handshake.
		const socket = this.dataSocket?.setNoDelay(true);
		this.dataHandshake = socket instanceof TLSSocket ? once(socket, 'secureConnect') : undefined;
		this.dataHandshake?.catch(() => undefined);
	}

	/** A server whose disk is full drops the data connection first, and says why a moment later. */
	override closeWithError(error: Error): void {
		if (
			this.isUploading &&
			error.message.endsWith('(data socket)') &&
			!/^timeout/i.test(error.message)
		) {
			setTimeout(() => super.closeWithError(error), VERDICT_MILLISECONDS).unref();
		} else super.closeWithError(error);
	}

	/** The server's own reason for an upload that broke off, if it gives one. */
	async verdictOn(error: unknown): Promise<unknown> {
		if (
			error instanceof FTPError ||
			this.closed ||
			!['ECONNRESET', 'EPIPE'].includes(String(codeOf(error)))
		) {
			return error;
		}
		const timer = setTimeout(() => super.closeWithError(error as Error), VERDICT_MILLISECONDS);
		const reply: unknown = await this.handle(undefined, (response, task) =>
			task.resolve(response),
		).catch(() => undefined);
		clearTimeout(timer);
		return reply instanceof FTPError ? reply : error;
	}

	/** Left alone, the first half of `213 1024` would pass for a whole reply. */
	protected override _onControlSocketData(chunk: string): void {
		const text = this.unfinishedLine + chunk;
		const end = text.length > 65_536 ? text.length : text.lastIndexOf('\n') + 1;
		this.unfinishedLine = text.slice(end);
		if (end > 0) super._onControlSocketData(text.slice(0, end));
	}
}
