import { failure } from '../../../support/inMemory';
import { ordersLayout, withOrders } from '../../../support/orders';
import { reading, writing } from '../../../support/settings';

const [head, order, line, tail, note] = ['head', 'order', 'line', 'tail', 'note'].map((type) => ({
	type,
}));
const many = (member) => ({ ...member, min: 0, max: 'many' });
const group = (name, members, more) => ({ name, members, ...more });
const item = (...members) => many(group('orders', members, { item: true }));
const nested = (depth) => (depth === 0 ? line : group(`g${depth}`, [nested(depth - 1)]));

async function expectRefusal(parameters, message) {
	expect(await failure(() => reading(parameters))).toMatch(message);
	expect(await failure(() => writing(parameters))).toMatch(message);
}

test.each([
	[[head, { type: 'lien' }], /Member 2 of group 'file' has the unknown type 'lien'.*'line'/],
	[[{ type: 'line', most: 2 }], /Member 1 of group 'file' has the unknown key "most"/],
	[[{ type: 'line', max: 'lots' }], /has max "lots", which is not a whole number or "many"/],
	[[{ type: 'line', max: 1.5 }], /has max 1.5, which is not a whole number or "many"/],
	[[{ type: 'line', min: 2 }], /has min 2, which is above its max of 1/],
	[['line'], /Member 1 of group 'file' is not an object/],
	[[group('g', [])], /Member 1 of group 'file' has members \[\]/],
	[[many(line), line], /'line' \(member 1 of 'file'\) and 'line' \(member 2.*cannot be told apart/],
	[
		[many(group('a', [order, line])), many(group('b', [order, note]))],
		/member 1 of 'a'.*member 1 of 'b'/,
	],
	[[item(order, many(line), many(note)), { ...note, min: 0 }], /'note'.*cannot be told apart/],
	[[group('g', [line, line], { anyOrder: true })], /cannot be told apart: at the start of/],
	[
		[group('g', [{ ...line, max: 'many' }], { min: 2, max: 2 })],
		/repeats of a group cannot be told/,
	],
	[[many(group('g', [{ ...line, min: 2, max: 3 }]))], /'line'.*or begin the next one/],
	[[many(group('g', [{ ...line, max: 'many' }, note], { anyOrder: true }))], /begin the next one/],
	[[group('g', [line, { ...line, min: 0 }], { min: 2, max: 2 })], /cannot be told apart/],
	[[nested(16)], /Group 'g1' is nested more than 16 deep/],
	[Array(500).fill(line), /more than 500 members/],
	[[item(order, group('g', [line], { item: true }))], /'g' is marked as an item within/],
	[[item(line, order, line)], /would have the key 'line' twice/],
	[[order, item(order, line)], /would have the key 'order' twice/],
	[[item(order, line), many(note)], /'note' of group 'file' repeats after the items/],
	[[group('g', [head, item(order, line)], { anyOrder: true })], /'head' could come after/],
	[[{ ...note, fillTo: 10 }, line], /fillTo, which only the file's last member/],
	[[{ ...line, when: { 'order.no': [1] } }, order], /'order.no', which is no earlier record/],
	[[line, group('g', [tail])], /'total' of record type 'tail' names 'line', which is not within/],
])('a bad structure is refused: %#', (members, message) =>
	expectRefusal(withOrders({ members }), message),
);

test.each([
	[
		{ count: ['odrer'] },
		/compute of field 'x' of record type 'tail' names the unknown record type 'odrer'/,
	],
	[{ sum: 'line.price' }, /unknown field 'price'. 'line' has 'code', 'sku' and 'amount'/],
	[{ sum: 'amount' }, /a type and a field such as line.amount/],
	[{ sum: 'line.sku' }, /sums 'line.sku', which is text/],
	[{ sum: 'line.amount', where: { kind: ['C'] } }, /unknown field 'kind'/],
	[{ sum: 'line.amount', where: { constructor: ['C'] } }, /unknown field 'constructor'/],
	[{ sum: 'line.amount', where: ['C'] }, /has where \["C"\], which is not an object/],
	[{ sum: 'line.amount', where: { amount: ['many'] } }, /a value for 'amount' that is "many"/],
	[{ sum: 'line.amount', modulo: 0 }, /has modulo 0/],
	[{ sum: 'tail.total' }, /a total that is known only when 'file' ends/],
	[{ sequence: 'orders' }, /'orders', which is no group around the record/],
	[{ copy: 'tail.code' }, /not of an earlier record/],
	[{ difference: [{ count: 'line' }, { value: 1 }] }, /needs a count or a sum on each side/],
	[{ count: 'line', sum: 'line.amount' }, /needs exactly one of count, sum/],
	['process.exit()', /needs exactly one of count, sum/],
	[
		Array(20)
			.fill()
			.reduce((part) => ({ join: [part] }), { value: 1 }),
		/nested more than 16 deep/,
	],
])('a bad compute is refused: %j', (compute, message) =>
	expectRefusal(withOrders({ tail: [{ name: 'x', type: 'decimal', compute }] }), message),
);

test.each([
	[{ compute: { sum: 'line.amount' } }, /gives a sum, but the field is text/],
	[{ compute: { count: 'line' }, prefix: '#' }, /cannot have a prefix/],
	[{ check: {} }, /The check of field 'x' of record type 'tail' needs oneOf/],
	[{ check: { min: 0 } }, /has min, which only numbers can have/],
	[{ type: 'integer', check: { picture: '99' } }, /which only text can have/],
])('a rule that does not suit its field is refused: %j', (keys, message) =>
	expectRefusal(withOrders({ tail: [{ name: 'x', ...keys }] }), message),
);

test('a compute without a structure is refused, as nothing would check it', async () => {
	const { recordTypes } = ordersLayout();
	await expectRefusal({ fieldsJson: { recordTypes } }, /'orders' has "compute", which needs/);
	await expectRefusal({ fieldsJson: recordTypes[3].fields }, /'orders' has "compute", which needs/);
});

test('record types that their matches cannot tell apart are refused', async () => {
	const layout = (second) => ({
		fileFormat: 'fixedWidth',
		fieldsJson: {
			recordTypes: ['9', second].map((value, at) => ({
				name: 'ab'[at],
				match: { offset: 0, value },
				fields: [{ name: 'text', offset: 2, length: 2 }],
			})),
			structure: { members: [many({ type: 'a' }), { type: 'b' }] },
		},
	});
	await expectRefusal(layout('99'), /every 'b' also fits the match of 'a'. List 'b' first/);
	await expectRefusal(layout('9'), /'a' \(member 1 of 'file'\) and 'b'.*cannot be told apart/);
});
