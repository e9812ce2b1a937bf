import * as v from 'valibot';
import { FlatFileError } from '../../errors';
import { show } from '../../text';
import { type NestedField, type NestedRecord, allFields, codeOf } from '../nested/tree';
import { objectOf } from '../schema';
import type { FieldIndex } from './references';

const EXAMPLE = '[{"field": "KIND", "values": {"C": "COMPANY", "P": "PERSON"}}]';
const RULES = v.array(v.strictObject({ field: v.string(), values: objectOf(v.string()) }));
type Rule = v.InferOutput<typeof RULES>[number];

export interface IndexedRecord {
	record: NestedRecord;
	index: FieldIndex;
}

function refuse(
	problem: string,
	advice = `A rule names a field, and for each of its values a part: ${EXAMPLE}.`,
): never {
	throw new FlatFileError('settings', `'Redefines' ${problem}`, advice);
}

/** `KIND OF HEAD` or `HEAD.KIND`, from the innermost name. */
function namesOf(text: string): string[] {
	return text.includes('.') ? text.split('.').reverse() : text.trim().split(/\s+(?:OF|IN)\s+/i);
}

const isSame = (a: string, b: string): boolean => a.toUpperCase() === b.toUpperCase();

/** Lets each rule choose among record types, or among the parts of an area. */
export function applyRules(given: unknown, records: IndexedRecord[]): void {
	const { success, output: rules } = v.safeParse(RULES, Array.isArray(given) ? given : [given]);
	if (!success) refuse('is not a list of rules');
	for (const rule of rules) {
		const targets = Object.values(rule.values);
		if (targets.length === 0) refuse(`has no values for ${show(rule.field)}`);
		const isType = (name: string): boolean =>
			records.some(({ record }) => isSame(record.name, name));
		if (targets.every(isType)) markTypes(rule, records);
		else if (records.filter(({ index }) => chooseParts(rule, index)).length === 0) {
			const stranger = targets.find(
				(name) => !records.some(({ index }) => areasOf(name, index).length),
			);
			if (stranger !== undefined) {
				refuse(`names ${show(stranger)}, which neither has a REDEFINES nor is redefined`);
			}
			refuse(
				`names parts that do not redefine each other: ${targets.join(', ')}`,
				'Give each set of parts a rule of its own.',
			);
		}
	}
}

function areasOf(name: string, index: FieldIndex): { area: NestedField; place: number }[] {
	return index.find(namesOf(name)).flatMap((part) => {
		const area = index.parentOf(part);
		return area?.parts ? [{ area, place: area.parts.indexOf(part) }] : [];
	});
}

function chooseParts(rule: Rule, index: FieldIndex): boolean {
	const listed = Object.entries(rule.values).map(([code, name]) => ({
		code,
		found: areasOf(name, index),
	}));
	const areas = listed[0].found
		.map(({ area }) => area)
		.filter((area) => listed.every(({ found }) => found.some((each) => each.area === area)));
	for (const area of new Set(areas)) {
		if (area.choice) refuse(`has two rules for the parts that redefine ${area.name}`);
		const field = index.resolve(namesOf(rule.field), area);
		if (typeof field === 'string') refuse(`names ${show(rule.field)}, which ${field}`);
		const places = listed.map(({ code, found }): [string, number] => [
			codeOf(field, code),
			found.find((each) => each.area === area)!.place,
		]);
		area.choice = { field, places: new Map(places) };
	}
	return areas.length > 0;
}

function markTypes(rule: Rule, records: IndexedRecord[]): void {
	if (records.some(({ record }) => record.mark)) refuse('has two rules for the record types');
	const fields = records.map(({ index }) =>
		index.find(namesOf(rule.field)).find((each) => each.storage && index.isStill(each)),
	);
	const shared =
		fields.find(Boolean) ??
		refuse(`names ${show(rule.field)}, which is no single value at a fixed place in a record`);
	records.forEach(({ record }, at) => {
		const atSamePlace = allFields(record.fields).find(
			({ offset, length, type, storage }) =>
				storage && offset === shared.offset && length === shared.length && type === shared.type,
		);
		const field = fields[at] ?? atSamePlace ?? shared;
		const codes = Object.keys(rule.values).filter((code) => isSame(rule.values[code], record.name));
		if (codes.length > 0 && field.offset + field.length > record.length) {
			refuse(`names ${show(rule.field)}, which lies past the end of ${record.name}`);
		}
		record.mark = { field, codes: codes.map((code) => codeOf(field, code)) };
	});
}

/** Marks the types by a place where each has a VALUE, or condition names, that no other has. */
export function markTypesByValues(records: IndexedRecord[]): void {
	const marksByPlace = records.map(({ record, index }) => {
		const marks = new Map<number, NonNullable<NestedRecord['mark']>>();
		for (const field of allFields(record.fields)) {
			if (!field.storage || !index.isStill(field) || marks.has(field.offset)) continue;
			const { kind, text = '' } = field.initial ?? {};
			const isStated =
				kind === 'text' || kind === 'number' || (kind === 'zero' && field.type !== 'text');
			const codes = (isStated ? [text] : field.codes).map((code) => codeOf(field, code));
			if (codes.length > 0) marks.set(field.offset, { field, codes: [...new Set(codes)] });
		}
		return marks;
	});
	for (const place of marksByPlace[0].keys()) {
		const marks = marksByPlace.map((each) => each.get(place));
		if (marks.includes(undefined)) continue;
		const codes = marks.flatMap((mark) => mark!.codes);
		if (new Set(codes).size < codes.length) continue;
		return records.forEach(({ record }, at) => (record.mark = marks[at]));
	}
}
