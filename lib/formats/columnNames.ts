export function positionalName(column: number): string {
	return `Field${column + 1}`;
}

/** Hands out names that no other column has: a repeat takes the first free suffix from `_2`. */
export class NameRegister {
	private readonly taken: Set<string>;
	private readonly nextSuffix = new Map<string, number>();

	constructor(reserved: Iterable<string>) {
		this.taken = new Set(reserved);
	}

	claim(wanted: string): string {
		let name = wanted;
		let suffix = this.nextSuffix.get(wanted) ?? 2;
		while (this.taken.has(name)) name = `${wanted}_${suffix++}`;
		this.nextSuffix.set(wanted, suffix);
		this.taken.add(name);
		return name;
	}
}

/** Header cells as field names: trimmed, never blank, never repeated. */
export function columnNames(cells: string[]): string[] {
	const names = cells.map((cell) => cell.trim());
	const register = new NameRegister(names);
	const seen = new Set<string>();
	return names.map((name, column) => {
		if (name === '') return register.claim(positionalName(column));
		if (seen.has(name)) return register.claim(name);
		seen.add(name);
		return name;
	});
}
