import { createHash, generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { Server, utils } from 'ssh2';
import { restorePem } from '../../../lib/storage/pem';
import { SftpStore } from '../../../lib/storage/sftp';
import { failure } from '../../support/inMemory';

const pem = { type: 'pkcs1', format: 'pem' };
const { privateKey } = generateKeyPairSync('rsa', {
	modulusLength: 2048,
	privateKeyEncoding: pem,
	publicKeyEncoding: pem,
});
const hostKeyFingerprint = `SHA256:${createHash('sha256').update(utils.parseKey(privateKey).getPublicSSH()).digest('base64')}`;

// OpenSSH checks passwords only when it runs as root, so they are tried on ssh2's own server.
async function withServer(method, settings, use) {
	const server = new Server({ hostKeys: [privateKey] }, (client) => {
		client.on('error', () => {});
		client.on('authentication', (attempt) => {
			const check = (password) =>
				password === 'right' ? attempt.accept() : attempt.reject([method]);
			if (attempt.method !== method) attempt.reject([method]);
			else if (method === 'password') check(attempt.password);
			else attempt.prompt('Password:', ([answer]) => check(answer));
		});
		client.on('session', (accept) =>
			accept().on('sftp', (open) => {
				const sftp = open();
				sftp.on('REALPATH', (id) => sftp.name(id, [{ filename: '/home' }])).on('STAT', () => {});
			}),
		);
	}).listen(0, '127.0.0.1');
	await once(server, 'listening');
	const store = new SftpStore({
		host: '127.0.0.1',
		port: server.address().port,
		username: 'u',
		hostKeyFingerprint,
		...settings,
	});
	try {
		return await use(store);
	} finally {
		await store.close();
		server.close();
	}
}

test.each(['password', 'keyboard-interactive'])('logs in by %s', async (method) => {
	expect(await withServer(method, { password: 'right' }, (store) => store.home())).toBe('/home');
	expect(await failure(withServer(method, { password: 'wrong' }, (store) => store.home()))).toMatch(
		/refused the login/,
	);
});

test('a request that is never answered times out', async () => {
	expect(
		await failure(
			withServer('password', { password: 'right', timeout: 500 }, (store) => store.stat('/a')),
		),
	).toMatch(/did not answer in time/);
});

test('a key pasted into a one-line field gets its line breaks back', () => {
	expect(restorePem(privateKey.replaceAll('\n', ' '))).toBe(privateKey);
});
