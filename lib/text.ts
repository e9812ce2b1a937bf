const SHOWN_LENGTH = 60;

/** A value as it stands in a message: quoted, on one line and short. */
export function show(value: string): string {
	return JSON.stringify(value.length > SHOWN_LENGTH ? `${value.slice(0, SHOWN_LENGTH)}…` : value);
}

export function counted(count: number, noun: string): string {
	return `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
}

/** The form in which names are compared when letter case and spacing do not count. */
export function foldName(name: string): string {
	return name.trim().replace(/\s+/g, ' ').normalize('NFC').toLowerCase();
}

export function countCodePoints(text: string): number {
	return text.length - (text.match(/[\ud800-\udbff][\udc00-\udfff]/g)?.length ?? 0);
}

export function firstCodePoints(text: string, count: number): string {
	return [...text].slice(0, count).join('');
}

/** JavaScript moves such keys to the front of an object, in the order of their numbers. */
export function isIndexKey(key: string): boolean {
	return key[0] <= '9' && /^(?:0|[1-9]\d{0,9})$/.test(key);
}

/** Whether a character is ASCII, and neither white space nor a control character. */
export function isVisible(code: number): boolean {
	return code > 32 && code < 127;
}
