import { appendFileSync } from 'node:fs';
import type { IRun } from 'n8n-workflow';
import { fingerprint } from './measure';

/** Loaded into n8n, so that node times can be had without storing the executions' records. */
function report({ data, startedAt, stoppedAt }: IRun): void {
	const nodes = Object.entries(data.resultData.runData).map(
		([name, [{ executionTime, data: output }]]) => {
			const items = output?.main[0] ?? [];
			// A sample, as hashing everything would count toward n8n's peak memory.
			const sample = name === 'Timed' ? items.filter((_, index) => index % 97 === 0) : [];
			return [
				name,
				{ milliseconds: executionTime, count: items.length, fingerprint: fingerprint(sample) },
			];
		},
	);
	const line = {
		nodes: Object.fromEntries(nodes),
		milliseconds: +stoppedAt! - +startedAt,
		error: data.resultData.error?.message,
	};
	appendFileSync(process.env.BENCH_REPORT!, `${JSON.stringify(line)}\n`);
}

export = { workflow: { postExecute: [report] } };
