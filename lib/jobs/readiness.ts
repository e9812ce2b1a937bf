import { posix } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { FlatFileError } from '../errors';
import { type FileQuery, type FoundFile, findFiles } from '../storage/findFiles';
import type { Folder } from '../storage/folder';
import { nameMatcher } from '../storage/pattern';
import { isSameState } from '../storage/store';
import { nameParts } from './placeholders';

export interface Selection extends FileQuery {
	/** Files without records do not count. */
	maxFiles: number;
	stableSeconds: number;
	/** Empty for none. */
	doneMarker: string;
}

/** A marker is a name with `[File]` in it, or else an ending for the file's whole name. */
function markerTemplate(doneMarker: string): string {
	const template = doneMarker.includes('[File]') ? doneMarker : `[File][Ext]${doneMarker}`;
	if (/[/\\*?]/.test(template) || template === '[File][Ext]') {
		throw new FlatFileError(
			'settings',
			`'Done Marker' cannot be ${doneMarker}`,
			'Give an ending such as .done, or a name such as [File].ok.',
		);
	}
	return template;
}

export function markerPathOf(path: string, doneMarker: string): string {
	const parts = nameParts(path);
	const name = markerTemplate(doneMarker).replace(/\[File\]|\[Ext\]/g, (token) => parts[token]);
	return posix.join(posix.dirname(path), name);
}

/** The matching files, markers aside. */
export async function findCandidates(folder: Folder, selection: Selection): Promise<FoundFile[]> {
	const { doneMarker } = selection;
	if (!doneMarker) return findFiles(folder, selection);
	const isMarker = nameMatcher(markerTemplate(doneMarker).replace(/\[File\]|\[Ext\]/g, '*'));
	const files = await findFiles(folder, selection);
	const markers = new Set(files.map((file) => markerPathOf(file.path, doneMarker)));
	// A marker such as `[File]_ok[Ext]` is known by its file, and any other by its name alone.
	return files.filter(({ path }) => !markers.has(path) && !isMarker(posix.basename(path)));
}

/** The files whose marker exists or, without markers, that two looks find the same. */
export async function keepReady(
	folder: Folder,
	files: FoundFile[],
	{ stableSeconds, doneMarker }: Selection,
	signal?: AbortSignal,
): Promise<FoundFile[]> {
	if (files.length === 0 || (!doneMarker && stableSeconds === 0)) return files;
	if (!doneMarker) await sleep(stableSeconds * 1000, undefined, { signal });
	const ready: FoundFile[] = [];
	for (const file of files) {
		if (doneMarker && !(await folder.store.stat(markerPathOf(file.path, doneMarker)))) continue;
		if (isSameState(await folder.store.stat(file.path), file)) ready.push(file);
	}
	return ready;
}
