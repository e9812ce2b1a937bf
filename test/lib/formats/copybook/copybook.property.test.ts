import * as fc from 'fast-check';
import { SEEDED, read, write } from '../../../support/inMemory';
import { ALL_FIELDS, copybooks } from './randomCopybooks';

const cases = copybooks(ALL_FIELDS, true).chain(({ text, items }) =>
	fc.record({
		copybook: fc.constant(text),
		items: fc.array(items, { minLength: 1, maxLength: 4 }),
	}),
);
const settings = fc.record({
	fileFormat: fc.constant('copybook'),
	recordFraming: fc.constantFrom('fixed', 'lines', 'rdw', 'bdw', 'backToBack'),
	encoding: fc.constantFrom('ibm037', 'ibm1141', 'windows1252', 'utf8'),
	options: fc.dictionary(
		fc.constantFrom(
			...['rdwLittleEndian', 'rdwExcludesItself', 'occursKeepSize'],
			...['ieeeFloats', 'littleEndianNumbers', 'signLetters'],
		),
		fc.constant(true),
	),
});

test('what is written reads back, under every setting and wherever the bytes are cut', async () => {
	const sizes = fc.array(fc.integer({ min: 1, max: 90 }), { minLength: 1 });
	await fc.assert(
		fc.asyncProperty(cases, settings, sizes, async ({ copybook, items }, setting, cuts) => {
			const parameters = { ...setting, copybook };
			const file = await write(items, parameters);
			expect((await read(file, parameters, { sizes: cuts, stop: true })).records).toEqual(items);
		}),
		{ ...SEEDED, numRuns: 200 },
	);
});

test('damaged bytes give records, rejections or a clear failure', async () => {
	const damage = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 4 });
	await fc.assert(
		fc.asyncProperty(cases, settings, damage, async ({ copybook, items }, setting, changes) => {
			const parameters = { ...setting, copybook };
			const file = await write(items, parameters);
			for (const [at, byte] of changes) file[at % file.length] = byte;
			const outcome = await read(file, parameters).catch((error) => error);
			if (outcome.records) expect(JSON.stringify(outcome.records)).not.toMatch(/NaN|undefined/);
			else expect(outcome).toMatchObject({ name: 'FlatFileError', kind: 'content' });
		}),
		{ ...SEEDED, numRuns: 200 },
	);
});
