import { existsSync, readdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Daemon, freePort, isListening, needProgram, run } from '../processes';
import { account, serverFolder } from './account';

const DEBIAN_POSTGRES = '/usr/lib/postgresql';

/** Redis and PostgreSQL on loopback, and the settings that put n8n into queue mode on them. */
export async function startQueueServers(): Promise<{
	env: Record<string, string>;
	dispose(): Promise<void>;
}> {
	const folder = await serverFolder();
	const asAccount = { ...account.ids, cwd: folder };
	const [redisPort, postgresPort] = [String(await freePort()), String(await freePort())];
	const versions = existsSync(DEBIAN_POSTGRES) ? readdirSync(DEBIAN_POSTGRES) : [];
	const program = (name: string): string =>
		needProgram(name, ...versions.map((version) => join(DEBIAN_POSTGRES, version, 'bin')));
	await run(
		program('initdb'),
		['-D', 'data', '-U', 'n8n', '-A', 'trust', '-E', 'UTF8', '--no-sync'],
		asAccount,
	);
	const takesQueries = (): Promise<boolean> =>
		run(program('pg_isready'), ['-h', '127.0.0.1', '-p', postgresPort]).then(Boolean, () => false);
	const daemons = [
		new Daemon(
			[program('redis-server'), '--bind', '127.0.0.1', '--port', redisPort, '--save', ''],
			asAccount,
			() => isListening(+redisPort),
		),
		new Daemon(
			[
				program('postgres'),
				'-D',
				'data',
				'-h',
				'127.0.0.1',
				'-p',
				postgresPort,
				'-k',
				folder,
				'-F',
			],
			asAccount,
			takesQueries,
		),
	];
	for (const daemon of daemons) await daemon.start();
	return {
		env: {
			EXECUTIONS_MODE: 'queue',
			QUEUE_BULL_REDIS_HOST: '127.0.0.1',
			QUEUE_BULL_REDIS_PORT: redisPort,
			DB_TYPE: 'postgresdb',
			DB_POSTGRESDB_HOST: '127.0.0.1',
			DB_POSTGRESDB_PORT: postgresPort,
			DB_POSTGRESDB_DATABASE: 'postgres',
			DB_POSTGRESDB_USER: 'n8n',
		},
		async dispose() {
			for (const daemon of daemons) await daemon.stop('SIGINT');
			await rm(folder, { recursive: true });
		},
	};
}
