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

const SCENARIOS = { ...formatScenarios, ...transferScenarios };

export async function compete(name: string, side: 'pack' | 'peer', path: string): Promise<Result> {
	const scenario = SCENARIOS[name];
	const input = readFileSync(path);
	const work = scenario[side](input);
	// A sample is several runs in a row, so that it has its share of the garbage collections.
	const [samples, usual] = input.length > 1e8 ? [3, 1] : [5, 4];
	const repeats = scenario.repeats ?? usual;
	const first = await timed(async () => void (await work()));
	const runs: Timing[] = [];
	while (runs.length < samples) {
		runs.push(
			await timed(async () => {
				for (let left = repeats; left > 0; left--) {
					await work();
					if (repeats === usual) await setImmediate();
				}
			}),
		);
	}
	const middle = (key: keyof Timing): number => median(runs.map((run) => run[key]));
	return {
		milliseconds: middle('milliseconds') / repeats,
		collecting: middle('collecting') / repeats,
		longestHold: Math.max(
			first.longestHold,
			...(repeats === usual ? runs : []).map((run) => run.longestHold),
		),
		first: first.milliseconds,
		fingerprint: fingerprint(await work()),
	};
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
			const peer = await inChild<Result>(__filename, 'compete', [name, 'peer', path], { env });
			const pack = await inChild<Result>(__filename, 'compete', [name, 'pack', path], { env });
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
