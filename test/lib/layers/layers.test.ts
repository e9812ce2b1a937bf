import { readFileSync, readdirSync, statSync } from 'node:fs';
import { open, readlink } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { FlatFileError } from '../../../lib/errors';
import { splitLayers } from '../../../lib/layers/names';
import { Scratch } from '../../../lib/layers/scratch';
import { withUnwrapped } from '../../../lib/layers/unwrap';
import { assertWritable } from '../../../lib/layers/wrap';
import { MEBIBYTE } from '../../../lib/limits';
import { scratch } from '../../support/disk';
import { failure, sourceOf } from '../../support/inMemory';
import { layersOf, unwrap, wrap } from '../../support/layers';
import { credentialOf, flipped, useGnuPg, zipOf } from '../../support/partners';

const gpg = useGnuPg();
const key = gpg.makeKey('Us');
const PGP = { encryption: { kind: 'pgp', credential: credentialOf(key, key) } };
const settingsFor = (name) => (name.endsWith('.pgp') ? PGP : {});

test('a name splits into the plain one and its layers', () => {
	expect(splitLayers('pay.csv.gz.PGP')).toEqual(['pay.csv', '.gz.PGP']);
	expect(splitLayers('pay.csv')).toEqual(['pay.csv', '']);
});

describe('refused before anything is written', () => {
	test.each([
		['x.csv.zip', {}],
		['x.zip.gz', {}],
		['x.zip', { isBinary: true }],
		['x.csv.pgp', PGP],
		['x.csv', PGP],
	])('appending to %s', async (name, given) => {
		expect(await failure(assertWritable(name, layersOf(given), true))).toMatch(
			/^Nothing can be appended.*'If File Exists'/,
		);
	});

	test.each(['x.xlsx', 'x.XLS', 'x.ods.gz', 'x.xlsx.zip', 'x.tar.gz', 'x.7z', 'x.pdf'])(
		'text under the name %s, though Binary Content may have it',
		async (name) => {
			expect(await failure(assertWritable(name, layersOf(), false))).toContain('would hold text');
			expect(String(await wrap(name, 'a', { isBinary: true }))).toBe('a');
		},
	);
});

describe('limits', () => {
	test.each(['x.gz', 'x.zip', 'x.pgp', 'x.gz.zip.pgp'])('the unpacked size of %s', async (name) => {
		const given = { ...settingsFor(name), maxUnpackedBytes: MEBIBYTE };
		const packed = (size) => wrap(name, Buffer.alloc(size), given);
		expect(Object.values(await unwrap(name, await packed(MEBIBYTE), given))[0]).toHaveLength(
			MEBIBYTE,
		);
		expect(await failure(unwrap(name, await packed(MEBIBYTE + 1), given))).toMatch(
			/unpacks to more than .* GiB.*'Max Unpacked Gigabytes'/,
		);
	});

	test('the size holds for all members together, and reading twice counts once', async () => {
		const member = gzipSync(Buffer.alloc(600_000));
		const given = { maxUnpackedBytes: MEBIBYTE };
		expect(
			await failure(unwrap('a.zip', zipOf({ 'x.gz': member, 'y.gz': member }), given)),
		).toContain('unpacks to more');
		const twice = async ([file]) =>
			(await buffer(file.chunks())).length + (await buffer(file.chunks())).length;
		expect(await withUnwrapped(sourceOf(member, [99], 'x.gz'), layersOf(given), twice)).toBe(
			1_200_000,
		);
	});

	test('a member that is larger than the zip says is stopped', async () => {
		const bytes = zipOf({ x: Buffer.alloc(20 * MEBIBYTE) });
		bytes.writeUInt32LE(100, 22);
		bytes.writeUInt32LE(100, bytes.lastIndexOf('PK\x01\x02') + 24);
		let count = 0;
		const readAll = async ([file]) => {
			for await (const chunk of file.chunks()) count += chunk.length;
		};
		expect(
			await failure(withUnwrapped(sourceOf(bytes, [Infinity], 'a.zip'), layersOf(), readAll)),
		).toContain('is damaged');
		expect(count).toBeLessThanOrEqual(100);
	});

	test('the number of members, also over several zips', async () => {
		const zipWith = (count) => zipOf({}, `seq ${count} | xargs touch; zip -q out.zip *`);
		expect(await failure(unwrap('a.zip', zipWith(10_001)))).toContain('more than 10,000 members');
		const inner = zipWith(1000);
		const outer = zipOf(
			Object.fromEntries([...'abcdefghij'].map((name) => [`${name}.zip`, inner])),
		);
		expect(await failure(unwrap('a.zip', outer))).toContain('more than 10,000 members');
	});

	test('the depth', async () => {
		let bytes = Buffer.from('a');
		for (let depth = 0; depth < 5; depth++) bytes = zipOf({ [depth ? 'a.zip' : 'x']: bytes });
		expect(Object.values(await unwrap('a.zip', bytes))).toEqual(['a']);
		expect(await failure(unwrap('a.zip.gz', gzipSync(bytes)))).toContain('more than 5 times over');
	});
});

