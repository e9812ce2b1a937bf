import { FlatFileError } from '../../errors';
import { MAX_RECORDS_PER_RUN, MAX_VALUES_PER_RUN, MEBIBYTE } from '../../limits';
import { counted } from '../../text';

/** What one run of Read may hold in memory, over all its files. */
export class RunBudget {
	private bytes = 0;
	private records = 0;
	private values = 0;

	constructor(private readonly maxMegabytes: number) {}

	/** For a refusal before reading, where the size is known. */
	assertRoomFor(bytes: number): void {
		if (this.bytes + bytes <= this.maxMegabytes * MEBIBYTE) return;
		throw overLimit(`${this.maxMegabytes} MiB of text`, "raise 'Max Megabytes'");
	}

	spendBytes(count: number): void {
		this.assertRoomFor(count);
		this.bytes += count;
	}

	spendRecords(count: number, fieldsEach: number): void {
		this.records += count;
		this.values += count * fieldsEach;
		const fewer = "set 'Max Files' or 'Max Records'";
		if (this.records > MAX_RECORDS_PER_RUN) {
			throw overLimit(counted(MAX_RECORDS_PER_RUN, 'record'), fewer);
		}
		if (this.values > MAX_VALUES_PER_RUN) {
			throw overLimit(counted(MAX_VALUES_PER_RUN, 'value'), fewer);
		}
	}
}

function overLimit(limit: string, remedy: string): FlatFileError {
	return new FlatFileError(
		'limit',
		`one run of Read is limited to ${limit}`,
		`Use the Flat File Trigger, which delivers files of any size in batches, or ${remedy}.`,
	);
}
