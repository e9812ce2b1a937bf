export type ErrorKind =
	/** A parameter is wrong, whatever the file holds. */
	| 'settings'
	/** The file, or an item, cannot be taken as it is. */
	| 'content'
	| 'limit'
	| 'changed'
	| 'missing'
	| 'exists'
	| 'forbidden'
	| 'diskFull'
	| 'login'
	| 'untrusted'
	| 'timeout'
	| 'connection'
	| 'storage';

/** The message says what happened and where. The advice says which parameter to change. */
export class FlatFileError extends Error {
	constructor(
		readonly kind: ErrorKind,
		message: string,
		readonly advice = '',
		/** Set by code that knows the line but not the file. */
		readonly line?: number,
	) {
		super(message);
		this.name = 'FlatFileError';
	}

	inFile(file: string): FlatFileError {
		const place = this.line === undefined ? file : `${file}, line ${this.line}`;
		return new FlatFileError(this.kind, `${place}: ${this.message}`, this.advice);
	}
}

export function isKind(error: unknown, ...kinds: ErrorKind[]): error is FlatFileError {
	return error instanceof FlatFileError && kinds.includes(error.kind);
}

/** For `.catch()`: turns the given kinds of error into `undefined`. */
export function ignoring(...kinds: ErrorKind[]): (error: unknown) => undefined {
	return (error) => {
		if (!isKind(error, ...kinds)) throw error;
		return undefined;
	};
}

export function codeOf(error: unknown): string | number | undefined {
	return (error as { code?: string | number } | undefined)?.code;
}

export function messageOf(error: unknown): string {
	return (error as { message?: string } | undefined)?.message ?? String(error);
}

/** For a promise that is awaited later, and may fail before then. */
export function handled<T>(promise: Promise<T>): Promise<T> {
	promise.catch(() => undefined);
	return promise;
}
