import { FlatFileError } from '../../errors';
import { byPosition } from '../../layout/columns';
import { type DataRecord, type Field, type RecordType, TYPE_KEY } from '../../layout/layout';
import type { TypeMatcher } from '../../layout/matcher';
import { NameRegister } from '../../layout/nameRegister';
import { type RecordBuilder, recordBuilder } from '../../layout/recordBuilder';
import { Mismatch } from '../../mismatch';
import { counted } from '../../text';
import { isPlainText } from '../../values/fieldCodec';
import { NO_RECORD_TYPE, OR_KEEP_ALL, REPEATED_HEADER } from '../advice';
import { positionalName } from '../columnNames';
import { TOTAL_ROW, isTotalLine, watchesTotals } from '../guess/totals';
import { isBlank } from '../lines';
import type { Rows, RowsOpener } from '../rowReader';
import type { ReadSettings } from '../settings';
import { isUnbroken } from './framing';
import { gapsOf, textInGap } from './gaps';
import { type Head, findHead } from './head';
import { lengthOf } from './lengths';
import { type Ruler, rulerOf } from './ruler';
import { FixedWidthScanner } from './scanner';
import { type Span, cutRecord, endOf, findStraddle } from './spans';

export function fixedWidthRows(settings: ReadSettings, matcher: TypeMatcher): RowsOpener {
	const ruler = rulerOf(settings);
	const { recordLength } = settings;
	return (start, ended, firstLine) => {
		const unbroken = recordLength !== undefined && isUnbroken(start, ended, recordLength, ruler);
		if (unbroken === undefined) return undefined;
		const framed = unbroken ? settings : { ...settings, recordLength: undefined };
		const head = findHead(start, ended, firstLine, framed, ruler);
		return head && new FixedWidthRows(head, settings, ruler, matcher, unbroken, firstLine);
	};
}

/** One kind of record. */
interface RecordPlan {
	fields: Field[];
	builder: RecordBuilder;
	spans: Span[];
	/** Infinity where the last field runs to the end of the line. */
	length: number;
	/** The lengths of a record that lacks optional fields at its end. */
	shorterLengths: Set<number>;
	surplusName: string;
	/** Positions outside the fields that must be blank. */
	gaps: Span[];
}

class FixedWidthRows implements Rows {
	readonly scanner: FixedWidthScanner;
	readonly names: string[];
	readonly linesAboveHeader: number;
	recordType: string | undefined;
	mismatchIfLast: Mismatch | undefined;

	private readonly plans: RecordPlan[];
	private readonly watchesTotals: boolean;
	private hasRecords = false;
	private readonly values: (string | null)[] = [];

	constructor(
		private readonly head: Head,
		private readonly settings: ReadSettings,
		private readonly ruler: Ruler,
		private readonly matcher: TypeMatcher,
		readonly isUnbroken: boolean,
		firstLine: number,
	) {
		const { recordLength, dialect, layout } = settings;
		const stretch = isUnbroken ? recordLength : undefined;
		this.scanner = new FixedWidthScanner(ruler, stretch, dialect.commentMarker, firstLine);
		this.linesAboveHeader = head.linesAboveHeader;
		const typed = layout.recordTypes.map((type) => this.plan(type.fields, type));
		this.plans = typed.length > 0 ? typed : [this.plan(head.fields)];
		this.watchesTotals = watchesTotals(settings) && !isUnbroken;
		this.names = typed.length > 0 ? [TYPE_KEY] : this.plans[0].builder.names;
	}

	toRecord(found: 'row' | 'broken' | 'blank'): DataRecord | Mismatch | undefined {
		const { scanner } = this;
		if (scanner.rowLine < this.head.firstDataLine) return undefined;
		this.mismatchIfLast = undefined;
		if (scanner.record === this.head.header && this.settings.rejectOnMismatch) {
			return REPEATED_HEADER;
		}
		const record = this.built(found);
		const isTotal =
			this.watchesTotals && this.hasRecords && !scanner.isRecordNext && isTotalLine(scanner.record);
		this.hasRecords ||= record !== undefined;
		if (isTotal) this.mismatchIfLast = TOTAL_ROW;
		return record;
	}

