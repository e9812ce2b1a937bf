import type { IDataObject, IExecuteFunctions, INodeExecutionData } from 'n8n-workflow';
import { FlatFileError } from '../../lib/errors';
import { withFirstBatch } from '../../lib/jobs/watch/preview';
import { type BatchStep, nameOf } from '../../lib/jobs/watch/steps';
import type { Source } from '../../lib/layers/layer';
import { storeBinary } from '../shared/binary';
import { noteColumns } from '../shared/columnOrder';
import { noteBatch } from '../shared/host/callers';
import { addHint } from '../shared/hints';
import { isResuming, withoutTrace } from '../shared/host/comeBack';
import { queueLastRun } from '../shared/host/lastRun';
import { jobNotes, jobShelves } from '../shared/job';
import { withSourceStore } from '../shared/mailbox';
import { layerSettings } from '../shared/settings/layerSettings';
import { assertAwaited, reportAtEnd, writersBehind } from './reportAtEnd';
import { triggerParameters, watchSettings } from './settings';
import { CONTENT_NAME, stepOn } from './ticket';

/** n8n calls this at the start of every execution, with what the watcher has emitted. */
export async function execute(context: IExecuteFunctions): Promise<INodeExecutionData[][]> {
	const entry = context.getExecuteData();
	// Under these settings the watcher's own item, or an empty one, would go out as a record.
	entry.node = {
		...entry.node,
		onError: 'stopWorkflow',
		continueOnFail: false,
		alwaysOutputData: false,
	};
	const isRetry = context.getMode() === 'retry';
	if (isResuming(context)) {
		if (isRetry) await assertAwaited(context);
		reportAtEnd(context, true);
		return withoutTrace(context);
	}
	const step = stepOn(context.getInputData()[0]);
	if (!step && context.getMode() !== 'trigger') return testRun(context);
	if (!step) {
		const message = 'This execution was started by an older version of the pack';
		throw new FlatFileError('settings', message, 'Its batch is delivered again.');
	}

	const { job, kind } = step;
	const notes = jobNotes(context);
	notes.source = kind === 'batch' ? step.file : job.file;
	notes.step = { job, kind, name: nameOf(step) };
	if (isRetry) await assertAwaited(context);
	reportAtEnd(context, isRetry);
	if (kind === 'file') return [[], [], [{ json: step.item }]];
	if (kind === 'ending') {
		notes.step.staged = step.staged;
		for (const node of writersBehind(context)) queueLastRun(context, node);
		return [[], [], []];
	}
	notes.step.range = step.range;
	noteBatch(context, { job: job.id, batch: notes.step.name });
	return itemsOf(context, step, () => jobShelves().open(job.id).read(CONTENT_NAME));
}

async function itemsOf(
	context: IExecuteFunctions,
	{ content, binaryName }: BatchStep,
	chunks: Source['chunks'],
): Promise<INodeExecutionData[][]> {
	const { records, rejections, names } = content;
	noteColumns(context, names);
	const pairedItem = { item: 0 };
	const itemOf = (json: object): INodeExecutionData => ({ json: json as IDataObject, pairedItem });
	const items = records.map(itemOf);
	if (binaryName !== undefined) {
		const field = context.getNodeParameter('binaryPropertyName', 0, 'data') as string;
		items[0].binary = { [field]: await storeBinary(context.helpers, { name: binaryName, chunks }) };
	}
	return [items, rejections.map(itemOf), []];
}

async function testRun(context: IExecuteFunctions): Promise<INodeExecutionData[][]> {
	const get = triggerParameters(context, (expression) => context.evaluateExpression(expression, 0));
	const settings = watchSettings(context, get, false);
	const layers = await layerSettings(context, get);
	const signal = context.getExecutionCancelSignal();
	return withSourceStore(context, get('location', 'local'), (store) =>
		withFirstBatch(store, settings, layers, signal, async (batch) => {
			Object.assign(jobNotes(context), { source: batch.file, isSample: !batch.isLast });
			const [items, rejections] = await itemsOf(context, batch, () => batch.binary!.chunks());
			const { file, records, rejected } = batch;
			const status = rejected > 0 ? 'Failure' : 'Success';
			const cause = batch.firstRejection?.message ?? null;
			const extent = batch.isLast
				? `all of ${file}`
				: `only the first batch of ${file}, so a file that it writes has only these records`;
			addHint(context, `This test read ${extent}. It moves and deletes nothing.`);
			// A sample, so that the steps behind the File output can be built.
			return [
				items,
				rejections,
				[{ json: { file, status, records, rejected, batches: 1, cause } }],
			];
		}),
	);
}
