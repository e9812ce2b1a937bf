import { type Stats, constants } from 'node:fs';
import * as fs from 'node:fs/promises';
import { posix, sep } from 'node:path';
import { FlatFileError, codeOf, handled, messageOf } from '../errors';
import { MEBIBYTE } from '../limits';
import { type PathAdvice, PathFault, fault, isDiskFull } from './faults';
import { bytesOfName, hasStrayBytes, nameOfBytes } from './nameBytes';
import { systemPath, withForwardSlashes } from './networkPath';
import { isOwnName, temporaryPathBeside } from './ownNames';
import { realPathOfExistingPart } from './realPath';
import { type Content, type Entry, LOCAL_STORE_ID, type Stat, type Store } from './store';

const { O_APPEND, O_CREAT, O_NOFOLLOW, O_NONBLOCK, O_RDONLY, O_TRUNC, O_WRONLY } = constants;
const VERDICTS_KEPT = 20_000;
const CHUNK_BYTES = MEBIBYTE / 4;
/** On other systems a name may also lead to another by its letter case, or as its short form. */
const ONLY_LINKS_MISLEAD = process.platform === 'linux';

export interface LocalPolicy {
	home: string;
	/** Takes a path without links. */
	isBlocked(realPath: string): boolean;
	advice: PathAdvice;
}

/** The local disk. Every path is checked against the policy with its links followed. */
export class LocalStore implements Store {
	readonly id = LOCAL_STORE_ID;
	readonly renamesExclusively = true;
	readonly access = 'readWrite';
	readonly uploadsDirectly = false;

	/** The folders whose links are being followed just now. Overlapping calls share the answer. */
	private readonly following = new Map<string, Promise<string>>();
	/** The policy looks only at a path's text, and is asked about each file several times. */
	private readonly verdicts = new Map<string, boolean>();

	constructor(private readonly policy: LocalPolicy) {}

	async home(): Promise<string> {
		return forwardSlashes(this.policy.home);
	}

	async realPath(path: string): Promise<string> {
		return (await this.plainEntry(path))?.real ?? this.followed(path);
	}

	async list(folder: string): Promise<Entry[]> {
		const real = await this.realPath(folder);
		const entries = await attempt(
			folder,
			fs.readdir(onDisk(real), { withFileTypes: true, encoding: 'buffer' }),
		);
		return entries.flatMap((entry): Entry[] => {
			const name = nameOfBytes(entry.name);
			if (this.isBlocked(posix.join(real, name))) return [];
			if (entry.isSymbolicLink()) return [{ name, kind: 'link' }];
			if (entry.isDirectory()) return [{ name, kind: 'folder' }];
			return entry.isFile() ? [{ name, kind: 'file' }] : [];
		});
	}

	async stat(path: string): Promise<Stat | undefined> {
		const plain = await this.plainEntry(path);
		const stats = plain
			? plain.stats
			: await unlessMissing(path, fs.stat(onDisk(await this.followed(path))));
		if (!stats) return undefined;
		if (!stats.isFile() && !stats.isDirectory()) throw fault.other(path, 'not a regular file');
		return {
			kind: stats.isFile() ? 'file' : 'folder',
			size: stats.size,
			modifiedAt: stats.mtimeMs,
			links: stats.nlink,
			changedAt: stats.ctimeMs,
		};
	}

	async *read(path: string, start = 0, isTransient = false, size?: number): AsyncGenerator<Buffer> {
		const handle = await this.open(path, O_RDONLY);
		try {
			yield* readHandle(handle, start, isTransient, size);
		} catch (error) {
			throw translate(error, path);
		} finally {
			await handle.close();
		}
	}

	async write(path: string, content: Content): Promise<number> {
		return this.send(path, content, O_TRUNC);
	}

	async append(path: string, content: Content): Promise<number> {
		return this.send(path, content, O_APPEND);
	}

	async truncate(path: string, size: number): Promise<boolean> {
		await attempt(path, fs.truncate(onDisk(await this.realPath(path)), size));
		return true;
	}

	async rename(from: string, to: string, replace = false): Promise<void> {
		const [source, target] = await Promise.all([this.entryPath(from), this.entryPath(to)]);
		try {
			if (replace) await replaceKeepingMode(source, target);
			else await renameExclusively(source, target);
		} catch (error) {
			if (codeOf(error) !== 'EXDEV') throw translate(error, codeOf(error) === 'ENOENT' ? from : to);
			await this.moveAcrossFileSystems(source, target, replace);
		}
	}

