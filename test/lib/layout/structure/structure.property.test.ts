import * as fc from 'fast-check';
import { openReader } from '../../../../lib/formats/open';
import { SEEDED, read, writeText } from '../../../support/inMemory';
import { reading } from '../../../support/settings';

const ID = { name: 'id', length: 5 };
const MONEY = { type: 'decimal', decimals: 2, length: 14 };
const COUNT = { type: 'integer', length: 5 };
const money = (cents) =>
	`${cents < 0 ? '-' : ''}${String(Math.abs(cents)).padStart(3, '0').replace(/..$/, '.$&')}`;
const recordsOf = (member) => member.members?.flatMap(recordsOf) ?? [member];

/**
 * A random layout and a file that fits it, with the items that it holds. All is worked out here, in
 * whole cents, without the code under test. Every group begins with a record of its own.
 */
function sample(random, isFixed, isFlat) {
	const between = (least, most) => least + (random.next().value % (most - least + 1));
	const some = (least, most, make) => Array.from({ length: between(least, most) }, make);
	let [types, groups, ids] = [0, 0, 0];

	const record = (more = {}) => ({ type: `r${types++}`, ...more });
	const occurrence = () => {
		const min = between(0, 2);
		return { min, max: [Math.max(1, min), min + 2, 'many'][between(0, 2)] };
	};
	const group = (members, more) => ({ name: `g${groups++}`, ...more, members });
	const inner = (depth) => {
		if (depth === 0 || between(0, 2) > 0) return record(occurrence());
		if (between(0, 1)) return group(body(depth - 1), occurrence());
		return group([record(), ...some(1, 2, () => record(occurrence()))], { anyOrder: true });
	};
	const ends = (middle, isRoot) => [
		record({ states: between(0, 2) === 0 }),
		...middle(),
		...(isRoot || between(0, 1) ? [record({ states: true, isTrailer: true })] : []),
	];
	const body = (depth) => ends(() => some(0, 2, () => inner(depth)));
	const outer = (depth, isRoot) => {
		const times = isRoot ? {} : { min: between(0, 1), max: 'many' };
		if (depth === 0) return group(body(2), { ...times, item: true });
		const middle = () => [...some(0, 1, () => record(occurrence())), outer(depth - 1)];
		return { ...group(ends(middle, isRoot), times), isOuter: true };
	};
	const root = outer(between(1, 3), true);

	const recordTypes = [];
	const declare = (member, around) => {
		if (member.members) {
			const { name, min, max, anyOrder, item, members } = member;
			const declared = members.map((each) => declare(each, [...around, member]));
			return { name, min, max, anyOrder, item: item && !isFlat, members: declared };
		}
		const own = around.at(-1);
		const counted = recordsOf(own).filter((each) => !each.isTrailer);
		member.scope = around[between(0, around.length - 1)];
		member.code = `R${recordTypes.length}`.padEnd(4, 'x');
		const fields = member.isTrailer
			? [{ ...ID, compute: { copy: `${own.members[0].type}.id` } }]
			: [
					ID,
					{ name: 'kind', length: 1 },
					{ name: 'amount', ...MONEY },
					{ name: 'no', ...COUNT, compute: { sequence: member.scope.name } },
				];
		if (member.states) {
			const sum = counted.map(({ type }) => `${type}.amount`);
			fields.push(
				{ name: 'credits', ...MONEY, compute: { sum, where: { kind: ['C'] } } },
				{ name: 'total', ...MONEY, compute: { sum } },
				{ name: 'count', ...COUNT, compute: { count: recordsOf(own).map(({ type }) => type) } },
			);
		}
		member.fields = [{ name: 'code', length: 4 }, ...fields];
		const match = { [isFixed ? 'offset' : 'field']: 0, value: member.code };
		recordTypes.push({ name: member.type, match, fields: member.fields });
		return { type: member.type, min: member.min, max: member.max };
	};
	const structure = declare(root, []);

	const rows = [];
	const items = [];
	const numbers = new Map();
	const fillRecord = (member, first) => {
		const values = { code: member.code };
		const row = { member, values, cents: 0 };
		if (member.isTrailer) values.id = first.values.id;
		else {
			const number = numbers.get(member.scope);
			number[member.type] = (number[member.type] ?? 0) + 1;
			row.cents = between(-99_999, 9_999_999);
			const kind = 'CD'[between(0, 1)];
			Object.assign(values, { id: `i${ids++}`, kind, amount: money(row.cents) });
			values.no = number[member.type];
		}
		rows.push(row);
		return values;
	};
	const fillGroup = (owner, leaders) => {
		const from = rows.length;
		const content = {};
		numbers.set(owner, {});
		for (const member of owner.members) {
			const { min = 1, max = 1, name = member.type } = member;
			const made = some(min, max === 'many' ? min + 2 : max, () =>
				member.members
					? fillGroup(member, { ...leaders, ...content })
					: fillRecord(member, rows[from]),
			);
			if (!member.isOuter && !member.item) content[name] = max === 1 ? (made[0] ?? null) : made;
		}
		const within = rows.slice(from);
		const sum = (all) => money(all.reduce((total, { cents }) => total + cents, 0));
		for (const { member, values } of within) {
			if (!member.states || !owner.members.includes(member)) continue;
			values.credits = sum(within.filter((row) => row.values.kind === 'C'));
			Object.assign(values, { total: sum(within), count: within.length });
		}
		if (owner.item) items.push({ ...leaders, ...content });
		// Items cannot say that a group without any of them was there.
		if (owner.isOuter && !within.some((row) => row.member.isInItem)) rows.hasEmptyGroup = true;
		return content;
	};
	const mark = (member) =>
		member.item
			? recordsOf(member).forEach((each) => (each.isInItem = true))
			: member.members?.forEach(mark);
	mark(root);
	fillGroup(root, {});

	const lineOf = ({ member, values }) =>
		member.fields
			.map(({ name, type, length }) => {
				const text = String(values[name]);
				if (!isFixed) return text;
				return type ? text.padStart(length) : text.padEnd(length);
			})
			.join(isFixed ? '' : ',') + '\r\n';
	const format = isFixed ? { fileFormat: 'fixedWidth' } : { delimiter: 'comma' };
	return {
		parameters: { ...format, fieldsJson: { recordTypes, structure } },
		rows,
		lineOf,
		lines: rows.map(lineOf),
		items: isFlat ? rows.map(({ member, values }) => ({ _type: member.type, ...values })) : items,
		isWritable: isFlat || !rows.hasEmptyGroup,
		between,
	};
}

