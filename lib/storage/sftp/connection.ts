import { createHash } from 'node:crypto';
import { type Algorithms, Client, type SFTPWrapper } from 'ssh2';
import { FlatFileError, codeOf, messageOf } from '../../errors';
import { fault } from '../faults';
import { TIMEOUT_MILLISECONDS } from '../store';
import { authenticator } from './authentication';
import { GatheringSocket } from './gatheringSocket';
import type { SftpSettings } from './settings';

type Callback<T> = (error?: Error | null, result?: T) => void;
export type Send<T> = (sftp: SFTPWrapper, done: Callback<T>) => void;

/** All that ssh2 has, after its safe ones, so that an old one is used only where no other is. */
const ANY = { append: [/./] };
// Its typings lack the patterns that it documents.
const WITH_OLD_ALGORITHMS = {
	kex: ANY,
	serverHostKey: ANY,
	cipher: ANY,
	hmac: ANY,
} as unknown as Algorithms;

/**
 * One SSH connection. ssh2 puts no time limit on a request and leaves some unanswered when the
 * socket dies, so every request is tracked here and fails with the connection.
 */
export class SftpConnection {
	failure: FlatFileError | undefined;
	readonly channel: Promise<SFTPWrapper>;
	private readonly client = new Client();
	private readonly socket = new GatheringSocket();
	private readonly server: string;
	private readonly pending = new Set<(error: Error) => void>();
	private readonly watchdog: NodeJS.Timeout;
	private isOpenSsh = false;

	constructor(private readonly settings: SftpSettings) {
		this.server = `${settings.host}:${settings.port}`;
		const onSilence = (): void => {
			if (this.pending.size > 0) this.close(fault.timeout(this.server));
		};
		this.watchdog = setTimeout(onSilence, settings.timeout ?? TIMEOUT_MILLISECONDS).unref();
		this.channel = this.track((done) => this.connect(done));
	}

	async request<T = void>(send: Send<T>): Promise<T> {
		const sftp = await this.channel;
		return this.track((done) => send(sftp, done));
	}

	close(cause = fault.other(this.server, 'the connection was closed')): void {
		if (this.failure) return;
		this.failure = cause;
		clearTimeout(this.watchdog);
		for (const reject of this.pending) reject(cause);
		this.client.end();
		this.socket.destroy();
	}

	private track<T>(start: (done: Callback<T>) => void): Promise<T> {
		return new Promise<T>((resolve, reject) => {
			if (this.failure) return reject(this.failure);
			if (this.pending.size === 0) this.watchdog.refresh();
			this.pending.add(reject);
			const done: Callback<T> = (error, result) => {
				// An answer from the server has a status number. Anything else is the channel dying.
				if (error && typeof codeOf(error) !== 'number' && !/does not support/.test(error.message)) {
					this.close(this.explain(error));
				}
				this.pending.delete(reject);
				if (!this.failure) this.watchdog.refresh();
				if (error) reject(error);
				else resolve(result as T);
			};
			try {
				start(done);
			} catch (error) {
				done(error as Error);
			}
		});
	}

	private connect(done: Callback<SFTPWrapper>): void {
		const { settings, server } = this;
		const authHandler = authenticator(settings, server, (cause) => this.close(cause));
		const lost = (): void => this.close(fault.connection(server, 'closed by the server'));
		const sock = this.socket.setNoDelay(true).connect({ host: settings.host, port: settings.port });
		this.client
			.on('error', (error) => this.close(this.explain(error)))
			.on('close', lost)
			.on('change password', () =>
				this.close(
					new FlatFileError(
						'login',
						`${server} says that the password has expired`,
						"Set a new one on the server, and put it in 'Password'.",
					),
				),
			)
			.on('ready', () => {
				this.client.sftp((error, sftp) => {
					sftp?.on('error', lost).on('close', lost);
					done(error, sftp);
				});
				if (this.isOpenSsh) sock.once('data', () => this.acknowledge());
			})
			.connect({
				sock,
				username: settings.username,
				authHandler,
				algorithms: settings.allowOldAlgorithms ? WITH_OLD_ALGORITHMS : undefined,
				readyTimeout: 0,
				hostVerifier: (key: Buffer) => this.verify(key),
			});
		sock.once('data', (greeting) => {
			this.isOpenSsh = String(greeting).startsWith('SSH-2.0-OpenSSH_');
			if (/^220[ -]/.test(String(greeting))) this.close(fault.otherProtocol(server, 'FTP', 'SFTP'));
		});
	}

	/**
	 * After a login OpenSSH sends its host keys, and holds the channel back until they are acknowledged.
	 * That takes 40 ms unless something is sent, so it gets a notice that its own client also sends.
	 * Some other servers hang up on it.
	 */
	private acknowledge(): void {
		try {
			this.client.openssh_noMoreSessions(() => undefined);
		} catch {
			// The connection has ended, which its events tell.
		}
	}

	private verify(key: Buffer): boolean {
		const actual = `SHA256:${createHash('sha256').update(key).digest('base64').replace(/=+$/, '')}`;
		const expected = this.settings.hostKeyFingerprint.trim();
		// A server has a key of each kind, and its operator may have sent all of them.
		if (expected.match(/[A-Za-z0-9+/]{43}/g)?.includes(actual.slice('SHA256:'.length))) return true;
		const problem = expected ? "is not the one in 'Host Key Fingerprint'" : 'is not confirmed yet';
		this.close(
			new FlatFileError(
				'untrusted',
				`The host key of ${this.server} ${problem}. The server shows ${actual}`,
				"Check it with the server's operator, then paste it into 'Host Key Fingerprint'.",
			),
		);
		return false;
	}

	private explain(error: Error): FlatFileError {
		if (error instanceof FlatFileError) return error;
		if ((error as { level?: string }).level === 'client-authentication') {
			return fault.login(this.server);
		}
		const lacking = /no matching (?:[CS]->[CS] )?(.+)/.exec(error.message)?.[1];
		if (lacking) {
			return new FlatFileError(
				'untrusted',
				`${this.server} offers no ${lacking} that ${this.settings.allowOldAlgorithms ? 'is known here' : 'is still safe'}`,
				this.settings.allowOldAlgorithms
					? 'Ask its operator to update it.'
					: "Ask its operator to update it, or turn on 'Allow Old Algorithms' in the credential.",
			);
		}
		if (
			/Unable to start subsystem|while establishing SFTP|exceeds max length/.test(error.message)
		) {
			const message = `${this.server} took the login, but offers no SFTP to this account`;
			return new FlatFileError('login', message, 'Ask its operator to turn SFTP on.');
		}
		if (codeOf(error) === 'ETIMEDOUT') return fault.timeout(this.server);
		return fault.connection(this.server, messageOf(error));
	}
}
