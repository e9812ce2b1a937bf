import { once } from 'node:events';
import { mkdir } from 'node:fs/promises';
import { createServer } from 'node:net';
import FtpServer from 'ftp-srv';
import { findFiles } from '../../../lib/storage/findFiles';
import { Folder } from '../../../lib/storage/folder';
import { FtpStore } from '../../../lib/storage/ftp';
import { ReconnectingStore } from '../../../lib/storage/reconnecting';
import { freePort } from '../../../scripts/processes';
import { scratch } from '../../support/disk';
import { failure } from '../../support/inMemory';
import { storeContract } from '../../support/storeContract';

const LOGIN = { host: '127.0.0.1', username: 'u', password: 'secret-word', security: 'none' };

describe('against a server from npm', () => {
	const root = scratch();
	let server, port;
	beforeAll(async () => {
		port = await freePort();
		const log = { child: () => log, trace() {}, debug() {}, info() {}, warn() {}, error() {} };
		server = new FtpServer({
			url: `ftp://127.0.0.1:${port}`,
			pasv_url: '127.0.0.1',
			pasv_min: 24_000,
			log,
		});
		server.on('login', ({ connection }, accept) => {
			const fs = new FtpServer.FileSystem(connection, { root });
			// Unlike other servers, this one would let two clients make the same folder.
			fs.mkdir = (path) => mkdir(root + path).then(() => path);
			accept({ fs });
		});
		await server.listen();
	});
	afterAll(() => server.close());

	storeContract(
		() => ({ root, open: () => new ReconnectingStore(new FtpStore({ ...LOGIN, port })) }),
		{ showsLinks: false },
	);
});

describe('against replies that no well-behaved server gives', () => {
	const cleanUp = [];
	afterEach(() => Promise.all(cleanUp.splice(0).map((each) => each.close())));

	async function listening(onConnection) {
		const server = createServer((socket) => onConnection(socket.on('error', () => {}))).listen(
			0,
			'127.0.0.1',
		);
		cleanUp.push(server);
		await once(server, 'listening');
		return server.address().port;
	}

	async function scripted({ listing = '', replies = {} }, settings) {
		const commands = [];
		const dataPort = await listening((socket) => socket.end(listing));
		// Nothing listens on the host that PASV names.
		const all = {
			PWD: '257 "/"',
			EPSV: '500 no',
			PASV: `227 (127,0,0,9,${dataPort >> 8},${dataPort & 255})`,
			LIST: '150 ok\r\n226 done',
			SIZE: '213 1',
			MDTM: '213 20270101000000',
			...replies,
		};
		const port = await listening((socket) => {
			socket.write('220 hello\r\n');
			socket.on('data', (line) => {
				commands.push(String(line).trim());
				socket.write(`${all[commands.at(-1).split(' ')[0]] ?? '200 ok'}\r\n`);
			});
		});
		const store = new FtpStore({ ...LOGIN, port, ...settings });
		cleanUp.push(store);
		return {
			store,
			commands,
			names: async () =>
				(await findFiles(await Folder.open(store, ''), { pattern: '*' })).map(({ name }) => name),
		};
	}
	const entry = (name) => `-rw-r--r-- 1 u g 1 Jan 01 00:00 ${name}\r\n`;

	test('data goes to the control host, and listed names cannot leave the folder', async () => {
		const { names } = await scripted({
			listing: ['a.csv', '../b.csv', '..\\c.csv'].map(entry).join(''),
		});
		expect(await names()).toEqual(['a.csv']);
	});

	test('a line that cannot be parsed does not vanish', async () => {
		const { names } = await scripted({ listing: `b.csv?\r\n${entry('a.csv')}` });
		expect(await failure(names)).toMatch(/unknown form/);
	});

	test('a refused TLS upgrade sends no login', async () => {
		const { store, commands } = await scripted(
			{ replies: { AUTH: '502 no' } },
			{ security: 'explicit' },
		);
		expect(await failure(store.home())).toMatch(/refused to encrypt/);
		expect(commands).toEqual(['AUTH TLS']);
	});

	test('a reply that repeats the password is not quoted', async () => {
		const { store } = await scripted({
			replies: { USER: '331 more', PASS: '530 secret-word is wrong' },
		});
		expect(await failure(store.home())).toMatch(/^(?!.*secret-word).*refused the login/);
	});

	test('a name cannot carry a command', async () => {
		const { store, commands } = await scripted({});
		expect(await failure(store.stat('/a\r\nDELE b'))).toMatch(/line break/);
		expect(await failure(store.rename('/a', '/c\r\nDELE b'))).toMatch(/line break/);
		expect(commands.join()).not.toContain('DELE');
	});

	test('silence is a timeout', async () => {
		const store = new FtpStore({ ...LOGIN, port: await listening(() => {}), timeout: 100 });
		expect(await failure(store.home())).toMatch(/did not answer in time/);
	});
});
