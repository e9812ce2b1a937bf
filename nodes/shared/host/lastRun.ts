import type { IExecuteData, IExecuteFunctions, INode } from 'n8n-workflow';
import { stoppingOnError } from './comeBack';
import { insidesOf } from './insides';
import { isStillReached } from './reach';

type Marked = IExecuteData['metadata'] & { flatFileLastRun?: true };

/** Has n8n run a node next, though no item has reached it. Its error stops the execution. */
export function queueLastRun(context: IExecuteFunctions, node: INode): void {
	insidesOf(context).state.nodeExecutionStack.unshift({
		node: { ...stoppingOnError(node), alwaysOutputData: false },
		data: { main: [[{ json: {} }]] },
		// Without a source, n8n follows no pairing of the items that this run gives.
		source: context.getExecuteData().source ?? { main: [{ previousNode: context.getNode().name }] },
		metadata: { flatFileLastRun: true } as Marked,
	});
}

export function isLastRun(context: IExecuteFunctions): boolean {
	const entry = context.getExecuteData();
	if (!(entry.metadata as Marked | undefined)?.flatFileLastRun) return false;
	// A Retry with the current workflow has put the node's own settings back.
	entry.node = stoppingOnError(entry.node);
	return true;
}

/** By n8n's list of hooks, which is new each time that an execution starts or goes on. */
const watched = new WeakMap<object, Set<string>>();

/**
 * Queues the running node's last run as soon as nothing can reach the node any more, which is
 * before the steps that follow its loop. False if that has been arranged already.
 */
export function lastRunWhenUnreached(context: IExecuteFunctions, isWanted: () => boolean): boolean {
	const { handlers, data, workflow } = insidesOf(context);
	const { name } = context.getNode();
	const names = watched.getOrInsert(handlers.nodeExecuteAfter, new Set());
	if (names.has(name)) return false;
	names.add(name);
	handlers.nodeExecuteAfter.push((ranLast) => {
		// What follows a node that parks the execution is not on n8n's list yet.
		const also = data.waitTill ? [ranLast] : [];
		if (isWanted() && !isStillReached(context, name, also)) {
			queueLastRun(context, workflow.nodes[name]);
		}
	});
	return true;
}

/** Whether an AI agent has called the node, which then waits for this very run's result. */
export function isToolCall(context: IExecuteFunctions): boolean {
	return context.getNode().type.endsWith('Tool');
}
