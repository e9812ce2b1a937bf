import { existsSync, readFileSync, readdirSync } from 'node:fs';
import * as fc from 'fast-check';
import { outputOf } from '../../scripts/n8n/client';
import { read, start, workflow, write } from '../../scripts/n8n/workflows';
import { until } from '../../scripts/processes';
import { DONE } from '../support/archive';
import { upTo } from '../support/data';
import { numberedRows, tree } from '../support/disk';
import { SEEDED } from '../support/inMemory';
import { credentialOf, flipped, runAmong, useGnuPg, zipOf } from '../support/partners';
import { useServer } from '../support/servers';
import { IDS, watching } from './batches';
import { NEVER, endpoint, example, useN8n } from './harness';
import { errorOf } from './samples';
import { noOp } from './steps';

const n8n = useN8n();
const [ftps, sftp] = [useServer('vsftpd-explicit'), useServer('openssh')];
const gpg = useGnuPg();
const SECRET = 'correct-horse-battery';
const us = gpg.makeKey('Us', { signing: 'rsa2048', encrypting: 'rsa2048', passphrase: SECRET });
const [bank, stranger] = ['Bank', 'Stranger'].map((user) => gpg.makeKey(user));
const expired = gpg.makeKey('Expired', { madeAt: '20200101T000000' });
const ROWS = 'id,name\r\n1,Zoë\r\n2,Ann\r\n';
const RECORDS = [
	{ id: '1', name: 'Zoë' },
	{ id: '2', name: 'Ann' },
];
const AES = `7z a -mem=AES256 -p${SECRET} out.zip .`;

const keys = async (data = credentialOf(us, bank)) => ({
	encryption: 'pgp',
	credentials: await n8n.client.addCredential('flatFilePgpApi', data),
});
const password = async (text = SECRET) => ({
	encryption: 'zipPassword',
	credentials: await n8n.client.addCredential('flatFileZipApi', { password: text }),
});
const both = (a, b) => ({ ...a, ...b, credentials: { ...a.credentials, ...b.credentials } });
const watchingAll = (given) => watching(given.folder, { fileName: '*', ...given });
const sink = () => noOp('Sink');
const archivedIn = (folder) =>
	existsSync(`${folder}/${DONE}`) ? readdirSync(`${folder}/${DONE}`) : [];
const untilEnded = (folder, count, status = 'Success') =>
	until(
		`${count} files with ${status} in ${folder}`,
		() =>
			archivedIn(folder).filter((name) => name.includes(status) && !name.endsWith('.txt'))
				.length === count,
	);

const delivered = (executions) => executions.flatMap((each) => outputOf(each, 'Sink'));

let count = 0;
async function place(server, files) {
	if (!server) return { folder: n8n.folder(files) };
	return { folder: await server.put(`layers${++count}`, files), ...(await n8n.reach(server)) };
}