test('damage is named in place of the bad record that it caused', async () => {
	const bytes = flipped(zipOf({ x: 'a\n'.repeat(1e6) }, 'zip -q0 out.zip x'), 8000);
	const choke = async ([file]) => {
		for await (const chunk of file.chunks()) {
			throw new FlatFileError('content', `${chunk[0]} is bad`);
		}
	};
	expect(
		await failure(withUnwrapped(sourceOf(bytes, [Infinity], 'a.zip'), layersOf(), choke)),
	).toMatch(/^a.zip\/x: it is damaged/);
});

describe('the working copy', () => {
	/** A descriptor may be closed by the time it is looked at. */
	const targetOf = (path) => readlink(path).catch(() => '');
	async function openIn(folder) {
		const paths = readdirSync('/proc/self/fd').map((descriptor) => `/proc/self/fd/${descriptor}`);
		const targets = await Promise.all(paths.map(targetOf));
		return paths.filter((_, at) => targets[at].startsWith(folder));
	}

	test('has no name, is for its owner alone, and is closed however the job ends', async () => {
		const scratchFolder = scratch();
		const plain = Buffer.alloc(9 * MEBIBYTE, 'secret');
		const source = sourceOf(await wrap('x.pgp', plain, PGP), [MEBIBYTE], 'x.pgp');
		const look = async () => {
			const [path] = await openIn(scratchFolder);
			expect(readFileSync(path).equals(plain)).toBe(true);
			expect(statSync(path).mode & 0o777).toBe(0o600);
			expect(readdirSync(scratchFolder)).toEqual([]);
			throw new Error('later step');
		};
		await expect(withUnwrapped(source, layersOf({ ...PGP, scratchFolder }), look)).rejects.toThrow(
			'later step',
		);
		expect(await openIn(scratchFolder)).toEqual([]);
	});

	test('keeps several files apart, in memory and on disk', async () => {
		const space = new Scratch(scratch());
		const contents = [3, 9 * MEBIBYTE + 1, 7 * MEBIBYTE, 2 * MEBIBYTE, 0, 5].map((size, index) =>
			Buffer.alloc(size, `file ${index}`),
		);
		const held = [];
		for (const bytes of contents) held.push(await space.hold(sourceOf(bytes, [70_001]).chunks()));
		for (const [index, bytes] of contents.entries()) {
			expect((await buffer(held[index].chunks())).equals(bytes)).toBe(true);
		}
		await space.close();
	});

	test('loses nothing to a write that falls short', async () => {
		const probe = await open(__filename);
		await probe.close();
		const writev = jest.spyOn(Object.getPrototypeOf(probe), 'writev').mockImplementation(function ([
			first,
		]) {
			return this.write(first.subarray(0, 5));
		});
		const space = new Scratch(scratch());
		const bytes = Buffer.alloc(11 * MEBIBYTE, 'seven..');
		const held = await space.hold(sourceOf(bytes, [70_001]).chunks());
		expect(writev).toHaveBeenCalled();
		writev.mockRestore();
		expect((await buffer(held.chunks())).equals(bytes)).toBe(true);
		await space.close();
	});

	test.each(['x.zip', 'x.pgp'])('a cancel stops the opening of %s', async (name) => {
		const bytes = await wrap(name, 'a'.repeat(1e6), settingsFor(name));
		async function* chunks() {
			for (const chunk of sourceOf(bytes, [Math.ceil(bytes.length / 9)]).chunks()) {
				yield await sleep(15, chunk);
			}
		}
		const opening = withUnwrapped(
			{ name, chunks },
			layersOf(settingsFor(name)),
			async () => {},
			AbortSignal.abort(),
		);
		await expect(opening).rejects.toMatchObject({ name: 'AbortError' });
	});
});
