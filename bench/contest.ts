import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { type ServerKind, startFileServer } from '../scripts/servers/fileServers';
import { inChild } from './child';
import { formatScenarios } from './formats';
import {
	type Timing,
	fingerprint,
	median,
	ms,
	printHeader,
	printRow,
	ratio,
	timed,
} from './measure';
import { transferScenarios } from './transfers';

/** Gets ready, untimed, and returns the work to time. */
type Contender = (input: Buffer) => () => unknown;

export interface Scenario {
	peerName: string;
	input(): string | Buffer;
	pack: Contender;
	peer: Contender;
	/** For work too short to time once. */
	repeats?: number;
	server?: ServerKind;
}

interface Result extends Timing {
	first: number;
	fingerprint: string;
}

/** Where garbage collections fall differs from one process to the next. */
const PROCESSES = 3;
/** Left to itself, the young generation starts as large as the loading of modules has made it. */
const FLAGS = ['--expose-gc', '--min-semi-space-size=16'];
const SCENARIOS = { ...formatScenarios, ...transferScenarios };

export async function compete(name: string, side: 'pack' | 'peer', path: string): Promise<Result> {
	const scenario = SCENARIOS[name];
	const input = readFileSync(path);
	const work = scenario[side](input);
	// A sample is several runs in a row, so that it has its share of the garbage collections.
	const [samples, runsInRow] = input.length > 1e8 ? [3, 1] : [scenario.repeats ? 5 : 3, 4];
	const repeats = scenario.repeats ?? runsInRow;
	// Whether the first run would pay for moving what loading left is chance. A full collection would
	// also lower V8's limits, and so slow the transfers.
	for (let pass = 0; pass < 2; pass++) gc!({ type: 'minor' });
	const first = await timed(async () => void (await work()));
	const runs: Timing[] = [];
	while (runs.length < samples) {
		runs.push(
			await timed(async () => {
				for (let left = repeats; left > 0; left--) {
					await work();
					if (repeats === runsInRow) await setImmediate();
				}
			}),
		);
	}
	return {
		milliseconds: medianOf(runs, 'milliseconds') / repeats,
		collecting: medianOf(runs, 'collecting') / repeats,
		longestHold: Math.max(
			first.longestHold,
			...(repeats === runsInRow ? runs : []).map((run) => run.longestHold),
		),
		first: first.milliseconds,
		fingerprint: fingerprint(await work()),
	};
}

function usual(results: Result[]): Result {
	return {
		milliseconds: medianOf(results, 'milliseconds'),
		collecting: medianOf(results, 'collecting'),
		longestHold: medianOf(results, 'longestHold'),
		first: medianOf(results, 'first'),
		fingerprint: [...new Set(results.map((each) => each.fingerprint))].join(),
	};
}

function medianOf<Key extends string>(list: Record<Key, number>[], key: Key): number {
	return median(list.map((each) => each[key]));
}

export async function runContests(folder: string, wanted: RegExp): Promise<void> {
	printHeader(
		'Beside libraries',
		'Work',
		'Peer',
		'Its time',
		'The pack',
		'Ratio',
		'Ratio, first run',
		'Collecting garbage',
		'Longest hold',
	);
	for (const [name, scenario] of Object.entries(SCENARIOS)) {
		if (!wanted.test(name)) continue;
		const server = scenario.server && (await startFileServer(scenario.server));
		try {
			const path = join(server?.root ?? folder, 'input');
			writeFileSync(path, scenario.input(), { flush: true });
			const env = { BENCH_SERVER: JSON.stringify({ ...server, daemon: undefined }) };
			const how = { env, flags: FLAGS };
			const results = { peer: [] as Result[], pack: [] as Result[] };
			for (let round = 0; round < PROCESSES; round++) {
				for (const side of ['peer', 'pack'] as const) {
					results[side].push(await inChild(__filename, 'compete', [name, side, path], how));
				}
			}
			const [peer, pack] = [usual(results.peer), usual(results.pack)];
			if (peer.fingerprint !== pack.fingerprint) throw new Error(`${name}: the results differ`);
			const times = [peer.milliseconds, pack.milliseconds] as const;
			printRow(
				name,
				scenario.peerName,
				...times.map(ms),
				ratio(...times),
				ratio(peer.first, pack.first),
				ms(pack.collecting),
				ms(pack.longestHold),
			);
		} finally {
			await server?.dispose();
		}
	}
}
