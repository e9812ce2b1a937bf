import { chmodSync, promises, statSync, symlinkSync } from 'node:fs';
import { posix } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { storedSource } from '../../../lib/jobs/read/storedSource';
import { appendWhole } from '../../../lib/storage/append';
import { findFiles } from '../../../lib/storage/findFiles';
import { Folder, makeFolders, resolvePath, withForwardSlashes } from '../../../lib/storage/folder';
import { LegacyNamesStore } from '../../../lib/storage/legacyNames';
import { LocalStore } from '../../../lib/storage/local';
import { systemPath } from '../../../lib/storage/networkPath';
import { nameMatcher } from '../../../lib/storage/pattern';
import { writeWhole } from '../../../lib/storage/place';
import { content } from '../../support/data';
import { localStore, scratch, tree } from '../../support/disk';
import { failure, read, write } from '../../support/inMemory';
import { storeContract } from '../../support/storeContract';

const root = scratch();
storeContract(() => ({ root, open: () => new LegacyNamesStore(localStore(root)) }), {
	legacyNames: 'read',
	oddNames: [' lead', 'line\nbreak', 'quo"te'],
});

test('nothing outside the allowed folder is read, written, moved or deleted', async () => {
	const [allowed, outside] = [
		scratch({ 'a.csv': 'a', '.git/config': 'g' }),
		scratch({ 'b.csv': 'b' }),
	];
	symlinkSync(outside, `${allowed}/link`);
	symlinkSync(`${outside}/new.csv`, `${allowed}/dangling`);
	const store = localStore(allowed);
	for (const path of [
		`${outside}/b.csv`,
		`${allowed}/link/b.csv`,
		`${allowed}/.git/config`,
		`${allowed}-sibling/x`,
	]) {
		const attempts = [
			() => text(store.read(path)),
			() => store.stat(path),
			() => store.stat(`${path}.missing`),
			() => store.write(path, content('x')),
			() => store.rename(path, `${allowed}/c.csv`),
			() => store.rename(`${allowed}/a.csv`, `${path}.new`),
			() => store.remove(path),
			() => makeFolders(store, `${path}.d/e`),
		];
		for (const attempt of attempts) {
			expect(await failure(attempt)).toMatch(/is not allowed.*N8N_RESTRICT_FILE_ACCESS_TO/);
		}
	}
	expect(await failure(store.append(`${allowed}/dangling`, content('x')))).toMatch(
		/Permission denied/,
	);
	expect(
		await findFiles(await Folder.open(store, ''), { pattern: '*', recursive: true }),
	).toMatchObject([{ name: 'a.csv' }]);
	expect(tree(outside)).toEqual({ 'b.csv': 'b' });
});

test('characters survive the reuse of memory between chunks', async () => {
	const records = Array.from({ length: 60_000 }, (_, id) => ({
		id: String(id),
		text: `東京😀${id}é`,
	}));
	for (const encoding of ['utf8', 'utf16le', 'gb18030']) {
		const store = localStore(scratch({ a: await write(records, { encoding }) }));
		const [file] = await findFiles(await Folder.open(store, ''), { pattern: 'a' });
		expect(
			JSON.stringify((await read(storedSource(store, file), { encoding })).records) ===
				JSON.stringify(records),
		).toBe(true);
	}
});

test('an allowed folder that does not exist yet is made', async () => {
	const home = `${scratch()}/not/yet`;
	await makeFolders(localStore(home), `${home}/out`);
	expect(statSync(`${home}/out`).isDirectory()).toBe(true);
});

test('overwriting keeps a private file private', async () => {
	const folder = scratch({ a: 'old' });
	chmodSync(`${folder}/a`, 0o600);
	await writeWhole(localStore(folder), `${folder}/a`, content('new'), 'overwrite');
	expect(statSync(`${folder}/a`).mode & 0o777).toBe(0o600);
});

