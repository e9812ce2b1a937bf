import {
	cpSync,
	existsSync,
	readFileSync,
	readdirSync,
	rmSync,
	symlinkSync,
	writeFileSync,
} from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { parse } from 'flatted';
import { outputOf } from '../../scripts/n8n/client';
import {
	node,
	postProcess,
	read,
	set,
	start,
	trigger,
	workflow,
	write,
} from '../../scripts/n8n/workflows';
import { run, until } from '../../scripts/processes';
import { handOver } from '../../scripts/servers/account';
import { numberedRows, put, scratch, tree } from '../support/disk';
import { useServer } from '../support/servers';
import { DONE, example, useN8n } from './harness';

const n8n = useN8n();

const SOURCES = { 'a.csv': 'n\n1\n2\n', 'b.csv': 'n\n3\n' };
const BAD = { ...SOURCES, 'c.csv': 'n\nthree\n' };
const archived = (files, status = 'Success') =>
	Object.fromEntries(
		Object.entries(files).map(([name, text]) => [
			`${DONE}/${name.replace('.', `-${status}.`)}`,
			text,
		]),
	);
const OUTPUT = { 'out/all.txt': 'n,twice\r\n1,2\r\n2,4\r\n3,6\r\n' };
/** Fails on a value that is not a number. */
const double = (given) =>
	set('Double', 'twice', '={{ isNaN($json.n) ? "no" : $json.n * 2 }}', given);
const readAll = (folder, given) => read({ folder, fileName: '*.csv', ...given });
const writeAll = (folder, given) => write({ folder, fileName: 'out/all.txt', ...given });
const errorOf = ({ result: { error } }) => `${error?.message} | ${error?.description}`;

describe('the main job', () => {
	const schedule = () =>
		node('Schedule', 'scheduleTrigger', 1.2, {
			rule: { interval: [{ field: 'seconds', secondsInterval: 1 }] },
		});
	const straight = (folder) =>
		workflow([schedule(), readAll(folder), double(), writeAll(folder), postProcess()]);
	const looping = (isInside) => (folder) => {
		const [loop, writer] = [node('Loop', 'splitInBatches', 3, { batchSize: 1 }), writeAll(folder)];
		return isInside
			? workflow([schedule(), readAll(folder), loop, 1, double(), writer, postProcess(), loop])
			: workflow(
					[schedule(), readAll(folder), loop, 1, double(), writer, loop],
					[loop, 0, postProcess()],
				);
	};

	describe.each([
		['straight', straight],
		['with Post-Process after a loop', looping(false)],
		['with Post-Process inside a loop', looping(true)],
	])('%s', (_, build) => {
		test('on its schedule, turns a folder into one file and archives the sources', async () => {
			const folder = n8n.folder(SOURCES);
			const id = await n8n.publish(build(folder));
			await until(
				'two runs',
				async () =>
					(await n8n.client.executionsOf(id)).filter(({ status }) => status === 'success').length >=
					2,
			);
			await n8n.client.unpublish(id);
			expect(tree(folder)).toEqual({ ...archived(SOURCES), ...OUTPUT });
		});

		test('with a failing step, leaves every source in place', async () => {
			const folder = n8n.folder(BAD);
			expect((await n8n.run(build(folder))).status).toBe('error');
			expect(tree(folder)).toMatchObject(BAD);
			expect(existsSync(`${folder}/${DONE}`)).toBe(false);
		});
	});

	test('an error branch that takes every item leaves the sources in place', async () => {
		const folder = n8n.folder({ 'c.csv': BAD['c.csv'] });
		const step = double({ onError: 'continueErrorOutput' });
		const execution = await n8n.run(
			workflow(
				[start(), readAll(folder), step, writeAll(folder), postProcess()],
				[step, 1, node('Alert', 'noOp', 1)],
			),
		);
		expect([outputOf(execution, 'Alert').length, tree(folder)]).toEqual([
			1,
			{ 'c.csv': BAD['c.csv'] },
		]);
	});

	test.each([
		[SOURCES, OUTPUT],
		[BAD, { ...archived(BAD, 'Failure'), ...OUTPUT }],
	])(
		'with an error branch, delete takes only files of which no item failed',
		async (files, left) => {
			const folder = n8n.folder(files);
			const step = double({ onError: 'continueErrorOutput' });
			const paths = [
				[
					start(),
					readAll(folder),
					step,
					writeAll(folder),
					postProcess({ postProcessing: 'delete' }),
				],
				[step, 1, postProcess({ status: 'failure' }, 'Aside')],
			];
			expect((await n8n.run(workflow(...paths))).status).toBe('success');
			expect(tree(folder)).toEqual(left);
		},
	);
});

