import { compile, interned } from './compile';
import { isIndexKey } from './text';

/** V8 keeps no more keys than these within an object that it constructs, or parses from JSON. */
const MOST_INLINE_KEYS = { constructed: 252, parsed: 127 };

/** Takes a value for each key, in their order, and gives a plain object. */
type ObjectMaker = new (...values: unknown[]) => Record<string, unknown>;

/**
 * For objects that are made by the million. V8 soon puts those of a literal straight into its old
 * generation, where even the dead ones keep their values alive. It never does so for a constructor.
 */
export function objectMaker(keys: string[]): ObjectMaker {
	const template = needsTemplate(keys) && templateOf(keys);
	const made = template ? 'copy' : 'this';
	const Maker = compile<ObjectMaker>(
		`function (${keys.map((_, at) => `value${at}`).join()}) {
			${template ? 'const copy = { ...template };' : ''}
			${keys.map((_, at) => `${made}[key${at}] = value${at};`).join('\n')}
			return ${made};
		}`,
		{ keys: keys.map(interned), template },
		keys.map((_, at) => `key${at} = keys[${at}]`),
	);
	Maker.prototype = Object.prototype;
	// Once a key has held text, it can hold any value without a change of the objects' shape.
	new Maker(...keys);
	return Maker;
}

/** Assigned to an empty object, `__proto__` would not be data, and `999` would take 999 places. */
function needsTemplate(keys: string[]): boolean {
	if (keys.length > MOST_INLINE_KEYS.constructed) return true;
	return keys.some((key) => key === '__proto__' || isIndexKey(key));
}

/** An object to copy, which owns every key. */
function templateOf(keys: string[]): object {
	const plain = Object.fromEntries(keys.map((key) => [key, '']));
	return keys.length <= MOST_INLINE_KEYS.parsed ? JSON.parse(JSON.stringify(plain)) : plain;
}
