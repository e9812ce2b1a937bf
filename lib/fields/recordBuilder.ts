import { Mismatch } from '../mismatch';
import { type DataRecord, type Field, type Spelling, TYPE_KEY } from './layout';
import { type ValueReader, cleaner, isPlainText, valueReader } from './readValue';

/** A field and the position of its text in a row, or -1 if rows do not have it. */
export interface Column {
	field: Field;
	position: number;
}

interface Conversion extends Column {
	read: ValueReader;
}

/** Turns rows into records. All records of one builder share an object shape. */
export class RecordBuilder {
	readonly names: string[];
	private readonly template: DataRecord;
	private readonly conversions: (Conversion | undefined)[];
	private readonly isPlain: boolean;

	constructor(
		columns: Column[],
		spelling: Spelling,
		/** Off, a value that does not fit stays text. */
		private readonly strict: boolean,
		recordType?: string,
	) {
		this.names = columns.map(({ field }) => field.name);
		const keys = this.names.map((name) => [name, null]);
		// The template owns every key, so that even `__proto__` is assigned as plain data.
		this.template = Object.fromEntries(recordType ? [[TYPE_KEY, recordType], ...keys] : keys);
		this.conversions = columns.map((column, index) =>
			column.position === index && isPlainText(column.field, spelling)
				? undefined
				: { ...column, read: valueReader(column.field, spelling) },
		);
		this.isPlain = this.conversions.every((conversion) => conversion === undefined);
	}

	/** Only the first `count` values belong to the row. */
	build(values: (string | null)[], count: number): DataRecord | Mismatch {
		const { names, conversions } = this;
		const record = { ...this.template };
		if (this.isPlain) {
			const filled = count < names.length ? count : names.length;
			for (let index = 0; index < filled; index++) record[names[index]] = values[index];
			return record;
		}
		for (let index = 0; index < names.length; index++) {
			const conversion = conversions[index];
			const position = conversion ? conversion.position : index;
			const text = position >= 0 && position < count ? values[position] : null;
			let value = conversion ? conversion.read(text) : text;
			if (value instanceof Mismatch) {
				if (this.strict) return value.inField(names[index]);
				value = text === null ? null : cleaner(conversion!.field)(text);
			}
			record[names[index]] = value;
		}
		return record;
	}
}
