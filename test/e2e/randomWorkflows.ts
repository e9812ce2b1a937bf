import * as fc from 'fast-check';
import { outputOf } from '../../scripts/n8n/client';
import { condition, node, postProcess, set, start, workflow } from '../../scripts/n8n/workflows';
import { tree } from '../support/disk';
import { readAll } from './samples';
import { noOp } from './steps';

const FILES = { 'a.csv': 'n\n1\n2\n', 'b.csv': 'n\n3\n4\n', 'c.csv': 'n\n' };

/** No record is 0, so some conditions never hold and some steps never fail. */
const value = fc.integer({ min: 0, max: 4 });
const { step } = fc.letrec((tie) => {
	const next = tie('step');
	const of = (kind, more) => fc.record({ kind: fc.constant(kind), next, ...more });
	const onError = fc.constantFrom('stopWorkflow', 'continueRegularOutput', 'continueErrorOutput');
	return {
		step: fc.oneof(
			{ maxDepth: 3, depthSize: 'xlarge' },
			fc.constant({ kind: 'end' }),
			of('filter', { value }),
			of('if', { value, other: next }),
			of('fork', { other: next }),
			of('merge', { value }),
			of('loop', { other: next }),
			of('risky', { value, onError, other: next }),
			of('risky', { value, onError, other: next }),
		),
	};
});

export const randomPlans = (seed, numRuns) =>
	fc.sample(
		fc.record({
			step,
			postProcessing: fc.constantFrom('move', 'delete'),
			/** Which branch ends in Post-Process. Null: Read has the rule. */
			branch: fc.option(fc.nat(), { freq: 2 }),
			executionOrder: fc.constantFrom('v1', 'v1', 'v1', 'v0'),
		}),
		{ seed, numRuns },
	);

function build({ step: first, postProcessing, branch, executionOrder }, folder) {
	const reader = readAll(folder, branch === null ? { postProcessing } : {});
	const [paths, ends, risks, merges] = [[[start(), reader]], [], [], []];
	let count = 0;
	const name = (kind) => `${kind} ${++count}`;
	const add = (from, each) => {
		const attach = (made) => (paths.push([...from, made]), made);
		const { kind, value, next, other } = each;
		const below = (type) => attach(condition(name(type), type, `$json.n <= ${value}`));
		if (kind === 'end') ends.push(attach(noOp(name(kind))));
		else if (kind === 'filter') add([below('filter')], next);
		else if (kind === 'if') {
			const choice = below('if');
			[next, other].forEach((branch, output) => add([choice, output], branch));
		} else if (kind === 'fork') [next, other].forEach((branch) => add(from, branch));
		else if (kind === 'merge') {
			const [choice, merge] = [below('if'), node(name(kind), 'merge', 3.2)];
			paths.push([choice, 0, merge]);
			merges.push([choice.name, merge.name]);
			add([merge], next);
		} else if (kind === 'loop') {
			const loop = attach(node(name(kind), 'splitInBatches', 3, { batchSize: 3 }));
			const body = noOp(name('body'));
			paths.push([loop, 1, body, loop]);
			add([body], other);
			add([loop, 0], next);
		} else {
			const witness = attach(noOp(name('witness')));
			const { onError } = each;
			const risky = set(name(kind), 'x', `={{ $json.n == ${value} ? "no" : 1 }}`, { onError });
			paths.push([witness, risky]);
			risks.push({ witness: witness.name, value });
			add([risky], next);
			if (onError === 'continueErrorOutput') add([risky, 1], other);
		}
	};
	add([reader], first);
	if (branch !== null) paths.push([ends[branch % ends.length], postProcess({ postProcessing })]);
	const draft = { ...workflow(...paths), settings: { executionOrder } };
	for (const [from, to] of merges) {
		draft.connections[from].main[1] = [{ node: to, type: 'main', index: 1 }];
	}
	return { draft, risks };
}

/** Runs a plan twice at once and then again, and tells whether a step failed. */
export async function checkPlan(n8n, plan) {
	const folder = n8n.folder(FILES);
	const { draft, risks } = build(plan, folder);
	const id = await n8n.client.addWorkflow(draft);
	const run = () => n8n.runStored(id);
	const runs = [...(await Promise.all([run(), run()])), await run()];

	// Judged by what reached the steps that fail, and not by the pack's own means.
	const hasFailed = (execution) =>
		risks.some(({ witness, value }) => outputOf(execution, witness).some(({ n }) => +n === value));
	const left = Object.keys(tree(folder));
	const faults = runs
		.filter((each) => each.result.error && !hasFailed(each))
		.map((each) => each.result.error.message);
	for (const [file, record] of [
		['a', '1'],
		['b', '3'],
	]) {
		const readers = runs.filter((each) => outputOf(each, 'Read').some(({ n }) => n === record));
		const sound = readers.filter((each) => !hasFailed(each));
		const isGoneAsSuccess = !left.some((path) =>
			new RegExp(`(^|/)${file}(-Failure|-Pending)?\\.csv`).test(path),
		);
		if (isGoneAsSuccess && sound.length === 0) faults.push(`${file} went though a step failed`);
		if (sound.length > 1) faults.push(`${file} came twice without a failure`);
		if (readers.length === 0 && !runs.some(hasFailed)) faults.push(`${file} was never read`);
	}
	expect({ plan: JSON.stringify(plan), faults }).toEqual({
		plan: JSON.stringify(plan),
		faults: [],
	});
	expect(left.filter((path) => path.includes('_flatfile'))).toEqual([]);
	return runs.some(hasFailed);
}