describe('Read', () => {
	const RAGGED = { 'a.csv': 'Title\n\nid;v\n1;x\n2\n3;y;z\n' };

	test('stops at a mismatch, and says where and what to change', async () => {
		expect(errorOf(await n8n.run(workflow([start(), readAll(n8n.folder(RAGGED))])))).toMatch(
			/^a.csv, line 5: .* \| .*'Field Delimiter'.*1 more record was rejected/,
		);
	});

	test('can deliver the good records, archive as Failure and then fail', async () => {
		const folder = n8n.folder(RAGGED);
		const reader = readAll(folder, { onRejected: 'output', options: { includeSource: true } });
		const execution = await n8n.run(
			workflow([start(), reader, postProcess({ options: { failOnRejected: true } })]),
		);
		expect(outputOf(execution, 'Read')).toEqual([
			{ id: '1', v: 'x', _source: { entity: 'Read', file: 'a.csv', line: 4 } },
		]);
		expect(outputOf(execution, 'Read', 1)[0]).toEqual({
			file: 'a.csv',
			line: 5,
			field: null,
			reason: 'fieldCount',
			message: expect.any(String),
			raw: '2',
		});
		expect(execution.result.runData.Read[0].hints[0].message).toBe(
			'a.csv: detected semicolon as the delimiter, skipped 2 lines above the header',
		);
		expect(errorOf(execution)).toMatch(/a.csv, line 5.*1 more record/);
		expect(tree(folder)).toEqual(archived(RAGGED, 'Failure'));
	});

	test('reads a file once however many items ask, and empty files do not use up Max Files', async () => {
		const folder = n8n.folder({ '0.csv': 'n\n', ...SOURCES });
		const execution = await n8n.run(
			workflow([
				start(),
				readAll(folder),
				read({ folder, fileName: '={{ "*.csv" }}', options: { maxFiles: 1 } }, 'Again'),
			]),
		);
		expect(outputOf(execution, 'Again')).toEqual([{ n: '1' }, { n: '2' }]);
	});

	test('waits for a marker, which goes with its file', async () => {
		const folder = n8n.folder({ ...SOURCES, 'b.csv.done': '' });
		await n8n.run(
			workflow([
				start(),
				readAll(folder, { options: { doneMarker: '.done' } }),
				postProcess({ postProcessing: 'delete' }),
			]),
		);
		expect(Object.keys(tree(folder))).toEqual(['a.csv']);
	});

	test('refuses a bad layout before it looks for a file', async () => {
		const reader = readAll('nowhere', {
			fieldsMode: 'json',
			fieldsJson: '[{"name":"a","type":"money"}]',
		});
		expect(errorOf(await n8n.run(workflow([start(), reader])))).toMatch(
			/Field 'a' has type "money"/,
		);
	});

	test('stops when cancelled', async () => {
		const folder = n8n.folder(SOURCES);
		const id = await n8n.client.addWorkflow(
			workflow([start(), readAll(folder, { options: { stableSeconds: 600 } }), postProcess()]),
		);
		const executionId = await n8n.client.begin(id, 'Start');
		await n8n.client.call('POST', `/executions/${executionId}/stop`);
		expect((await n8n.client.finished(executionId)).status).toBe('canceled');
		expect(tree(folder)).toEqual(SOURCES);
	});
});

