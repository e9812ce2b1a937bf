import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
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
	const { repeats = 1, ...scenario } = SCENARIOS[name];
	const input = readFileSync(path);
	const work = scenario[side](input);
	const runs: Timing[] = [];
	let print = '';
	const [warmUps, count] = input.length > 1e8 ? [1, 4] : [4, 11];
	while (runs.length < count) {
		gc!();
		const { result, ...timing } = await timed(async () => {
			for (let left = repeats; left > 1; left--) await work();
			return work();
		});
		if (runs.push(timing) === count) print = fingerprint(result);
	}
	const middle = (key: keyof Timing): number => median(runs.slice(warmUps).map((run) => run[key]));
	return {
		milliseconds: middle('milliseconds') / repeats,
		collecting: middle('collecting') / repeats,
		longestHold: Math.max(...runs.map((run) => run.longestHold)) / repeats,
		first: runs[0].milliseconds,
		fingerprint: print,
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
