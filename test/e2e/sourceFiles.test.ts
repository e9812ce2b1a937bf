import { appendFileSync, existsSync, linkSync, mkdirSync, rmSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { outputOf } from '../../scripts/n8n/client';
import {
	condition,
	node,
	postProcess,
	read,
	start,
	trigger,
	workflow,
	write,
} from '../../scripts/n8n/workflows';
import { until } from '../../scripts/processes';
import { DONE, untilArchived, untilLetGo } from '../support/archive';
import { numberedRows, put, tree } from '../support/disk';
import { useServer } from '../support/servers';
import { NEVER, endpoint, useN8n } from './harness';
import {
	DELETE,
	MOVE,
	WAYS,
	appending,
	linesIn,
	onServer,
	overlapAndEndTests,
	untilHeld,
} from './pickups';
import { checkPlan, randomPlans } from './randomWorkflows';
import { BAD, SOURCES, archived, double, errorOf, readAll } from './samples';
import { callOf, dropAll, failing, loopOver, noOp, parking } from './steps';

const n8n = useN8n();
const sftp = useServer('openssh');

function local(files) {
	const folder = n8n.folder(files);
	return { disk: folder, at: { folder } };
}

const onSftp = onServer(n8n, sftp);

const hintsOf = ({ result }) =>
	Object.values(result.runData).flatMap((runs) =>
		runs.flatMap(({ hints = [] }) => hints.map(({ message }) => message)),
	);

describe('an upload that is under way', () => {
	test.concurrent.each(WAYS)('waits under %s, at a steady 1 Mbit/s to SFTP', async (_, way) => {
		const [{ disk, at }, sink] = [await onSftp({ 'a.csv': '' }), n8n.folder()];
		const id = await n8n.client.addWorkflow(
			workflow([start(), ...way(at, DELETE, appending(sink))]),
		);
		const run = () => n8n.runStored(id);
		const rows = numberedRows(40_000);
		const uploading = (async () => {
			for (let sent = 0; sent < rows.length; await sleep(100)) {
				appendFileSync(`${disk}/a.csv`, rows.slice(sent, (sent += 12_500)));
			}
		})();
		const early = await run();
		await uploading;
		expect(early.status).toBe('success');
		await run();
		expect([linesIn(sink).length, tree(disk)]).toEqual([40_000, {}]);
	});

	/** Begins an upload, and resolves to what sends its rest after a pause. */
	async function beginUpload(folder) {
		// A real upload keeps its file open, wherever that is moved.
		const upload = await open(`${folder}/a.csv`, 'w');
		await upload.write('id,amount\n1,990\n2,12');
		return async () => {
			await sleep(25_000);
			await upload.write('50\n');
			await upload.close();
		};
	}

	test.concurrent('waits for Read, though it pauses for 25 s', async () => {
		const [folder, sink] = [n8n.folder(), n8n.folder()];
		const draft = workflow([start(), readAll(folder, DELETE), appending(sink)]);
		const finishUpload = await beginUpload(folder);
		const { executionId } = await n8n.begin(draft);
		await finishUpload();
		const early = await n8n.client.finished(executionId);
		expect(hintsOf(early)).toContainEqual(expect.stringMatching(/a.csv: .*still being written/));
		await n8n.run(draft);
		expect([linesIn(sink), tree(folder)]).toEqual([['1,990', '2,1250'], {}]);
	});

	test.concurrent('waits for the Trigger, though it pauses for 25 s', async () => {
		const [folder, sink] = [n8n.folder(), n8n.folder()];
		const watcher = trigger({ folder, fileName: '*.csv', pollSeconds: 1 });
		const id = await n8n.publish(workflow([watcher, appending(sink)]));
		const finishUpload = await beginUpload(folder);
		await finishUpload();
		await untilArchived(folder, 'a-Success.csv');
		await n8n.client.unpublish(id);
		expect(linesIn(sink)).toEqual(['1,990', '2,1250']);
	});
});

describe('on local disk', () => overlapAndEndTests(n8n, local));
describe('on SFTP', () => overlapAndEndTests(n8n, onSftp));

describe.each(WAYS)('with %s', (_, way) => {
	const run = (folder, rule, ...steps) =>
		n8n.run(workflow([start(), ...way({ folder }, rule, ...steps)]));

	test('a record that a later Read rejects makes its archive a Failure', async () => {
		const folder = n8n.folder({ 'a.csv.gz': gzipSync('id,v\n1,x\n2\n') });
		const at = { folder, fileName: '*.gz', fileFormat: 'binary' };
		const steps = [
			node('Unpack', 'compression', 1.1, { operation: 'decompress' }),
			read({ location: 'binary', binaryPropertyName: 'file_0', onRejected: 'output' }, 'Parse'),
		];
		const execution = await n8n.run(workflow([start(), ...way(at, DELETE, ...steps)]));
		expect([outputOf(execution, 'Parse').length, Object.keys(tree(folder))]).toEqual([
			1,
			[`${DONE}/a.csv-Failure.gz`],
		]);
	});

	test.each([
		['a pinned node', { pinData: { Step: [{ json: { n: 'old' } }] } }, {}, undefined],
		['a deactivated node', {}, { disabled: true }, undefined],
		['a partial run', {}, {}, true],
	])('%s changes nothing, and the node says what it would do', async (_, more, step, isPartial) => {
		const folder = n8n.folder(SOURCES);
		const steps = way({ folder }, DELETE, node('Step', 'noOp', 1, step));
		const { executionId } = await n8n.begin(
			{ ...workflow([start(), ...steps]), ...more },
			isPartial && steps.at(-1).name,
		);
		expect(hintsOf(await n8n.client.finished(executionId))).toContainEqual(
			expect.stringMatching(/a.csv and 1 more file: Nothing was changed.*would delete it/),
		);
		expect(tree(folder)).toEqual(SOURCES);
	});

	test('a file is archived though a Filter drops every item', async () => {
		const folder = n8n.folder(SOURCES);
		await run(folder, MOVE, dropAll());
		expect(tree(folder)).toEqual(archived(SOURCES));
	});

	test('a file with only a header is moved, even under Delete', async () => {
		const files = { 'a.csv': 'n,m\n' };
		const folder = n8n.folder(files);
		await run(folder, DELETE);
		expect(tree(folder)).toEqual(archived(files));
	});

	test('the pattern * leaves unfinished, hidden and excluded files alone', async () => {
		const names = ['b.csv.part', 'c.csv.filepart', '.d.csv.Xa91kQ', '~$e.csv', 'f_draft.csv'];
		const others = Object.fromEntries(names.map((name) => [name, 'n\n9\n']));
		const folder = n8n.folder({ 'a.csv': 'n\n1\n', ...others });
		const at = { folder, fileName: '*', options: { exclude: 'x, *_DRAFT.*' } };
		const execution = await n8n.run(workflow([start(), ...way(at, DELETE)]));
		expect([outputOf(execution, 'Read'), tree(folder)]).toEqual([[{ n: '1' }], others]);
	});

	test.each([
		['archive', ['archive/a.csv', 'archive/b.csv']],
		['archive/', ['archive/a.csv', 'archive/b.csv']],
		['[File]-[Status][Ext]', ['a-Success.csv', 'b-Success.csv']],
		['[Status]/', ['Success/a.csv', 'Success/b.csv']],
	])('what is moved to %s is not read again', async (moveTo, names) => {
		const folder = n8n.folder(SOURCES);
		const at = { folder, options: { recursive: true } };
		const id = await n8n.client.addWorkflow(workflow([start(), ...way(at, { ...MOVE, moveTo })]));
		const records = async () => outputOf(await n8n.runStored(id), 'Read').length;
		expect([await records(), await records()]).toEqual([3, 0]);
		expect(Object.keys(tree(folder)).filter((name) => name.endsWith('.csv'))).toEqual(names);
		put(folder, { 'sent-Success.csv': 'n\n4\n' });
		expect(await records()).toBe(1);
	});

	test('a move that a crash left in both places is finished', async () => {
		const folder = n8n.folder(SOURCES);
		mkdirSync(`${folder}/${DONE}`, { recursive: true });
		linkSync(`${folder}/a.csv`, `${folder}/${DONE}/a-Success.csv`);
		expect(outputOf(await run(folder, MOVE), 'Read')).toEqual([{ n: '3' }]);
		expect(tree(folder)).toEqual(archived(SOURCES));
	});

	test('a Retry that succeeds archives the files', async () => {
		const [folder, sink] = [n8n.folder(SOURCES), n8n.folder({ 'blocked/x': '' })];
		const writer = write({ folder: sink, fileName: 'blocked' });
		const failed = await run(folder, MOVE, writer);
		expect([failed.status, tree(folder)]).toEqual(['error', SOURCES]);
		rmSync(`${sink}/blocked`, { recursive: true });
		const retried = await n8n.client.retry(failed.id);
		expect([retried.result.error, tree(folder)]).toEqual([undefined, archived(SOURCES)]);
	});

	test('a Merge that waits in vain for one input still runs, and its failure counts', async () => {
		const folder = n8n.folder(SOURCES);
		const [reader, ...upper] = way({ folder }, DELETE, noOp('Upper'));
		const [choice, merge] = [condition('If', 'if', 'true'), node('Merge', 'merge', 3.2)];
		const draft = workflow([start(), reader, ...upper], [reader, choice, merge, failing()]);
		draft.connections.If.main.push([{ node: 'Merge', type: 'main', index: 1 }]);
		expect([errorOf(await n8n.run(draft)), tree(folder)]).toEqual([
			expect.stringMatching(/^no luck/),
			SOURCES,
		]);
	});
});

describe('the rule on Read', () => {
	test('sets a file that cannot be read aside, so that the others go on', async () => {
		const bad = { '0.csv': 'n,m\n1\n2,3\n' };
		const folder = n8n.folder({ ...bad, ...SOURCES });
		const reader = readAll(folder, { ...DELETE, options: { deleteFailures: true } });
		expect(errorOf(await n8n.run(workflow([start(), reader])))).toMatch(/^0.csv, line 2/);
		await n8n.run(workflow([start(), reader]));
		expect(tree(folder)).toEqual(archived(bad, 'Failure'));
	});

	test('leaves a lookup file where it is', async () => {
		const folder = n8n.folder({ ...SOURCES, 'rates.txt': 'rate\n2\n' });
		const lookup = read({ folder, fileName: 'rates.txt' }, 'Lookup');
		await n8n.run(workflow([start(), lookup, readAll(folder, MOVE)]));
		expect(tree(folder)).toEqual({ ...archived(SOURCES), 'rates.txt': 'rate\n2\n' });
	});

	test('fails the execution if a file cannot be moved, and a Retry moves it', async () => {
		const folder = n8n.folder({ ...SOURCES, DataExchange: 'in the way' });
		const failed = await n8n.run(workflow([start(), readAll(folder, MOVE), noOp('Step')]));
		expect([failed.status, failed.result.error.node.name]).toEqual(['error', 'Read']);
		rmSync(`${folder}/DataExchange`);
		const { result } = await n8n.client.retry(failed.id);
		expect([result.error, result.runData.Step.length]).toEqual([undefined, 1]);
		expect(tree(folder)).toEqual(archived(SOURCES));
	});

	test('skips bytes that it has processed, under any name', async () => {
		const folder = n8n.folder({ 'a.csv': 'n\n1\n', 'b.csv': 'n\n1\n' });
		const reader = readAll(folder, { ...DELETE, options: { skipDuplicates: true } });
		const { id, executionId } = await n8n.begin(workflow([start(), reader]));
		expect(outputOf(await n8n.client.finished(executionId), 'Read')).toEqual([{ n: '1' }]);
		put(folder, { 'c.csv': 'n\n1\n', 'd.csv': 'n\n2\n' });
		const next = await n8n.runStored(id);
		expect(outputOf(next, 'Read')).toEqual([{ n: '2' }]);
		expect(tree(folder)).toEqual(archived({ 'b.csv': 'n\n1\n', 'c.csv': 'n\n1\n' }, 'Duplicate'));
	});

	test('frees its files when the run is cancelled', async () => {
		const folder = n8n.folder(SOURCES);
		const stuck = await endpoint(() => NEVER);
		const { executionId } = await n8n.begin(
			workflow([start(), readAll(folder, DELETE), stuck.step('Load')]),
		);
		await until('the call', () => stuck.calls);
		await untilHeld(folder);
		await n8n.client.cancel(executionId);
		await untilLetGo(folder);
		expect(tree(folder)).toEqual(SOURCES);
	});

	test('marks as Pending the files of a parked run that has vanished', async () => {
		const folder = n8n.folder(SOURCES);
		const { executionId } = await n8n.begin(
			workflow([start(), readAll(folder, DELETE), parking()]),
		);
		await n8n.client.parked(executionId);
		await n8n.client.call('POST', '/executions/delete', { ids: [executionId] });
		const next = await n8n.run(workflow([start(), readAll(folder, DELETE)]));
		expect(outputOf(next, 'Read')).toEqual([]);
		expect(tree(folder)).toEqual(archived(SOURCES, 'Pending'));
	});

	test('refuses 1.5 million records before n8n has to save them', async () => {
		const row = (id) => `${id},${'abcdefghi'.split('').map((letter) => letter + id)}\n`;
		const folder = n8n.folder({ 'a.csv': 'id,a,b,c,d,e,f,g,h,i\n' });
		for (let from = 0; from < 1.5e6; from += 1e5) {
			appendFileSync(
				`${folder}/a.csv`,
				Array.from({ length: 1e5 }, (_, id) => row(from + id)).join(''),
			);
		}
		const reader = readAll(folder, { options: { stableSeconds: 0 } });
		expect(errorOf(await n8n.run(workflow([start(), reader, postProcess(DELETE)])))).toMatch(
			/^a.csv: one run of Read is limited to 4,000,000 values.* \| Use the Flat File Trigger/,
		);
		expect(existsSync(`${folder}/a.csv`)).toBe(true);
	});

	test('leaves for the next run the files that no longer fit', async () => {
		const files = { 'a.csv': numberedRows(100), 'b.csv': numberedRows(100) };
		const folder = n8n.folder(files);
		const reader = readAll(folder, { ...DELETE, options: { maxMegabytes: 0.0015 } });
		const execution = await n8n.run(workflow([start(), reader]));
		expect([outputOf(execution, 'Read').length, Object.keys(tree(folder))]).toEqual([
			100,
			['b.csv'],
		]);
	});
});

describe('a Read in a sub-workflow', () => {
	const calling = async (reader, ...steps) =>
		n8n.run(workflow([start(), await callOf(n8n, reader), ...steps]));

	test.each([
		['succeeds', noOp('Step'), archived(SOURCES)],
		['fails', failing(), SOURCES],
	])('applies its rule by how the caller ends, which %s', async (_, step, left) => {
		const folder = n8n.folder(SOURCES);
		expect(outputOf(await calling(readAll(folder, MOVE), step), 'Call')).toHaveLength(3);
		await untilLetGo(folder);
		expect(tree(folder)).toEqual(left);
	});

	test("is not seen by the caller's Post-Process, which says so", async () => {
		const message = errorOf(await calling(readAll(n8n.folder(SOURCES)), postProcess()));
		expect(message).toMatch(/If Read is in a sub-workflow.*'Post-Processing'/);
		expect(message).not.toMatch(/By Name/);
	});
});

describe('Post-Process', () => {
	const withLookup = (entityName) => {
		const folder = n8n.folder({ ...SOURCES, 'rates.txt': 'rate\n2\n' });
		const lookup = read({ folder, fileName: 'rates.txt' }, 'Lookup');
		const steps = [lookup, readAll(folder), postProcess({ ...DELETE, options: { entityName } })];
		return [folder, workflow([start(), ...steps])];
	};

	test.each([
		['', ['a.csv', 'b.csv', 'rates.txt'], /Several Read.*'Entity Name' to one of: Lookup, Read/],
		['Read', ['rates.txt'], /^undefined/],
		['*', [], /^undefined/],
	])('after a lookup, with the entity name "%s"', async (entityName, left, message) => {
		const [folder, draft] = withLookup(entityName);
		expect(errorOf(await n8n.run(draft))).toMatch(message);
		expect(Object.keys(tree(folder))).toEqual(left);
	});

	test('that every item was sent around leaves the files Pending', async () => {
		const folder = n8n.folder(SOURCES);
		const choice = condition('If', 'if', 'false');
		await n8n.run(
			workflow([start(), readAll(folder), choice, postProcess(DELETE)], [choice, 1, noOp('Other')]),
		);
		expect(tree(folder)).toEqual(archived(SOURCES, 'Pending'));
	});

	test('that no item reaches does not archive a lookup file', async () => {
		const folder = n8n.folder({ 'rates.txt': 'rate\n2\n' });
		const lookup = read({ folder, fileName: 'rates.txt' }, 'Lookup');
		await n8n.run(workflow([start(), lookup, readAll(folder), postProcess()]));
		expect(Object.keys(tree(folder))).toEqual(['rates.txt']);
	});

	test('reports each file once, though two branches lead to it', async () => {
		const folder = n8n.folder(SOURCES);
		const [reader, archive] = [readAll(folder), postProcess()];
		const execution = await n8n.run(
			workflow([start(), reader, noOp('Upper'), archive], [reader, noOp('Lower'), archive]),
		);
		expect(outputOf(execution, 'PostProcess').map(({ movedTo }) => movedTo)).toEqual(
			Object.keys(archived(SOURCES)).map((name) => `${folder}/${name}`),
		);
	});

	test("inside a loop waits for the loop's Done branch", async () => {
		const folder = n8n.folder(SOURCES);
		const loop = loopOver(2);
		const body = [start(), readAll(folder), loop, 1, postProcess(), loop];
		await n8n.run(workflow(body, [loop, 0, failing()]));
		expect(tree(folder)).toEqual(SOURCES);
		const reports = outputOf(await n8n.run(workflow(body)), 'PostProcess').filter(
			({ file }) => file,
		);
		expect(reports.map(({ status }) => status)).toEqual(['Success', 'Success']);
		expect(tree(folder)).toEqual(archived(SOURCES));
	});

	test('run alone in the editor explains itself', async () => {
		const draft = workflow([start(), readAll(n8n.folder(SOURCES)), postProcess()]);
		const execution = await n8n.run({ ...draft, pinData: { Read: [{ json: { n: '1' } }] } });
		expect(outputOf(execution, 'PostProcess')).toEqual([
			{ message: expect.stringMatching(/unpin its data/) },
		]);
	});
});

test('under the Trigger, an item sent to an error output keeps the file from being deleted', async () => {
	const files = { 'a.csv': `${SOURCES['a.csv']}${BAD['c.csv'].slice(2)}` };
	const folder = n8n.folder(files);
	const step = double({ onError: 'continueErrorOutput' });
	const watcher = trigger({ folder, fileName: '*.csv', ...DELETE });
	const id = await n8n.publish(workflow([watcher, step, 1, noOp('Alert')]));
	await untilArchived(folder, 'a-Failure.csv');
	await n8n.client.unpublish(id);
	expect(tree(folder)).toMatchObject(archived(files, 'Failure'));
});

test('in random workflows, a source goes only if no step failed, and no record comes twice', async () => {
	const failures = [];
	for (const plan of await randomPlans(20270102, Number(process.env.RANDOM_WORKFLOWS ?? 40))) {
		failures.push(await checkPlan(n8n, plan));
	}
	expect(new Set(failures)).toEqual(new Set([true, false]));
});
