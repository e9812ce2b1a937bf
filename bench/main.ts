import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { N8N_VERSION, installN8n, installPack, packFolderOf } from '../scripts/n8n/install';
import { runScript } from '../scripts/playground';
import { runContests } from './contest';
import { runConversion, runWorkflows } from './conversion';
import { runFeatures } from './features';
import { runGroups } from './groups';
import { runHolds } from './holds';
import { runLayers } from './layers';
import { runLimits } from './limits';
import { runLoading } from './loading';
import { runLargeMainframe, runMainframe } from './mainframe';
import { runManyFiles } from './manyFiles';
import { runNodes } from './nodes';
import { runTimestamps } from './timestamps';
import { runTrigger, runWatcher } from './trigger';

/** `filter` chooses among the rows of `libraries`. */
type Part = (folder: string, filter: RegExp) => Promise<void>;

const WITHOUT_N8N: Record<string, Part> = {
	libraries: runContests,
	mainframe: runMainframe,
	groups: () => runGroups([500_000]),
	limits: runLimits,
	listing: runManyFiles,
};

const IN_N8N: Record<string, Part> = {
	nodes: runNodes,
	workflows: runWorkflows,
	features: runFeatures,
	timestamps: runTimestamps,
	holds: runHolds,
	loading: runLoading,
	async trigger(folder) {
		await runWatcher(folder, [200]);
		await runTrigger(folder);
		await runConversion(folder, [200]);
	},
};

/** Each takes minutes and gigabytes of disk, so they run only when named. */
const LARGE: Record<string, Part> = {
	async 'large-csv'(folder) {
		await runWatcher(folder, [2000]);
		await runConversion(folder, [2000]);
	},
	'large-groups': () => runGroups([5_000_000]),
	'large-layers': runLayers,
	'large-mainframe': runLargeMainframe,
};

runScript(async () => {
	const parts = { ...WITHOUT_N8N, ...IN_N8N, ...LARGE };
	const [given, filter = ''] = process.argv.slice(2);
	const names = given?.split(',') ?? Object.keys({ ...IN_N8N, ...WITHOUT_N8N });
	if (!names.every((name) => name in parts)) {
		throw new Error(
			`Usage: npm run bench -- [part,part [pattern]]\nThe parts are ${Object.keys(parts).join(', ')}.`,
		);
	}
	console.log(
		`${cpus().length} cores of ${cpus()[0].model}, Node.js ${process.versions.node}, n8n ${N8N_VERSION}`,
	);
	const folder = realpathSync(mkdtempSync(join(tmpdir(), 'flat-file-bench-')));
	try {
		mkdirSync(join(folder, 'files'));
		if (names.some((name) => !(name in WITHOUT_N8N))) {
			await installN8n();
			await installPack(packFolderOf(join(folder, 'user')));
		}
		for (const name of names) await parts[name](folder, new RegExp(filter, 'i'));
	} finally {
		rmSync(folder, { recursive: true, force: true });
	}
});
