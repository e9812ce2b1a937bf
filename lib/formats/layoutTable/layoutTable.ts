import { asText } from '../../given';
import type { FieldDefinition } from '../../layout/layout';
import { isNumeric } from '../../values/field';
import type { Profile } from '../profile';
import { plainWords } from './headings';
import { placesOf } from './places';
import { type TableRow, refuse, rowsOf } from './rows';
import { keysOf } from './types';

const FILLER =
	/^(?:filler|fill|reserved?|blanks?|spaces|unused|not used|leer|frei|brancos)(?: ?\d+)?$/;
/** The keys of a row that say nothing of a field. */
const NO_FIELD = ['line', 'raw', 'impliesDecimals', 'description'];
const TOTAL = /^(?:total|(?:total )?(?:record )?(?:length|size)|summe|satzlange)$/;

/** Turns a layout table that was pasted from a specification into the fields that it stands for. */
export function withLayoutTable(profile: Profile, isFixedWidth: boolean): Profile {
	const rows = fieldRows(rowsOf(asText(profile.fieldsTable)));
	const names = namesOf(rows);
	const fields = rows.map((row, at): FieldDefinition => ({
		name: names[at],
		...keysOf(row, isFixedWidth),
		...otherKeysOf(row),
	}));
	if (!isFixedWidth) {
		const unpadded = fields.map((field) => ({ ...field, padWith: '', alignment: undefined }));
		return { ...profile, fieldsMode: 'json', fieldsJson: unpadded };
	}
	const places = placesOf(
		rows,
		fields.map(({ length }) => length),
	);
	const last = places.at(-1)!;
	const fieldsJson = fields
		.map((field, at) => ({ ...field, ...places[at] }))
		.flatMap((field) => {
			if (!FILLER.test(plainWords(field.name))) return [field];
			// Filler of anything but spaces has to be a field, or it would not be written.
			if (field.default !== undefined) return [field];
			return isNumeric(field.type ?? 'text') ? [{ ...field, default: 0 }] : [];
		});
	const endsInFiller = fieldsJson.at(-1)?.offset !== last.offset;
	return {
		...(endsInFiller && { recordLength: last.offset + last.length }),
		...profile,
		fieldsMode: 'json',
		fieldsJson,
	};
}

/** Without the lines that only go on with a description, and without a sum of the lengths. */
function fieldRows(all: TableRow[]): TableRow[] {
	const rows = all.filter((row) => Object.keys(row).some((key) => !NO_FIELD.includes(key)));
	if (rows.length === 0) refuse(undefined, 'has no fields', 'Add one line for each field.');
	const { name, label, description, start, position, offset, length } = rows.at(-1)!;
	const sum = rows.slice(0, -1).reduce((total, row) => total + parseInt(row.length ?? ''), 0);
	const isTotal =
		TOTAL.test(plainWords(name ?? label ?? description ?? '')) && Number(length) === sum;
	return isTotal && !(start ?? position ?? offset ?? rows.at(-1)!.type) ? rows.slice(0, -1) : rows;
}

function namesOf(rows: TableRow[]): string[] {
	const column = (['name', 'label', 'description'] as const).find((heading) =>
		rows.some((row) => /\p{L}/u.test(row[heading] ?? '')),
	);
	let fillers = 0;
	return rows.map((row) => {
		const name = column && row[column]?.replace(/\s+/g, ' ');
		if (!name) refuse(row, 'the field has no name', 'Add one, or remove the line.');
		return FILLER.test(plainWords(name)) ? `filler${++fillers}` : name;
	});
}

function otherKeysOf({
	required = '',
	alignment = '',
	padding = '',
	...row
}: TableRow): Omit<FieldDefinition, 'name'> {
	const side = /^(?:(l)|r)/i.exec(alignment);
	const constant = row.default?.replace(/^(["'])(.*)\1$/, '$2');
	return {
		...(/^(?:y|yes|x|m|r|true|mandatory|required|j|ja|oui)$/i.test(required) && { required: true }),
		...(side && { alignment: side[1] ? 'left' : 'right' }),
		...(padding && {
			padWith: /zero|\b0\b|null/i.test(padding) ? '0' : padding.length === 1 ? padding : '',
		}),
		...(constant &&
			!/^(?:blanks?|spaces?|none|null|n\/a)$/i.test(constant) && {
				default: constant.replace(/^zeroe?s?$/i, '0'),
			}),
	};
}