const samples = fc
	.tuple(fc.iterator(fc.noBias(fc.nat()), { minLength: Infinity }), fc.boolean(), fc.boolean())
	.map((given) => sample(...given));
const COMPUTED = ['code', 'no', 'credits', 'total', 'count'];
const withoutComputed = (items) =>
	JSON.parse(JSON.stringify(items, (key, value) => (COMPUTED.includes(key) ? undefined : value)));

test('a random structure reads as its items, and they write the same file', async () => {
	let written = 0;
	await fc.assert(
		fc.asyncProperty(samples, async ({ parameters, lines, items, isWritable, between }) => {
			const text = lines.join('');
			const { records } = await read(text, parameters, { stop: true, sizes: [between(1, 200)] });
			expect(records).toEqual(items);
			if (!isWritable) return;
			expect(await writeText(withoutComputed(items), parameters)).toBe(text);
			written++;
		}),
		{ ...SEEDED, numRuns: 200, endOnFailure: true },
	);
	expect(written).toBeGreaterThan(120);
});

test('cutting a file anywhere, or dropping, repeating or changing a record, fails it', async () => {
	const small = samples.filter(({ rows }) => rows.length >= 4 && rows.length <= 14);
	let damaged = 0;
	await fc.assert(
		fc.asyncProperty(small, async ({ parameters, rows, lines, lineOf, between }) => {
			const text = lines.join('');
			const changed = (row, at, change) =>
				lines.with(at, lineOf({ ...row, values: { ...row.values, ...change } })).join('');
			const variants = [
				...Array.from({ length: text.length - 2 }, (_, length) => text.slice(0, length)),
				...rows.flatMap((row, at) => [
					lines.toSpliced(at, 1).join(''),
					lines.toSpliced(at, 0, lines[at]).join(''),
					...(row.member.isTrailer
						? [{ id: 'other' }, { count: row.values.count + 1 }]
						: [
								{ amount: money(row.cents + between(1, 1000)) },
								{ kind: row.values.kind === 'C' ? 'D' : 'C' },
								{ no: row.values.no + 1 },
							]
					).map((change) => changed(row, at, change)),
				]),
			];
			const settings = reading(parameters);
			expect(variants.filter((each) => failureOf(each, settings) !== 'content')).toEqual([]);
			damaged += variants.length;
		}),
		{ ...SEEDED, numRuns: 16, endOnFailure: true },
	);
	expect(damaged).toBeGreaterThan(4000);
});

/** A rejection is not enough: the whole file must fail. */
function failureOf(text, settings) {
	const reader = openReader(settings, 'in.txt');
	try {
		reader.feed(Buffer.from(text), true);
		reader.drain({ record() {}, reject() {} }, Infinity);
	} catch (error) {
		return error.kind ?? error;
	}
	return 'none';
}
