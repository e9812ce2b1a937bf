import { posix } from 'node:path';
import { FlatFileError, ignoring } from '../errors';
import { makeFolders, resolvePath } from '../storage/folder';
import { place } from '../storage/place';
import { type FileState, type Store, isSameState } from '../storage/store';
import { type Instant, expandName, nameParts } from './placeholders';

export type Status = 'Success' | 'Failure' | 'Pending';

export interface PostProcessRule {
	action: 'move' | 'delete' | 'none';
	moveTo: string;
	deleteFailures: boolean;
}

export interface SourceFile extends FileState {
	/** Where `moveTo` starts. */
	folder: string;
	/** The name it was found under, below the folder. */
	name: string;
	/** Where it is now. */
	path: string;
	markerPath?: string;
}

export interface Outcome {
	action: PostProcessRule['action'];
	movedTo: string | null;
}

export const DEFAULT_MOVE_TO = 'DataExchange/Done/[File]-[Status][Ext]';

export async function assertUnchanged(
	store: Store,
	file: FileState & { name: string; path: string },
): Promise<void> {
	const now = await store.stat(file.path);
	if (isSameState(now, file)) return;
	throw new FlatFileError(
		'changed',
		`${file.name} ${now ? 'has changed' : 'has vanished'} since it was opened for reading`,
		"If another program is still writing it, set 'Stable For (Seconds)' or 'Done Marker'.",
	);
}

export function moveTarget(
	file: Pick<SourceFile, 'folder' | 'name'>,
	moveTo: string,
	status: Status,
	instant: Instant,
): string {
	const template = moveTo.trim().replace(/(?<=[/\\])$/, '[File][Ext]') || DEFAULT_MOVE_TO;
	const ofSource = { ...nameParts(file.name), '[Status]': status };
	const target = resolvePath(file.folder, expandName(template, instant, ofSource));
	if (target !== posix.join(file.folder, file.name)) return target;
	throw new FlatFileError(
		'settings',
		`'Move To' would leave ${file.name} where it is`,
		`Name another folder, as in ${DEFAULT_MOVE_TO}.`,
	);
}

/** Moves or deletes one file by how its processing ended. A move never overwrites. */
export async function postProcess(
	store: Store,
	file: SourceFile,
	status: Status,
	rule: PostProcessRule,
	instant: Instant,
	beforeMove?: (target: string) => Promise<void>,
): Promise<Outcome> {
	if (rule.action === 'none') return { action: 'none', movedTo: null };
	await assertUnchanged(store, file);
	const mayGo = status === 'Success' || (status === 'Failure' && rule.deleteFailures);
	let outcome: Outcome = { action: 'delete', movedTo: null };
	if (rule.action === 'delete' && mayGo) await store.remove(file.path);
	else {
		const target = moveTarget(file, rule.moveTo, status, instant);
		await makeFolders(store, posix.dirname(target));
		if ((await store.stat(target))?.kind === 'folder') {
			throw new FlatFileError('settings', `${target} is a folder`, "End 'Move To' with a slash.");
		}
		outcome = {
			action: 'move',
			movedTo: await place(store, file.path, target, 'keepBoth', beforeMove),
		};
	}
	// Left behind, a marker would vouch for the next upload of that name.
	if (file.markerPath) await store.remove(file.markerPath).catch(ignoring('missing'));
	return outcome;
}
