import { posix } from 'node:path';
import type { IExecuteFunctions, INodeExecutionData, IPairedItemData } from 'n8n-workflow';
import { messageOf } from '../../lib/errors';
import type { JournalEntry } from '../../lib/jobs/write/journal';
import { type Summary, type WriteMemory, doneIn } from '../../lib/jobs/write/memory';
import { type Output, OutputMaker, type Share, spellingOf } from '../../lib/jobs/write/outputs';
import { type WriteJob, payloadOf } from '../../lib/jobs/write/payload';
import { writeOutputs } from '../../lib/jobs/write/writeOutputs';
import { Scratch } from '../../lib/layers/scratch';
import type { Pacer } from '../../lib/pacer';
import { observed } from '../../lib/storage/store';
import { storeBinary } from '../shared/binary';
import { callingBatch } from '../shared/host/callers';
import { isToolCall } from '../shared/host/lastRun';
import { jobNotes, jobShelves } from '../shared/job';
import { withStore } from '../shared/openStore';
import { asText } from '../shared/parameters';
import { progressLog } from '../shared/progressLog';
import { openShelf } from '../shared/shelves';
import { journalOf } from './getCreated.operation';

/** The items behind a share. Those of an earlier run are known only by the first one's pairing. */
export interface Origin {
	itemIndexes?: number[];
	pairedItem?: IPairedItemData;
	binaryField: string;
}

interface Results {
	give(item: INodeExecutionData): void;
	/** It throws, or lets the other files go on. */
	fail(error: unknown, origins: Origin[]): void;
}

/** The node's 'Location': puts files in a store or on items, and gives an item for each. */
export class Destination {
	private readonly location: string;

	constructor(
		private readonly context: IExecuteFunctions,
		private readonly memory: WriteMemory,
		private readonly now: Date,
		private readonly pacer: Pacer,
		private readonly results: Results,
	) {
		this.location = asText(context.getNodeParameter('location', 0));
	}

	get attaches(): boolean {
		return this.location === 'binary';
	}

	scratchFor([{ target }]: Share<Origin>[]): Scratch {
		const signal = this.context.getExecutionCancelSignal();
		return new Scratch(target.file.layers.scratchFolder, Infinity, signal);
	}

	/** `writing` names this act, for a retry. */
	async write(shares: Share<Origin>[], writing: string): Promise<void> {
		if (shares.length === 0) return;
		const scratch = this.scratchFor(shares);
		try {
			const maker = new OutputMaker(scratch, this.pacer);
			await (this.attaches ? this.attach(shares, maker) : this.store(shares, maker, writing));
		} finally {
			await scratch.close();
		}
	}

	private async attach(shares: Share<Origin>[], maker: OutputMaker): Promise<void> {
		const byName = Map.groupBy(shares, (share) =>
			typeof share.data === 'function' ? share : spellingOf(share.target),
		);
		for (const ofName of byName.values()) {
			try {
				for (const output of await maker.outputsOf(ofName)) {
					const file = posix.basename(output.name);
					const { content, records, formulasGuarded } = await payloadOf(this.jobOf(output));
					let bytes = 0;
					const chunks = (): AsyncIterable<Buffer> =>
						observed(content(), (count) => (bytes += count));
					const data = await storeBinary(this.context.helpers, { name: file, chunks });
					const [{ pairedItem, binaryField }] = output.origins;
					const json: Summary = { file, records, bytes, formulasGuarded };
					this.results.give({ json, binary: { [binaryField]: data }, pairedItem });
				}
			} catch (error) {
				this.results.fail(
					error,
					ofName.map(({ origin }) => origin),
				);
			}
		}
	}

	private async store(shares: Share<Origin>[], maker: OutputMaker, writing: string): Promise<void> {
		const { context, memory } = this;
		const { step } = jobNotes(context);
		const isTool = isToolCall(context);
		const caller = callingBatch(context);
		const created: JournalEntry[] = [];
		const repeatable =
			step && !isTool
				? {
						shelf: jobShelves().open(step.job.id),
						key: [step.job.digest, step.name, context.getNode().id, writing].join(' '),
					}
				: undefined;
		try {
			await withStore(context, this.location, context.getExecutionCancelSignal(), (store) =>
				writeOutputs(store, shares, {
					maker,
					memory,
					done: doneIn(memory, writing),
					continuesOwn: isTool,
					repeatable,
					calledBy: caller && { shelf: jobShelves().open(caller.job), batch: caller.batch },
					appendNotes: openShelf('appends', 'appends'),
					jobOf: (output) => this.jobOf(output),
					onError: (error, origins) => this.results.fail(error, origins),
					onFile: (summary, { origins: [{ pairedItem }], file: { entity } }, written) => {
						this.results.give({ json: { ...summary }, pairedItem });
						if (!written) return;
						const { path, records, bytes, sizeBefore } = written;
						created.push({
							file: summary.file,
							path,
							location: store.id,
							entity,
							records,
							bytes: sizeBefore + bytes,
							sizeBefore,
							writtenAt: new Date().toISOString(),
							executionId: context.getExecutionId(),
						});
					},
				}),
			);
		} finally {
			await journalOf(context)
				.add(created)
				.catch((error) =>
					context.logger.warn(`Files were written, but not listed as created: ${messageOf(error)}`),
				);
		}
	}

	private jobOf({ name, data, file: { settings, layers } }: Output<Origin>): WriteJob {
		const { context, pacer, now } = this;
		return {
			name,
			data,
			settings,
			layers,
			pacer,
			now,
			onBytes: progressLog(context, `writing ${name}`),
		};
	}
}