describe('Write', () => {
	test('groups items by name, packs, marks, and lists what it made', async () => {
		const folder = n8n.folder(SOURCES);
		const writer = write({
			folder,
			fileName: '={{ $json.n % 2 ? "odd" : "./even" }}.csv.gz',
			options: { doneMarker: '.ok' },
		});
		const execution = await n8n.run(
			workflow([start(), readAll(folder), writer, write({ operation: 'getCreated' }, 'Created')]),
		);
		expect(outputOf(execution, 'Write')[0]).toEqual({
			file: 'odd.csv.gz',
			records: 2,
			bytes: readFileSync(`${folder}/odd.csv.gz`).length,
			formulasGuarded: 0,
		});
		expect(String(gunzipSync(readFileSync(`${folder}/odd.csv.gz`)))).toBe('n\r\n1\r\n3\r\n');
		expect(readdirSync(folder).filter((name) => name.endsWith('.ok'))).toEqual([
			'even.csv.gz.ok',
			'odd.csv.gz.ok',
		]);
		expect(outputOf(execution, 'Created').map(({ file }) => file)).toEqual([
			'even.csv.gz',
			'odd.csv.gz',
		]);
	});

	test('writes no file if one of several cannot be written', async () => {
		const files = { ...SOURCES, '3.txt': 'old' };
		const folder = n8n.folder(files);
		expect(
			errorOf(
				await n8n.run(
					workflow([start(), readAll(folder), write({ folder, fileName: '={{ $json.n }}.txt' })]),
				),
			),
		).toMatch(/3.txt already exists/);
		expect(tree(folder)).toEqual(files);
	});

	test('a retry does not append twice', async () => {
		const folder = n8n.folder(SOURCES);
		const writer = write({
			folder,
			fileName: '={{ $json.n }}.txt',
			ifExists: 'append',
			onError: 'continueRegularOutput',
			retryOnFail: true,
			fieldsMode: 'json',
			fieldsJson: '={{ $json.n == 1 ? "[" : JSON.stringify([{ name: "n" }]) }}',
		});
		await n8n.run(workflow([start(), readAll(folder), writer]));
		expect(tree(folder)).toEqual({ ...SOURCES, '2.txt': 'n\r\n2\r\n', '3.txt': 'n\r\n3\r\n' });
	});

	test('a loop continues the file it began, under a name that is new each time', async () => {
		const folder = n8n.folder(SOURCES);
		const loop = node('Loop', 'splitInBatches', 3, { batchSize: 2 });
		await n8n.run(
			workflow([
				start(),
				readAll(folder),
				loop,
				1,
				write({ folder, fileName: 'out/[GUID]-[fff].csv', ifExists: 'keepBoth' }),
				loop,
			]),
		);
		expect(Object.values(tree(`${folder}/out`))).toEqual(['n\r\n1\r\n2\r\n3\r\n']);
	});

	test('records travel through a binary field', async () => {
		const execution = await n8n.run(
			workflow([
				start(),
				readAll(n8n.folder(SOURCES)),
				write({ location: 'binary', fileName: 'x.tsv.gz', delimiter: 'tab' }),
				read({ location: 'binary' }, 'Back'),
			]),
		);
		expect(outputOf(execution, 'Back')).toEqual(outputOf(execution, 'Read'));
	});

	test.each([
		['binary', Buffer.alloc(3e6, Buffer.from([0, 255, 13, 26, 200])), 'a.gz'],
		['text', Buffer.from('Grüße\r\n\n"x'), 'a.txt'],
	])('%s content is copied exactly, and archived', async (fileFormat, bytes, name) => {
		const folder = n8n.folder({ [name]: bytes });
		await n8n.run(
			workflow([
				start(),
				read({ folder, fileName: name, fileFormat }),
				write({ folder, fileName: '=copy/{{ $json.file }}', fileFormat }),
				postProcess({ postProcessing: 'delete' }),
			]),
		);
		expect([readdirSync(folder), readFileSync(`${folder}/copy/${name}`).equals(bytes)]).toEqual([
			['copy'],
			true,
		]);
	});
});

