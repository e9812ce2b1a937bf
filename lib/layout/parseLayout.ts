import * as v from 'valibot';
import { MAX_FIELDS, MAX_RECORD_LENGTH } from '../limits';
import { counted, foldName } from '../text';
import { ALIGNMENTS, FIELD_TYPES, TRIMS } from '../values/field';
import { problemWith } from '../values/problems';
import {
	type Field,
	type FieldDefinition,
	type Layout,
	type Match,
	type RecordType,
	type Spelling,
	TYPE_KEY,
	completeField,
} from './layout';
import {
	checked,
	flag,
	labelOf,
	list,
	objectOf,
	oneOf,
	refuse,
	scalar,
	text,
	wholeNumber,
} from './schema';
import { withStructure } from './structure/parseStructure';

const FIELD = v.strictObject({
	name: v.optional(text),
	source: v.optional(text),
	description: v.optional(text),
	type: v.optional(oneOf(FIELD_TYPES)),
	format: v.optional(text),
	offset: v.optional(wholeNumber(0)),
	length: v.optional(wholeNumber(1)),
	trim: v.optional(oneOf(TRIMS)),
	alignment: v.optional(oneOf(ALIGNMENTS)),
	padWith: v.optional(text),
	default: v.optional(scalar),
	prefix: v.optional(text),
	postfix: v.optional(text),
	required: v.optional(flag),
	optional: v.optional(flag),
	truncate: v.optional(flag),
	decimals: v.optional(wholeNumber(0, 100)),
	impliedDecimals: v.optional(wholeNumber(0, 100)),
	overpunch: v.optional(flag),
	compute: v.optional(v.unknown()),
	check: v.optional(v.unknown()),
});
const MATCH = v.strictObject({
	offset: v.optional(wholeNumber(0)),
	field: v.optional(wholeNumber(0)),
	value: v.optional(text),
	fieldCount: v.optional(wholeNumber(1)),
});
const RECORD_TYPE = v.strictObject({
	name: v.optional(text),
	description: v.optional(text),
	match: v.optional(v.union([objectOf(v.unknown()), list], 'an object or a list of objects')),
	fields: v.optional(list),
});
const LAYOUT = v.strictObject({
	recordTypes: v.optional(list),
	structure: v.optional(v.unknown()),
});

/** Checks a list of fields, or an object with record types, before any file is touched. */
export function parseLayout(data: unknown, fixedWidth: boolean, spelling: Spelling): Layout {
	const fieldsOf = (definitions: unknown[], owner: string): Field[] =>
		parseFields(definitions, owner, fixedWidth, spelling);
	if (Array.isArray(data)) {
		return withStructure({ fields: fieldsOf(data, ''), recordTypes: [] }, undefined, spelling);
	}

	const { recordTypes = [], structure } = checked(LAYOUT, data, 'The layout');
	if (recordTypes.length === 0) refuse('The layout has neither fields nor record types');
	const names = new Set<string>();
	const parsed = recordTypes.map((definition, index): RecordType => {
		const label = labelOf('Record type', definition, index);
		const type = checked(RECORD_TYPE, definition, label);
		const conditions = [type.match ?? []].flat();
		if (!type.name || conditions.length === 0 || !type.fields) {
			refuse(`${label} needs name, match and fields`);
		}
		if (names.has(type.name)) refuse(`${label} is defined twice`);
		names.add(type.name);
		const fields = fieldsOf(type.fields, ` of record type '${type.name}'`);
		if (fields.some((field) => field.name === TYPE_KEY)) {
			refuse(`${label} has a field '${TYPE_KEY}', a name kept for the record type`);
		}
		const match = conditions.map((each) => parseMatch(each, label, fields, fixedWidth));
		return { name: type.name, fields, match };
	});
	return withStructure({ fields: [], recordTypes: parsed }, structure, spelling);
}

function parseMatch(input: unknown, label: string, fields: Field[], fixedWidth: boolean): Match {
	const match = checked(MATCH, input, `The match of ${label.replace('R', 'r')}`);
	const forms = fixedWidth ? ['offset, value'] : ['field, value', 'fieldCount'];
	if (!forms.includes(Object.keys(match).sort().join(', '))) {
		refuse(`${label} needs a match of the form ${forms.map((form) => `{${form}}`).join(' or ')}`);
	}
	if (
		(match.field ?? -1) >= fields.length ||
		(match.fieldCount ?? fields.length) !== fields.length
	) {
		refuse(`${label} has ${counted(fields.length, 'field')}, which does not fit its match`);
	}
	if (/[\r\n]/.test(match.value ?? '')) refuse(`${label} has a line break in its match`);
	return match;
}

function parseFields(
	definitions: unknown[],
	owner: string,
	fixedWidth: boolean,
	spelling: Spelling,
): Field[] {
	if (definitions.length === 0) refuse(`No fields${owner} are defined`);
	if (definitions.length > MAX_FIELDS) refuse(`The limit is ${counted(MAX_FIELDS, 'field')}`);
	const names = new Set<string>();
	let end = 0;
	const fields = definitions.map((input, index) => {
		const label = labelOf('Field', input, index) + owner;
		const definition = checked(FIELD, input, label);
		if (!definition.name || !foldName(definition.name)) refuse(`${label} has no name`);
		if (names.has(definition.name)) refuse(`${label} is defined twice`);
		names.add(definition.name);
		if (fixedWidth && !definition.length) refuse(`${label} needs a length in a fixed-width file`);
		const field = completeField(definition as FieldDefinition, fixedWidth, end);
		if (fixedWidth) end = field.offset + field.length;
		if (end > MAX_RECORD_LENGTH) refuse(`${label} ends past 16 MiB, the limit for one record`);
		if (field.truncate && field.type !== 'text') {
			refuse(`${label} has truncate, but only text can be cut`);
		}
		const problem = problemWith(field, spelling);
		if (problem) refuse(`${label} ${problem}`);
		return field;
	});
	const byOffset = fixedWidth ? fields.toSorted((a, b) => a.offset - b.offset) : [];
	byOffset.slice(1).forEach((field, index) => {
		const before = byOffset[index];
		if (field.offset < before.offset + before.length) {
			refuse(`Field '${field.name}'${owner} overlaps field '${before.name}'`);
		}
	});
	return fields;
}
