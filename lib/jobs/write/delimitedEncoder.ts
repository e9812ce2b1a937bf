import { FlatFileError } from '../../errors';
import { columnFinder } from '../../fields/columns';
import { type DataRecord, type Field, type RecordType, completeField } from '../../fields/layout';
import { type ValueWriter, textOf, valueWriter } from '../../fields/writeValue';
import { DelimitedRowWriter } from '../../formats/delimited/rowWriter';
import { MAX_FIELDS, tooManyFields } from '../../limits';
import { Mismatch } from '../../mismatch';
import { countCodePoints } from '../../text';
import type { WriteSettings } from '../formatSettings';
import { mayCut, tooWide } from './overflow';
import { type RecordEncoder, valueOf } from './recordEncoder';
import { byRecordType, clashWithMatch } from './recordTypes';

interface Cell {
	/** Undefined for a column of the existing file that nothing fills. */
	key: string | undefined;
	title: string;
	/** Undefined where values are written as they come. */
	write?: ValueWriter;
	/** Whether what `write` makes is free text, which a spreadsheet might run. */
	isText?: boolean;
}

export class DelimitedEncoder implements RecordEncoder {
	readonly columns: string[] | undefined;
	private readonly writer: DelimitedRowWriter;
	private readonly cells: Cell[] = [];
	private readonly cellsOfType: ((record: DataRecord) => Cell[] | Mismatch) | undefined;

	/** `keys` are those of the items, and `existing` the columns of a file that is added to. */
	constructor(
		private readonly settings: WriteSettings,
		keys: string[],
		existing: string[] | undefined,
	) {
		const { layout, dialect, qualify, guardFormulas } = settings;
		this.writer = new DelimitedRowWriter(dialect, qualify, guardFormulas);
		if (layout.recordTypes.length > 0) {
			this.cellsOfType = byRecordType(layout.recordTypes, (type) =>
				type.fields.map((field, column) =>
					this.definedCell(field, column === type.match.field ? type : undefined),
				),
			);
			return;
		}
		const defined = layout.fields.map((field) => this.definedCell(field));
		const cells = defined.length > 0 ? defined : keys.map((key) => ({ key, title: key }));
		if (cells.length > MAX_FIELDS) throw tooManyFields();
		this.cells = existing ? inExistingOrder(cells, existing) : cells;
		this.columns = this.cells.map((cell) => cell.title);
		if (this.cells.length === 0) {
			throw new FlatFileError(
				'content',
				'the items have no fields',
				"Check the node before this one, or define 'Fields'.",
			);
		}
	}

	get formulasGuarded(): number {
		return this.writer.formulasGuarded;
	}

	header(): string | Mismatch {
		const cells = this.cells.map(({ title }, column) => ({ key: String(column), title }));
		return this.join(cells, { ...this.columns } as DataRecord, true);
	}

	line(record: DataRecord): string | Mismatch {
		const cells = this.cellsOfType ? this.cellsOfType(record) : this.cells;
		return cells instanceof Mismatch ? cells : this.join(cells, record, cells.length === 1);
	}

	private join(cells: Cell[], record: DataRecord, decisive: boolean): string | Mismatch {
		const { writer } = this;
		const { delimiter } = this.settings.dialect;
		let row = '';
		let first = '';
		for (let column = 0; column < cells.length; column++) {
			const { key, write, isText } = cells[column];
			const value = key === undefined ? undefined : valueOf(record, key);
			let text = write
				? write(value)
				: typeof value === 'string'
					? value
					: textOf(value, this.settings.spelling.decimalMark);
			if (typeof text === 'string') {
				text = writer.cell(text, (isText ?? true) && isFreeText(value, text), decisive);
			}
			if (typeof text !== 'string')
				return text.field ? text : text.inField(key ?? cells[column].title);
			if (column === 0) row = first = text;
			else row += delimiter + text;
		}
		const guarded = writer.guardRowStart(row, first);
		return typeof guarded === 'string' ? guarded : guarded.inField(cells[0].title);
	}

	private definedCell(field: Field, matchOf?: RecordType): Cell {
		const { spelling, truncateOverflow } = this.settings;
		const matched = matchOf?.match.value;
		const convert = valueWriter(
			matched ? completeField({ name: '', default: matched }, false) : field,
			spelling,
		);
		const write: ValueWriter = (value) => {
			const text = convert(value);
			if (text instanceof Mismatch) return text;
			if (matchOf && text !== matched) return clashWithMatch(matchOf, field.name);
			if (text.length <= field.length || countCodePoints(text) <= field.length) return text;
			if (mayCut(field, value, truncateOverflow)) return [...text].slice(0, field.length).join('');
			return tooWide(field, countCodePoints(text));
		};
		const isText = field.type === 'text' || field.prefix + field.postfix !== '';
		return { key: field.name, title: field.source, write, isText };
	}
}

function isFreeText(value: unknown, text: string): boolean {
	if (typeof value === 'number' || typeof value === 'boolean')
		return text.replace(',', '.') !== String(value);
	return text !== '' || value === '';
}

function inExistingOrder(cells: Cell[], header: string[]): Cell[] {
	const find = columnFinder(header.map((name) => name.trim()));
	const ordered: Cell[] = header.map((title) => ({ key: undefined, title }));
	for (const cell of cells) {
		// The formula guard may have put an apostrophe before the name.
		const column = find(cell.title) ?? find(`'${cell.title}`);
		if (column === undefined || ordered[column].key !== undefined) {
			throw new FlatFileError(
				'content',
				`the existing file has no column for '${cell.title}'`,
				`Its columns are ${header.slice(0, 30).join(', ')}. Check 'Field Delimiter', remove the field from the items, or define 'Fields' so that the file starts with all of them.`,
			);
		}
		ordered[column] = cell;
	}
	return ordered;
}
