import { chmod, mkdtemp, realpath } from 'node:fs/promises';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { run } from '../processes';

/** Unlike `nobody`, it does not count as locked for OpenSSH. */
const DAEMON = 1;

/** Servers never run as root, for whom no folder is forbidden. */
export const account =
	process.getuid?.() === 0
		? { username: 'daemon', ids: { uid: DAEMON, gid: DAEMON } }
		: { username: userInfo().username, ids: {} };

export async function serverFolder(): Promise<string> {
	const folder = await realpath(await mkdtemp(join(tmpdir(), 'flat-file-server-')));
	await chmod(folder, 0o755);
	await handOver(folder);
	return folder;
}

/** Gives the servers' account what a test has put into a folder. */
export async function handOver(folder: string): Promise<void> {
	if ('uid' in account.ids) await run('chown', ['-hR', `${DAEMON}:${DAEMON}`, folder]);
}
