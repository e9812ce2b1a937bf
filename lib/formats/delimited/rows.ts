import { byHeader, byPosition } from '../../layout/columns';
import {
	type DataRecord,
	type Field,
	type RecordType,
	TYPE_KEY,
	textField,
} from '../../layout/layout';
import type { TypeMatcher } from '../../layout/matcher';
import { NameRegister } from '../../layout/nameRegister';
import { type RecordBuilder, plainBuilder, recordBuilder } from '../../layout/recordBuilder';
import type { RecordSink } from '../../layout/records';
import { Mismatch } from '../../mismatch';
import { counted } from '../../text';
import { NO_RECORD_TYPE, OR_KEEP_ALL, REPEATED_HEADER } from '../advice';
import { positionalName } from '../columnNames';
import { TOTAL_ROW, isTotalRow, watchesTotals } from '../guess/totals';
import { isBlank } from '../lines';
import { type Rows, type RowsOpener, atLine } from '../rowReader';
import type { ReadSettings } from '../settings';
import type { Dialect } from './dialect';
import { REMARK, inAnotherTable, repeatsHeader, startsAnotherTable } from './oddRows';
import { LineRepair } from './repair';
import { DelimitedScanner } from './scanner';
import { type Table, findTable } from './table';

const BROKEN_QUALIFIER = new Mismatch(
	'qualifier',
	'a qualifier is not closed, or stands in the middle of a field',
	`Check 'Text Qualifier' and 'Qualifier Escape'${OR_KEEP_ALL}`,
);

const CUT_OFF = new Mismatch(
	'qualifier',
	'the file ends inside a qualified value, so it seems to be cut off',
	"Get the whole file. If the qualifier is only text, set 'Text Qualifier' to None.",
);

export function delimitedRows(settings: ReadSettings, matcher: TypeMatcher): RowsOpener {
	return (start, ended, firstLine) => {
		const table = findTable(
			{ text: start, ended, firstLine },
			{
				dialect: settings.dialect,
				detectDelimiter: settings.detectDelimiter,
				detectQualifier: settings.detectQualifier,
				headerRows: settings.hasHeader ? settings.headerRows : 0,
				findsStart: settings.skipLines === undefined,
				findsHeader: !settings.trustsHeader,
				wantedNames: settings.layout.fields.map(({ source }) => source),
				takesBest: !settings.rejectOnMismatch,
			},
		);
		return table && new DelimitedRows(table, settings, matcher, firstLine, ended);
	};
}

/** One kind of row: how many fields it has, and how it becomes a record. */
class RowPlan {
	private register: NameRegister | undefined;
	private readonly surplusNames: string[] = [];
	private readonly wrongCounts: Mismatch[] = [];

	constructor(
		readonly builder: RecordBuilder,
		readonly width: number,
		/** Less than `width` where the last fields are optional. */
		readonly leastWidth = width,
	) {}

	surplusName(column: number): string {
		this.register ??= new NameRegister(this.builder.names);
		return (this.surplusNames[column - this.width] ??= this.register.claim(positionalName(column)));
	}

	wrongCount(count: number, settings: ReadSettings): Mismatch {
		return (this.wrongCounts[count] ??= wrongCount(count, this.width, settings));
	}
}

class DelimitedRows implements Rows {
	readonly scanner: DelimitedScanner;
	readonly names: string[];
	readonly dialect: Dialect;
	mismatchIfLast: Mismatch | undefined;
	recordType: string | undefined;
	readonly spareFields: number;
	readonly hasHeader: boolean;
	readonly linesAboveHeader: number;

	private readonly strict: boolean;
	private readonly plans: RowPlan[];
	private readonly hasTypes: boolean;
	private readonly watchesHeaders: boolean;
	private readonly watchesTotals: boolean;
	private readonly repair: LineRepair | undefined;
	private readonly padding: { toWidth?: number; byOne: boolean } | undefined;
	private hasRecords = false;
	private isAfterBlank = false;
	private inSecondTable: Mismatch | undefined;

