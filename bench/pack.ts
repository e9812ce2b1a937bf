import { tmpdir } from 'node:os';
import type { DataRecord } from '../lib/layout/layout';
import type { ReadSettings } from '../lib/formats/settings';
import type { Source } from '../lib/layers/layer';
import { readWhole } from '../lib/jobs/read/readWhole';
import { RunBudget } from '../lib/jobs/read/runBudget';
import { encodeRecords } from '../lib/jobs/write/encodeRecords';
import { GIBIBYTE } from '../lib/layers/limits';
import { withUnwrapped } from '../lib/layers/unwrap';
import { Pacer } from '../lib/pacer';
import { readSettings, writeSettings } from '../nodes/shared/settings/formatSettings';
import type { Options, Parameters } from '../nodes/shared/parameters';

const NO_ENCRYPTION = { isBinary: false, maxUnpackedBytes: GIBIBYTE, scratchFolder: tmpdir() };

function parametersFrom(given: Options): Parameters {
	const all: Options = {
		firstRow: given.fileFormat ? 'data' : 'fieldNames',
		fieldsMode: given.fieldsJson ? 'json' : 'auto',
		...given,
	};
	return <T>(name: string, fallback: T) => (all[name] as T) ?? fallback;
}

export function reading(given: Options = {}): ReadSettings {
	return readSettings(parametersFrom(given), (given.timeZone as string) ?? 'UTC');
}

/** What the Read node does with a file's bytes, its settings and limits included. */
export async function packRead(source: Source, given: Options = {}): Promise<object[]> {
	const items: object[] = [];
	const rejections: object[] = [];
	const pairedItem = { item: 0 };
	const collector = {
		record: (json: DataRecord) => void items.push({ json, pairedItem }),
		rejection:
			given.onRejected === 'stop'
				? undefined
				: (json: object) => void rejections.push({ json, pairedItem }),
	};
	const settings = reading(given);
	await withUnwrapped(source, NO_ENCRYPTION, ([file]) =>
		readWhole(file, settings, collector, new RunBudget(256), new Pacer()),
	);
	return items;
}

export async function packWrite(records: DataRecord[], given: Options = {}): Promise<Buffer[]> {
	const settings = writeSettings(
		parametersFrom({ delimiter: 'comma', options: { lineEnding: 'lf' }, ...given }),
		(given.timeZone as string) ?? 'UTC',
	);
	const data = { records, itemIndexes: Array.from(records.keys()) };
	return (await encodeRecords('out', data, settings, undefined, new Pacer())).blocks;
}
