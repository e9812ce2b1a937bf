import { createHash, randomBytes } from 'node:crypto';
import { posix } from 'node:path';

export const CLAIM_PREFIX = '_flatfile-claim-';
export const NOTE_SUFFIX = '.flatfile-note.txt';

/** Temporary files, locks, claims and notes: the pack's own, which no pattern matches. */
export function isOwnName(name: string): boolean {
	return /^[._]flatfile-/.test(name) || name.endsWith(NOTE_SUFFIX);
}

export function randomId(): string {
	return randomBytes(8).toString('hex');
}

export function digest(text: string): string {
	return createHash('sha256').update(text).digest('hex').slice(0, 20);
}

/** No leading dot: some servers refuse or hide such names. */
export function temporaryPathBeside(path: string): string {
	return posix.join(posix.dirname(path), `_flatfile-${randomId()}.tmp`);
}

export function lockPathOf(path: string): string {
	return posix.join(posix.dirname(path), `_flatfile-lock-${digest(posix.basename(path))}`);
}
