import { posix } from 'node:path';
import { ignoring } from '../errors';

/** Follows links in as much of a path as exists, and keeps the rest as it is. */
export async function realPathOfExistingPart(
	path: string,
	resolve: (existing: string) => Promise<string>,
): Promise<string> {
	const parent = posix.dirname(path);
	if (parent === path) return resolve(path);
	const real = await resolve(path).catch(ignoring('missing'));
	return real ?? posix.join(await realPathOfExistingPart(parent, resolve), posix.basename(path));
}

export function isWithin(folder: string, path: string): boolean {
	return path === folder || path.startsWith(folder.endsWith('/') ? folder : `${folder}/`);
}
