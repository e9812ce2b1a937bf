import { join } from 'node:path';
import { Readable, Writable } from 'node:stream';
import { promisify } from 'node:util';
import { Client as FtpClient } from 'basic-ftp';
import { Client as SshClient, type SFTPWrapper } from 'ssh2';
import { storedSource } from '../lib/jobs/read/storedSource';
import { MEBIBYTE } from '../lib/limits';
import { findFiles } from '../lib/storage/findFiles';
import { Folder } from '../lib/storage/folder';
import { writeWhole } from '../lib/storage/place';
import type { Store } from '../lib/storage/store';
import { openStore } from '../nodes/shared/openStore';
import type { FileServer, ServerKind } from '../scripts/servers/fileServers';
import type { Scenario } from './contest';
import { csvOf, rowsOf } from './data';

type Server = Pick<FileServer, 'location' | 'credential' | 'root'>;
type Direction = 'download' | 'upload';

function* inPieces(bytes: Buffer): Generator<Buffer> {
	for (let at = 0; at < bytes.length; at += MEBIBYTE) yield bytes.subarray(at, at + MEBIBYTE);
}

/** Every run logs in, moves the file and hangs up. */
async function viaPack(server: Server, direction: Direction, bytes: Buffer): Promise<object> {
	const store: Store = await openStore(
		{ getCredentials: async () => server.credential, helpers: {} },
		server.location,
	);
	const folder = await Folder.open(store, '');
	let size = 0;
	if (direction === 'upload') {
		size = (await writeWhole(store, await folder.locate('up'), () => inPieces(bytes), 'overwrite'))
			.bytes;
	} else {
		const [file] = await findFiles(folder, { pattern: 'input' });
		for await (const chunk of storedSource(store, file).chunks()) size += chunk.length;
	}
	await store.close();
	return { size };
}

async function viaBasicFtp(
	{ credential }: Server,
	direction: Direction,
	bytes: Buffer,
): Promise<object> {
	const {
		host,
		port,
		username: user,
		password,
		caCertificate: ca,
	} = credential as Record<string, string>;
	const client = new FtpClient();
	await client.access({ host, port: +port, user, password, secure: true, secureOptions: { ca } });
	let size = direction === 'upload' ? bytes.length : 0;
	const counter = new Writable({
		write: (chunk: Buffer, _, done) => done(void (size += chunk.length)),
	});
	await (direction === 'upload'
		? client.uploadFrom(Readable.from(inPieces(bytes)), 'up')
		: client.downloadTo(counter, 'input'));
	client.close();
	return { size };
}

/** ssh2's fastest way, which goes from file to file. */
async function viaSsh2(
	{ credential, root }: Server,
	direction: Direction,
	bytes: Buffer,
): Promise<object> {
	const client = new SshClient();
	await new Promise<void>((resolve, reject) =>
		client.on('ready', resolve).on('error', reject).connect(credential).setNoDelay(true),
	);
	const sftp = await promisify<SFTPWrapper>((done) =>
		client.sftp((error, channel) => done(error ?? null, channel)),
	)();
	await new Promise((resolve, reject) => {
		const done = (error?: Error | null): void => (error ? reject(error) : resolve(0));
		if (direction === 'upload') sftp.fastPut(join(root, 'input'), 'up', done);
		else sftp.fastGet('input', '/dev/null', done);
	});
	client.end();
	return { size: bytes.length };
}

function transfer(server: ServerKind, direction: Direction): Scenario {
	const given = (): Server => JSON.parse(process.env.BENCH_SERVER!);
	return {
		server,
		peerName: server === 'openssh' ? 'bare ssh2' : 'bare basic-ftp',
		input: () => csvOf(rowsOf('orders', 100_000)).repeat(10),
		pack: (bytes) => () => viaPack(given(), direction, bytes),
		peer: (bytes) => () =>
			(server === 'openssh' ? viaSsh2 : viaBasicFtp)(given(), direction, bytes),
	};
}

export const transferScenarios: Record<string, Scenario> = {
	'FTPS download, 150 MB': transfer('vsftpd-explicit', 'download'),
	'FTPS upload, 150 MB': transfer('vsftpd-explicit', 'upload'),
	'SFTP download, 150 MB': transfer('openssh', 'download'),
	'SFTP upload, 150 MB': transfer('openssh', 'upload'),
};
