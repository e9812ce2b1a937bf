import { isKind } from '../../errors';
import type { Source } from '../../layers/layer';
import type { DataRecord } from '../../layout/layout';
import type { Pacer } from '../../pacer';
import type { ReadSettings } from '../../formats/settings';
import { type ReadSummary, readRecords } from './readRecords';
import {
	type FirstRejection,
	type Rejection,
	describeRejection,
	rejectionError,
	rejectionOf,
} from './rejections';
import { type RunBudget, weightOf } from './runBudget';

/** Its item, its `json` and the fields that differ from one rejection to the next. */
const REJECTION_WEIGHT = 4;
const RECORDS_PER_WEIGHING = 128;

export interface Collector {
	record(record: DataRecord, line: number): void;
	/** Without it, a rejection fails the read. */
	rejection?(rejection: Rejection): void;
	onBytes?(count: number): void;
}

export interface Tally {
	records: number;
	rejected: number;
	firstRejection?: FirstRejection;
}

/** Reads one file into memory, within the run's budget. */
export async function readWhole(
	source: Source,
	settings: ReadSettings,
	collector: Collector,
	budget: RunBudget,
	pacer: Pacer,
): Promise<Tally & ReadSummary> {
	const { name } = source;
	try {
		if (settings.maxRecords === Infinity) budget.assertRoomFor(source.size ?? 0);
	} catch (error) {
		throw isKind(error, 'limit') ? error.inFile(name) : error;
	}
	const tally: Tally = { records: 0, rejected: 0 };
	let unspent = 0;
	// A flat record stands for those that follow it, as weighing each would slow the read.
	let flatWeight = 0;
	const summary = await readRecords(
		source,
		{ ...settings, keepsRecords: true },
		{
			record(record, line) {
				if (tally.records++ % RECORDS_PER_WEIGHING === 0) flatWeight = 0;
				const weight = flatWeight || weightOf(record);
				if (!flatWeight && isFlat(record)) flatWeight = weight;
				unspent += weight;
				collector.record(record, line);
			},
			reject(mismatch, line, raw) {
				if (tally.rejected++ === 0) tally.firstRejection = describeRejection(name, mismatch, line);
				unspent += REJECTION_WEIGHT;
				collector.rejection?.(rejectionOf(name, mismatch, line, raw));
			},
		},
		{
			pacer,
			onBytes(count) {
				budget.spendBytes(count);
				collector.onBytes?.(count);
			},
			onStep() {
				budget.spendValues(unspent);
				unspent = 0;
			},
		},
	).catch((error: unknown) => {
		// What is wrong with the file matters more than a limit met while counting the rest.
		if (!isKind(error, 'limit') || collector.rejection || !tally.firstRejection) throw error;
		const { message, advice } = tally.firstRejection;
		throw rejectionError(
			{ message, advice: `${advice} Counting stopped at ${error.message}.` },
			tally.rejected,
		);
	});
	if (tally.firstRejection && !collector.rejection) {
		throw rejectionError(tally.firstRejection, tally.rejected);
	}
	return { ...tally, ...summary };
}

function isFlat(record: DataRecord): boolean {
	return Object.values(record).every((value) => typeof value !== 'object' || value === null);
}
