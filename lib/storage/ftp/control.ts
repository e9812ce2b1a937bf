import { once } from 'node:events';
import { TLSSocket } from 'node:tls';
import { FTPContext, FTPError, type FTPResponse } from 'basic-ftp';
import { codeOf, handled, messageOf } from '../../errors';
import { fault } from '../faults';
import { bytesOfName, nameOfBytes } from '../nameBytes';
import { TIMEOUT_MILLISECONDS } from '../store';
import { assertTrusted } from './certificate';
import { isRefusal } from './replies';
import { type FtpSettings, serverOf } from './settings';

const REASON_WAIT_MILLISECONDS = 1000;

/**
 * basic-ftp's control connection, changed to keep names byte for byte, and to wait for a data
 * connection's handshake, for the whole of a reply, and for the reason of a broken transfer.
 */
export class FtpControl extends FTPContext {
	/** Ending a TLS connection before its handshake, as an empty upload would, hangs the server. */
	dataHandshake: Promise<unknown> | undefined;
	isUploading = false;
	hasHeardServer = false;
	private unfinishedLine = '';
	private reasonWait: NodeJS.Timeout | undefined;

	constructor(private readonly settings: FtpSettings) {
		super(settings.timeout ?? TIMEOUT_MILLISECONDS, 'latin1');
	}

	watchDataHandshake(): void {
		// Waiting to fill a packet would add 40 ms to every handshake.
		const socket = this.dataSocket?.setNoDelay(true);
		if (!(socket instanceof TLSSocket)) return;
		socket.once('secureConnect', () => {
			try {
				// A resumed session is the control connection's, and shows no certificate.
				if (!socket.isSessionReused()) assertTrusted(socket, this.settings);
			} catch (error) {
				this.closeWithError(error as Error);
			}
		});
		this.dataHandshake = handled(once(socket, 'secureConnect'));
	}

	override send(command: string): void {
		super.send(bytesOfName(command).toString('latin1'));
	}

	/** Sends commands without waiting in between, and resolves to their replies, be they refusals. */
	requestAll(commands: string[]): Promise<FTPResponse[]> {
		const replies: FTPResponse[] = [];
		const answered = this.handle(undefined, (reply, task) => {
			if (reply instanceof Error && !isRefusal(reply)) return task.reject(reply);
			if (replies.push(reply) === commands.length) task.resolve(replies);
			else this._trackControlTimeout(true);
		});
		if (!this.closed) {
			this.socket.cork();
			for (const command of commands) this.send(command);
			this.socket.uncork();
		}
		return answered;
	}

	override closeWithError(cause: Error): void {
		// basic-ftp never settles a task on an error from another realm, as a socket's is under Jest.
		const error =
			cause instanceof Error ? cause : Object.assign(new Error(messageOf(cause)), cause);
		const isDataFault = error.message.endsWith('(data socket)') && !/^timeout/i.test(error.message);
		if (isDataFault) {
			// A server that refuses a transfer may drop the data connection first, and say why later.
			this.reasonWait ??= setTimeout(() => super.closeWithError(error), REASON_WAIT_MILLISECONDS);
			return;
		}
		clearTimeout(this.reasonWait);
		// Without TLS, only a reset tells the server that an upload is not whole.
		if (this.isUploading && !this.hasTLS && this.dataSocket?.writable) {
			this.dataSocket.resetAndDestroy();
		}
		super.closeWithError(error);
	}

	/** The server's own reason for an upload that broke off, if it gives one. */
	async serverReasonFor(error: unknown): Promise<unknown> {
		if (
			error instanceof FTPError ||
			this.closed ||
			!['ECONNRESET', 'EPIPE'].includes(String(codeOf(error)))
		) {
			return error;
		}
		const timer = setTimeout(() => super.closeWithError(error as Error), REASON_WAIT_MILLISECONDS);
		const reply: unknown = await this.handle(undefined, (response, task) =>
			task.resolve(response),
		).catch(() => undefined);
		clearTimeout(timer);
		return reply instanceof FTPError ? reply : error;
	}

	/** Passes on whole lines only, or basic-ftp would take half of `213 1024` for a reply. */
	protected override _onControlSocketData(chunk: string): void {
		if (!this.hasHeardServer && chunk.startsWith('SSH-')) {
			return this.closeWithError(fault.otherProtocol(serverOf(this.settings), 'SFTP', 'FTP'));
		}
		this.hasHeardServer = true;
		const text = this.unfinishedLine + chunk;
		const end = text.length > 65_536 ? text.length : text.lastIndexOf('\n') + 1;
		this.unfinishedLine = text.slice(end);
		// basic-ftp takes only a few kilobytes at once.
		for (const line of text.slice(0, end).match(/[^\n]+\n?/g) ?? []) {
			if (/^[45]\d\d /.test(line)) {
				clearTimeout(this.reasonWait);
				this.reasonWait = undefined;
			}
			super._onControlSocketData(nameOfBytes(Buffer.from(line, 'latin1')));
		}
	}
}
