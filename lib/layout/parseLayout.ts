import { z } from 'zod';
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
import { checked, flag, labelOf, list, object, oneOf, refuse, text, wholeNumber } from './schema';
import { withStructure } from './structure/parseStructure';

const FIELD = z.strictObject({
	name: text.optional(),
	source: text.optional(),
	description: text.optional(),
	type: oneOf(FIELD_TYPES).optional(),
	format: text.optional(),
	offset: wholeNumber(0).optional(),
	length: wholeNumber(1).optional(),
	trim: oneOf(TRIMS).optional(),
	alignment: oneOf(ALIGNMENTS).optional(),
	padWith: text.optional(),
	default: z.union([text, z.number(), flag], 'text, a number, true or false').optional(),
	prefix: text.optional(),
	postfix: text.optional(),
	required: flag.optional(),
	optional: flag.optional(),
	truncate: flag.optional(),
	decimals: wholeNumber(0, 100).optional(),
	impliedDecimals: wholeNumber(0, 100).optional(),
	overpunch: flag.optional(),
	compute: z.unknown().optional(),
	check: z.unknown().optional(),
});
const MATCH = z.strictObject({
	offset: wholeNumber(0).optional(),
	field: wholeNumber(0).optional(),
	value: text.optional(),
	fieldCount: wholeNumber(1).optional(),
});
const RECORD_TYPE = z.strictObject({
	name: text.optional(),
	description: text.optional(),
	match: z.union([object, list], 'an object or a list of objects').optional(),
	fields: list.optional(),
});
const LAYOUT = z.strictObject({ recordTypes: list.optional(), structure: z.unknown().optional() });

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
