import type { IDataObject, IExecuteFunctions, INodeExecutionData } from 'n8n-workflow';
import { FlatFileError, messageOf } from '../../lib/errors';
import { Holds } from '../../lib/jobs/pickup/holds';
import {
	type FileNote,
	type NotedFile,
	type Order,
	byFile,
	doneOf,
	factsOf,
	keyOf,
	mainNote,
} from '../../lib/jobs/pickup/notes';
import { settle } from '../../lib/jobs/pickup/settle';
import { nowIn } from '../../lib/jobs/placeholders';
import { rejectionError } from '../../lib/jobs/read/rejections';
import type { Facts } from '../../lib/jobs/verdict';
import { mapOverlapping } from '../../lib/overlap';
import { type Store, isSameState } from '../../lib/storage/store';
import { nodeError } from './errors';
import { fileNotes } from './fileNotes';
import { comeBackOnResume, withoutTrace } from './host/comeBack';
import { failedSteps } from './host/execution';
import { type ExecutionEnd, onExecutionEnd } from './host/executionEnd';
import { insidesOf } from './host/insides';
import { endingOfCallers, fateOf, hasWaitingCaller } from './host/otherExecutions';
import { unreachedPostProcessor } from './host/postProcessors';
import { openStore } from './openStore';
import { asText } from './parameters';
import { pickupMemory } from './pickupMemory';

/** A Read or Post-Process node whose credential may be needed when the execution ends. */
interface Party {
	context: IExecuteFunctions;
	store: Store;
	holds: Holds;
}

const custodies = new WeakMap<object, Custody>();

/** Holds one execution's source files, and settles them when it ends. */
export class Custody {
	private readonly parties = new Map<string, Party>();
	private readonly holds = new Map<string, Holds>();
	/** Items that Post-Process gave before it could act, to be filled in. */
	private readonly reports = new Map<string, IDataObject[]>();

	private constructor(private readonly context: IExecuteFunctions) {
		onExecutionEnd(context, 'sources', (end) => this.end(end));
	}

	static of(context: IExecuteFunctions): Custody {
		const { handlers } = insidesOf(context);
		return custodies.getOrInsertComputed(handlers, () => new Custody(context));
	}

	/** Makes the node's credential available until the end. */
	async join(context: IExecuteFunctions): Promise<Party> {
		const { name } = context.getNode();
		if (!this.parties.has(name)) {
			const location = asText(context.getNodeParameter('location', 0));
			const store = await openStore(context, location);
			const key = `${store.id} ${store.access}`;
			const holds =
				this.holds.get(key) ??
				new Holds({
					holder: { instance: context.getInstanceId(), execution: context.getExecutionId() },
					store: await openStore(context, location),
					spare: pickupMemory.spare(),
					fateOf: (execution) => fateOf(context, execution),
				});
			context.getExecutionCancelSignal()?.throwIfAborted();
			this.holds.set(key, holds);
			this.parties.set(name, { context, store, holds });
		}
		return this.parties.get(name)!;
	}

	fillInLater(file: NotedFile, report: IDataObject): void {
		this.reports.getOrInsert(keyOf(file[0]), []).push(report);
	}

	/** After a parking, or on a Retry: takes the node's files again, which others may have had. */
	async resume(context: IExecuteFunctions): Promise<INodeExecutionData[][]> {
		const { store, holds } = await this.join(context);
		const notes = pickupsOf(context.getNode().name, this.notes());
		const open = notes.filter(isUnsettled);
		try {
			const taken = await holds.take(store, notes);
			for (const note of open) {
				const isOurs = taken.has(note.path) && taken.get(note.path) !== 'unsettled';
				const now = await store.stat(note.path);
				if (isOurs && (now ? isSameState(now, note) : note.wasRemoved)) continue;
				throw takenSince(note, Boolean(now) && isOurs);
			}
		} catch (error) {
			throw nodeError(context.getNode(), error);
		} finally {
			await store.close();
		}
		return withoutTrace(context);
	}

	private notes(): FileNote[] {
		return Object.values(fileNotes(this.context).files);
	}

	private async end(end: ExecutionEnd): Promise<void> {
		if (end === 'cancelled') return this.release();
		if (end === 'succeeded' && hasWaitingCaller(this.context)) return this.endWithCallers();
		try {
			await this.settleAll(end === 'succeeded' ? 'succeeded' : 'failed');
		} finally {
			const open = this.notes().filter(isUnsettled);
			// After a success, only what could not be settled is left for a Retry.
			const owed = open.filter((note) => end !== 'succeeded' || (note.order ?? note.ownOrder));
			await this.prepareResume(owed, end);
			await (end === 'parked' ? this.park(open) : this.release());
		}
	}

