import type { FieldDefinition, Spelling } from '../../layout/layout';
import type { Profile } from '../profile';
import { doubtNote } from '../proposal';
import { ColumnType, type TypeKeys } from './columnType';
import { mostCommon } from './rows';

/** Finds the types of all columns of a file, and the one way in which it spells numbers. */
export class TypeSurvey {
	private readonly spellings: Spelling[];
	/** By record type. */
	private readonly tables = new Map<string, ColumnType[]>();

	constructor(private readonly given: Spelling) {
		const marks = given.decimalMark === '.' ? ['.', ','] : [given.decimalMark];
		this.spellings = marks.flatMap((decimalMark) =>
			(given.thousandsSeparator
				? [given.thousandsSeparator]
				: ['', decimalMark === ',' ? '.' : ',']
			)
				.filter((separator) => separator !== decimalMark)
				.map((thousandsSeparator) => ({ ...given, decimalMark, thousandsSeparator })),
		);
	}

	add(values: unknown[], recordType = ''): void {
		const columns = this.tables.getOrInsert(recordType, []);
		for (let column = 0; column < values.length; column++) {
			(columns[column] ??= new ColumnType(this.spellings)).add(values[column]);
		}
	}

	/** The keys by which a profile spells numbers as the file does. */
	get numberKeys(): Profile {
		const { decimalMark, thousandsSeparator } = this.settle().spelling;
		return {
			...(decimalMark !== this.given.decimalMark && { decimalType: 'comma' }),
			...(thousandsSeparator && { thousandsSeparator }),
		};
	}

	/** The fields with their types. What could not be told is added to `notes`. */
	typed<T extends FieldDefinition>(
		fields: T[],
		notes: string[],
		recordType = '',
	): (T & TypeKeys)[] {
		const { spelling, isSettled } = this.settle();
		const columns = this.tables.get(recordType) ?? [];
		return fields.map((field, column) => {
			const { name } = field;
			const type = columns[column] ?? new ColumnType(this.spellings);
			const { keys, doubt } = type.verdict(name, spelling, isSettled);
			if (doubt) notes.push(doubtNote(name, recordType, doubt));
			return Object.assign({ name }, keys, field);
		});
	}

	/** The columns vote on the decimal mark. Of its spellings, the one that reads the most wins. */
	private settle(): { spelling: Spelling; isSettled: boolean } {
		const columns = [...this.tables.values()].flat();
		const voted = mostCommon(columns.flatMap((column) => column.decimalMark ?? []));
		const mark = voted ?? this.spellings[0].decimalMark;
		const isSettled =
			voted !== undefined || this.spellings.every((each) => each.decimalMark === mark);
		// That `1,234` is a thousand takes a number such as `1,234.50` somewhere in the file.
		const showsGroups = isSettled && columns.some((column) => column.showsGroups);
		const columnsRead = (spelling: Spelling): number =>
			showsGroups
				? columns.filter((column) => column.fittingSpellings.includes(spelling)).length
				: 0;
		const spelling = this.spellings
			.filter(({ decimalMark }) => decimalMark === mark)
			.reduce((best, each) => (columnsRead(each) > columnsRead(best) ? each : best));
		return { spelling, isSettled };
	}
}
