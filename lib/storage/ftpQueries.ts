import { posix } from 'node:path';
import { type Client, FTPError, type FileInfo } from 'basic-ftp';
import { type FlatFileError, codeOf } from '../errors';
import { fault } from './faults';
import type { Stat } from './store';

export function isRefusal(error: unknown): error is FTPError {
	return error instanceof FTPError && error.code !== 421;
}

function unlessRefused(error: unknown): undefined {
	if (!isRefusal(error)) throw error;
	return undefined;
}

export async function enter(client: Client, folder: string): Promise<boolean> {
	return (await client.cd(folder).catch(unlessRefused)) !== undefined;
}

export async function currentFolder(client: Client): Promise<string> {
	return (await client.pwd()).replaceAll('""', '"');
}

/** basic-ftp drops the lines that it cannot parse, and a file would go unnoticed with them. */
export async function listHere(client: Client, folder: string): Promise<FileInfo[]> {
	const { parseList } = client;
	client.parseList = (text) => {
		const files = parseList(text);
		const isEntry = (line: string): boolean =>
			!/^\s*$|^total \d|\s\.\.?$|type=[cp]dir;|^[bcps][-r][-w]/i.test(line);
		if (files.length >= text.split(/\r?\n/).filter(isEntry).length) return files;
		throw fault.other(folder, 'the server lists some of its files in an unknown form');
	};
	try {
		return await client.list();
	} finally {
		client.parseList = parseList;
	}
}

export async function statOf(client: Client, path: string): Promise<Stat | undefined> {
	let size: number;
	try {
		size = await client.size(path);
	} catch (error) {
		// Some servers have no SIZE, and some give no number for an empty file.
		if (client.closed || codeOf(error) === 421) throw error;
		if (await enter(client, path)) return { kind: 'folder', size: 0 };
		const { code, message } = error as FTPError;
		if (code === 550 && !/denied|permi|privileg/i.test(message)) return undefined;
		const listed = await findInListing(client, path);
		if (!listed?.isFile) return listed && { kind: 'folder', size: 0 };
		size = listed.size;
	}
	const modified = await client.lastMod(path).catch(unlessRefused);
	return { kind: 'file', size, modifiedAt: modified?.getTime() || undefined };
}

async function findInListing(client: Client, path: string): Promise<FileInfo | undefined> {
	if (!(await enter(client, posix.dirname(path)))) return undefined;
	const files = await client.list().catch(unlessRefused);
	return files?.find((file) => file.name === posix.basename(path));
}

/** A 550 means missing or forbidden. The folder above tells which. */
export async function whyNot(client: Client, path: string, reply = ''): Promise<FlatFileError> {
	return (await findInListing(client, path)) ? fault.forbidden(path, reply) : fault.missing(path);
}

export function explaining(client: Client, path: string): (error: unknown) => Promise<never> {
	return async (error) => {
		throw isRefusal(error) && error.code === 550
			? await whyNot(client, path, error.message)
			: error;
	};
}