describe.each([
	['local disk', undefined],
	['FTPS', ftps],
	['SFTP', sftp],
])('on %s', (_, server) => {
	test('Read, Inspect and Write exchange PGP with GnuPG', async () => {
		const at = both(
			await place(server, { 'pay.csv.pgp': gpg.encrypt(ROWS, us, bank) }),
			await keys(),
		);
		const run = await n8n.run(
			workflow([
				start(),
				read({ ...at, fileName: '*.pgp', operation: 'inspect' }, 'Inspect'),
				read({ ...at, fileName: '*.pgp' }),
				write({ ...at, fileName: 'reply.csv.asc' }),
			]),
		);
		expect(outputOf(run, 'Inspect')).toMatchObject([
			{ fields: [{ name: 'id' }, { name: 'name' }] },
		]);
		expect(outputOf(run, 'Read')).toEqual(RECORDS);
		const reply = readFileSync(`${at.folder}/reply.csv.asc`);
		expect(gpg.decrypt(reply)).toEqual({ text: ROWS, name: 'reply.csv', signer: us.fingerprint });
		expect(outputOf(run, 'Write')).toMatchObject([{ records: 2, bytes: reply.length }]);
		expect(Object.keys(tree(at.folder))).toEqual(['pay.csv.pgp', 'reply.csv.asc']);
	});

	test('Read and Write exchange zips with 7-Zip, and the zip is archived as one file', async () => {
		const zip = zipOf({ 'a.csv': ROWS, 'b/c.csv': 'id;name\n3;Bo\n', 'notes.pdf': '%PDF' }, AES);
		const at = both(await place(server, { 'in.zip': zip }), await password());
		const options = { memberName: '*.csv' };
		const run = await n8n.run(
			workflow([
				start(),
				read({ ...at, fileName: 'in.zip', operation: 'inspect', options }, 'Inspect'),
				read({ ...at, fileName: 'in.zip', postProcessing: 'move', options }),
				write({ ...at, fileName: 'out.zip' }),
			]),
		);
		expect(outputOf(run, 'Inspect').map(({ file }) => file)).toEqual([
			'in.zip/a.csv',
			'in.zip/b/c.csv',
		]);
		expect(String(runAmong(at.folder, `7z e -so -p${SECRET} out.zip out.csv`))).toBe(
			`${ROWS}3,Bo\r\n`,
		);
		await untilEnded(at.folder, 1);
		expect(readFileSync(`${at.folder}/${DONE}/in-Success.zip`)).toEqual(zip);
	});

	test('the Trigger reads an encrypted zip, and Write makes one of all its batches', async () => {
		const zip = zipOf(
			{ 'a.csv': numberedRows(250), 'b.csv': numberedRows(30) },
			'zip -q out.zip a.csv b.csv',
		);
		const at = both(
			await place(server, { 'in.zip.gpg': gpg.encrypt(zip, us, bank) }),
			await keys(),
		);
		const id = await n8n.publish(
			workflow([watchingAll({ ...at }), write({ ...at, fileName: 'out/all.csv.zip.pgp' })]),
		);
		await untilEnded(at.folder, 1);
		await n8n.client.unpublish(id);
		const files = { 'all.zip': gpg.run(['-d', `${at.folder}/out/all.csv.zip.pgp`]) };
		expect(String(runAmong(files, 'unzip -p all.zip all.csv')).replaceAll('\r', '')).toBe(
			numberedRows(250) + numberedRows(30).replace('id,name\n', ''),
		);
	});
});

test('files that travel with items are encrypted and decrypted, and Binary Content stays packed', async () => {
	const zip = zipOf({ 'a.csv': ROWS });
	const folder = n8n.folder({ 'a.zip.pgp': gpg.encrypt(zip, us, bank) });
	const [ours, banks] = [await keys(), await keys(credentialOf(bank, us))];
	const fetch = read({ ...ours, folder, fileName: 'a.zip.pgp', fileFormat: 'binary' }, 'Fetch');
	const run = await n8n.run(
		workflow(
			[
				start(),
				fetch,
				read({ location: 'binary' }, 'Unzip'),
				write({ ...ours, location: 'binary', fileName: 'x.csv.gz.pgp' }),
				read({ ...banks, location: 'binary' }),
			],
			[fetch, write({ ...ours, folder, fileName: 'b.zip.pgp', fileFormat: 'binary' }, 'Forward')],
		),
	);
	expect(run.result.runData.Fetch[0].data.main[0][0].binary.data.fileName).toBe('a.zip');
	expect(outputOf(run, 'Read')).toEqual(RECORDS);
	expect(gpg.run(['-d', `${folder}/b.zip.pgp`])).toEqual(zip);
});

test('the example picks up a signed, encrypted file from SFTP and sends one back', async () => {
	await sftp.put('from-bank', { 'pay.csv.pgp': gpg.encrypt(numberedRows(12_000), us, bank) });
	const draft = example('pgp-exchange');
	const { credentials } = both(await n8n.reach(sftp), await keys());
	for (const each of draft.nodes) if (each.parameters.encryption) each.credentials = credentials;
	const id = await n8n.publish(draft);
	await untilEnded(`${sftp.root}/from-bank`, 1);
	await n8n.client.unpublish(id);
	expect(readdirSync(`${sftp.root}/to-bank`)).toEqual(['reply-pay.csv.pgp']);
	const reply = `${sftp.root}/to-bank/reply-pay.csv.pgp`;
	expect(gpg.decrypt(readFileSync(reply)).signer).toBe(us.fingerprint);
	expect(String(gpg.run(['-d', reply]))).toBe(
		`id,name,status\r\n${upTo(12_000)
			.map((n) => `${n},row ${n},received\r\n`)
			.join('')}`,
	);
});

