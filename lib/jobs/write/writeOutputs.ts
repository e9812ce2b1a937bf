import { posix } from 'node:path';
import { FlatFileError } from '../../errors';
import { overlapping } from '../../overlap';
import { Folder } from '../../storage/folder';
import { digest } from '../../storage/ownNames';
import { type Shelf, getJson, putJson } from '../../storage/shelf';
import { LOCAL_STORE_ID, type Store } from '../../storage/store';
import { markerPathOf } from '../readiness';
import type { Summary, WriteMemory } from './memory';
import type { Output, OutputMaker, Share } from './outputs';
import type { WriteJob } from './payload';
import { Receipt, type Written } from './receipt';
import { partName } from './target';
import { type Turn, writeInTurns } from './turns';
import { type IfExists, prepareWrite, writeMarker } from './writeFile';

/** Enough to keep Node.js's four threads flushing while other files wait for their turn. */
const FILES_AT_ONCE = 32;

export interface Writing<Origin> {
	maker: OutputMaker;
	memory: WriteMemory;
	/** From `doneIn`. */
	done: Record<string, Summary>;
	/** Whether a file that this execution has made is added to, as by an agent's next call. */
	continuesOwn: boolean;
	/** Where another execution may repeat this writing: the job's shelf, and what names it there. */
	repeatable?: { shelf: Shelf; key: string };
	/** In a sub-workflow of a Trigger's batch: the job's shelf, and the batch's name. */
	calledBy?: { shelf: Shelf; batch: string };
	appendNotes: Shelf;
	jobOf(output: Output<Origin>): WriteJob;
	/** `written` is absent for a file that an earlier try of this run has written. */
	onFile(summary: Summary, output: Output<Origin>, written?: Written): void;
	/** It throws, or lets the other files go on. */
	onError(error: unknown, origins: Origin[]): void;
}

/** Writes the files of a job. None is written before all are encoded and their names checked. */
export async function writeOutputs<Origin>(
	store: Store,
	shares: Share<Origin>[],
	writing: Writing<Origin>,
): Promise<void> {
	const guarded = (origins: Origin[], work: () => Promise<void>): Promise<void> =>
		work().catch((error: unknown) => {
			writing.memory.hasFailed = true;
			writing.onError(error, origins);
		});
	const locate = locator(store);
	const byPath = new Map<unknown, Share<Origin>[]>();
	const locating = overlapping(shares, async (share) => {
		const located = locate(share.target.folder, partName(share.target.name, '[Part]'));
		await Promise.allSettled([located]);
		return { share, located };
	});
	for await (const { share, located } of locating) {
		await guarded([share.origin], async () => {
			const { path } = await located;
			// Two binary files joined are neither.
			const key = typeof share.data === 'function' ? share : path;
			byPath.getOrInsert(key, []).push(share);
		});
	}

	const files: StoredFile<Origin>[] = [];
	const counts = new Map<string, number>();
	for (const ofPath of byPath.values()) {
		const origins = ofPath.map(({ origin }) => origin);
		await guarded(origins, async () => {
			const parts: StoredFile<Origin>[] = [];
			for (const output of await writing.maker.outputsOf(ofPath)) {
				const { name, path } = await locate(output.folder, output.name);
				counts.set(path, (counts.get(path) ?? 0) + 1);
				const key = `${counts.get(path)} ${path}`;
				parts.push(new StoredFile(store, { ...output, name }, path, key, writing));
				await parts.at(-1)!.prepare();
			}
			for (const part of parts) files.push(part);
		});
	}
	// A server may allow one upload at a time, and a name that comes twice depends on its first file.
	const mayOverlap =
		store.id === LOCAL_STORE_ID &&
		counts.size === files.length &&
		files.every((file) => !file.isAppend);
	await writeInTurns(
		files,
		mayOverlap ? FILES_AT_ONCE : 1,
		(file, turn) => file.write(turn),
		(file, written) => guarded(file.output.origins, async () => file.report(await written)),
	);
	// A marker says that a file is whole, which it is not once items were left out.
	if (writing.memory.hasFailed) return;
	for (const file of files) await guarded(file.output.origins, () => file.mark());
}

