import { Mismatch } from '../mismatch';
import { foldName } from '../text';
import type { DataRecord } from './layout';

const MOST_KEYS_KEPT = 50_000;

/** A value that is wanted of an item. Without a name, nothing fills it. */
export interface Wanted {
	name?: string;
	source?: string;
}

/**
 * Finds the values of fields in items as a reader finds columns: by the exact name, or else
 * ignoring letter case and spacing. A field's source column is the last resort.
 */
export class KeyPicker {
	private exactPlaces: Map<string | undefined, number> | undefined;
	private looseKeys: Map<string, string> | undefined;
	/** One more than is wanted: the last takes the values of all other keys. */
	private readonly values: unknown[];
	/** The keys of the latest item, and where the value of each belongs. At first, those wanted. */
	private keys: (string | undefined)[];
	private places: number[];

	/** With `isClosed`, only exact names count and any other key is a mismatch. */
	constructor(
		private readonly wanted: Wanted[],
		private readonly isClosed = false,
	) {
		this.keys = wanted.map(({ name }) => name);
		this.places = wanted.map((_, place) => place);
		this.values = [...wanted, {}];
	}

	/** In the order wanted, with undefined for what the item lacks. The list is used again. */
	pick(item: DataRecord): unknown[] | Mismatch {
		const { keys, places, values } = this;
		let at = 0;
		// Walking an object's own keys is several times faster than looking each one up.
		for (const key in item) {
			if (at === keys.length || keys[at] !== key) return this.learn(item);
			values[places[at++]] = item[key];
		}
		return at === keys.length ? values : this.learn(item);
	}

	private learn(item: DataRecord): unknown[] | Mismatch {
		const { values, wanted } = this;
		const keys = Object.keys(item);
		const nowhere = wanted.length;
		const exact = (this.exactPlaces ??= new Map(wanted.map(({ name }, place) => [name, place])));
		const places = keys.map((key) => exact.get(key) ?? nowhere);
		if (places.includes(nowhere)) {
			const mismatch = this.isClosed
				? notAColumn(keys[places.indexOf(nowhere)])
				: this.placeLoosely(keys, places);
			if (mismatch) return mismatch;
		}
		this.keys = keys;
		this.places = places;
		values.fill(undefined);
		keys.forEach((key, at) => (values[places[at]] = item[key]));
		return values;
	}

	private placeLoosely(keys: string[], places: number[]): Mismatch | undefined {
		const { wanted } = this;
		const filled = new Set(places);
		if (filled.size > wanted.length) return undefined;
		const spare = new Map<string, number[]>();
		keys.forEach((key, at) => {
			if (places[at] !== wanted.length) return;
			spare.set(this.loose(key), [...(spare.get(this.loose(key)) ?? []), at]);
		});
		for (const by of ['name', 'source'] as const) {
			for (const [place, field] of wanted.entries()) {
				if (filled.has(place) || field[by] === undefined) continue;
				const found = spare.get(this.loose(field[by]));
				if (!found) continue;
				if (found.length > 1) return inDoubt(keys[found[0]], keys[found[1]]).inField(field.name!);
				spare.delete(this.loose(field[by]));
				filled.add((places[found[0]] = place));
			}
		}
		return undefined;
	}

	private loose(key: string): string {
		this.looseKeys ??= new Map();
		let folded = this.looseKeys.get(key);
		if (folded === undefined) {
			if (this.looseKeys.size > MOST_KEYS_KEPT) this.looseKeys.clear();
			this.looseKeys.set(key, (folded = foldName(key)));
		}
		return folded;
	}
}

function notAColumn(key: string): Mismatch {
	return new Mismatch(
		'column',
		"is not among the file's columns",
		"Define 'Fields', or give all items the same keys.",
	).inField(key);
}

function inDoubt(key: string, other: string): Mismatch {
	return new Mismatch(
		'unwritable',
		`could be the item's '${key}' or its '${other}'`,
		'Give one of them exactly the name of the field.',
	);
}