	constructor(
		private readonly table: Table,
		private readonly settings: ReadSettings,
		private readonly matcher: TypeMatcher,
		firstLine: number,
		isShort: boolean,
	) {
		const { layout, spelling } = settings;
		this.strict = settings.rejectOnMismatch;
		this.scanner = new DelimitedScanner(table.dialect, firstLine);
		this.dialect = table.dialect;
		this.spareFields = table.spareFields;
		this.linesAboveHeader = table.linesAboveHeader;
		this.repair = this.strict ? undefined : new LineRepair(table.dialect);
		this.hasTypes = layout.recordTypes.length > 0;
		this.watchesHeaders = this.strict && table.hasHeader;
		this.watchesTotals = watchesTotals(settings);
		this.hasHeader = table.hasHeader;
		const positional = (fields: Field[], type?: RecordType): RowPlan =>
			new RowPlan(
				recordBuilder(byPosition(fields), settings, type),
				fields.length,
				fields.findLastIndex((field) => !field.optional) + 1,
			);

		if (this.hasTypes) {
			this.plans = layout.recordTypes.map((type) => positional(type.fields, type));
		} else if (layout.fields.length === 0 && isShort && spelling.nullValues.length === 0) {
			this.plans = [new RowPlan(plainBuilder(table.names), table.names.length)];
		} else if (layout.fields.length === 0) {
			this.plans = [positional(table.names.map(textField))];
		} else if (!table.hasHeader || table.names.length === 0) {
			this.plans = [positional(layout.fields)];
		} else this.plans = [this.underHeader(layout.fields)];
		this.padding = this.hasTypes ? this.paddingOfTypes() : undefined;
		this.names = this.hasTypes ? [TYPE_KEY] : this.plans[0].builder.names;
	}

	toRecord(found: 'row' | 'broken' | 'blank'): DataRecord | Mismatch | undefined {
		const { scanner } = this;
		if (scanner.rowLine < this.table.firstDataLine) return undefined;
		this.mismatchIfLast = this.recordType = undefined;
		if (found === 'blank') {
			this.isAfterBlank = true;
			if (!this.settings.keepEmptyRows || scanner.count === 1) return undefined;
		} else if (found === 'row' && this.watchesHeaders) {
			const oddRow = this.asOddRow();
			if (oddRow) return oddRow;
		}
		const record = found === 'broken' ? this.mended() : this.built();
		if (this.watchesTotals && found === 'row' && this.hasRecords && !scanner.isRecordNext) {
			if (isTotalRow(scanner.cells)) this.mismatchIfLast = TOTAL_ROW;
		}
		this.hasRecords = true;
		return record;
	}

	passOrdinary(sink: RecordSink, limit: number): number {
		const { scanner, table } = this;
		if (this.hasTypes || this.spareFields > 0) return 0;
		if (this.watchesHeaders && (table.hasRemarks || this.isAfterBlank || this.inSecondTable)) {
			return 0;
		}
		const { builder, width } = this.plans[0];
		return scanner.offerRows(width, limit, (values) => {
			if (scanner.hasStray && !this.strict) return false;
			if (this.watchesHeaders && repeatsHeader(values, table)) return false;
			const record = builder.build(values);
			if (record instanceof Mismatch) return false;
			sink.record(record, scanner.rowLine);
			return true;
		});
	}

