import { createHash } from 'node:crypto';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { posix } from 'node:path';
import { Server, utils } from 'ssh2';
import { PASSWORD, USERNAME } from '../../../scripts/servers/setups/setup';

const { OPEN_MODE, STATUS_CODE, flagsToString } = utils.sftp;
const STATUS_OF = {
	ENOENT: STATUS_CODE.NO_SUCH_FILE,
	ENOTDIR: STATUS_CODE.NO_SUCH_FILE,
	EACCES: STATUS_CODE.PERMISSION_DENIED,
};

const byPassword = (attempt) =>
	attempt.method === 'password' && attempt.password === PASSWORD
		? attempt.accept()
		: attempt.reject(['password']);

/**
 * An SFTP server on a folder, with the habits of managed servers that cannot be installed here.
 * - `onFetched(path)`, `onStored(path)`: a file was closed, after a read to its end or a write
 * - `refuses`: the requests that get "permission denied"
 * - `ignoresOffsets`: reads and writes go on where the last one ended
 * - `readLength(asked)`: how much of a read it answers
 * - `missingStatus`: its status for what does not exist
 * - `attributes(all)`: those that it tells
 * - `software`: the name in its greeting
 * - `onMessage(text)`: hears ssh2's account of every message
 */
export async function startSftpStandIn(root, habits) {
	const hostKey = utils.generateKeyPairSync('ecdsa', { bits: 256 }).private;
	const clients = new Set();
	const config = { hostKeys: [hostKey], ident: habits.software, debug: habits.onMessage };
	const server = new Server(config, (client) => {
		clients.add(client.setNoDelay(true));
		client.on('error', () => {}).on('authentication', habits.authenticate ?? byPassword);
		client.on('session', (accept) => accept().on('sftp', (open) => serve(open(), root, habits)));
	}).listen(0, '127.0.0.1');
	await once(server, 'listening');
	const digest = createHash('sha256').update(utils.parseKey(hostKey).getPublicSSH());
	return {
		location: 'sftp',
		credentialType: 'flatFileSftpApi',
		credential: {
			host: '127.0.0.1',
			port: server.address().port,
			username: USERNAME,
			password: PASSWORD,
			hostKeyFingerprint: `SHA256:${digest.digest('base64')}`,
		},
		dispose() {
			for (const client of clients) client.end();
			server.close();
		},
	};
}

function serve(sftp, root, habits) {
	const { attributes = (all) => all, readLength = (asked) => asked } = habits;
	const onDisk = (path) => root + posix.resolve('/', path);
	const told = ({ mode, size, atimeMs, mtimeMs }) =>
		attributes({ mode, size, atime: Math.floor(atimeMs / 1e3), mtime: Math.floor(mtimeMs / 1e3) });
	const opened = [];
	const hand = (id, what) => sftp.handle(id, Buffer.from(String(opened.push(what) - 1)));
	const at = (offset) => (habits.ignoresOffsets ? null : offset);
	const ok = (id) => sftp.status(id, STATUS_CODE.OK);

	const requests = {
		REALPATH(id, path) {
			sftp.name(id, [{ filename: fs.realpathSync(onDisk(path)).slice(root.length) || '/' }]);
		},
		STAT: (id, path) => sftp.attrs(id, told(fs.statSync(onDisk(path)))),
		FSTAT: (id, handle) => sftp.attrs(id, told(fs.fstatSync(opened[handle].fd))),
		OPENDIR: (id, path) => hand(id, { path: onDisk(path), names: fs.readdirSync(onDisk(path)) }),
		READDIR(id, handle) {
			const { path, names } = opened[handle];
			if (names.length === 0) return sftp.status(id, STATUS_CODE.EOF);
			const entries = names.splice(0, 100).flatMap((filename) => {
				const stats = fs.lstatSync(`${path}/${filename}`, { throwIfNoEntry: false });
				return stats ? [{ filename, longname: filename, attrs: told(stats) }] : [];
			});
			sftp.name(id, entries);
		},
		OPEN(id, path, flags) {
			const fd = fs.openSync(onDisk(path), flagsToString(flags));
			hand(id, { path: onDisk(path), fd, isWritten: flags & OPEN_MODE.WRITE });
		},
		READ(id, handle, offset, asked) {
			const file = opened[handle];
			const data = Buffer.alloc(readLength(asked));
			const count = fs.readSync(file.fd, data, 0, data.length, at(offset));
			if (count > 0) return sftp.data(id, data.subarray(0, count));
			file.isFetched = true;
			sftp.status(id, STATUS_CODE.EOF);
		},
		WRITE(id, handle, offset, data) {
			fs.writeSync(opened[handle].fd, data, 0, data.length, at(offset));
			ok(id);
		},
		CLOSE(id, handle) {
			const { fd, path, isFetched, isWritten } = opened[handle];
			if (fd) fs.closeSync(fd);
			if (isFetched) habits.onFetched?.(path);
			if (isWritten) habits.onStored?.(path);
			ok(id);
		},
		SETSTAT: (id, path, { size }) => ok(id, fs.truncateSync(onDisk(path), size)),
		RENAME(id, from, to) {
			if (fs.existsSync(onDisk(to))) throw new Error('exists');
			ok(id, fs.renameSync(onDisk(from), onDisk(to)));
		},
		REMOVE: (id, path) => ok(id, fs.unlinkSync(onDisk(path))),
		MKDIR: (id, path) => ok(id, fs.mkdirSync(onDisk(path))),
		RMDIR: (id, path) => ok(id, fs.rmdirSync(onDisk(path))),
	};
	for (const [name, answer] of Object.entries(requests)) {
		sftp.on(name, (id, ...rest) => {
			const isWriting = name === 'OPEN' && rest[1] & OPEN_MODE.WRITE;
			if (habits.refuses?.includes(isWriting ? 'WRITE' : name)) {
				return sftp.status(id, STATUS_CODE.PERMISSION_DENIED);
			}
			try {
				answer(id, ...rest);
			} catch (error) {
				const status = STATUS_OF[error.code] ?? STATUS_CODE.FAILURE;
				const isMissing = status === STATUS_CODE.NO_SUCH_FILE;
				sftp.status(id, isMissing ? (habits.missingStatus ?? status) : status);
			}
		});
	}
}
