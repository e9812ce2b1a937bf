import { existsSync } from 'node:fs';
import { startN8n } from '../../scripts/n8n/instance';
import { workflow, write } from '../../scripts/n8n/workflows';
import { until } from '../../scripts/processes';
import { startQueueServers } from '../../scripts/servers/queue';
import { numberedRows, tree } from '../support/disk';
import { BATCH, pause, watching } from './batches';
import { DONE, upTo, useN8n } from './harness';

let servers;
const workers = [];
beforeAll(async () => void (servers = await startQueueServers()));
const n8n = useN8n({ env: () => servers.env });
afterAll(async () => {
	for (const { daemon } of workers) await daemon.stop();
	await servers?.dispose();
});

test('two workers share the batches, and append to one file without a clash', async () => {
	const { userFolder, files } = n8n;
	const env = { ...servers.env, N8N_CONCURRENCY_PRODUCTION_LIMIT: '2' };
	while (workers.length < 2) {
		workers.push(await startN8n({ userFolder, files, env, role: 'worker' }));
	}
	const [disk, sink] = [n8n.folder({ 'a.csv': numberedRows(30 * BATCH) }), n8n.folder()];
	const watcher = watching(disk, { options: { concurrency: 4 } });
	const id = await n8n.publish(
		workflow([
			watcher,
			pause(0.5),
			write({ folder: sink, fileName: 'all.csv', ifExists: 'append' }),
		]),
	);
	await until('the archive', () => existsSync(`${disk}/${DONE}/a-Success.csv`));

	const [header, ...lines] = tree(sink)['all.csv'].trim().split('\r\n');
	expect([header, ...lines.sort((a, b) => parseInt(a) - parseInt(b))]).toEqual([
		'id,name',
		...upTo(30 * BATCH).map((each) => `${each},row ${each}`),
	]);
	for (const { daemon } of workers) expect(daemon.log).toMatch(/Worker finished execution/);
	const executions = await n8n.client.executionsOf(id);
	const atOnce = executions.map(
		({ startedAt: at }) =>
			executions.filter((other) => other.startedAt <= at && at < other.stoppedAt).length,
	);
	expect([executions.length, Math.max(...atOnce)]).toEqual([30, 4]);
});
