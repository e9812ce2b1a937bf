import { posix } from 'node:path';
import { FTPError } from 'basic-ftp';
import { FlatFileError, codeOf, messageOf } from '../../errors';
import { fault } from '../faults';

/** The server said no to one command, and is still there. */
export function isRefusal(error: unknown): error is FTPError {
	return error instanceof FTPError && error.code !== 421;
}

export function unlessRefused(error: unknown): undefined {
	if (!isRefusal(error)) throw error;
	return undefined;
}

/** Whether a reply has these words outside the path that it repeats, such as `/denied.csv`. */
export function says(reply: { message: string }, words: RegExp, path: string): boolean {
	const name = RegExp.escape(posix.basename(path));
	const own =
		path !== '/' && reply.message.includes(path)
			? reply.message.replaceAll(path, '')
			: reply.message.replace(new RegExp(`(?<=[\\s'"/])${name}(?=[\\s'":]|\\.?$)`), '');
	return words.test(own.replace(/\S*\/\S*/g, ''));
}

export const DENIED = /denied|permi|privileg/i;
export const NOT_FOUND = /no such|not found|not exist|cannot find|no (?:files|data sets|members)/i;
const FULL = /no space|\bquota\b|too large|disk (?:is )?full/i;

/** What a failed command on a path means. */
export function commandFault(error: unknown, path: string, server: string): FlatFileError {
	if (!(error instanceof FTPError)) return connectionFault(error, server);
	const { code, message } = error;
	if (code === 452 || code === 552 || says(error, FULL, path)) return fault.diskFull(path, message);
	if (code === 425 || code === 522) return noDataConnection(server, message);
	if (code === 421 || code === 426) return fault.connection(server, message);
	return code === 550 || code === 553 || says(error, DENIED, path)
		? fault.forbidden(path, message)
		: fault.other(path, message);
}

export function uploadFault(error: unknown, path: string): unknown {
	if (!isRefusal(error) || error.code >= 500) return error;
	if (!says(error, DENIED, path) && says(error, /writ|space|quota|large/i, path)) {
		return fault.diskFull(path, error.message);
	}
	if (error.code !== 426) return error;
	return new FlatFileError(
		'connection',
		`The server broke off the upload of ${path} (${error.message})`,
		'The connection was cut, or the disk is full and the server does not say so.',
	);
}

export function noDataConnection(server: string, detail: string): FlatFileError {
	return new FlatFileError(
		'connection',
		`${server} took the login, but no data connection could be made (${detail})`,
		"FTP sends files over further ports. Ask the server's operator to allow passive mode, and open its passive ports in any firewall on the way.",
	);
}

export function connectionFault(error: unknown, server: string): FlatFileError {
	if (error instanceof FlatFileError) return error;
	const code = String(codeOf(error) ?? '');
	if (code === 'ERR_SSL_WRONG_VERSION_NUMBER') {
		return new FlatFileError(
			'untrusted',
			`${server} does not start with TLS`,
			"Check 'Security' and 'Port'. An SFTP server needs an SFTP credential.",
		);
	}
	if (/^ERR_SSL_.*(?:PROTOCOL|HANDSHAKE_FAILURE|TOO_SMALL|LEGACY)/.test(code)) {
		return new FlatFileError(
			'untrusted',
			`${server} offers no kind of TLS that is still safe`,
			'Ask its operator to turn on TLS 1.2 or later.',
		);
	}
	if (code === 'ETIMEDOUT' || /^timeout/i.test(messageOf(error))) return fault.timeout(server);
	return fault.connection(server, code || messageOf(error).split('\n')[0]);
}