describe('Post-Process', () => {
	test.each([
		[
			'was read in part',
			(folder) => [readAll(folder, { fileName: 'a.csv', options: { maxRecords: 1 } })],
			/a.csv was read only in part/,
		],
		[
			'has changed',
			(folder) => [
				readAll(folder, { fileName: 'a.csv' }),
				write({ folder, fileName: 'a.csv', ifExists: 'append' }),
			],
			/a.csv has changed/,
		],
		['was never read', () => [], /No Read node has noted/],
	])('refuses a file that %s', async (_, steps, message) => {
		const folder = n8n.folder(SOURCES);
		expect(errorOf(await n8n.run(workflow([start(), ...steps(folder), postProcess()])))).toMatch(
			message,
		);
		expect(readdirSync(folder)).toEqual(['a.csv', 'b.csv']);
	});

	test('goes by entity, or by name', async () => {
		const folder = n8n.folder(BAD);
		const steps = [
			read({ folder, fileName: 'a.csv' }),
			read({ folder, fileName: 'b.csv', options: { entityName: 'B' } }, 'Second'),
			postProcess({ options: { entityName: 'B' } }),
		];
		const execution = await n8n.run(
			workflow([
				start(),
				...steps,
				postProcess({ files: 'byName', folder, fileName: 'c*', postProcessing: 'delete' }, 'Named'),
			]),
		);
		expect(outputOf(execution, 'PostProcess')).toEqual([
			{
				file: 'b.csv',
				action: 'move',
				movedTo: `${folder}/${DONE}/b-Success.csv`,
				status: 'Success',
				records: 1,
				rejected: 0,
			},
		]);
		expect(Object.keys(tree(folder))).toEqual([`${DONE}/b-Success.csv`, 'a.csv']);
	});

	test('still knows its files after the execution was parked', async () => {
		const folder = n8n.folder(SOURCES);
		const id = await n8n.client.addWorkflow(
			workflow([
				start(),
				readAll(folder),
				node('Wait', 'wait', 1.1, { resume: 'webhook', webhookId: 'parked' }),
				postProcess(),
			]),
		);
		const executionId = await n8n.client.begin(id, 'Start');
		const { data } = await until('the wait', async () => {
			const execution = await n8n.client.call('GET', `/executions/${executionId}`);
			return execution.status === 'waiting' && execution;
		});
		await fetch(
			`${n8n.client.url}/webhook-waiting/${executionId}?signature=${parse(data).resumeToken}`,
		);
		await n8n.client.finished(executionId, 20);
		expect(tree(folder)).toEqual(archived(SOURCES));
	});
});

test("local files are refused exactly where n8n's own node refuses them", async () => {
	const outside = scratch({ 'a.csv': 'n\n1\n' });
	const inside = n8n.folder({
		'a.csv': 'n\n1\n',
		'.git/a.csv': 'n\n1\n',
		'.github/a.csv': 'n\n1\n',
	});
	symlinkSync(outside, `${inside}/out`);
	symlinkSync(inside, `${outside}/in`);
	put(`${n8n.userFolder}/.n8n`, { 'a.csv': 'n\n1\n' });
	const verdicts = [];
	for (const folder of [
		inside,
		`${inside}/.github`,
		`${outside}/in`,
		outside,
		`${inside}/out`,
		`${inside}/.git`,
		`${n8n.userFolder}/.n8n`,
	]) {
		const succeeds = async (...nodes) => (await n8n.run(workflow(nodes))).status === 'success';
		const own = await succeeds(
			start(),
			node('Own', 'readWriteFile', 1, { fileSelector: `${folder}/a.csv` }),
		);
		const attempts = [
			[trigger({ folder, fileName: 'a.csv' })],
			[start(), readAll(folder)],
			[
				start(),
				write({
					folder,
					fileName: 'w.txt',
					ifExists: 'overwrite',
					fileFormat: 'text',
					content: 'w',
				}),
			],
			[start(), postProcess({ files: 'byName', folder, fileName: 'w*', postProcessing: 'delete' })],
		];
		for (const nodes of attempts) {
			expect([folder, nodes.at(-1).name, await succeeds(...nodes)]).toEqual([
				folder,
				nodes.at(-1).name,
				own,
			]);
		}
		verdicts.push(own);
	}
	expect(verdicts).toEqual([true, true, true, false, false, false, false]);
	const moving = await n8n.run(
		workflow([start(), readAll(inside), postProcess({ moveTo: `${outside}/` })]),
	);
	expect([errorOf(moving), existsSync(`${inside}/a.csv`)]).toEqual([
		expect.stringMatching(/not allowed/),
		true,
	]);
});