describe('one flipped bit gives no record through the Trigger', () => {
	const rows = numberedRows(300);
	const seededBits = (from, to, numRuns) =>
		fc.sample(fc.noBias(fc.integer({ min: 8 * from, max: 8 * to - 1 })), { ...SEEDED, numRuns });
	const zipData = async (command) => {
		const zip = zipOf({ 'a.csv': rows, 'b.csv': rows }, `${command} out.zip a.csv b.csv`);
		// The second member, so that the first would be out already if it were not held back.
		const header = zip.indexOf('PK\x03\x04', 1);
		const from = header + 30 + zip.readUInt16LE(header + 26) + zip.readUInt16LE(header + 28);
		const size = zip.readUInt32LE(zip.lastIndexOf('PK\x01\x02') + 20);
		// Deflate leaves some bits of its last byte unused.
		return { whole: zip, records: 600, bits: await seededBits(from, from + size - 1, 15) };
	};
	const pgpMessage = async (...args) => {
		const whole = gpg.encrypt(rows, us, bank, ...args);
		// Byte 14 counts the session key's bits. Readers round it up to bytes, so it holds no data.
		const bits = [...(await seededBits(0, 300, 8)), ...(await seededBits(0, whole.length, 22))];
		return { whole, records: 300, bits: bits.filter((bit) => bit >> 3 !== 14) };
	};

	test.concurrent.each([
		['stored.zip', () => zipData('zip -q0'), async () => ({})],
		['deflated.zip', () => zipData('zip -q'), async () => ({})],
		['zipcrypto.zip', () => zipData(`zip -qP ${SECRET}`), password],
		['aes.zip', () => zipData(`7z a -mem=AES256 -p${SECRET}`), password],
		['compressed.csv.pgp', () => pgpMessage(), keys],
		['uncompressed.csv.pgp', () => pgpMessage('-z', '0'), keys],
	])('%s', async (name, make, secrets) => {
		const { whole, records, bits } = await make();
		const files = Object.fromEntries(bits.map((bit) => [`${bit}-${name}`, flipped(whole, bit)]));
		const folder = n8n.folder({ ...files, [name]: whole });
		const watcher = watchingAll({
			folder,
			...(await secrets()),
			options: { includeSource: true },
		});
		const id = await n8n.publish(workflow([watcher, sink()]));
		await untilEnded(folder, Object.keys(files).length, 'Failure');
		await untilEnded(folder, 1);
		const sources = delivered(await n8n.unpublish(id)).map(
			({ _source }) => _source.file.split('/')[0],
		);
		expect(sources).toEqual(Array(records).fill(name));
	});
});