	private built(found: 'row' | 'broken' | 'blank'): DataRecord | Mismatch | undefined {
		const { scanner, values, settings } = this;
		let { record } = scanner;
		const strict = settings.rejectOnMismatch;
		const ruler = scanner.isSingleWidth ? undefined : this.ruler;
		const width = ruler ? ruler.width(record) : record.length;
		if (found === 'blank' && !settings.keepEmptyRows) return this.skipBlank(width);
		const plan = this.planOf(record, !ruler);
		if (found === 'blank' && width !== plan?.length) return this.skipBlank(width);
		if (!plan) return strict ? NO_RECORD_TYPE : { [TYPE_KEY]: null, [positionalName(0)]: record };

		let surplus = '';
		if (width !== plan.length && plan.length !== Infinity && !plan.shorterLengths.has(width)) {
			if (width > plan.length) surplus = record.slice(this.ruler.advance(record, 0, plan.length));
			const cut = width < plan.length ? fieldCutAt(plan.fields, width) : undefined;
			const onlySpacesDiffer = !cut && isBlank(surplus);
			if (onlySpacesDiffer && settings.raggedLines) {
				if (width < plan.length) {
					record += ' '.repeat((plan.length - width) / this.ruler.width(' '));
				}
			} else if (strict) return this.wrongLength(width, plan, onlySpacesDiffer, cut);
		}

		if (plan.gaps.length > 0) {
			cutRecord(record, plan.gaps, values, ruler);
			const filled = plan.gaps.findIndex((_, index) => !isBlank(values[index] ?? ''));
			if (filled >= 0) return textInGap(values[filled]!, plan.gaps[filled]);
		}

		const count = plan.spans.length;
		let torn = -1;
		if (ruler || record.length !== width) torn = cutRecord(record, plan.spans, values, ruler);
		else scanner.cut(plan.spans, values);
		if (this.head.isGuessed) {
			torn = torn < 0 ? findStraddle(values, count) : torn;
			// Editors and exports drop the spaces at the end of a line.
			for (let index = 0; index < count; index++) values[index] ??= '';
		}
		if (strict && torn >= 0) return this.straddle().inField(plan.builder.names[torn]);
		const built = plan.builder.build(values);
		if (surplus !== '' && !isBlank(surplus) && !(built instanceof Mismatch)) {
			built[plan.surplusName] = surplus;
		}
		return built;
	}

	private plan(fields: Field[], type?: RecordType): RecordPlan {
		const { spelling, rejectOnMismatch, recordLength } = this.settings;
		// Text that only needs trimming gets that while it is cut out, and then needs no codec.
		const asCut = fields.map((field): Field => {
			const bare: Field = { ...field, trim: 'none', length: Infinity };
			return field.trim === 'both' && !this.head.isGuessed && isPlainText(bare, spelling)
				? bare
				: field;
		});
		const builder = recordBuilder(byPosition(asCut), this.settings, type);
		const needed = endOf(fields.filter((field) => !field.optional));
		const optional = fields.filter((field) => field.optional && field.offset >= needed);
		return {
			fields,
			builder,
			spans: fields.map(({ offset, length, trim, type, padWith }, index) => ({
				offset,
				length,
				dropsSpaces:
					!this.head.isGuessed &&
					padWith === '' &&
					(trim === 'both' || trim === 'right' || type !== 'text'),
				isTrimmed: asCut[index] !== fields[index],
			})),
			length: recordLength ?? lengthOf(fields, type?.match ?? [], this.ruler),
			shorterLengths: new Set(
				optional.length > 0 && !recordLength
					? [needed, ...optional.map((field) => field.offset + field.length)]
					: [],
			),
			gaps:
				rejectOnMismatch && this.settings.strictGaps
					? gapsOf(fields, type?.match ?? [], this.ruler)
					: [],
			surplusName: new NameRegister(builder.names).claim(positionalName(fields.length)),
		};
	}

	private planOf(record: string, isSingleWidth: boolean): RecordPlan | undefined {
		const { matcher, ruler } = this;
		if (matcher.types.length === 0) return this.plans[0];
		const index = matcher.ofPositions((offset, value) =>
			ruler.holdsAt(record, offset, value, isSingleWidth),
		);
		this.recordType = matcher.types[index]?.name;
		return this.plans[index];
	}

	/** Without line ends, spaces after the last whole record show that the records have shifted. */
	private skipBlank(width: number): undefined {
		const { rejectOnMismatch, raggedLines, recordLength } = this.settings;
		if (!this.isUnbroken || !rejectOnMismatch || raggedLines) return;
		if (width === 0 || width === recordLength) return;
		throw new FlatFileError(
			'content',
			`the file has no line ends, and ${counted(width, 'space')} after its last whole record, so a record may be too long`,
			"Check 'Record Length' and 'Width Unit'. If the spaces mean nothing, turn on 'Ragged Lines'.",
			this.scanner.rowLine,
		);
	}

	private wrongLength(
		width: number,
		{ length }: RecordPlan,
		onlySpacesDiffer: boolean,
		cut: Field | undefined,
	): Mismatch {
		const unit = this.settings.widthUnit ?? 'characters';
		const check = "the fields' lengths, 'Width Unit', 'Record Length' and 'Skip Lines'";
		return new Mismatch(
			'recordLength',
			`the record is ${width} ${unit} long instead of ${length}${cut ? `, and ends inside '${cut.name}'` : ''}`,
			onlySpacesDiffer
				? `If only the spaces at the end of the lines differ, turn on 'Ragged Lines'. Otherwise check ${check}.`
				: `Check ${check}${OR_KEEP_ALL}`,
			cut?.name,
		);
	}

	private straddle(): Mismatch {
		return this.head.isGuessed
			? new Mismatch(
					'boundary',
					'runs on past the start of the next name in the header',
					"Set 'Fields Mode' to Define and give each field its length, or check 'Skip Lines'.",
				)
			: new Mismatch(
					'boundary',
					'starts or ends in the middle of a character',
					"Check the fields' lengths, 'Width Unit' and 'File Encoding'.",
				);
	}
}

/** The field in which a line of this width ends, if its value never ends in spaces. */
function fieldCutAt(fields: Field[], width: number): Field | undefined {
	return fields.find(
		({ offset, length, alignment, padWith }) =>
			offset < width && width < offset + length && (alignment === 'right' || !isBlank(padWith)),
	);
}