test('a failed append is undone', async () => {
	const folder = scratch({ a: 'old' });
	function* breaking() {
		yield Buffer.from('half');
		throw new Error('no more');
	}
	await expect(appendWhole(localStore(folder), `${folder}/a`, breaking, 3)).rejects.toThrow(
		'no more',
	);
	expect(tree(folder)).toEqual({ a: 'old' });
});

test('a pattern of many stars ends, and accents match in either form', () => {
	expect(nameMatcher(`${'*a'.repeat(40)}*b`)('a'.repeat(250))).toBe(false);
	expect(nameMatcher('É?*.csv')('e\u0301😀.CSV')).toBe(true);
});

test('a Windows network path stays one, and is refused where it would mean another folder', async () => {
	for (const typed of ['\\\\nas\\share\\in', '//nas/share/in']) {
		const folder = resolvePath('C:/files', withForwardSlashes(typed, 'win32'));
		expect(systemPath(posix.join(folder, 'a.csv'))).toBe('\\\\nas\\share\\in\\a.csv');
	}
	const store = localStore(root);
	const refusal = /\\\\nas\\share\\in is a Windows network path.*Mount the share/;
	expect(await failure(Folder.open(store, '\\\\nas\\share\\in'))).toMatch(refusal);
	expect(await failure(makeFolders(store, withForwardSlashes('\\\\nas\\share\\in')))).toMatch(
		refusal,
	);
	expect((await Folder.open(store, `/${root}`)).path).toBe(root);
});

test('a move to a share that refuses modes and times, as CIFS does, still happens', async () => {
	const [from, to] = [scratch({ a: 'a' }), scratch({}, '/dev/shm')];
	const refusals = ['chmod', 'utimes'].map((name) =>
		jest.spyOn(promises, name).mockRejectedValue(Object.assign(new Error(), { code: 'EPERM' })),
	);
	try {
		await localStore(`${from};${to}`).rename(`${from}/a`, `${to}/a`);
		expect(refusals.map(({ mock }) => mock.calls.length)).toEqual([1, 1]);
	} finally {
		jest.restoreAllMocks();
	}
	expect([tree(from), tree(to)]).toEqual([{}, { a: 'a' }]);
});

test('a blocked folder stays blocked when its name is spelled byte by byte', async () => {
	const folder = scratch({ 'é/a': 'a' });
	const store = new LocalStore({
		home: folder,
		isBlocked: (path) => path.includes('é'),
		advice: () => '',
	});
	for (const name of ['\udcc3\udca9/a', '\udcc3\udca9 new']) {
		expect(await failure(store.write(`${folder}/${name}`, content('x')))).toMatch(/not allowed/);
	}
});

test('a link as the last name is followed, and judged by where it leads', async () => {
	const [folder, outside] = [scratch({ 'a.csv': 'a' }), scratch({ 'b.csv': 'b' })];
	symlinkSync(`${folder}/a.csv`, `${folder}/in`);
	symlinkSync(`${outside}/b.csv`, `${folder}/out`);
	const store = localStore(folder);
	expect(String(await buffer(store.read(`${folder}/in`)))).toBe('a');
	expect(await store.stat(`${folder}/in`)).toMatchObject({ kind: 'file', size: 1 });
	const out = `${folder}/out`;
	for (const call of [
		() => buffer(store.read(out)),
		() => store.stat(out),
		() => store.write(out, () => []),
		() => store.rename(`${folder}/a.csv`, out, true),
	]) {
		expect(await failure(call())).toMatch(/is not allowed/);
	}
	expect(tree(outside)).toEqual({ 'b.csv': 'b' });
});

test('a file is found through a link to its folder', async () => {
	const folder = scratch({ 'real/a.csv': 'abc' });
	symlinkSync(`${folder}/real`, `${folder}/link`);
	const store = localStore(folder);
	expect(await store.realPath(`${folder}/link/a.csv`)).toBe(`${folder}/real/a.csv`);
	expect(await store.stat(`${folder}/link/a.csv`)).toMatchObject({ kind: 'file', size: 3 });
	expect(await store.stat(`${folder}/link/b.csv`)).toBeUndefined();
});
