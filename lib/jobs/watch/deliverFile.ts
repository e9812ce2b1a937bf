import { isKind, messageOf } from '../../errors';
import { Pacer } from '../../pacer';
import type { FoundFile } from '../../storage/findFiles';
import { LOCAL_STORE_ID, type Store } from '../../storage/store';
import { assertUnchanged } from '../postProcess';
import type { Source } from '../read/readRecords';
import { rejectionError } from '../read/rejections';
import { storedSource } from '../read/storedSource';
import { type CutBatch, readBatches } from './batches';
import { AttemptsSpent, Dispatcher } from './dispatcher';
import { type Progress, markDelivered } from './progress';
import type { WatchHost, WatchSettings } from './settings';
import { withSpool } from './spool';

export interface Delivery {
	store: Store;
	file: FoundFile;
	progress: Progress;
	save(): Promise<void>;
	signal: AbortSignal;
}

/**
 * Delivers what is left of a file and saves its outcome. It throws if it is interrupted, with
 * everything that was delivered on record.
 */
export async function deliverFile(
	host: WatchHost,
	settings: WatchSettings,
	delivery: Delivery,
): Promise<void> {
	const { store, file, progress, signal } = delivery;
	const dispatcher = new Dispatcher(host, settings, signal);
	const send = async (batch: CutBatch): Promise<void> => {
		await dispatcher.room();
		if (batch.isLast) await assertUnchanged(store, file);
		dispatcher.start(batch, async (isParked) => {
			record(progress, batch, isParked);
			await delivery.save();
		});
	};
	const readAll = async (source: Source): Promise<void> => {
		try {
			await readBatches(
				source,
				settings.read,
				settings.batchSize,
				progress,
				new Pacer(signal),
				send,
			);
		} finally {
			await dispatcher.settle();
		}
	};

	let fault: unknown;
	try {
		const spooling = {
			folder: settings.stateFolder,
			signal,
			pauseEvery: 2 * settings.timing.heartbeat,
		};
		if (store.id === LOCAL_STORE_ID) await readAll(storedSource(store, file));
		else await withSpool(store, file, spooling, readAll);
	} catch (error) {
		if (!(error instanceof AttemptsSpent) && !isKind(error, 'content', 'limit', 'settings')) {
			throw error;
		}
		// Half a character or half a gzip stream may only mean that the rest is still coming.
		await assertUnchanged(store, file);
		fault = error;
	}
	fault ??= progress.firstRejection && rejectionError(progress.firstRejection, progress.rejected);

	if (fault) {
		progress.outcome = 'Failure';
		progress.cause = isKind(fault, 'content', 'limit', 'settings')
			? `${fault.message}. ${fault.advice}`
			: messageOf(fault);
		// The executions of a failed batch have raised the alarm already.
		if (!(fault instanceof AttemptsSpent)) host.report(fault);
	} else if (progress.hasParkedBatch) {
		progress.outcome = 'Pending';
		progress.cause = 'n8n parked an execution to wait, so its outcome is not known';
	} else progress.outcome = 'Success';
	await delivery.save();
}

function record(progress: Progress, batch: CutBatch, isParked: boolean): void {
	markDelivered(progress, batch.range);
	progress.batches = Math.max(progress.batches, batch.number);
	progress.records += batch.binary ? 1 : batch.records.length;
	progress.rejected += batch.rejections.length;
	progress.firstRejection ??= batch.firstRejection;
	if (isParked) progress.hasParkedBatch = true;
	if (batch.endsOpen) progress.openLine = batch.range[1];
}
