import * as fc from 'fast-check';
import { compile, inCodes } from '../../lib/compile';
import { making, objectMaker } from '../../lib/objectMaker';
import { SEEDED } from '../support/inMemory';

const numbered = (count) => Array.from({ length: count }, (_, at) => `c${at}`);

function constructed(keys) {
	const Made = objectMaker(keys);
	return (values) => new Made(...values);
}

const compiled = (areKept) => (keys) => {
	const values = keys.map((_, at) => `values[${at}]`);
	const { statements, given, constants } = making(keys, values, areKept);
	return compile(`function (values) { ${statements} }`, given, constants);
};

describe.each([
	['a constructor', constructed],
	['compiled code for objects that are dropped', compiled(false)],
	['compiled code for objects that are kept', compiled(true)],
])('%s', (_, makerFor) => {
	test.each([
		['no keys', []],
		['ordinary keys', ['id', 'first name', 'constructor', 'toString']],
		['a key that would set the prototype', ['id', '__proto__']],
		['keys that are numbers', ['shop', '999', '2027']],
		['keys that look like code', ['"]; throw 1; //', "': 0 }; throw 1; //", '${1}', '\n', '\\']],
		['keys beyond ASCII', ['größe', '😀', '\ud83d', '\u2028', '']],
		['a very long key', ['id', 'x'.repeat(100_000)]],
		['127 keys', numbered(127)],
		['252 keys', numbered(252)],
		['16,384 keys', numbered(16_384)],
	])('makes plain objects of its own for %s', (_, keys) => {
		const rows = [(at) => at + 0.5, (at) => ({ at }), () => null].map((valueAt) =>
			keys.map((_, at) => valueAt(at)),
		);
		rows.map(makerFor(keys)).forEach((object, row) => {
			const expected = Object.fromEntries(keys.map((key, at) => [key, rows[row][at]]));
			expect(JSON.stringify(object)).toBe(JSON.stringify(expected));
			expect(Object.getPrototypeOf(object)).toBe(Object.prototype);
		});
	});
});

test('a text in source code is only numbers, and stands for itself', () => {
	const unit = fc.oneof(fc.nat(127), fc.nat(0xffff)).map((code) => String.fromCharCode(code));
	return fc.assert(
		fc.property(fc.string({ unit }), (text) => {
			expect(inCodes(text)).toMatch(/^'(?:\\u\{[\da-f]+\})*'$/);
			expect(compile(inCodes(text), {})).toBe(text);
		}),
		SEEDED,
	);
});
