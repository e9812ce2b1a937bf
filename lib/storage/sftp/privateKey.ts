import { createPrivateKey } from 'node:crypto';
import { type ParsedKey, utils } from 'ssh2';
import type * as Sshpk from 'sshpk';
import { FlatFileError } from '../../errors';
import { restorePem } from '../pem';

const PASTE_PRIVATE =
	'Paste the private key. Its file has no .pub at the end, and it starts with BEGIN … PRIVATE KEY or PuTTY-User-Key-File.';
/** sshpk's typings lack it, and its guess of the format misses version 3. */
const PUTTY_FORMAT = 'putty' as Sshpk.PrivateKeyFormatType;
const PUTTY_HEADERS = /\s*((?:Encryption|Comment|(?:Public|Private)-Lines|Private-MAC): )/g;

/** What is often pasted in place of a key that can be used: how it is known, what it is, what to do. */
const UNUSABLE: [RegExp, string, string][] = [
	[/^(?:ssh|ecdsa|sk)-\S+ AAAA|BEGIN (?:\w+ )?PUBLIC KEY/, 'a public key', PASTE_PRIVATE],
	[/^-+BEGIN CERTIFICATE(?![^]*PRIVATE KEY)/, 'a certificate', PASTE_PRIVATE],
	[/BEGIN PGP/, 'a PGP key', 'PGP keys are for encrypting files. Paste the SSH key for the login.'],
	[
		/^PuTTY-User-Key-File-3:[^]*Key-Derivation:/,
		'an encrypted PuTTY key of version 3, which cannot be read here',
		'Convert it with Conversions > Export OpenSSH key in PuTTYgen, or with: puttygen key.ppk -O private-openssh -o key',
	],
	[
		/BEGIN SSH2 ENCRYPTED PRIVATE KEY/,
		'a key in the ssh.com form, which cannot be read here',
		'Convert it with: puttygen key -O private-openssh -o converted',
	],
];

/** A pasted key in OpenSSH, PEM, PKCS#8 or PuTTY form, with or without its line breaks. */
export function readPrivateKey(pasted: string, passphrase = ''): ParsedKey {
	const text = pasted.trim();
	const [, what, remedy] = UNUSABLE.find(([sign]) => sign.test(text)) ?? [];
	if (what) throw new FlatFileError('login', `The 'Private Key' is ${what}`, remedy);
	try {
		const key = utils.parseKey(inKnownForm(text, passphrase), passphrase);
		// Some forms give no other sign of a wrong passphrase or a damaged line.
		if (!(key instanceof Error) && key.verify(text, key.sign(text)) === true) return key;
	} catch {
		// The libraries' messages may quote the key.
	}
	throw new FlatFileError(
		'login',
		"The 'Private Key' cannot be read",
		"Paste the whole key, from its first line to its last, and check 'Passphrase'.",
	);
}

function inKnownForm(text: string, passphrase: string): string {
	if (text.startsWith('PuTTY-')) return asOpenSsh(restorePutty(text), PUTTY_FORMAT, passphrase);
	const key = restorePem(text);
	if (!/BEGIN (?:ENCRYPTED )?PRIVATE KEY/.test(key)) return key;
	const plain = createPrivateKey({ key, passphrase }).export({ type: 'pkcs8', format: 'pem' });
	return asOpenSsh(plain, 'pkcs8');
}

function asOpenSsh(key: string, format: Sshpk.PrivateKeyFormatType, passphrase?: string): string {
	// eslint-disable-next-line @typescript-eslint/no-require-imports -- few keys need it, so n8n starts without it
	const { parsePrivateKey } = require('sshpk') as typeof Sshpk;
	return parsePrivateKey(key, format, { passphrase }).toString('openssh');
}

/** Gives each header its own line again, and each block of data one. */
function restorePutty(text: string): string {
	return text
		.replaceAll('\\n', '\n')
		.replace(PUTTY_HEADERS, '\n$1')
		.replace(/-Lines: \d+([^:]+)(?=\n)/g, (_, data) => `-Lines: 1\n${data.replace(/\s/g, '')}`);
}