describe('faults', () => {
	const expectNoSecret = (...things) => {
		const text = JSON.stringify(things) + n8n.daemon.log;
		for (const secret of [SECRET, us.privateKey.split('\n')[12]]) {
			expect(text).not.toContain(secret);
		}
	};

	test('the Trigger sets each bad file aside with its own message, even under the delete rule', async () => {
		const cases = [
			[gpg.encrypt(ROWS, stranger, bank), /encrypted to another key/],
			[gpg.encrypt(ROWS, us), /is not signed/],
			[gpg.encrypt(ROWS, us, stranger), /not the partner's/],
			[gpg.encrypt(ROWS, us, bank).subarray(0, -9), /cut off/],
			[flipped(gpg.encrypt(ROWS, us, bank), 8 * 400), /damaged/],
			[ROWS, /not a PGP message/],
		];
		const folder = n8n.folder(
			Object.fromEntries(cases.map(([bytes], index) => [`${index}.csv.pgp`, bytes])),
		);
		const watcher = watchingAll({
			folder,
			...(await keys()),
			postProcessing: 'delete',
			options: { deleteFailures: true },
		});
		const id = await n8n.publish(workflow([watcher, sink()]));
		await untilEnded(folder, cases.length, 'Failure');
		await n8n.failuresOf(id, cases.length);
		const executions = await n8n.unpublish(id);
		expect(executions.map(errorOf).sort()).toEqual(
			cases.map(([, message]) => expect.stringMatching(message)),
		);
		expect(delivered(executions)).toEqual([]);
		expectNoSecret(executions, tree(folder));
	});

	test('a wrong passphrase leaves the file where it is, until the credential is mended', async () => {
		const folder = n8n.folder({ 'a.csv.pgp': gpg.encrypt(ROWS, us, bank) });
		const given = await keys({ ...credentialOf(us, bank), passphrase: `${SECRET}!` });
		const id = await n8n.publish(workflow([watchingAll({ folder, ...given }), sink()]));
		const [report] = await n8n.failuresOf(id, 1);
		expect(errorOf(report)).toContain('passphrase does not unlock');
		expect(archivedIn(folder)).toEqual([]);
		const { id: credentialId, name } = given.credentials.flatFilePgpApi;
		await n8n.client.call('PATCH', `/credentials/${credentialId}`, {
			name,
			type: 'flatFilePgpApi',
			data: credentialOf(us, bank),
		});
		await untilEnded(folder, 1);
		expect(delivered(await n8n.unpublish(id))).toEqual(RECORDS);
		expectNoSecret(report);
	});

	test("Read gives no record of a bad file, also with 'Max Records'", async () => {
		const zip = zipOf({ 'a.csv': numberedRows(100_000) }, 'zip -q0 out.zip a.csv');
		const folder = n8n.folder({
			'bad.zip': flipped(zip, 8e6),
			'locked.zip': zipOf({ 'a.csv': ROWS }, AES),
		});
		const run = (given) => n8n.run(workflow([start(), read({ folder, ...given })]));
		expect(errorOf(await run({ fileName: 'bad.zip', options: { maxRecords: 1 } }))).toMatch(
			/^bad.zip\/a.csv: it is damaged/,
		);
		const wrong = await run({ fileName: 'locked.zip', ...(await password(`${SECRET}?`)) });
		expect(errorOf(wrong)).toMatch(/^locked.zip\/a.csv: the password is wrong/);
		expectNoSecret(wrong);
	});

	test('Write refuses, and leaves nothing', async () => {
		const folder = n8n.folder({ 'in.csv': ROWS });
		for (const [given, message] of [
			[{ fileName: 'x.csv.zip', ifExists: 'append' }, /Nothing can be appended/],
			[{ fileName: 'x.csv.pgp', ifExists: 'append', ...(await keys()) }, /Nothing can be appended/],
			[{ fileName: 'x.xlsx' }, /name of a workbook/],
			[{ fileName: 'x.csv.pgp' }, /Set 'Encryption' to PGP/],
			[
				{ fileName: 'x.csv.pgp', ...(await keys(credentialOf(us, expired))) },
				/expired on 2020-12-31/,
			],
		]) {
			const draft = workflow([
				start(),
				read({ folder, fileName: 'in.csv' }),
				write({ folder, ...given }),
			]);
			expect(errorOf(await n8n.run(draft))).toMatch(message);
		}
		expect(readdirSync(folder)).toEqual(['in.csv']);
	});
});

test("the credential's test gives each key's user, fingerprint and expiry", async () => {
	const tested = (data) => n8n.testCredential('flatFilePgpApi', data);
	const oneLine = { ...credentialOf(us, bank), privateKey: us.privateKey.replaceAll('\n', ' ') };
	const message = expect.stringContaining(
		`Partner key: Bank <bank@example.com>, ${bank.fingerprint.match(/..../g).join(' ')}, never expires`,
	);
	expect(await tested(oneLine)).toEqual({ status: 'OK', message });
	expect(await tested({ ...oneLine, showKeys: true })).toEqual({ status: 'Error', message });
	expect(await tested(credentialOf(us, expired))).toEqual({
		status: 'Error',
		message: expect.stringContaining('expired on 2020-12-31'),
	});
});

test('after kill -9 in the middle of a member, the Trigger goes on there, and no plain text is left', async () => {
	// Large enough for a working copy on disk.
	const rows = (first) =>
		`id,name\n${upTo(1000)
			.map((n) => `${first + n},decrypted-row${' '.repeat(5000)}\n`)
			.join('')}`;
	const zip = zipOf({ 'a.csv': rows(0), 'b.csv': rows(1000) }, 'zip -q0 out.zip a.csv b.csv');
	const folder = n8n.folder({ 'in.zip.pgp': gpg.encrypt(zip, us, bank) });
	const system = await endpoint((_, call) => (call === 13 ? NEVER : true));
	await n8n.publish(
		workflow([watchingAll({ folder, ...(await keys()) }), system.step('Load', IDS)]),
	);
	await until('the second member', () => system.calls === 13);
	const workingCopies = String(runAmong(folder, `ls -l /proc/${n8n.daemon.pid}/fd`)).match(
		/flat-file-\S+\.tmp.*/g,
	);
	await n8n.daemon.stop('SIGKILL');
	expect(workingCopies).toEqual([expect.stringContaining('(deleted)')]);
	expect(archivedIn(folder)).toEqual([]);
	const search = `grep -rlaF decrypted-row . ${folder} --exclude='database.sqlite*' || true`;
	expect(String(runAmong(n8n.userFolder, search))).toBe('');
	await n8n.daemon.start();
	await untilEnded(folder, 1);
	expect(system.accepted.flat()).toEqual(upTo(2000));
});
