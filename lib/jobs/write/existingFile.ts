import { FlatFileError } from '../../errors';
import { encodeText } from '../../formats/charset';
import type { Pacer } from '../../pacer';
import type { Store } from '../../storage/store';
import { type ReadSettings, type WriteSettings, isPacked } from '../formatSettings';
import { readRecords, unpacked } from '../read/readRecords';
import type { Ending } from './encodeRecords';

/** Enough to see a line end, as a rule. */
const EDGE_BYTES = 4096;

/** How a file's header and last line look. Undefined if it holds no text to follow on from. */
export async function examineExisting(
	store: Store,
	path: string,
	size: number,
	settings: WriteSettings,
	pacer: Pacer,
): Promise<Ending | undefined> {
	if (size === 0) return undefined;
	const source = { name: path, chunks: () => store.read(path) };
	let { encoding } = settings;
	if (/^utf-?(?:16|32)$/i.test(encoding)) {
		for await (const [firstByte] of unpacked(source)) {
			encoding += firstByte === 0xfe || firstByte === 0 ? 'be' : 'le';
			break;
		}
	}

	let tail: Buffer = Buffer.alloc(0);
	const chunks = isPacked(path)
		? unpacked(source)
		: store.read(path, Math.max(0, size - EDGE_BYTES));
	for await (const chunk of chunks) {
		tail = Buffer.concat([tail, chunk.subarray(-EDGE_BYTES)]).subarray(-EDGE_BYTES);
	}
	if (tail.length === 0) return undefined;
	const endsIn = (text: string): boolean => {
		const bytes = encodeText(text, encoding);
		return bytes !== undefined && tail.subarray(-bytes.length).equals(bytes);
	};
	if (endsIn('\x1a')) {
		const message = `${path} ends in Ctrl-Z, after which many programs read no further`;
		throw new FlatFileError(
			'content',
			message,
			"Remove that character, or change 'If File Exists'.",
		);
	}
	const lineEndings = ['\r\n', '\n', '\r'];
	const last = lineEndings.find(endsIn);
	const lineEnding = last ?? lineEndings.find((each) => tail.includes(encodeText(each, encoding)!));
	const ending: Ending = { lineEnding, isOpen: last === undefined, encoding };
	if (settings.format !== 'delimited' || !settings.hasHeader) return ending;

	const ignore = (): void => {};
	const { names, spareFields } = await readRecords(
		source,
		headerOnly({ ...settings, encoding }),
		{ record: ignore, reject: ignore },
		{ pacer },
	);
	if (names.length === 0) return { ...ending, lacksHeader: true };
	return { ...ending, columns: [...names, ...Array<string>(spareFields).fill('')] };
}

function headerOnly(settings: WriteSettings): ReadSettings {
	return {
		...settings,
		layout: { fields: [], recordTypes: [] },
		detectDelimiter: false,
		rejectOnMismatch: true,
		headerRows: 1,
		skipFooterLines: 0,
		keepEmptyRows: false,
		skipRecords: 0,
		maxRecords: 0,
		splitLines: false,
	};
}
