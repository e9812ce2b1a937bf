import { compile } from '../compile';
import { Mismatch } from '../mismatch';
import { making } from '../objectMaker';
import { firstCodePoints } from '../text';
import { OneCurrency } from '../values/currency';
import { isNumeric } from '../values/field';
import { type FieldCodec, fieldCodec, isPlainText } from '../values/fieldCodec';
import { cleaner } from '../values/padding';
import { type DataRecord, type Field, type RecordType, type Spelling, TYPE_KEY } from './layout';

const FUNCTIONS_KEPT = 64;

/** A field and the position of its text in a row, or -1 if rows do not have it. */
export interface Column {
	field: Field;
	position: number;
}

export interface BuildSettings {
	spelling: Spelling;
	/** With it off, a value that does not fit stays text. */
	rejectOnMismatch: boolean;
	keepsRecords?: boolean;
}

type Reader = FieldCodec['read'];

/** Turns the rows of one file into records, which all share an object shape. */
export interface RecordBuilder {
	names: string[];
	/** Takes a value for every position, with null where the row has none. */
	build(values: (string | null)[]): DataRecord | Mismatch;
}

/** What all files with the same columns share. */
interface Compiled {
	/** Undefined for a column whose text is its value. */
	readers: (Reader | undefined)[];
	build: RecordBuilder['build'];
}

interface Builder extends RecordBuilder {
	/** For the columns that hold numbers. */
	currencies: (OneCurrency | undefined)[];
	recover(index: number, mismatch: Mismatch, text: string | null, row: (string | null)[]): unknown;
}

/** One value of a typed record does not fit. The others still count towards a file's totals. */
export class BadValue extends Mismatch {
	constructor(
		{ reason, message, advice, field }: Mismatch,
		readonly otherValues: DataRecord,
	) {
		super(reason, message, advice, field);
	}
}

/** A feed brings the same columns day after day, and a kept function is already optimized. */
const recent = new Map<string, Compiled>();

export function recordBuilder(
	columns: Column[],
	settings: BuildSettings,
	type?: RecordType,
): RecordBuilder {
	const strict = settings.rejectOnMismatch;
	const recordType = type?.isNested ? undefined : type?.name;
	const names = columns.map(({ field }) => field.name);
	const { readers, build } = compiledFor(columns, settings, recordType);
	const currencies = columns.map(({ field }) =>
		isNumeric(field.type) ? new OneCurrency() : undefined,
	);
	const builder: Builder = {
		names,
		currencies,
		build,
		recover(index, mismatch, text, row) {
			if (!strict) return text === null ? null : cleaner(columns[index].field)(text);
			if (!type) return mismatch.inField(names[index]);
			const others = columns.flatMap(({ position }, at) => {
				const value = readers[at] ? readers[at](row[position], currencies[at]) : row[position];
				return value instanceof Mismatch ? [] : [[names[at], value]];
			});
			return new BadValue(mismatch.inField(names[index]), Object.fromEntries(others));
		},
	};
	return builder;
}

/** For a few rows of plain text, where compiling would take longer than the whole read. */
export function plainBuilder(names: string[]): RecordBuilder {
	// A copy owns every key, so that even `__proto__` is assigned as data.
	const template: DataRecord = Object.fromEntries(names.map((name) => [name, '']));
	return {
		names,
		build(values) {
			const record = { ...template };
			for (let at = 0; at < names.length; at++) record[names[at]] = values[at];
			return record;
		},
	};
}

function compiledFor(columns: Column[], settings: BuildSettings, recordType?: string): Compiled {
	const key = keyOf(columns, settings, recordType);
	let compiled = recent.get(key);
	if (!compiled) {
		if (recent.size === FUNCTIONS_KEPT) recent.delete(recent.keys().next().value!);
		recent.set(key, (compiled = compileColumns(columns, settings, recordType)));
	}
	return compiled;
}

/** The same for columns that give the same function. A name's length tells where it ends. */
function keyOf(columns: Column[], settings: BuildSettings, recordType?: string): string {
	const { spelling, keepsRecords = false } = settings;
	let key = JSON.stringify([keepsRecords, recordType]);
	for (const { field, position } of columns) {
		const name = isPlainText(field, spelling)
			? `'${field.name}`
			: JSON.stringify([field, spelling]);
		key += `${position} ${name.length}${name}`;
	}
	return key;
}

function readerOf(field: Field, spelling: Spelling): Reader | undefined {
	if (isPlainText(field, spelling)) return undefined;
	const { read } = fieldCodec(field, spelling);
	if (!field.truncate) return read;
	const clean = cleaner(field);
	return (text) =>
		read(
			text !== null && text.length > field.length
				? firstCodePoints(clean(text), field.length)
				: text,
		);
}

/** A function for just these columns lets V8 make each record in one step. */
function compileColumns(columns: Column[], settings: BuildSettings, recordType?: string): Compiled {
	const { spelling, keepsRecords = false } = settings;
	const readers = columns.map(({ field }) => readerOf(field, spelling));
	const constants: string[] = [];
	const steps: string[] = [];
	const values = columns.map(({ position }, index) => {
		const text = position < 0 ? 'null' : `row[${position}]`;
		if (!readers[index]) return text;
		const value = `value${index}`;
		constants.push(`read${index} = readers[${index}]`);
		steps.push(`let ${value} = read${index}(${text}, this.currencies[${index}]);
			if (typeof ${value} === 'object' && ${value} !== null && (${value} = this.recover(${index}, ${value}, ${text}, row)) instanceof Mismatch) return ${value};`);
		return value;
	});
	const keys = columns.map(({ field }) => field.name);
	if (recordType !== undefined) {
		keys.unshift(TYPE_KEY);
		values.unshift('recordType');
	}
	const record = making(keys, values, keepsRecords);
	const source = `function (row) { ${steps.join('\n')} ${record.statements} }`;
	const given = { readers, recordType, Mismatch, ...record.given };
	return { readers, build: compile(source, given, [...constants, ...record.constants]) };
}
