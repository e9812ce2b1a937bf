import { FlatFileError, isKind } from '../../errors';
import type { Held, Scratch } from '../../layers/scratch';
import type { Shelf } from '../../storage/shelf';
import { type Range, describePosition } from '../watch/ranges';
import { type Section, type WriteMemory, stagedIn } from './memory';

const LF = 0x0a;

type Entry = Omit<Section, 'json' | 'origin'> & { offset: number; length: number };

/** The first line of a part. The sections' records follow it. */
interface Head {
	version: 1;
	/** The next part starts after this position. */
	last: number;
	columnOrders: string[][];
	/** By the id of the Write node. */
	writes: Record<string, { hasFailed?: boolean; sections: Entry[] }>;
}

export type StoredSection = Omit<Section, 'json'> & { json(): Promise<string> };

/** Staged records are not where the finishing execution looks for them. */
export class StageLost extends FlatFileError {}

function nameOf(first: number): string {
	return `part-${first}`;
}

/** Stores what the Write nodes have staged in one batch, in place of an earlier attempt's. */
export async function putPart(
	shelf: Shelf,
	[first, last]: Range,
	memories: Record<string, WriteMemory>,
	columnOrders: string[][],
): Promise<void> {
	const head: Head = { version: 1, last, columnOrders, writes: {} };
	const blocks: Buffer[] = [];
	let end = 0;
	for (const [node, memory] of Object.entries(memories)) {
		const sections = stagedIn(memory).map(({ json, values, source, keys, count }) => {
			const { length } = blocks[blocks.push(Buffer.from(json)) - 1];
			return { values, source, keys, count, offset: (end += length) - length, length };
		});
		head.writes[node] = { hasFailed: memory.hasFailed, sections };
	}
	const line = Buffer.from(`${JSON.stringify(head)}\n`);
	await shelf.put(nameOf(first), [Buffer.concat([line, ...blocks])]);
}

/** What one Write node has staged over all batches of a file, in the order of the source. */
export class Parts {
	readonly sections: StoredSection[] = [];
	hasFailed = false;
	columnOrders: string[][] = [];
	private readonly firsts: number[] = [];
	private readonly held = new Map<number, Held>();
	private latest: { first: number; bytes: Buffer } | undefined;

	private constructor(private readonly shelf: Shelf) {}

	static async open(shelf: Shelf, staged: Range[], node: string): Promise<Parts> {
		const parts = new Parts(shelf);
		for (const [start, end] of staged) {
			for (let first = start; first <= end;) first = (await parts.add(first, node)) + 1;
		}
		return parts;
	}

	/** For a job with several files, each of which would otherwise fetch every part whole. */
	async keepIn(scratch: Scratch): Promise<void> {
		for (const first of this.firsts) this.held.set(first, await scratch.hold(this.read(first)));
	}

	private async add(first: number, node: string): Promise<number> {
		const chunks: Buffer[] = [];
		for await (const chunk of this.read(first)) {
			const end = chunk.indexOf(LF);
			chunks.push(end < 0 ? chunk : chunk.subarray(0, end + 1));
			if (end >= 0) break;
		}
		const line = Buffer.concat(chunks);
		const start = line.length;
		const { last, writes, columnOrders } = JSON.parse(String(line)) as Head;
		const { hasFailed = false, sections = [] } = writes[node] ?? {};
		this.hasFailed ||= hasFailed;
		if (columnOrders.length > 0) this.columnOrders = columnOrders;
		if (sections.length > 0) this.firsts.push(first);
		for (const { offset, length, ...section } of sections) {
			const before = this.sections.at(-1)?.keys;
			// Thousands of sections have the same.
			if (String(before) === String(section.keys) && before?.length === section.keys.length) {
				section.keys = before;
			}
			this.sections.push({ ...section, json: () => this.load(first, start + offset, length) });
		}
		return last;
	}

	private async load(first: number, offset: number, length: number): Promise<string> {
		const held = this.held.get(first);
		if (held) return String(await held.read(offset, length));
		if (this.latest?.first !== first) {
			const chunks = await Array.fromAsync(this.read(first));
			this.latest = { first, bytes: Buffer.concat(chunks) };
		}
		return this.latest.bytes.toString('utf8', offset, offset + length);
	}

	private async *read(first: number): AsyncGenerator<Buffer> {
		try {
			yield* this.shelf.read(nameOf(first));
		} catch (error) {
			if (!isKind(error, 'missing')) throw error;
			throw new StageLost(
				'storage',
				`The records that were staged from line ${describePosition(first)} on are no longer there`,
				"They are kept for a week in n8n's own folder or, in queue mode, in its database. That folder must outlive a restart.",
			);
		}
	}
}