	private async prepareResume(notes: FileNote[], end: ExecutionEnd): Promise<void> {
		for (const [name, { context, store }] of this.parties) {
			const pickups = pickupsOf(name, notes);
			if (pickups.length > 0 || notes.some((note) => note.order?.node === name)) {
				comeBackOnResume(context, end);
			}
			try {
				for (const note of pickups) {
					note.wasRemoved = note.isFetched && !(await store.stat(note.path));
				}
			} catch {
				// A server that is away now is asked again when the execution goes on.
			}
		}
	}

	private async park(notes: FileNote[]): Promise<void> {
		for (const { store } of this.parties.values()) await store.close();
		for (const holds of this.holds.values()) await holds.park(notes);
	}

	/**
	 * For a sub-workflow: Read's own rule applies only once the callers have ended too. They wait for
	 * this execution, so that part goes on in the background.
	 */
	private async endWithCallers(): Promise<void> {
		const { context } = this;
		try {
			// A Post-Process node stands where the records have been processed, so its order is due now.
			await this.settleAll('succeeded', (file) => file.some((note) => note.order));
		} catch (error) {
			await this.release();
			throw nodeError(context.getNode(), error);
		}
		if (!this.notes().some((note) => note.ownOrder && !note.done)) return this.release();
		void endingOfCallers(context)
			.then((ending) => this.settleAll(ending, (file) => file.some((note) => note.ownOrder)))
			.catch((error) => context.logger.error(`${context.getNode().name}: ${messageOf(error)}`))
			.finally(() => this.release());
	}

	/** It goes on past a file that fails, as the others would be read again if they stayed. */
	private async settleAll(
		ending: Facts['ending'],
		isDue: (file: NotedFile) => boolean = () => true,
	): Promise<void> {
		const instant = nowIn(this.context.getTimezone());
		const hasFailedAfter = failedSteps(this.context);
		const unreachedOrders = new Map<string, Order | undefined>();
		const errors = await mapOverlapping(byFile(this.notes()).values(), async (file) => {
			if (doneOf(file) || !isDue(file)) return undefined;
			const note = mainNote(file);
			let order =
				file.find((each) => each.order)?.order ?? file.find((each) => each.ownOrder)?.ownOrder;
			if (!order && ending === 'succeeded' && !hasFailedAfter(note.node)) {
				if (!unreachedOrders.has(note.node)) {
					unreachedOrders.set(note.node, this.orderOfUnreached(note));
				}
				order = note.isPartial || note.isUnreadable ? undefined : unreachedOrders.get(note.node);
			}
			const party = order && this.parties.get(order.node);
			if (!order || !party) return undefined;
			try {
				const facts = factsOf(file, order.status, ending, hasFailedAfter);
				const done = await settle(party.store, file, facts, order.rule, instant, pickupMemory);
				for (const report of this.reports.get(keyOf(note)) ?? []) Object.assign(report, done);
				if (!order.failOnRejected || !note.firstRejection) return undefined;
				const error = rejectionError(note.firstRejection, note.rejected);
				return nodeError(party.context.getNode(), error);
			} catch (error) {
				return nodeError(party.context.getNode(), error);
			}
		});
		const first = errors.find(Boolean);
		if (first) throw first;
	}

	/** A Post-Process node that no item reached still archives, but it deletes nothing. */
	private orderOfUnreached({ node, entity, takenInRun }: FileNote): Order | undefined {
		const party = takenInRun === undefined ? undefined : this.parties.get(node);
		const unreached = party && unreachedPostProcessor(party.context, entity);
		if (!unreached) return undefined;
		const rule = { action: 'move', moveTo: unreached.moveTo, deleteFailures: false } as const;
		// Items that were sent another way may have been sent there for being wrong.
		return { node, rule, status: unreached.wasBypassed ? 'pending' : 'auto' };
	}

	private async release(): Promise<void> {
		for (const { store } of this.parties.values()) await store.close();
		for (const holds of this.holds.values()) await holds.release();
	}
}

function isUnsettled({ done, isUnreadable }: FileNote): boolean {
	return !done && !isUnreadable;
}

function pickupsOf(node: string, notes: FileNote[]): FileNote[] {
	return notes.filter((note) => note.node === node && note.takenInRun !== undefined);
}

function takenSince({ name }: FileNote, hasChanged: boolean): FlatFileError {
	return hasChanged
		? new FlatFileError(
				'changed',
				`${name} has changed since this execution read it`,
				'Run the workflow anew, so that it reads the file as it is now.',
			)
		: new FlatFileError(
				'changed',
				`${name} has since been taken by another run`,
				'There is nothing to retry: going on would process its records a second time.',
			);
}
