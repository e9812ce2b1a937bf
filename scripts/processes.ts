import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { type EventEmitter, once } from 'node:events';
import { existsSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

/** Runs a program to its end and resolves to what it printed. */
export async function run(
	command: string,
	args: string[],
	options: SpawnOptions = {},
): Promise<string> {
	const child = spawn(command, args, { shell: process.platform === 'win32', ...options });
	let [output, errors] = ['', ''];
	child.stdout?.on('data', (data) => (output += data));
	child.stderr?.on('data', (data) => (errors += data));
	const [code] = await once(child, 'close');
	if (code !== 0) {
		throw new Error(`${command} ${args.join(' ')} ended with ${code}\n${output}${errors}`);
	}
	return output;
}

export function needProgram(name: string, ...moreFolders: string[]): string {
	const folders = [...moreFolders, ...(process.env.PATH ?? '').split(delimiter), '/usr/sbin'];
	const path = folders.map((folder) => join(folder, name)).find((each) => existsSync(each));
	if (!path) {
		throw new Error(`${name} is not installed. .ci/run lists the packages that the tests need.`);
	}
	return path;
}

/** Below those that the system hands out by itself, one of which any connection may get next. */
const OWN_PORTS = { first: 10_000, last: 19_999 };

/**
 * A port that stays free while a server takes its time to start, or is restarted. Until this
 * process ends it holds the UDP port of that number, by which other test processes know to pass.
 */
export async function freePort(): Promise<number> {
	const isBound = (socket: EventEmitter): Promise<boolean> =>
		once(socket, 'listening').then(Boolean, () => false);
	for (let port = OWN_PORTS.first; port <= OWN_PORTS.last; port++) {
		const claim = createSocket('udp4').unref();
		if (await isBound(claim.bind(port, '127.0.0.1'))) {
			const server = createServer().listen(port, '127.0.0.1');
			if (await isBound(server)) return once(server.close(), 'close').then(() => port);
		}
		claim.close();
	}
	throw new Error(`No port from ${OWN_PORTS.first} to ${OWN_PORTS.last} is free`);
}

/** Resolves to the first truthy result of `check`. The limit is far off, for a busy machine. */
export async function until<T>(
	what: string,
	check: () => T | Promise<T>,
	seconds = 180,
): Promise<NonNullable<T>> {
	for (const deadline = process.uptime() + seconds; process.uptime() < deadline; await sleep(50)) {
		const result = await check();
		if (result) return result;
	}
	throw new Error(`Gave up waiting for ${what} after ${seconds} s`);
}

export function isListening(port: number): Promise<boolean> {
	return new Promise((resolve) => {
		const socket = connect(port, '127.0.0.1', () => {
			socket.destroy();
			resolve(true);
		}).on('error', () => resolve(false));
	});
}

/** A server process that can be stopped and started again. */
export class Daemon {
	log = '';
	private child: ChildProcess | undefined;

	constructor(
		private readonly command: string[],
		private readonly options: SpawnOptions,
		private readonly isReady: () => Promise<boolean>,
	) {}

	get pid(): number {
		return this.child!.pid!;
	}

	get isRunning(): boolean {
		return this.child?.exitCode === null && this.child.signalCode === null;
	}

	async start(): Promise<void> {
		const [program, ...args] = this.command;
		this.child = spawn(program, args, { stdio: ['ignore', 'pipe', 'pipe'], ...this.options });
		for (const stream of [this.child.stdout, this.child.stderr]) {
			stream?.on('data', (data) => (this.log += data));
		}
		const check = (): Promise<boolean> => {
			if (!this.isRunning) throw new Error(`${this.command.join(' ')} ended early:\n${this.log}`);
			return this.isReady();
		};
		await until(program, check);
	}

	/** SIGKILL also ends what the server forked for its connections. */
	async stop(signal: NodeJS.Signals = 'SIGKILL'): Promise<void> {
		if (!this.isRunning) return;
		const ended = once(this.child!, 'exit');
		// Frozen first, it neither goes on nor forks while its descendants are listed.
		if (signal === 'SIGKILL') this.child!.kill('SIGSTOP');
		const descendants = signal === 'SIGKILL' ? await descendantsOf(this.pid) : [];
		this.child!.kill(signal);
		for (const pid of descendants) {
			try {
				process.kill(pid, signal);
			} catch {
				// It has ended by itself.
			}
		}
		await ended;
	}
}

export async function descendantsOf(root: number): Promise<number[]> {
	const table = (await run('ps', ['-A', '-o', 'pid=,ppid='])).trim().split('\n');
	const pairs = table.map((line) => line.trim().split(/\s+/).map(Number));
	const below = (parent: number): number[] =>
		pairs.filter(([, ppid]) => ppid === parent).flatMap(([pid]) => [pid, ...below(pid)]);
	return below(root);
}
