import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { run } from '../processes';

export const N8N_VERSION = '2.41.1';
export const PACK_NAME = 'n8n-nodes-flat-file';
export const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), PACK_NAME);
export const N8N_MODULES = join(CACHE, `n8n-${N8N_VERSION}`, 'node_modules');

export async function installN8n(): Promise<void> {
	const folder = dirname(N8N_MODULES);
	const marker = join(folder, 'installed');
	if (existsSync(marker)) return;
	await mkdir(folder, { recursive: true });
	await writeFile(join(folder, 'package.json'), '{ "private": true }\n');
	const steps = {
		[`Installing n8n ${N8N_VERSION} into ${folder} (3 GB, a few minutes, only once)`]: [
			'install',
			'--ignore-scripts',
			`n8n@${N8N_VERSION}`,
		],
		'Building its SQLite driver': ['rebuild', 'sqlite3'],
	};
	for (const [title, args] of Object.entries(steps)) {
		console.log(title);
		const started = Date.now();
		const ticker = setInterval(
			() => console.log(`  still working, ${Math.round((Date.now() - started) / 1000)} s`),
			10_000,
		);
		try {
			await run('npm', args, { cwd: folder });
		} finally {
			clearInterval(ticker);
		}
	}
	await writeFile(marker, '');
}

export function packFolderOf(userFolder: string): string {
	return join(userFolder, '.n8n', 'nodes', 'node_modules', PACK_NAME);
}

/** Builds and packs the checkout, and installs the tarball by the steps of n8n's own installer. */
export async function installPack(target: string): Promise<void> {
	const scratch = await mkdtemp(join(tmpdir(), 'flat-file-pack-'));
	try {
		const tarball = (await run('npm', ['pack', '--silent', '--pack-destination', scratch]))
			.trim()
			.split('\n')
			.at(-1)!;
		await rm(target, { recursive: true, force: true });
		await mkdir(target, { recursive: true });
		await run('tar', ['-xzf', join(scratch, tarball), '-C', target, '--strip-components=1']);
	} finally {
		await rm(scratch, { recursive: true });
	}
	const manifestPath = join(target, 'package.json');
	const manifest = JSON.parse(await readFile(manifestPath, 'utf8')) as Record<string, unknown>;
	for (const kind of ['dev', 'peer', 'optional']) delete manifest[`${kind}Dependencies`];
	await writeFile(manifestPath, JSON.stringify(manifest, null, 2));
	const flags = [
		'--audit=false',
		'--fund=false',
		'--bin-links=false',
		'--install-strategy=shallow',
		'--ignore-scripts=true',
		'--package-lock=false',
	];
	await run('npm', ['install', ...flags], { cwd: target });
}
