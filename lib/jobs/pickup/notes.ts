import type { FileQuery } from '../../storage/findFiles';
import type { Outcome, PostProcessRule, SourceFile } from '../postProcess';
import type { Tally } from '../read/readWhole';
import type { Facts, Status } from '../verdict';

export type WantedStatus = 'auto' | 'success' | 'failure' | 'pending';

/** What is to happen to a file when the execution ends. */
export interface Order {
	/** The node whose credential does it. */
	node: string;
	rule: PostProcessRule;
	status: WantedStatus;
	failOnRejected?: boolean;
}

/** The search by which a node finds files, and so might find them again in its archive. */
export interface Finder {
	/** Tells this node from all others. */
	id: string;
	query: FileQuery;
}

/** What one node knows of one file. n8n stores it with a parked or failed execution. */
export interface FileNote extends SourceFile, Tally {
	node: string;
	/** Empty for a file that Post-Process was given by name. */
	entity: string;
	storeId: string;
	/** The input item that named it, for a file that Post-Process was given by name. */
	item?: number;
	finder?: Finder;
	/** For a pickup: which of the node's runs took it. */
	takenInRun?: number;
	isPartial?: boolean;
	/** Of its bytes, if duplicates are skipped. */
	digest?: string;
	isDuplicate?: boolean;
	/** Whether a mailbox had removed it by the time that the execution failed or was parked. */
	wasRemoved?: boolean;
	/** Whether Read failed on this very file. */
	isUnreadable?: boolean;
	/** Whether an error branch has reported a failure. */
	hasFailed?: boolean;
	/** The rule on Read. */
	ownOrder?: Order;
	/** From a Post-Process node that could not act yet. It comes before the rule on Read. */
	order?: Order;
	/** By Post-Process node, the run in which it reported the file. */
	reportedIn?: Record<string, number>;
	done?: Done;
}

export type Done = Outcome & { status: Status };

/** The notes of one file. There are several if several nodes have read it. */
export type NotedFile = [FileNote, ...FileNote[]];

export function keyOf({ storeId, path }: Pick<FileNote, 'storeId' | 'path'>): string {
	return storeId + path;
}

export function byFile(notes: FileNote[]): Map<string, NotedFile> {
	return Map.groupBy(notes, keyOf) as Map<string, NotedFile>;
}

/** The note of the node that read most of the file. */
export function mainNote(file: NotedFile): FileNote {
	return file.find((note) => !note.isPartial && note.entity) ?? file[0];
}

export function doneOf(file: NotedFile): Done | undefined {
	return file.find((note) => note.done)?.done;
}

/** What the verdict on a file goes by. `wanted` is the 'Status' that the user chose. */
export function factsOf(
	file: NotedFile,
	wanted: WantedStatus,
	ending: Facts['ending'],
	hasFailedAfter: (node: string) => boolean,
): Facts {
	const { entity, records } = mainNote(file);
	const heedsFailures = wanted !== 'success';
	return {
		ending: wanted === 'pending' && ending === 'succeeded' ? 'unknown' : ending,
		records: entity ? records : undefined,
		rejected: heedsFailures ? Math.max(...file.map((note) => note.rejected)) : 0,
		hasFailedStep: file.some(
			(note) => note.hasFailed || (heedsFailures && hasFailedAfter(note.node)),
		),
		isDuplicate: file.every((note) => note.isDuplicate),
		isAbandoned: file.some((note) => note.isUnreadable),
	};
}
