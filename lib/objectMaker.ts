import { compile, inCodes, interned } from './compile';
import { isIndexKey } from './text';

/** V8 keeps no more keys than these within an object that it constructs, or reads as a literal. */
const MOST_INLINE_KEYS = { constructed: 252, literal: 127 };
/** V8 is quickest with keys that stand in the source, but longer ones would make that large. */
const LONGEST_KEY_IN_SOURCE = 100;

/** Takes a value for each key, in their order, and gives a plain object. */
type ObjectMaker = new (...values: unknown[]) => Record<string, unknown>;

/** Statements that return an object, and what `compile` must be given for them. */
interface Making {
	statements: string;
	given: Record<string, unknown>;
	constants: string[];
}

/**
 * For objects that are made by the million and soon dropped. V8 would put those of a literal straight
 * into its old generation, where even the dead ones keep their values alive.
 */
export function objectMaker(keys: string[]): ObjectMaker {
	const values = keys.map((_, at) => `value${at}`);
	const { statements, given } = filling(keys, values);
	const source = `function (${values.join()}) { ${statements} }`;
	const Maker = compile<ObjectMaker>(source, given);
	Maker.prototype = Object.prototype;
	// Once a key has held text, it can hold any value without a change of the objects' shape.
	new Maker(...keys);
	return Maker;
}

/**
 * The same from expressions in compiled code. Objects that are all kept come from a literal, which
 * spares the garbage collector two copies of each.
 */
export function making(keys: string[], values: string[], areKept: boolean): Making {
	if (needsTemplate(keys)) return filling(keys, values);
	if (areKept && keys.length <= MOST_INLINE_KEYS.literal && keys.every(isShort)) {
		// The first object is there to settle the shape, as in `objectMaker`.
		const texts = keys.map(() => "''");
		const constants = [`first = ${literal(keys, texts)}`];
		return { statements: `return ${literal(keys, values)};`, given: {}, constants };
	}
	const statements = `return new Made(${values.join()});`;
	return { statements, given: { Made: objectMaker(keys) }, constants: [] };
}

function isShort(key: string): boolean {
	return key.length <= LONGEST_KEY_IN_SOURCE;
}

function literal(keys: string[], values: string[]): string {
	return `{ ${keys.map((key, at) => `${inCodes(key)}: ${values[at]}`).join()} }`;
}

function filling(keys: string[], values: string[]): Making {
	const template = needsTemplate(keys) && templateOf(keys);
	const made = template ? 'copy' : 'this';
	const keyAt = (at: number): string => (isShort(keys[at]) ? inCodes(keys[at]) : `keys[${at}]`);
	return {
		statements: `${template ? 'const copy = { ...template };' : ''}
			${values.map((value, at) => `${made}[${keyAt(at)}] = ${value};`).join('\n')}
			return ${made};`,
		given: { keys: keys.map(interned), template },
		constants: [],
	};
}

/** Assigned to an empty object, `__proto__` would not be data, and `999` would take 999 places. */
function needsTemplate(keys: string[]): boolean {
	if (keys.length > MOST_INLINE_KEYS.constructed) return true;
	return keys.some((key) => key === '__proto__' || isIndexKey(key));
}

/** An object to copy, which owns every key. */
function templateOf(keys: string[]): object {
	const plain = Object.fromEntries(keys.map((key) => [key, '']));
	return keys.length <= MOST_INLINE_KEYS.literal ? JSON.parse(JSON.stringify(plain)) : plain;
}
