let compiled = 0;

/**
 * Makes a function for just one date format or layout, which outruns a loop over its parts.
 * The source and its `constants`, such as `first = names[0]`, must be made of fixed text and numbers
 * alone: all else comes in through `given` or `inCodes`.
 */
export function compile<Made>(
	source: string,
	given: Record<string, unknown>,
	constants: string[] = [],
): Made {
	// The number keeps V8 from sharing one function, and what it has learned, among them.
	const body = `const ${[`id = ${compiled++}`, ...constants].join()}; return ${source};`;
	// eslint-disable-next-line @n8n/community-nodes/no-dangerous-functions -- no input reaches the source
	return new Function(...Object.keys(given), body)(...Object.values(given));
}

/** Source for a text that has every character as its number, so that none can be taken for code. */
export function inCodes(text: string): string {
	return `'${text.replace(/[^]/g, (unit) => `\\u{${unit.charCodeAt(0).toString(16)}}`)}'`;
}

/** The same text. Having been a key makes a string one that V8 can compare by identity. */
export function interned(name: string): string {
	return Object.keys({ [name]: 0 })[0];
}
