import { isIP } from 'node:net';
import { type ConnectionOptions, type TLSSocket, connect, createSecureContext } from 'node:tls';
import { FlatFileError } from '../../errors';
import { fault } from '../faults';
import { assertTrusted, pastedCertificates } from './certificate';
import type { FtpClient } from './client';
import { connectionFault, isRefusal } from './replies';
import { portOf, serverOf } from './settings';

/** A server that is silent for this long may be waiting for TLS. */
const GREETING_MILLISECONDS = 2000;

export async function logIn(client: FtpClient): Promise<void> {
	const { username, password, security } = client.settings;
	const server = serverOf(client.settings);
	if (/[\r\n\0]/.test(username + password)) {
		throw new FlatFileError('settings', "'Username' or 'Password' holds a line break");
	}
	try {
		await connectSecurely(client);
		await client.login(username || undefined, password).catch((error: unknown) => {
			throw isRefusal(error) ? loginFault(error.message, server, security === 'none') : error;
		});
		await client.useDefaultSettings();
		if (security !== 'none') {
			// basic-ftp sends this too, but ignores a refusal.
			await client
				.send('PROT P')
				.catch(refusingToEncrypt(server, 'file transfers', 'Ask its operator to allow PROT P.'));
		}
		client.loginFolder = await client.currentFolder();
	} catch (error) {
		client.close();
		throw connectionFault(error, server);
	}
}

async function connectSecurely(client: FtpClient): Promise<void> {
	const { settings } = client;
	const { host, security } = settings;
	const pasted = security === 'none' ? [] : pastedCertificates(settings);
	const tls: ConnectionOptions = {
		host,
		servername: isIP(host) ? undefined : host,
		// Made once, or every file's data connection would make its own.
		secureContext: createSecureContext({ ca: pasted.length > 0 ? pasted.map(String) : undefined }),
		// `assertTrusted` judges every connection before anything is sent, and can show the certificate.
		rejectUnauthorized: false,
	};
	if (security === 'implicit') await client.connectImplicitTLS(host, portOf(settings), tls);
	else await connectInPlainText(client, tls);
	client.ftp.socket.setNoDelay(true);
	if (security === 'explicit') {
		const advice =
			"Nothing was sent in plain text. If the server has no TLS, and the network is safe, set 'Security' to None.";
		await client
			.useTLS(tls)
			.catch(refusingToEncrypt(serverOf(settings), 'the connection with TLS', advice));
	}
	if (security !== 'none') assertTrusted(client.ftp.socket as TLSSocket, settings);
}

/** With implicit TLS on the other side, each would wait for the other. A second try finds that out. */
async function connectInPlainText(client: FtpClient, tls: ConnectionOptions): Promise<void> {
	const { settings, ftp } = client;
	const wantsTls = new FlatFileError(
		'untrusted',
		`${serverOf(settings)} starts with TLS`,
		"Set 'Security' to Implicit TLS, or check 'Port'.",
	);
	let probe: TLSSocket | undefined;
	const timer = setTimeout(() => {
		if (ftp.hasHeardServer) return;
		probe = connect({ ...tls, port: portOf(settings) }, () => ftp.closeWithError(wantsTls));
		probe.on('error', () => undefined);
	}, GREETING_MILLISECONDS);
	try {
		await client.connect(settings.host, portOf(settings));
	} finally {
		clearTimeout(timer);
		probe?.destroy();
	}
}

function refusingToEncrypt(server: string, what: string, advice: string) {
	return (error: unknown): never => {
		if (!isRefusal(error)) throw error;
		throw new FlatFileError('untrusted', `${server} refused to encrypt ${what}`, advice);
	};
}

/** The reply is not quoted, as some servers repeat what they were sent. */
function loginFault(reply: string, server: string, isPlain: boolean): FlatFileError {
	if (
		/maximum number|too many (?:conn|users|clients|sessions)|already (?:conn|logged)/i.test(reply)
	) {
		return new FlatFileError(
			'connection',
			`${server} takes no more connections at the moment`,
			'Run fewer workflows on this server at once, or ask its operator for a higher limit.',
		);
	}
	if (!isPlain || !/encrypt|TLS|SSL/.test(reply)) return fault.login(server);
	return new FlatFileError(
		'login',
		`${server} takes logins only over TLS`,
		"Set 'Security' to Explicit TLS.",
	);
}
