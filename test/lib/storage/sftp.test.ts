import { mkdirSync, readFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { utils } from 'ssh2';
import { findFiles } from '../../../lib/storage/findFiles';
import { Folder, makeFolders } from '../../../lib/storage/folder';
import { writeWhole } from '../../../lib/storage/place';
import { remoteStore } from '../../../nodes/shared/openStore';
import { PASSWORD } from '../../../scripts/servers/setups/setup';
import { content, noise } from '../../support/data';
import { put, tree } from '../../support/disk';
import { failure } from '../../support/inMemory';
import { using } from '../../support/servers';
import { startStandIn } from '../../support/standIns/standIns';

async function withServer(habits, use, changes = {}, timeout = undefined) {
	const server = await startStandIn('ssh2', habits);
	try {
		const store = remoteStore('sftp', { ...server.credential, ...changes }, timeout);
		return await using(store, () => use(store, server.root));
	} finally {
		await server.dispose();
	}
}

test.each([
	['OpenSSH_9.2p1', true],
	['PartnerServer_12.0', false],
])("whether %s gets OpenSSH's own notice: %s", async (software, isSent) => {
	const messages = [];
	const onMessage = (text) => messages.push(text);
	expect(await withServer({ software, onMessage }, (store) => store.home())).toBe('/');
	expect(messages.some((text) => text.includes('no-more-sessions'))).toBe(isSent);
});

// OpenSSH checks passwords only when it runs as root, so they are tried on ssh2's own server.
describe('logins', () => {
	const privateKey = utils.generateKeyPairSync('ecdsa', { bits: 256 }).private;
	const logIn = (steps, changes) => {
		const left = [...steps];
		const authenticate = (attempt) => {
			const pass = (isRight) => {
				if (isRight) left.shift();
				if (left.length === 0) attempt.accept();
				else attempt.reject([left[0]], isRight);
			};
			if (attempt.method !== left[0]) pass(false);
			else if (attempt.method === 'password') pass(attempt.password === PASSWORD);
			else if (attempt.method !== 'publickey') {
				attempt.prompt('Password:', ([answer]) => pass(answer === PASSWORD));
			} else if (attempt.signature) pass(true);
			else attempt.accept();
		};
		return withServer({ authenticate }, (store) => store.home(), changes);
	};

	test.each([
		'password',
		'keyboard-interactive',
		'publickey password',
		'publickey keyboard-interactive',
		'password publickey',
	])('by %s', async (methods) => {
		const steps = methods.split(' ');
		expect(await logIn(steps, { privateKey })).toBe('/');
		expect(await failure(logIn(steps, { privateKey, password: 'wrong' }))).toMatch(
			/refused the login/,
		);
	});

	test('what the server asks for and the credential lacks is named', async () => {
		const steps = ['publickey', 'password'];
		expect(await failure(logIn(steps, { privateKey, password: '' }))).toMatch(/Fill in 'Password'/);
		expect(await failure(logIn(steps))).toMatch(/Fill in 'Private Key'/);
	});

	test('an expired password', async () => {
		const authenticate = (attempt) =>
			attempt.method === 'password'
				? attempt.requestChange('expired', () => {})
				: attempt.reject(['password']);
		expect(await failure(withServer({ authenticate }, (store) => store.home()))).toMatch(
			/password has expired/,
		);
	});
});

test('a request that is never answered times out', async () => {
	const asking = withServer({ authenticate() {} }, (store) => store.stat('/a'), {}, 500);
	expect(await failure(asking)).toMatch(/did not answer in time/);
});

describe.each([false, true])('with offsets ignored: %s', (ignoresOffsets) => {
	let reads = 0;
	test.each([
		['in full', (asked) => asked],
		['up to 10,000 bytes', (asked) => Math.min(asked, 10_000)],
		['in part now and then', (asked) => (++reads % 7 === 0 ? Math.ceil(asked / 3) : asked)],
	])('a file stays whole where reads are answered %s', (_, readLength) =>
		withServer({ ignoresOffsets, readLength }, async (store, root) => {
			const bytes = noise(700_001);
			await writeWhole(store, '/a', content(bytes), 'stop');
			expect(readFileSync(`${root}/a`).equals(bytes)).toBe(true);
			for (const start of [0, 333_333]) {
				expect((await buffer(store.read('/a', start))).equals(bytes.subarray(start))).toBe(true);
			}
		}),
	);
});

test('a file whose size the server never tells is named', () =>
	withServer({ attributes: ({ mode }) => ({ mode }) }, async (store, root) => {
		put(root, { 'a.csv': 'a' });
		expect(await failure(findFiles(await Folder.open(store, ''), { pattern: '*' }))).toMatch(
			/a.csv .* does not tell its size/,
		);
	}));

describe('a drop box that gives no listing', () => {
	const upload = async (store, root) => {
		mkdirSync(`${root}/in`);
		const folder = await Folder.open(store, 'in');
		await makeFolders(store, folder.path);
		await writeWhole(store, await folder.locate('a.csv'), content('a'), 'stop');
		return tree(root);
	};

	test.each([3, 4])('and the status %i for what is missing takes files', async (missingStatus) => {
		const habits = { missingStatus, refuses: ['OPENDIR', 'MKDIR'] };
		expect(await withServer(habits, upload)).toEqual({ 'in/a.csv': 'a' });
	});

	test("and answers no question needs 'Upload Directly'", async () => {
		const habits = { refuses: ['OPENDIR', 'MKDIR', 'STAT', 'RENAME'] };
		expect(await failure(withServer(habits, upload))).toMatch(/'Upload Directly'/);
		expect(await withServer(habits, upload, { uploadDirectly: true })).toEqual({ 'in/a.csv': 'a' });
	});
});