	async remove(path: string): Promise<void> {
		await attempt(path, fs.unlink(onDisk(await this.entryPath(path))));
	}

	async makeFolder(path: string): Promise<void> {
		const real = await this.realPath(path);
		// The allowed folder itself may not exist yet, and neither may the folders above it.
		if (this.isBlocked(posix.dirname(real))) {
			await attempt(path, fs.mkdir(onDisk(posix.dirname(real)), { recursive: true }));
		}
		await attempt(path, fs.mkdir(onDisk(real)));
	}

	async removeFolder(path: string): Promise<void> {
		await attempt(path, fs.rmdir(onDisk(await this.realPath(path))));
	}

	async close(): Promise<void> {}

	private isBlocked(realPath: string): boolean {
		let isBlocked = this.verdicts.get(realPath);
		if (isBlocked === undefined) {
			if (this.verdicts.size === VERDICTS_KEPT) this.verdicts.clear();
			isBlocked = this.policy.isBlocked(sep === '/' ? realPath : systemPath(realPath));
			this.verdicts.set(realPath, isBlocked);
		}
		return isBlocked;
	}

	private isAllowed(real: string): boolean {
		// The pack's own files are allowed wherever their folder is.
		return !this.isBlocked(isOwnName(posix.basename(real)) ? posix.dirname(real) : real);
	}

	private async followed(path: string): Promise<string> {
		const real = await followLinks(path);
		if (this.isAllowed(real)) return real;
		throw new PathFault('forbidden', `Access to ${path} is not allowed`, this.policy.advice);
	}

	/** What `followed` gives if the last name is no link. Undefined where only `followed` can tell. */
	private async inRealFolder(path: string): Promise<string | undefined> {
		if (!ONLY_LINKS_MISLEAD || hasStrayBytes(path)) return undefined;
		const folder = posix.dirname(path);
		if (!this.following.has(folder)) {
			const forget = (): void => void this.following.delete(folder);
			this.following.set(folder, followLinks(folder).finally(forget));
		}
		const real = posix.join(await this.following.get(folder)!, posix.basename(path));
		return this.isAllowed(real) ? real : undefined;
	}

	/** One call shows that a name is no link, and also what it is. `stats` is absent if nothing is there. */
	private async plainEntry(path: string): Promise<{ real: string; stats?: Stats } | undefined> {
		if (!ONLY_LINKS_MISLEAD) return undefined;
		// Most paths have no links, so the answer is asked for at once. It counts only if that proves true.
		const early = handled(fs.lstat(onDisk(path)));
		const real = await this.inRealFolder(path);
		if (real === undefined) return undefined;
		const stats = await unlessMissing(path, real === path ? early : fs.lstat(onDisk(real)));
		return stats?.isSymbolicLink() ? undefined : { real, stats };
	}

	/** The path of a folder's entry itself, be it a link, once what it leads to is allowed too. */
	private async entryPath(path: string): Promise<string> {
		if ((await this.realPath(path)) === path) return path;
		return posix.join(await this.realPath(posix.dirname(path)), posix.basename(path));
	}

	private async open(path: string, flags: number): Promise<fs.FileHandle> {
		const openAt = (real: string): Promise<fs.FileHandle> =>
			fs.open(onDisk(real), flags | O_NOFOLLOW | O_NONBLOCK);
		const real = await this.inRealFolder(path);
		try {
			if (real !== undefined) return await openAt(real);
		} catch (error) {
			if (codeOf(error) !== 'ELOOP') throw translate(error, path);
		}
		return attempt(path, openAt(await this.followed(path)));
	}

	private async send(path: string, content: Content, flag: number): Promise<number> {
		const handle = await this.open(path, O_WRONLY | O_CREAT | flag);
		let bytes = 0;
		try {
			for await (const chunk of content()) {
				await attempt(path, handle.writeFile(chunk));
				bytes += chunk.length;
			}
			await attempt(path, handle.datasync().catch(unlessUnsupported));
			return bytes;
		} finally {
			await handle.close();
		}
	}

	private async moveAcrossFileSystems(from: string, to: string, replace: boolean): Promise<void> {
		const temporary = temporaryPathBeside(to);
		try {
			const { atime, mtime, mode } = await attempt(from, fs.stat(onDisk(from)));
			await this.write(temporary, () => this.read(from));
			// Network shares often refuse both, and the content is what counts.
			await Promise.allSettled([
				fs.utimes(onDisk(temporary), atime, mtime),
				fs.chmod(onDisk(temporary), mode),
			]);
			await this.rename(temporary, to, replace);
		} finally {
			await fs.rm(onDisk(temporary), { force: true });
		}
		await attempt(from, dropOriginal(from, to));
	}
}

