import { FlatFileError } from '../../errors';
import { Pacer } from '../../pacer';
import { Folder, withForwardSlashes } from '../../storage/folder';
import { LOCAL_STORE_ID, type Store } from '../../storage/store';
import { moveTarget } from '../postProcess';
import { storedSource } from '../read/storedSource';
import { findCandidates } from '../readiness';
import { readBatches } from './batches';
import { newProgress } from './progress';
import type { Batch, WatchSettings } from './settings';

/** Refuses what can never work. A server is not asked, as it may only be away for now. */
export async function checkBeforeWatching(store: Store, settings: WatchSettings): Promise<void> {
	if (store.id !== LOCAL_STORE_ID) return;
	const { selection, rule, timeZone } = settings;
	const folder = await Folder.open(store, settings.folder);
	folder.relative(withForwardSlashes(selection.pattern));
	if (rule.action === 'none') return;
	const sample = { folder: folder.path, name: 'file.csv' };
	await store.realPath(
		moveTarget(sample, rule.moveTo, 'Failure', { milliseconds: Date.now(), timeZone }),
	);
}

/** For a test run: the first batch of the oldest file that has one. Nothing is changed. */
export async function firstBatch(
	store: Store,
	settings: WatchSettings,
	signal: AbortSignal,
): Promise<Batch> {
	const { read, batchSize, selection } = settings;
	const folder = await Folder.open(store, settings.folder);
	const limited = { ...read, maxRecords: Math.min(read.maxRecords, batchSize) };
	for (const file of await findCandidates(folder, selection)) {
		let first: Batch | undefined;
		await readBatches(
			storedSource(store, file),
			limited,
			batchSize,
			newProgress(file),
			new Pacer(signal),
			async (batch) => {
				first ??= batch;
			},
		);
		if (first) return first;
	}
	throw new FlatFileError(
		'missing',
		`No file in ${folder.path} that matches ${selection.pattern} has records to show`,
		"Put a sample file there, or check 'Folder' and 'File Name'. A test run leaves the file as it is.",
	);
}
