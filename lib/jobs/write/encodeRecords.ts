import { FlatFileError } from '../../errors';
import type { DataRecord } from '../../fields/layout';
import { textOf } from '../../fields/writeValue';
import { byteOrderMark, encodeText } from '../../formats/charset';
import { isLineBreak } from '../../formats/lines';
import { MAX_RECORD_LENGTH } from '../../limits';
import { Mismatch } from '../../mismatch';
import type { Pacer } from '../../pacer';
import { show } from '../../text';
import type { WriteSettings } from '../formatSettings';
import { DelimitedEncoder } from './delimitedEncoder';
import { FixedWidthEncoder } from './fixedWidthEncoder';
import type { RecordEncoder } from './recordEncoder';

/** Small enough for the pieces of a block to die young. */
const BLOCK_LENGTH = 32 * 1024;

export interface Records {
	records: DataRecord[];
	/** The 0-based item that each record came from. */
	itemIndexes: number[];
}

/** How a file that is added to looks. */
export interface Ending {
	columns?: string[];
	lacksHeader?: boolean;
	lineEnding?: string;
	/** Whether its last line lacks a line break. */
	isOpen: boolean;
	/** Where the name in the settings leaves the byte order to the file. */
	encoding?: string;
}

export interface Encoded {
	blocks: Buffer[];
	formulasGuarded: number;
	ending: Ending;
}

/** An error about one item. */
export class ItemError extends FlatFileError {
	constructor(
		file: string,
		readonly itemIndex: number | undefined,
		{ message, advice }: Mismatch,
	) {
		super(
			'content',
			`${file}, ${itemIndex === undefined ? 'header' : `item ${itemIndex + 1}`}: ${message}`,
			advice,
		);
	}
}

/** Encodes all records before any is written, so that a bad one leaves no file half done. */
export async function encodeRecords(
	file: string,
	{ records, itemIndexes }: Records,
	settings: WriteSettings,
	existing: Ending | undefined,
	pacer: Pacer,
): Promise<Encoded> {
	const encoding = existing?.encoding ?? settings.encoding;
	const lineEnding = settings.lineEnding ?? existing?.lineEnding ?? '\r\n';
	const isText = settings.format === 'text';
	const encoder = await encoderFor(file, records, settings, existing, pacer);
	const blocks = existing ? [] : [byteOrderMark(encoding, settings.addBom)];
	let block = existing?.isOpen ? lineEnding : '';
	let blockStart = 0;
	let isOpen = false;

	const flush = (blockEnd: number): void => {
		const bytes = encodeText(block, encoding);
		if (!bytes) {
			for (let index = blockStart; index < blockEnd; index++) {
				const problem = outsideEncoding(
					records[index],
					encoder.line(records[index]) as string,
					encoding,
				);
				if (problem) throw new ItemError(file, itemIndexes[index], problem);
			}
			throw new ItemError(file, undefined, outsideEncoding({}, block, encoding)!);
		}
		blocks.push(bytes);
		block = '';
		blockStart = blockEnd;
	};

	if (settings.hasHeader && (!existing || existing.lacksHeader)) {
		const header = encoder.header();
		if (header instanceof Mismatch) throw new ItemError(file, undefined, header);
		block += header + lineEnding;
		flush(0);
	}
	for (let index = 0; index < records.length; index++) {
		let line = encoder.line(records[index]);
		if (typeof line === 'string' && line.length > MAX_RECORD_LENGTH && !isText) line = TOO_LONG;
		if (typeof line !== 'string') throw new ItemError(file, itemIndexes[index], line);
		if (isText) {
			// Text is written exactly. A line end only keeps one item from running into the next.
			block += isOpen ? lineEnding + line : line;
			isOpen = !isLineBreak(line.charCodeAt(line.length - 1));
		} else block += line + lineEnding;
		if (block.length < BLOCK_LENGTH) continue;
		flush(index + 1);
		if (pacer.due) await pacer.rest();
	}
	flush(records.length);
	const ending = { columns: encoder.columns, lineEnding, isOpen, encoding };
	return { blocks, formulasGuarded: encoder.formulasGuarded, ending };
}

const TOO_LONG = new Mismatch(
	'tooLong',
	'the record is longer than 16 MiB, the limit for one record',
	"Set 'File Format' to Text Content or Binary Content for data of this size.",
);

const TEXT_ENCODER: RecordEncoder = {
	columns: undefined,
	formulasGuarded: 0,
	header: () => '',
	line({ content }) {
		if (content !== undefined && content !== null) return textOf(content);
		return new Mismatch('required', 'is missing', "Set 'Content' to the text to write.").inField(
			'content',
		);
	},
};

async function encoderFor(
	file: string,
	records: DataRecord[],
	settings: WriteSettings,
	existing: Ending | undefined,
	pacer: Pacer,
): Promise<RecordEncoder> {
	const { format, layout } = settings;
	const isDefined = layout.fields.length + layout.recordTypes.length > 0;
	if (format === 'text') return TEXT_ENCODER;
	if (format === 'fixedWidth') {
		if (isDefined) return new FixedWidthEncoder(settings);
		throw new FlatFileError(
			'settings',
			'A fixed-width file needs fields with lengths',
			"Set 'Fields Mode' to Define or JSON.",
		);
	}
	if (settings.lineEnding === '' && (records.length > 1 || settings.hasHeader || existing)) {
		throw new FlatFileError(
			'settings',
			'Delimited records need line ends between them',
			"Change 'Line Ending'.",
		);
	}
	const keys = isDefined ? [] : await keysOf(records, pacer);
	try {
		return new DelimitedEncoder(settings, keys, existing?.columns);
	} catch (error) {
		throw error instanceof FlatFileError ? error.inFile(file) : error;
	}
}

/** Every key of every record, in the order first seen. */
async function keysOf(records: DataRecord[], pacer: Pacer): Promise<string[]> {
	const known = new Set<string>();
	const keys: string[] = [];
	for (let index = 0; index < records.length; index++) {
		let position = 0;
		for (const key in records[index]) {
			if (keys[position++] === key || known.has(key)) continue;
			known.add(key);
			keys.push(key);
		}
		if (index % 256 === 0 && pacer.due) await pacer.rest();
	}
	return keys;
}

function outsideEncoding(record: DataRecord, line: string, encoding: string): Mismatch | undefined {
	if (encodeText(line, encoding)) return undefined;
	const character = [...new Set(line)].find((each) => !encodeText(each, encoding)) ?? '';
	const field = Object.keys(record).find((key) => String(textOf(record[key])).includes(character));
	const mismatch = new Mismatch(
		'unwritable',
		`holds ${show(character)}, which ${encoding} cannot encode`,
		"Set 'File Encoding' to UTF-8, or replace the character before this node.",
	);
	return field === undefined ? mismatch : mismatch.inField(field);
}