/** Reads one chunk ahead, so that the disk works while the last one is parsed. */
export async function* readHandle(
	handle: fs.FileHandle,
	start: number,
	isTransient = false,
	knownSize?: number,
): AsyncGenerator<Buffer> {
	const size = knownSize ?? (await handle.stat()).size;
	// A new buffer for each chunk makes V8 collect n8n's large heap, and a pass three times as costly.
	// Three are in use: the one being filled, the one being parsed, and the one a decoder looks back at.
	const used: Buffer[] = [];
	const readAt = async (position: number): Promise<Buffer> => {
		const length = Math.min(CHUNK_BYTES, size - position);
		if (length <= 0) return Buffer.alloc(0);
		const buffer = used.length === 3 ? used.shift()! : Buffer.allocUnsafe(length);
		if (isTransient) used.push(buffer);
		return buffer.subarray(0, (await handle.read(buffer, 0, length, position)).bytesRead);
	};
	for (let position = start, ahead = readAt(position); ;) {
		const chunk = await ahead;
		if (chunk.length === 0) return;
		ahead = handled(readAt((position += chunk.length)));
		yield chunk;
	}
}

function followLinks(path: string): Promise<string> {
	// Spelled byte by byte, a blocked name would pass for another.
	const inOneSpelling = hasStrayBytes(path) ? nameOfBytes(bytesOfName(path)) : path;
	return realPathOfExistingPart(inOneSpelling, async (part) =>
		forwardSlashes(nameOfBytes(await attempt(part, fs.realpath(onDisk(part), 'buffer')))),
	);
}

/** A file that only its owner could read stays so when it is overwritten. */
async function replaceKeepingMode(from: string, to: string): Promise<void> {
	const replaced = await fs.stat(onDisk(to)).catch(() => undefined);
	if (replaced) await fs.chmod(onDisk(from), replaced.mode).catch(() => undefined);
	await fs.rename(onDisk(from), onDisk(to));
}

/** A new link, unlike a rename, never replaces its target. */
async function renameExclusively(from: string, to: string): Promise<void> {
	try {
		await fs.link(onDisk(from), onDisk(to));
	} catch (error) {
		if (['EEXIST', 'ENOENT', 'EXDEV'].includes(codeOf(error) as string)) throw error;
		// Network shares and FAT have no hard links.
		if (await fs.lstat(onDisk(to)).catch(() => undefined)) throw fault.exists(to);
		return fs.rename(onDisk(from), onDisk(to));
	}
	await dropOriginal(from, to);
}

/** If the original stays, or someone else has moved it meanwhile, the copy goes instead. */
async function dropOriginal(original: string, copy: string): Promise<void> {
	try {
		await fs.unlink(onDisk(original));
	} catch (error) {
		await fs.unlink(onDisk(copy));
		throw error;
	}
}

function forwardSlashes(path: string): string {
	return sep === '/' ? path : withForwardSlashes(path);
}

function onDisk(path: string): string | Buffer {
	if (hasStrayBytes(path)) return bytesOfName(path);
	return sep === '/' ? path : systemPath(path);
}

/** Some network file systems cannot be told to flush. */
function unlessUnsupported(error: unknown): void {
	if (!['EINVAL', 'ENOTSUP', 'ENOSYS'].includes(String(codeOf(error)))) throw error;
}

function attempt<T>(path: string, work: Promise<T>): Promise<T> {
	return work.catch((error) => Promise.reject(translate(error, path)));
}

function unlessMissing<T>(path: string, work: Promise<T>): Promise<T | undefined> {
	return work.catch((error) =>
		['ENOENT', 'ENOTDIR'].includes(String(codeOf(error)))
			? undefined
			: Promise.reject(translate(error, path)),
	);
}

function translate(error: unknown, path: string): FlatFileError {
	if (error instanceof FlatFileError) return error;
	switch (codeOf(error)) {
		case 'ENOENT':
		case 'ENOTDIR':
			return fault.missing(path);
		case 'EEXIST':
			return fault.exists(path);
		case 'EACCES':
		case 'EPERM':
		case 'EROFS':
		case 'ELOOP':
			return fault.forbidden(path, String(codeOf(error)));
		default:
			return isDiskFull(error) ? fault.diskFull(path) : fault.other(path, messageOf(error));
	}
}
