import type { IDataObject, IExecuteFunctions, INodeExecutionData } from 'n8n-workflow';
import type { ReadSettings } from '../../lib/formats/settings';
import { type Collector, type Tally, readWhole } from '../../lib/jobs/read/readWhole';
import type { RunBudget } from '../../lib/jobs/read/runBudget';
import type { LayerSettings, Source } from '../../lib/layers/layer';
import { type PlainFile, withUnwrapped } from '../../lib/layers/unwrap';
import type { Pacer } from '../../lib/pacer';
import { observed } from '../../lib/storage/store';
import { storeBinary } from '../shared/binary';
import { noteColumns } from '../shared/columnOrder';
import { progressLog } from '../shared/progressLog';
import { addSource } from '../shared/source';
import { describeFindings } from './hints';

/** How the files of one input item are read. */
export interface Reading {
	context: IExecuteFunctions;
	item: number;
	entity: string;
	settings: ReadSettings;
	layers: LayerSettings;
	includeSource: boolean;
	binaryField: string;
	/** Otherwise a rejection fails the read. */
	outputsRejections: boolean;
	budget: RunBudget;
	pacer: Pacer;
}

export interface FileItems {
	records: INodeExecutionData[];
	rejections: INodeExecutionData[];
	tally: Tally & { isPartial?: boolean };
	/** What was detected, in words. */
	findings: Set<string>;
}

/** The items of one file, or of all that is packed in it. */
export async function itemsOfFile(source: Source, reading: Reading): Promise<FileItems> {
	const tally = { records: 0, rejected: 0 };
	const result: FileItems = { records: [], rejections: [], tally, findings: new Set() };
	const readAll = async (files: PlainFile[]): Promise<void> => {
		for (const file of files) await addItems(file, reading, result);
	};
	await withUnwrapped(source, reading.layers, readAll, reading.context.getExecutionCancelSignal());
	return result;
}

async function addItems(source: PlainFile, reading: Reading, result: FileItems): Promise<void> {
	const { context, entity, settings, includeSource } = reading;
	const { records, rejections, tally } = result;
	const file = source.name;
	const pairedItem = { item: reading.item };
	const onBytes = progressLog(context, `reading ${file}`);
	const collector: Collector = {
		record(record, line) {
			if (includeSource) addSource(record, { entity, file, line });
			records.push({ json: record as IDataObject, pairedItem });
		},
		rejection: reading.outputsRejections
			? (json) => void rejections.push({ json, pairedItem })
			: undefined,
		onBytes,
	};
	if (settings.format.passesBytes) {
		const data = await storeBinary(context.helpers, {
			name: source.plainName,
			chunks: () => observed(source.chunks(), onBytes),
		});
		collector.record({ file }, 1);
		records.at(-1)!.binary = { [reading.binaryField]: data };
		tally.records++;
		return;
	}
	const read = await readWhole(source, settings, collector, reading.budget, reading.pacer);
	noteColumns(context, read.names);
	tally.records += read.records;
	tally.rejected += read.rejected;
	tally.firstRejection ??= read.firstRejection;
	tally.isPartial ||= read.isPartial;
	result.findings.add(describeFindings(read, settings));
}