describe.each(['vsftpd-explicit', 'openssh'])('over %s', (kind) => {
	const server = useServer(kind);
	const given = async (folder, files) => {
		put(`${server.root}/${folder}`, files);
		await handOver(server.root);
	};

	test('files are read, written and archived', async () => {
		await given('in', SOURCES);
		const there = await n8n.reach(server);
		const execution = await n8n.run(
			workflow([
				start(),
				readAll('in', there),
				double(),
				writeAll('in', there),
				postProcess(there),
			]),
		);
		expect([execution.result.error, tree(`${server.root}/in`)]).toEqual([
			undefined,
			{ ...archived(SOURCES), ...OUTPUT },
		]);
	});

	test('Post-Process refuses another server, and a read-only credential', async () => {
		await given('kept', SOURCES);
		const there = await n8n.reach(server, { access: 'readOnly' });
		expect(
			errorOf(await n8n.run(workflow([start(), readAll('kept', there), postProcess()]))),
		).toMatch(/was read from s?ftp:.*this node works on local/);
		expect(
			errorOf(await n8n.run(workflow([start(), readAll('kept', there), postProcess(there)]))),
		).toMatch(/read-only/);
		expect(tree(`${server.root}/kept`)).toEqual(SOURCES);
	});

	test('the credential test tells good from bad', async () => {
		const tested = async (changes) => {
			const { [server.credentialType]: stored } = (await n8n.reach(server)).credentials;
			return n8n.client.call('POST', '/credentials/test', {
				credentials: {
					...stored,
					type: server.credentialType,
					data: { ...server.credential, ...changes },
				},
			});
		};
		expect(await tested()).toMatchObject({ status: 'OK' });
		expect(await tested({ caCertificate: '', hostKeyFingerprint: '' })).toEqual({
			status: 'Error',
			message: expect.stringContaining(server.credential.hostKeyFingerprint ?? 'not trusted'),
		});
	});

	test('the File Name list browses the folder', async () => {
		await given('shelf', { ...SOURCES, 'sub/c.csv': '' });
		const { location, credentials } = await n8n.reach(server);
		const browse = async (filter) => {
			const request = {
				nodeTypeAndVersion: { name: read().type, version: 1 },
				path: 'parameters.fileName',
				methodName: 'listFiles',
				currentNodeParameters: { location, folder: 'shelf' },
				credentials,
				filter,
			};
			return (
				await n8n.client.call('POST', '/dynamic-node-parameters/resource-locator-results', request)
			).results.map(({ value }) => value);
		};
		expect([await browse(), await browse('B'), await browse('sub/')]).toEqual([
			['a.csv', 'b.csv'],
			['b.csv'],
			['sub/c.csv'],
		]);
	});
});

describe('a slow transfer', () => {
	const server = useServer('vsftpd', { moreConfig: ['anon_max_rate=100000'] });

	test.each(['reading', 'writing'])(
		'logs its progress while %s, and stops when cancelled',
		async (doing) => {
			const files = { 'a.csv': numberedRows(doing === 'reading' ? 300_000 : 1) };
			put(`${server.root}/${doing}`, files);
			await handOver(server.root);
			const there = await n8n.reach(server);
			const large = () =>
				read({ folder: n8n.folder({ a: Buffer.alloc(1e8) }), fileName: 'a', fileFormat: 'binary' });
			const steps =
				doing === 'reading'
					? [readAll(doing, there), postProcess(there)]
					: [
							large(),
							write({
								...there,
								folder: doing,
								fileName: 'a.csv',
								ifExists: 'overwrite',
								fileFormat: 'binary',
							}),
						];
			const executionId = await n8n.client.begin(
				await n8n.client.addWorkflow(workflow([start(), ...steps])),
				'Start',
			);
			await until('a line in the log', () =>
				new RegExp(`${doing} a.csv, [\\d.]+ MiB so far`).test(n8n.daemon.log),
			);
			await n8n.client.call('POST', `/executions/${executionId}/stop`);
			const connections = async () =>
				(await run('ps', ['-A', '-o', 'ppid=']))
					.split(/\s+/)
					.filter((parent) => +parent === server.daemon.pid);
			// After an upload, the server is busy for a while with what it had already been sent.
			const hasStopped = async () =>
				doing === 'reading'
					? (await connections()).length === 0
					: readdirSync(`${server.root}/${doing}`).length === 1;
			await until('the transfer to stop', hasStopped, 15);
			expect(tree(`${server.root}/${doing}`)).toEqual(files);
		},
	);
});

