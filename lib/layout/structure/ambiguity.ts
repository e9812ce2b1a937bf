import type { RecordType } from '../layout';
import { refuse } from '../schema';
import {
	type Group,
	type Member,
	type RecordMember,
	groupOf,
	isGroup,
	recordMembers,
} from './structure';

function mayBeAbsent(member: Member): boolean {
	if (member.min === 0 || member.when.length > 0) return true;
	return isGroup(member) && member.members.every(mayBeAbsent);
}

/** The members from `from` on, up to the first that must occur. */
function upToRequired(group: Group, from: number): { members: Member[]; mayEnd: boolean } {
	const rest = group.members.slice(from);
	const required = rest.findIndex((member) => !mayBeAbsent(member));
	return { members: required < 0 ? rest : rest.slice(0, required + 1), mayEnd: required < 0 };
}

/** The members that may take the first record of a member. */
export function firstsOf(member: Member): RecordMember[] {
	if (!isGroup(member)) return [member];
	return (member.anyOrder ? member : upToRequired(member, 0)).members.flatMap(firstsOf);
}

/**
 * The members that may take the record after a member has ended. There are several lists where a
 * count decides between them, as a fixed number of repeats leaves no choice but one more or going on.
 */
function followersOf(member: Member): RecordMember[][] {
	if (member.path.length === 0) return [[]];
	const group = groupOf(member);
	const again = member.max > 1 ? firstsOf(member) : [];
	const { members, mayEnd } = group.anyOrder
		? { members: group.members.filter((other) => other !== member), mayEnd: true }
		: upToRequired(group, member.index + 1);
	const here = members.flatMap(firstsOf);
	// A group in any order ends only when its required members have all come.
	const optional = (each: Member): boolean => mayBeAbsent(each) || each.max > each.min;
	const atEnd = group.anyOrder ? members.filter(optional).flatMap(firstsOf) : here;
	const onward = mayEnd ? followersOf(group).map((further) => [...atEnd, ...further]) : [here];
	if (member.max > member.min) return onward.map((list) => [...again, ...list]);
	return [again, ...onward];
}

/** Whether a group that takes all the records it can may leave too few for the next. */
function mayRunShort(member: RecordMember): boolean {
	return [...member.path.slice(1), member].some(
		(each) =>
			each.min > 1 ||
			(groupOf(each).anyOrder &&
				groupOf(each).members.filter((other) => !mayBeAbsent(other)).length > 1),
	);
}

/** Whether the conditions of two members, or of groups around them, can never hold together. */
export function excludeEachOther(a: Member, b: Member): boolean {
	const conditionsOf = (member: Member): Member['when'] =>
		[...member.path, member].flatMap(({ when }) => when);
	return conditionsOf(a).some((one) =>
		conditionsOf(b).some(
			(other) =>
				one.source === other.source &&
				one.field === other.field &&
				![...one.values].some((value) => other.values.has(value)),
		),
	);
}

/** Refuses a structure in which one record could belong to two members. */
export function assertUnambiguous(top: Group, twins: Map<RecordType, RecordType[]>): void {
	const assertApart = (candidates: RecordMember[], place: string): void => {
		const byMatch = new Map<RecordType, RecordMember[]>();
		for (const member of new Set(candidates)) {
			const key = twins.get(member.type)?.[0] ?? member.type;
			const rivals = byMatch.getOrInsert(key, []);
			const rival = rivals.find((other) => !excludeEachOther(other, member));
			if (rival) {
				refuse(
					`In the structure, ${placeOf(rival)} and ${placeOf(member)} cannot be told apart: ${place}, a record could be either`,
				);
			}
			rivals.push(member);
		}
	};
	const records = recordMembers(top);
	for (const group of new Set(records.flatMap(({ path }) => path.slice(1)))) {
		assertApart(firstsOf(group), `at the start of '${group.name}'`);
	}
	for (const member of records) {
		for (const followers of followersOf(member)) {
			assertApart(followers, `after '${member.name}'`);
			const twice = followers.find((each, at) => followers.indexOf(each) < at && mayRunShort(each));
			if (!twice) continue;
			refuse(
				`In the structure, the repeats of a group cannot be told apart: after '${member.name}', ${placeOf(twice)} could go on with its group or begin the next one`,
			);
		}
	}
}

function placeOf(member: Member): string {
	return `'${member.name}' (member ${member.index + 1} of '${groupOf(member).name}')`;
}
