import { randomUUID } from 'node:crypto';
import { posix } from 'node:path';
import { DateTime } from 'luxon';
import { FlatFileError } from '../errors';
import { withForwardSlashes } from '../storage/folder';
import { splitExtension } from '../storage/place';

const TIME_FORMATS: Record<string, string> = {
	'[Date]': 'yyyyMMddHHmmss',
	'[EPOCH]': 'X',
	'[yyyy]': 'yyyy',
	'[MM]': 'MM',
	'[MMM]': 'MMM',
	'[dd]': 'dd',
	'[HOR]': 'HH',
	'[hh]': 'hh',
	'[min]': 'mm',
	'[ss]': 'ss',
	'[fff]': 'SSS',
	$y: 'yyyy',
	$M: 'MM',
	$d: 'dd',
	$h: 'HH',
	$m: 'mm',
	$s: 'ss',
};

export interface Instant {
	milliseconds: number;
	timeZone: string;
}

/** `[File]` and `[Ext]` of a file's name. */
export function nameParts(name: string): Record<string, string> {
	const [stem, extension] = splitExtension(posix.basename(name));
	return { '[File]': stem, '[Ext]': extension };
}

/** One pass, so that inserted text is never expanded again. */
export function expandName(
	template: string,
	{ milliseconds, timeZone }: Instant,
	ofSource?: Record<string, string>,
): string {
	return withForwardSlashes(template).replace(/\[\w+\]|\$[yMdhms$]/g, (token) => {
		if (token === '$$') return '$';
		if (token === '[GUID]') return randomUUID();
		if (token in TIME_FORMATS) {
			const time = DateTime.fromMillis(milliseconds, { zone: timeZone, locale: 'en-US' });
			return time.toFormat(TIME_FORMATS[token]);
		}
		if (!ofSource && ['[File]', '[Ext]', '[Status]'].includes(token)) {
			throw new FlatFileError(
				'settings',
				`${token} in 'File Name' stands for nothing, as it belongs to 'Move To'`,
				"To name a file after its source, turn on Read's 'Include Source' and use {{ $json._source.file }}.",
			);
		}
		return ofSource?.[token] ?? token;
	});
}
