import { type Spelling, isNumeric } from '../../values/field';
import type { Field, Layout, RecordType } from '../layout';
import { checked, refuse } from '../schema';
import { assertUnambiguous, excludeEachOther, firstsOf } from './ambiguity';
import { ComputeParser } from './parseCompute';
import { labelOf, parseTree } from './parseTree';
import { References, isTotal } from './references';
import { CHECK } from './schema';
import {
	type Check,
	type Group,
	type Member,
	type RecordMember,
	type Register,
	type Structure,
	addRegister,
	everyMember,
	groupOf,
	isGroup,
	leadersOf,
	recordMembers,
} from './structure';
import { ReadBack } from './values';

/** Checks a layout's `structure`, and its fields' `compute` and `check`, before any file is touched. */
export function withStructure(layout: Layout, input: unknown, spelling: Spelling): Layout {
	const { fields, recordTypes } = layout;
	if (input === undefined) {
		const all = [...fields, ...recordTypes.flatMap((type) => type.fields)];
		const ruled = all.find(({ compute, check }) => compute ?? check);
		if (!ruled) return layout;
		const key = ruled.compute ? 'compute' : 'check';
		refuse(`Field '${ruled.name}' has "${key}", which needs "recordTypes" and a "structure"`);
	}
	const structure = parseStructure(input, recordTypes, spelling);
	for (const type of recordTypes) type.isNested = structure.itemGroups.length > 0;
	return { ...layout, structure };
}

function parseStructure(input: unknown, recordTypes: RecordType[], spelling: Spelling): Structure {
	const { top, plainAscii, conditions } = parseTree(input, recordTypes);
	const records = recordMembers(top);
	const groups = everyMember(top).filter(isGroup);
	const readBack = new ReadBack(spelling);
	const referencesOf = (label: string): References => new References(records, readBack, label);
	for (const [member, when] of conditions) {
		member.when = referencesOf(`The "when" of '${member.name}'`).when(when, member);
	}
	const registers: Register[] = [];
	for (const member of records) {
		for (const field of member.type.fields) {
			const place = `of field '${field.name}' of record type '${member.type.name}'`;
			if (field.compute !== undefined) {
				const references = referencesOf(`The compute ${place}`);
				const computed = new ComputeParser(member, field, references, registers).parse();
				(isTotal(field.compute) ? member.totals : member.computed).push(computed);
			}
			for (const check of [field.check ?? []].flat()) {
				member.checks.push(
					parseCheck(check, member, field, referencesOf(`The check ${place}`), registers),
				);
			}
		}
	}

	for (const group of groups) group.starts = new Set(firstsOf(group).map(({ type }) => type));
	const twins = twinsOf(recordTypes, records);
	assertUnambiguous(top, twins);
	const itemGroups = groups.filter(({ isItem }) => isItem);
	for (const group of groups) {
		if (group.isItem) assertKeysDiffer([...leadersOf(group), ...group.members], group);
		else if (group.role === 'item' || group.role === 'leading') {
			assertKeysDiffer(group.members, group);
		}
	}
	records.forEach(assertFillerIsLast);
	return { top, itemGroups, registers, twins, plainAscii, spelling };
}

function parseCheck(
	input: unknown,
	member: RecordMember,
	field: Field,
	references: References,
	registers: Register[],
): Check {
	const { label } = references;
	const { oneOf, when, risesIn, ...rules } = checked(CHECK, input, label);
	if ((oneOf ?? rules.picture ?? rules.weights ?? rules.min ?? risesIn) === undefined) {
		refuse(`${label} needs oneOf, picture, weights, min or risesIn`);
	}
	references.assertNoTotal({ member, field: references.field(member, field.name) });
	if ((rules.picture ?? rules.weights) && field.type !== 'text') {
		refuse(`${label} has picture or weights, which only text can have`);
	}
	if (rules.min !== undefined && !isNumeric(field.type)) {
		refuse(`${label} has min, which only numbers can have`);
	}
	const before =
		risesIn === undefined
			? undefined
			: addRegister('last', references.groupAround(risesIn, member), registers);
	if (before) member.feeds.push({ register: before, field, where: [] });
	return {
		...rules,
		before,
		field,
		oneOf: oneOf && references.values(field, oneOf),
		when: references.when(when, member, member),
	};
}

function twinsOf(types: RecordType[], records: RecordMember[]): Map<RecordType, RecordType[]> {
	const used = new Set(records.map(({ type }) => type));
	const byMatch = new Map<string, RecordType[]>();
	const twins = new Map<RecordType, RecordType[]>();
	for (const type of types) {
		const alike = byMatch.getOrInsert(JSON.stringify(type.match), []);
		alike.push(type);
		if (alike.length > 1) for (const each of alike) twins.set(each, alike);
		const hiding = types.slice(0, types.indexOf(type)).find((each) => hides(each, type));
		if (hiding && used.has(type) && !alike.includes(hiding)) {
			refuse(
				`Record types '${hiding.name}' and '${type.name}' cannot be told apart: every '${type.name}' also fits the match of '${hiding.name}'. List '${type.name}' first`,
			);
		}
	}
	return twins;
}

/** Whether every record that fits the later type's match also fits the earlier one's. */
function hides(earlier: RecordType, later: RecordType): boolean {
	return earlier.match.every((wide) =>
		later.match.some((narrow) => {
			if (wide.offset === undefined) {
				const keys = ['field', 'value', 'fieldCount'] as const;
				return keys.every((key) => wide[key] === narrow[key]);
			}
			const at = wide.offset - narrow.offset!;
			return at >= 0 && narrow.value!.startsWith(wide.value!, at);
		}),
	);
}

/** Members share a key only as forms of one thing, of which `when` leaves one. */
function assertKeysDiffer(members: Member[], group: Group): void {
	for (const member of members) {
		const others = members.filter((other) => other !== member && other.name === member.name);
		for (const other of others) {
			if (groupOf(other) !== groupOf(member) || !excludeEachOther(member, other)) {
				refuse(
					`${labelOf(group)} would have the key '${member.name}' twice. Give one of the two members another "name"`,
				);
			}
			member.isList ||= other.max > 1;
		}
	}
}

function assertFillerIsLast(member: RecordMember): void {
	if (!member.fillTo) return;
	const { members, anyOrder } = groupOf(member);
	if (member.path.length > 2 || members.at(-1) !== member || anyOrder || member.role === 'item') {
		refuse(
			`${labelOf(member)} has fillTo, which only the file's last member can have, outside an item`,
		);
	}
}
