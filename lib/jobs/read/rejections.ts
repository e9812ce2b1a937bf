import { FlatFileError } from '../../errors';
import type { Mismatch } from '../../mismatch';
import { counted } from '../../text';

export type Rejection = {
	file: string;
	line: number;
	field: string | null;
	reason: string;
	message: string;
	raw: string;
};

/** What is kept of a file's rejections, however many there are. */
export interface FirstRejection {
	message: string;
	advice: string;
}

export function rejectionOf(
	file: string,
	mismatch: Mismatch,
	line: number,
	raw: string,
): Rejection {
	const { field, reason, message } = mismatch;
	return { file, line, field, reason, message, raw };
}

export function describeRejection(file: string, mismatch: Mismatch, line: number): FirstRejection {
	return { message: `${file}, line ${line}: ${mismatch.message}`, advice: mismatch.advice };
}

export function rejectionError(first: FirstRejection, count: number): FlatFileError {
	const others =
		count > 1
			? ` ${counted(count - 1, 'more record')} ${count > 2 ? 'were' : 'was'} rejected.`
			: '';
	return new FlatFileError('content', first.message, first.advice + others);
}
