import { KeyPicker } from '../../layout/keyPicker';
import type { DataRecord, Field } from '../../layout/layout';
import { TypeMatcher } from '../../layout/matcher';
import { MAX_FIELDS, tooManyFields } from '../../limits';
import type { Mismatch } from '../../mismatch';
import { textOf } from '../../values/text';
import type { Ending, WriterStart } from '../format';
import { LineWriter, needsLineEnds } from '../lineWriter';
import type { WriteSettings } from '../settings';
import { type Column, definedColumns, inExistingOrder, plainColumn } from './columns';
import { DelimitedRowWriter } from './rowWriter';

/** One kind of row. */
interface RowPlan {
	columns: Column[];
	picker: KeyPicker;
}

export class DelimitedWriter extends LineWriter {
	private readonly row: DelimitedRowWriter;
	private readonly plans: RowPlan[];
	private readonly matcher: TypeMatcher | undefined;
	private readonly isDefined: boolean;
	/** The current row's values as their fields write them. */
	private readonly texts: string[] = [];
	private hasRows: boolean;

	constructor(
		private readonly settings: WriteSettings,
		{ keys, ending }: WriterStart,
	) {
		super(settings, ending);
		const { layout, dialect, qualify, guardFormulas } = settings;
		this.row = new DelimitedRowWriter(this.output, dialect, qualify, guardFormulas);
		this.hasRows = ending !== undefined;
		const isDefined = (this.isDefined = layout.fields.length + layout.recordTypes.length > 0);
		if (layout.recordTypes.length > 0) {
			this.matcher = new TypeMatcher(layout.recordTypes);
			this.plans = layout.recordTypes.map((type) => {
				const columns = definedColumns(type.fields, settings, type);
				return { columns, picker: new KeyPicker(columns) };
			});
			return;
		}
		if (keys.length > MAX_FIELDS && !isDefined) throw tooManyFields();
		const own = isDefined
			? definedColumns(layout.fields, settings)
			: keys.map((key) => plainColumn(key, key));
		const columns = ending?.columns ? inExistingOrder(own, ending.columns) : own;
		this.plans = [{ columns, picker: new KeyPicker(columns, !isDefined) }];
		if (columns.length === 0) return;
		const titles = columns.map(({ source }) => source);
		const plain = titles.map((title) => plainColumn(title, title));
		this.writeHeader(() => this.join(plain, titles, titles, true));
	}

	override get formulasGuarded(): number {
		return this.row.formulasGuarded;
	}

	override get ending(): Ending {
		const columns = this.matcher ? [] : this.plans[0].columns.map(({ source }) => source);
		return { ...super.ending, columns: columns.length > 0 ? columns : undefined };
	}

	protected compose(record: DataRecord): Mismatch | undefined {
		const { matcher } = this;
		const type = matcher ? matcher.ofItem(record) : 0;
		if (typeof type !== 'number') return type;
		const { columns, picker } = this.plans[type];
		const values = picker.pick(record);
		if (!Array.isArray(values)) return values;
		const texts = this.isDefined ? this.convert(columns, values) : values;
		if (!Array.isArray(texts)) return texts;
		const mismatch = this.join(columns, values, texts, columns.length === 1);
		if (mismatch || !matcher) return mismatch;
		const found = matcher.ofCells(this.texts, columns.length);
		return matcher.confirm(type, found, this.settings.layout.structure !== undefined);
	}

	private convert(columns: Column[], values: unknown[]): string[] | Mismatch {
		const { texts } = this;
		for (let position = 0; position < columns.length; position++) {
			const column = columns[position];
			const text = column.write ? column.write(values[position]) : '';
			if (typeof text !== 'string') return inColumn(text, column);
			texts[position] = text;
		}
		return texts;
	}

	/**
	 * `texts` are the values as their fields write them, or else as they come. `showsDelimiter`: a
	 * reader works out the delimiter from a header or a single column.
	 */
	private join(
		columns: Column[],
		values: unknown[],
		texts: unknown[],
		showsDelimiter: boolean,
	): Mismatch | undefined {
		if (this.lineEnding === '' && this.hasRows) throw needsLineEnds();
		this.hasRows = true;
		const { row } = this;
		const { length } = columns;
		let first = texts[0];
		for (let position = 0; position < length; position++) {
			position = row.plainCells(texts, position, length, showsDelimiter);
			if (position === length) break;
			const column = columns[position];
			const text = textOf(texts[position], this.settings.spelling.decimalMark);
			if (typeof text !== 'string') return inColumn(text, column);
			if (position > 0) row.delimiter();
			const isText = isFreeText(values[position], text, column.field);
			const isCode = column.isCode || column.field?.soughtValues?.has(text);
			const mismatch = row.cell(text, isText, !isCode, showsDelimiter);
			if (mismatch) return inColumn(mismatch, column);
			if (position > 0) continue;
			row.endFirstCell();
			first = text;
		}
		const mismatch = row.guardStart(first as string);
		return mismatch && inColumn(mismatch, columns[0]);
	}
}

function inColumn(mismatch: Mismatch, { name, source }: Column): Mismatch {
	return mismatch.field ? mismatch : mismatch.inField(name ?? source);
}

/** Whether a value is written as free text, which a spreadsheet might run. */
function isFreeText(value: unknown, text: string, field: Field | undefined): boolean {
	if (text === '') return value === '';
	if (field && field.prefix + field.postfix !== '') return true;
	return (
		(field?.type ?? 'text') === 'text' && typeof value !== 'number' && typeof value !== 'boolean'
	);
}