	/** Why the row is no record of this table, if it is a remark or a header, or stands below another one. */
	private asOddRow(): Mismatch | undefined {
		const { scanner, table, isAfterBlank } = this;
		this.isAfterBlank = false;
		if (table.hasRemarks && /^(?:#|\/\/) /.test(scanner.raw)) return REMARK;
		if (scanner.count >= table.names.length && repeatsHeader(scanner.values, table)) {
			this.inSecondTable = undefined;
			return REPEATED_HEADER;
		}
		if (isAfterBlank && this.hasRecords && !this.settings.trustsHeader) {
			if (startsAnotherTable(scanner.cells, table)) {
				this.inSecondTable = inAnotherTable(scanner.rowLine);
			}
		}
		return this.inSecondTable;
	}

	private built(): DataRecord | Mismatch {
		const { values, count, hasStray } = this.scanner;
		const plan = this.plans[0];
		const isOrdinary =
			count === plan.width &&
			!this.hasTypes &&
			this.spareFields === 0 &&
			(this.strict || !hasStray);
		return isOrdinary ? plan.builder.build(values) : this.fit(values, count, true);
	}

	private mended(): DataRecord | Mismatch {
		const { scanner } = this;
		if (!this.repair) return scanner.isCutOff ? CUT_OFF : BROKEN_QUALIFIER;
		if (scanner.isCutOff && /[\r\n]/.test(scanner.raw)) {
			const cells = this.repair.closeQualifier(scanner.raw);
			return this.fit(cells, cells.length, false);
		}
		const rough = this.hasTypes ? this.repair.repair(scanner.raw, undefined) : [];
		const expected = this.planOf(rough, rough.length)?.width;
		const cells = this.repair.repair(scanner.raw, expected && expected + this.spareFields);
		return this.fit(cells, cells.length, false);
	}

	private underHeader(fields: Field[]): RowPlan {
		const { names, firstDataLine } = this.table;
		const register = new NameRegister(fields.map((field) => field.name));
		try {
			const columns = byHeader(fields, names, (name) => register.claim(name));
			return new RowPlan(recordBuilder(columns, this.settings), names.length);
		} catch (error) {
			throw atLine(firstDataLine - 1, error);
		}
	}

	/** Whether the first rows show that a record of this width is saved with so many fields. */
	private isPadding(width: number, found: number): boolean {
		return found === this.padding?.toWidth || (this.padding?.byOne === true && found === width + 1);
	}

	/** A spreadsheet pads all record types to one width, and some programs end every row in a delimiter. */
	private paddingOfTypes(): { toWidth?: number; byOne: boolean } {
		const rows = this.table.sample.map(({ cells }) => cells);
		const surplusOf = (cells: string[]): number =>
			cells.length - (this.planOf(cells, cells.length)?.width ?? cells.length - 1);
		const haveOneWidth = rows.length > 1 && rows.every((cells) => cells.length === rows[0].length);
		const widest = Math.max(...this.plans.map(({ width }) => width));
		return {
			toWidth: haveOneWidth && rows[0].length >= widest ? rows[0].length : undefined,
			byOne: rows.every((cells) => surplusOf(cells) === 1 && cells.at(-1) === ''),
		};
	}

	private planOf(values: string[], count: number): RowPlan | undefined {
		if (!this.hasTypes) return this.plans[0];
		const index = this.matcher.ofCells(values, count);
		this.recordType = this.matcher.types[index]?.name;
		return this.plans[index];
	}

	/** The slower way, for a row that has a record type, too many or too few fields, or damage. */
	private fit(values: string[], found: number, mayRestore: boolean): DataRecord | Mismatch {
		const plan = this.planOf(values, found);
		if (!plan) {
			if (this.strict) return NO_RECORD_TYPE;
			const cells = values.slice(0, found).map((value, column) => [positionalName(column), value]);
			return Object.fromEntries([[TYPE_KEY, null], ...cells]);
		}
		const { width } = plan;
		const { spareFields, spareInHeader } = this.table;
		let count = found;
		if (count <= width + spareFields || this.isPadding(width, found)) {
			while (count > width && isBlank(values[count - 1])) count--;
		}
		// Where rows end in a delimiter, one that is a field short still has the header's count.
		const lacksOneField =
			spareFields > 0 && !spareInHeader && found === width && values[found - 1] === '';
		const fits =
			!lacksOneField &&
			count >= plan.leastWidth &&
			count <= width + (spareInHeader ? spareFields : 0);
		if (!fits && !this.repair) {
			return plan.wrongCount(lacksOneField ? count - 1 : count, this.settings);
		}
		if (this.repair && (!fits || this.scanner.hasStray)) {
			const cells =
				mayRestore && this.repair.restoreDelimiter(this.scanner.raw, width + spareFields, fits);
			if (cells) return this.fit(cells, cells.length, false);
		}
		const record = plan.builder.build(
			count < width
				? [...values.slice(0, count), ...Array<null>(width - count).fill(null)]
				: values,
		);
		if (record instanceof Mismatch) return record;
		for (let column = width; column < count; column++) {
			record[plan.surplusName(column)] = values[column];
		}
		return record;
	}
}

function wrongCount(
	count: number,
	expected: number,
	{ hasHeader, layout }: ReadSettings,
): Mismatch {
	const undefinedColumns =
		!hasHeader && layout.fields.length > 0 && count > expected
			? "While 'First Row' is Data, every column needs a defined field. "
			: '';
	const cause =
		count === 1
			? "'Field Delimiter', 'Skip Footer Lines' and 'Comment Marker'"
			: "'Field Delimiter', 'Text Qualifier' and 'Skip Lines'";
	return new Mismatch(
		'fieldCount',
		`the record has ${counted(count, 'field')} instead of ${expected}`,
		`${undefinedColumns}Check ${cause}${OR_KEEP_ALL}`,
	);
}