describe.each(['examples', 'test/fixtures/0.1.0/workflows'])('the workflows in %s', (source) => {
	const [ftps, sftp] = [useServer('vsftpd-explicit'), useServer('openssh')];
	const load = (name) => example(name, source);
	const withCredential = async (name, server) => {
		const draft = load(name);
		const { location, credentials } = await n8n.reach(server);
		for (const each of draft.nodes) {
			if (each.parameters.location === location) each.credentials = credentials;
		}
		return draft;
	};
	beforeEach(() => {
		for (const name of ['orders', 'totals', 'payments', 'rejected']) {
			rmSync(`${n8n.files}/${name}`, { recursive: true, force: true });
		}
		cpSync('examples/files', n8n.files, { recursive: true });
	});

	test('the scheduled import sets a bad file aside, then imports the rest', async () => {
		writeFileSync(`${n8n.files}/orders/bad.csv`, 'date,quantity,price\n2027-01-01,many,1\n');
		expect(errorOf(await n8n.run(load('scheduled-import')))).toMatch(/bad.csv, line 2: 'quantity'/);
		expect(Object.keys(tree(`${n8n.files}/orders`))).toEqual([
			`${DONE}/bad-Failure.csv`,
			'orders-north.csv',
			'orders-south.csv',
		]);
		expect(outputOf(await n8n.run(load('scheduled-import')), 'Archive')).toHaveLength(2);
		expect(Object.values(tree(`${n8n.files}/totals`))).toEqual([
			expect.stringContaining('00902,2027-01-05,Café table,1,129.9,129.9\r\n'),
		]);
	});

	test('the payment file comes out byte for byte', async () => {
		const records = outputOf(await n8n.run(load('payment-file')), 'Read Payments');
		expect([new Set(records.map(({ _type }) => _type)).size, records[4].amount]).toEqual([
			5,
			'0.07',
		]);
		expect(readFileSync(`${n8n.files}/payments/copy.ach`)).toEqual(
			readFileSync('examples/files/payments/payroll.ach'),
		);
	});

	test('the fixed-width export reaches the server', async () => {
		await n8n.run(await withCredential('fixed-width-export', ftps));
		expect(Object.values(tree(`${ftps.root}/inbound`))).toEqual([
			'',
			expect.stringMatching(/^00417 {3}20270104Hinge, brass {8}00012000000345\r\n/),
		]);
	});

	test('the SFTP drop is archived, with its rejections saved', async () => {
		put(sftp.root, { 'drop/big.csv': `${numberedRows(12_000)}x,y\n` });
		await handOver(sftp.root);
		const id = await n8n.publish(await withCredential('sftp-drop', sftp));
		await until('the archive', () => existsSync(`${sftp.root}/drop/${DONE}/big-Failure.csv`));
		await n8n.client.unpublish(id);
		expect(tree(`${n8n.files}/rejected`)).toEqual({
			'big.csv-rejected.csv': expect.stringMatching(/\r\nbig.csv,12002,id,type,.*"x,y"\r\n$/),
		});
	});

	test('the form upload is inspected and read', async () => {
		const draft = load('form-upload');
		const id = await n8n.publish(draft);
		const body = new FormData();
		body.set('field-0', new Blob(['zip;sum\n01067;1,5\n']), 'upload.csv');
		await fetch(`${n8n.client.url}/form/${draft.nodes[0].webhookId}`, { method: 'POST', body });
		const execution = await n8n.client.finished(
			(await until('the run', async () => (await n8n.client.executionsOf(id))[0])).id,
		);
		await n8n.client.unpublish(id);
		expect(outputOf(execution, 'Read as Inspected')).toEqual([{ zip: '01067', sum: 1.5 }]);
	});
});
