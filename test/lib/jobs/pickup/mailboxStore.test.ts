import { existsSync, rmSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { MailboxStore } from '../../../../lib/jobs/pickup/mailboxStore';
import { storedSource } from '../../../../lib/jobs/read/storedSource';
import { fault } from '../../../../lib/storage/faults';
import { findFiles } from '../../../../lib/storage/findFiles';
import { Folder } from '../../../../lib/storage/folder';
import { ForwardingStore } from '../../../../lib/storage/forwarding';
import { ReconnectingStore } from '../../../../lib/storage/reconnecting';
import { noise } from '../../../support/data';
import { localStore, scratch } from '../../../support/disk';

/** A server that does `afterSending` once a download has reached its end. */
async function given(size, afterSending, scratchFolder = scratch()) {
	const bytes = noise(size);
	const folder = scratch({ a: bytes });
	const seen = { sent: 0, stats: 0, rescued: [] };
	class Server extends ForwardingStore {
		id = 'server';
		stat(path) {
			seen.stats++;
			return super.stat(path);
		}
		async *read(path, start) {
			for await (const chunk of super.read(path, start)) {
				seen.sent += chunk.length;
				yield chunk;
			}
			afterSending?.(path);
		}
	}
	const server = new ReconnectingStore(new Server(localStore(folder)));
	const store = new MailboxStore(server, scratchFolder, async (_, content) => {
		const copy = await buffer(content()).catch(() => undefined);
		seen.rescued.push(copy?.equals(bytes));
		return copy && (() => [copy]);
	});
	const [file] = await findFiles(await Folder.open(store, ''), { pattern: '*' });
	seen.stats = 0;
	const source = storedSource(store, file);
	const readsWhole = async () => (await buffer(source.chunks())).equals(bytes);
	const leaveEarly = async () => {
		for await (const chunk of source.chunks()) if (chunk) break;
	};
	return { seen, readsWhole, leaveEarly, isOnServer: () => existsSync(file.path) };
}

test('a file that stays costs no copy and no further question', async () => {
	const { seen, readsWhole } = await given(1000);
	expect([await readsWhole(), seen]).toEqual([true, { sent: 1000, stats: 1, rescued: [] }]);
});

test.each([0, 1000, 12e6])(
	'%i bytes that are gone are kept, and can be read again',
	async (size) => {
		const { seen, readsWhole } = await given(size, rmSync);
		expect([await readsWhole(), await readsWhole(), seen.rescued]).toEqual([true, true, [true]]);
	},
);

test('also when the connection is cut after the last byte', async () => {
	const { seen, readsWhole } = await given(1000, (path) => {
		rmSync(path);
		throw fault.connection('server', 'cut');
	});
	expect([await readsWhole(), seen.rescued]).toEqual([true, [true]]);
});

test('a reader that leaves early loses no small file, and does not fetch all of a large one', async () => {
	const [small, large] = [await given(3e6, rmSync), await given(20e6, rmSync)];
	await small.leaveEarly();
	await large.leaveEarly();
	expect([small.seen.rescued, large.seen.rescued, large.isOnServer()]).toEqual([[true], [], true]);
	expect(large.seen.sent).toBeLessThan(1e6);
});

describe('where no copy can be kept', () => {
	const withoutRoom = (size) => given(size, rmSync, `${scratch()}/missing`);

	test.each([9e6, 20e6])(
		'%i bytes that the server may have let go are still read',
		async (size) => {
			const { seen, readsWhole } = await withoutRoom(size);
			expect([await readsWhole(), seen.rescued]).toEqual([true, [undefined]]);
		},
	);

	test('a download that is far from its end stops, and the file stays', async () => {
		const { readsWhole, isOnServer } = await withoutRoom(40e6);
		await expect(readsWhole()).rejects.toThrow(/A working copy could not be kept/);
		expect(isOnServer()).toBe(true);
	});
});