type Located = { name: string; path: string };

function locator(store: Store): (folder: string, name: string) => Promise<Located> {
	const folders = new Map<string, Promise<Folder>>();
	const known = new Map<string, Promise<Located>>();
	const locate = async (typed: string, given: string): Promise<Located> => {
		const folder = await folders.getOrInsertComputed(typed, () => Folder.open(store, typed));
		const name = folder.relative(given);
		return { name, path: await folder.locate(name) };
	};
	return (typed, given) =>
		known.getOrInsertComputed(`${typed}\0${given}`, () => locate(typed, given));
}

class StoredFile<Origin> {
	private readonly receipt: Receipt | undefined;
	private step: ((turn: Turn) => Promise<Written>) | undefined;
	private preparedFor: IfExists | undefined;

	constructor(
		private readonly store: Store,
		readonly output: Output<Origin>,
		private readonly path: string,
		private readonly key: string,
		private readonly writing: Writing<Origin>,
	) {
		const { repeatable } = writing;
		this.receipt = repeatable && new Receipt(repeatable.shelf, `${repeatable.key} ${key}`);
	}

	get isAppend(): boolean {
		return this.preparedFor === 'append';
	}

	async prepare(): Promise<void> {
		const { store, output, path, receipt, writing } = this;
		const { doneMarker } = output.file;
		if (doneMarker) markerPathOf(path, doneMarker);
		const made = writing.memory.made[path];
		const isContinued = made && writing.continuesOwn && typeof output.data !== 'function';
		// What this execution has made is never replaced by it.
		const asked = made && output.file.ifExists === 'overwrite' ? 'stop' : output.file.ifExists;
		const ifExists = isContinued ? 'append' : asked;
		if (writing.done[this.key] || ifExists === this.preparedFor) return;
		this.preparedFor = ifExists;
		if (ifExists === 'overwrite') await this.assertOnlyBatch();
		this.step = await prepareWrite(
			store,
			isContinued ? made : path,
			ifExists,
			writing.jobOf(output),
			{
				receipt,
				appendNotes: writing.appendNotes,
			},
		);
	}

	/** Undefined if an earlier try of this run has written it. */
	async write(turn: Turn): Promise<Written | undefined> {
		if (this.writing.done[this.key]) return undefined;
		await this.prepare();
		return this.step!(turn);
	}

	report(written: Written | undefined): void {
		const { output, path, key, writing } = this;
		if (!written) return writing.onFile(writing.done[key], output);
		const { records, bytes, formulasGuarded } = written;
		const file =
			written.path === path
				? output.name
				: posix.join(posix.dirname(output.name), posix.basename(written.path));
		writing.memory.made[path] = written.path;
		writing.done[key] = { file, records, bytes, formulasGuarded };
		writing.onFile(writing.done[key], output, written);
	}

	/** Each batch's sub-workflow is a job of its own, so the file would keep only the last batch. */
	private async assertOnlyBatch(): Promise<void> {
		const { store, output, path, writing } = this;
		if (!writing.calledBy) return;
		const { shelf, batch } = writing.calledBy;
		const name = `overwritten-${digest(store.id + path)}`;
		if (((await getJson(shelf, name)) ?? batch) === batch) return putJson(shelf, name, batch);
		throw new FlatFileError(
			'settings',
			`${output.name} holds an earlier batch of the Trigger's file, which this batch would replace`,
			"Move Write out of the sub-workflow, into the Trigger's own. It then makes one file of all batches.",
		);
	}

	async mark(): Promise<void> {
		const { store, output, path, key, receipt, writing } = this;
		const { doneMarker } = output.file;
		if (!doneMarker) return;
		const { file } = writing.done[key];
		const final =
			file === output.name ? path : posix.join(posix.dirname(path), posix.basename(file));
		const mark = (): Promise<void> => writeMarker(store, final, doneMarker);
		await (receipt ? receipt.once('marked', mark) : mark());
	}
}
