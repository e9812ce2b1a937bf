import { appendFileSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { postProcess } from '../../lib/jobs/postProcess';
import { storedSource } from '../../lib/jobs/read/storedSource';
import { prepareWrite } from '../../lib/jobs/write/writeFile';
import { withAccess } from '../../lib/storage/access';
import { findFiles } from '../../lib/storage/findFiles';
import { Folder } from '../../lib/storage/folder';
import { withLock } from '../../lib/storage/lock';
import { lockPathOf } from '../../lib/storage/ownNames';
import { writeWhole } from '../../lib/storage/place';
import { handOver } from '../../scripts/servers/account';
import { INSTANT, MOVE_RULE, content, noise } from './data';
import { put, tree } from './disk';
import { failure, jobOf } from './inMemory';

/**
 * What every location must do. `place()` gives the login folder on this machine and a way to open
 * a store. Each test has a folder and connections of its own. A mailbox (`readsOnce`) has nothing
 * to append to, and a drop box (`ingests`) also nothing to rename.
 */
export function storeContract(
	place,
	{ showsLinks = true, oddNames = [], legacyNames = '', readsOnce = false, ingests = false } = {},
) {
	const testIf = (applies) => (applies ? test : () => {});
	let count = 0;
	let opened = [];
	afterEach(async () => {
		await Promise.all(opened.map((store) => store.close()));
		opened = [];
	});
	const open = () => opened[opened.push(place().open()) - 1];

	async function given(files = {}, arrange = () => {}) {
		const name = `case ${++count}`;
		const disk = `${place().root}/${name}`;
		mkdirSync(disk);
		put(disk, files);
		arrange(disk);
		await handOver(disk);
		const store = open();
		const folder = await Folder.open(store, name);
		const find = (pattern, more) => findFiles(folder, { pattern, ...more });
		const names = async (...query) => (await find(...query)).map((file) => file.name);
		const write = async (file, ifExists, records, via = store) =>
			(await prepareWrite(via, await folder.locate(file), ifExists, jobOf(records, {}, file)))();
		const move = async (file, rule = MOVE_RULE, via = store) =>
			postProcess(via, { ...file, folder: folder.path }, 'Success', rule, INSTANT);
		/** The files in the folder, and those that a drop box has taken from it. */
		const landed = (encoding) => {
			const taken = (place().ingested ?? []).filter(({ path }) => path.startsWith(`${disk}/`));
			const files = taken.map(({ path, bytes }) => [
				path.slice(disk.length + 1),
				bytes.toString(encoding),
			]);
			return [...Object.entries(tree(disk, encoding)), ...files];
		};
		return { disk, store, folder, find, names, write, move, landed };
	}

	test.each([
		'plain.csv',
		'with space.csv',
		'Übung 東京 😀.csv',
		"a'b&c;d#%41.csv",
		'-rf [x] {y} $d.csv',
		'.hidden',
		'total 12',
		...oddNames,
	])('writes, finds, reads and moves %j', async (name) => {
		const { disk, store, folder, find, names, move, landed } = await given();
		await writeWhole(store, await folder.locate(name), content('x'), 'stop');
		expect(landed()).toEqual([[name, 'x']]);
		if (ingests) put(disk, { [name]: 'x' });
		expect(await names(name.startsWith('.') ? '.*' : '*')).toEqual([name]);
		const [file] = await find(name);
		expect(await text(storedSource(store, file).chunks())).toBe('x');
		const action = ingests ? 'delete' : 'move';
		await move({ ...file, isFetched: true }, { ...MOVE_RULE, action, moveTo: 'deep/er/' });
		expect(tree(disk)).toEqual(readsOnce || ingests ? {} : { [`deep/er/${name}`]: 'x' });
	});

	test.each([0, 1, 31_952, 254 * 1024, 3_000_001])('carries %i bytes both ways', async (size) => {
		const bytes = noise(size);
		const twice = Buffer.concat([bytes, bytes]);
		const up = await given();
		await writeWhole(up.store, `${up.folder.path}/a.bin`, content(bytes), 'stop');
		if (!ingests) await up.store.append(`${up.folder.path}/a.bin`, content(bytes));
		expect(up.landed('hex')[0][1] === (ingests ? bytes : twice).toString('hex')).toBe(true);

		const { store, find } = await given({ 'a.bin': twice, 'b.bin': twice });
		const [a, b] = await find('*');
		expect((await buffer(storedSource(store, a).chunks())).equals(twice)).toBe(true);
		expect((await buffer(store.read(b.path, size))).equals(bytes)).toBe(true);
	});

	testIf(legacyNames)('a name that is not UTF-8 is read, or named in an error', async () => {
		const inLatin1 = (disk, name) => Buffer.from(`${disk}/${name}`, 'latin1');
		const { disk, store, find, move } = await given({}, (disk) => {
			mkdirSync(inLatin1(disk, 'März'));
			writeFileSync(inLatin1(disk, 'März/Zoë.csv'), 'z');
			writeFileSync(inLatin1(disk, 'Müller.csv'), 'm');
		});
		const [file] = await find('müller*');
		const fetching = text(storedSource(open(), file).chunks());
		if (legacyNames === 'named') {
			expect(await store.stat(file.path)).toMatchObject({ size: 1 });
			expect(await failure(fetching)).toMatch(/M.ller.csv .* not in UTF-8.*Rename it/);
			expect(await failure(find('*', { recursive: true }))).toMatch(/M.rz .* not in UTF-8/);
			return;
		}
		expect([file.name, await fetching]).toEqual(['Müller.csv', 'm']);
		for (const each of [file, ...(await find('März/Zoë.csv'))]) {
			await move(each, { ...MOVE_RULE, moveTo: 'done/' }, open());
		}
		expect(tree(`${disk}/done`)).toEqual({ 'Müller.csv': 'm', 'Zoë.csv': 'z' });
		expect(readdirSync(disk)).toHaveLength(2);
	});

	test('stays usable after a read is left early', async () => {
		const { store, folder, names } = await given({ big: Buffer.alloc(20e6) });
		for await (const chunk of store.read(`${folder.path}/big`)) if (chunk) break;
		expect(await names('*')).toEqual(['big']);
	});

	test('takes 1,000 files oldest first', async () => {
		const order = Array.from({ length: 1000 }, (_, index) => `f${(index * 389) % 1000}.csv`);
		const { names } = await given(Object.fromEntries(order.map((name) => [name, 'x'])));
		expect(await names('F*.CSV')).toEqual(order);
	});

	test('patterns', async () => {
		const { names } = await given({
			'a.csv': '',
			'A.CSV': '',
			'ab.csv': '',
			'[a].csv': '',
			'Sales/Monthly/s1.txt': '',
			'Sales/s2.txt': '',
			'DataExchange/Done/s3.txt': '',
			'_flatfile-0.tmp': '',
		});
		expect(await names('a.csv')).toEqual(['a.csv']);
		expect(await names('AB.csv')).toEqual(['ab.csv']);
		expect(await names('?.csv')).toEqual(['a.csv', 'A.CSV']);
		expect(await names('[a]*')).toEqual(['[a].csv']);
		expect(await names('sales\\MONTHLY/S*.txt')).toEqual(['Sales/Monthly/s1.txt']);
		expect(await names('*.t*', { recursive: true })).toEqual([
			'Sales/Monthly/s1.txt',
			'Sales/s2.txt',
		]);
		expect(await names('*.xml')).toEqual([]);
		expect(await failure(names('b.csv'))).toMatch(/b.csv does not exist/);
		expect(await failure(names('Nowhere/*.csv'))).toMatch(/Nowhere does not exist/);
	});

	test('a missing folder is not an empty one', async () => {
		const folder = await Folder.open(open(), 'no/such');
		expect(await failure(findFiles(folder, { pattern: '*' }))).toMatch(/no\/such does not exist/);
	});

	test.each(['../x.csv', 'a/../../x.csv', '/etc/passwd'])(
		'%s never leaves the folder',
		async (name) => {
			const { names, write } = await given();
			expect(await failure(names(name))).toMatch(/leads outside the folder/);
			expect(await failure(write(name, 'stop', [{ a: 1 }]))).toMatch(/leads outside the folder/);
		},
	);

	testIf(showsLinks)('links count only while they stay inside the folder', async () => {
		const other = await given({ 'secret.csv': 's' });
		const { names, write } = await given({ 'real.txt': 'r', 'below/real.txt': 'b' }, (disk) => {
			symlinkSync(`../${basename(other.disk)}/secret.csv`, `${disk}/out.csv`);
			symlinkSync(`../${basename(other.disk)}`, `${disk}/sub`);
			symlinkSync('real.txt', `${disk}/in.csv`);
			symlinkSync('below/real.txt', `${disk}/deep.csv`);
		});
		expect(await names('*.csv', { recursive: true })).toEqual(['in.csv', 'deep.csv']);
		for (const name of ['out.csv', 'sub/secret.csv']) {
			expect(await failure(names(name))).toMatch(/leads outside/);
			expect(await failure(write(name, 'append', [{ s: 1 }]))).toMatch(/leads outside/);
		}
		expect(tree(other.disk)).toEqual({ 'secret.csv': 's' });
	});

	testIf(!readsOnce && !ingests)('name collisions', async () => {
		const { disk, find, write, move } = await given({
			'a.csv': 'old',
			'b.csv': 'old',
			'c.csv': 'x\n0',
			'done/a.csv': 'older',
		});
		expect(await failure(write('a.csv', 'stop', [{ x: 1 }]))).toMatch(/a.csv already exists/);
		await write('a.csv', 'keepBoth', [{ x: 2 }]);
		await write('b.csv', 'overwrite', [{ x: 3 }]);
		await write('c.csv', 'append', [{ x: 4 }]);
		await move((await find('a.csv'))[0], { ...MOVE_RULE, moveTo: 'done/' });
		expect(tree(disk)).toEqual({
			'a (2).csv': 'x\r\n2\r\n',
			'b.csv': 'x\r\n3\r\n',
			'c.csv': 'x\n0\n4\n',
			'done/a.csv': 'older',
			'done/a (2).csv': 'old',
		});
	});

	testIf(!readsOnce && !ingests)('writers at the same moment lose nothing', async () => {
		const { disk, write } = await given();
		const writers = ['a', 'b', 'c', 'd'].map((letter) => [open(), [{ x: letter.repeat(200_000) }]]);
		await Promise.all(
			writers.flatMap(([via, records]) => [
				write('all.csv', 'append', records, via),
				write('new/one.csv', 'keepBoth', records, via),
			]),
		);
		const { 'all.csv': all, ...kept } = tree(disk);
		const lines = writers.map(([, [{ x }]]) => x);
		expect(all.split('\r\n').sort()).toEqual(['', ...lines, 'x']);
		expect(Object.values(kept).sort()).toEqual(lines.map((line) => `x\r\n${line}\r\n`));
	});

	testIf(!ingests)("another process's lock is respected, until it proves dead", async () => {
		const { store, folder } = await given();
		const path = `${folder.path}/a.csv`;
		await store.makeFolder(lockPathOf(path));
		expect(await withLock(store, path, async () => 'ran', 200)).toBe('ran');
		expect(await store.list(folder.path)).toEqual([]);
		await store.makeFolder(lockPathOf(path));
		const work = jest.fn();
		const waiting = withLock(open(), path, work);
		await sleep(300);
		expect(work).not.toHaveBeenCalled();
		await store.removeFolder(lockPathOf(path));
		await waiting;
		expect(work).toHaveBeenCalled();
	});

	testIf(!ingests)('content that breaks off leaves the old file and nothing else', async () => {
		const { disk, store, folder } = await given({ 'a.csv': 'old' });
		function* breaking() {
			yield Buffer.from('new');
			throw new Error('no more');
		}
		await expect(writeWhole(store, `${folder.path}/a.csv`, breaking, 'overwrite')).rejects.toThrow(
			'no more',
		);
		expect(tree(disk)).toEqual({ 'a.csv': 'old' });
	});

	test('a file that has changed is neither read nor moved', async () => {
		const { disk, store, find, move } = await given({ 'a.csv': 'one' });
		const [file] = await find('a.csv');
		appendFileSync(`${disk}/a.csv`, 'two');
		expect(await failure(move(file))).toMatch(/a.csv has changed/);
		expect(tree(disk)).toEqual({ 'a.csv': 'onetwo' });
		expect(await failure(text(storedSource(store, file).chunks()))).toMatch(
			/a.csv has (changed|vanished)/,
		);
	});

	testIf(!readsOnce && !ingests)('access modes', async () => {
		const { disk, store, find, write, move } = await given({ 'a.csv': 'x\n' });
		const [file] = await find('a.csv');
		for (const access of ['readOnly', 'writeOnly']) {
			const via = withAccess(store, access);
			const refusal = /The credential is (read|write)-only/;
			for (const action of ['move', 'delete']) {
				expect(await failure(move(file, { ...MOVE_RULE, action }, via))).toMatch(refusal);
			}
			for (const ifExists of ['overwrite', 'append']) {
				expect(await failure(write('a.csv', ifExists, [{ x: 1 }], via))).toMatch(refusal);
			}
		}
		expect(await text(withAccess(store, 'readOnly').read(file.path))).toBe('x\n');
		await write('new/b.csv', 'overwrite', [{ x: 1 }], withAccess(store, 'writeOnly'));
		expect(tree(disk)).toEqual({ 'a.csv': 'x\n', 'new/b.csv': 'x\r\n1\r\n' });
	});
}
