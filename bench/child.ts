import { run } from '../scripts/processes';

/** Runs a module's exported function in a process of its own. */
export async function inChild<T>(
	module: string,
	name: string,
	args: unknown[],
	more: { flags?: string[]; env?: object } = {},
): Promise<T> {
	const flags = more.flags ?? [];
	const output = await run(
		process.execPath,
		[...flags, __filename, module, name, JSON.stringify(args)],
		{ env: { ...process.env, ...more.env } },
	);
	return JSON.parse(output) as T;
}

if (require.main === module) {
	const [path, name, args] = process.argv.slice(2);
	void import(path).then(async (exported) =>
		console.log(JSON.stringify(await exported[name](...JSON.parse(args)))),
	);
}
