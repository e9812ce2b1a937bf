import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { scratch } from '../../../support/disk';
import { SEEDED, read, write } from '../../../support/inMemory';
import { ALL_FIELDS, CHARACTER_FIELDS, copybooks } from './randomCopybooks';

const IBM_SIZES = ['-fbinary-size=2-4-8', '-fcomplex-odo', '-fodoslide'];
/** GnuCOBOL's length words are big-endian, and leave themselves out. */
const OPTIONS = { rdwExcludesItself: true, ieeeFloats: true, littleEndianNumbers: true };

/** Each value of an item as `[reference, literal, field]`, with every count before its list. */
function assignments(fields, item, record, subscripts = []) {
	const refer = (name, at) => `${name} OF ${record}${at.length > 0 ? ` (${at.join(' ')})` : ''}`;
	return fields.flatMap((field) => {
		const { name, counter, members, isList, isNumber, isEdited } = field;
		const one = (value, at) => {
			if (members) return assignments(members, value, record, at);
			return [
				[
					refer(name, at),
					isNumber || isEdited ? String(value).replace(/^(-?)0\./, '$1.') : `"${value || ' '}"`,
					field,
				],
			];
		};
		if (!isList) return one(item[name], subscripts);
		const count = counter ? [[refer(counter, subscripts), String(item[counter]), {}]] : [];
		return [...count, ...item[name].flatMap((entry, at) => one(entry, [...subscripts, at + 1]))];
	});
}

/** Writes each case's items to `cobol-N`, and prints the values of `pack-N` that are not those. */
function programFor(cases) {
	const steps = cases.map(({ fields, items }, index) => {
		const values = items.map((item) => assignments(fields, item, `REC-${index}`));
		const expected = items.map((item) => assignments(fields, item, `WANTED-${index}`));
		const moves = (list) => list.map(([to, literal]) => `MOVE ${literal} TO ${to}`).join('\n');
		const writes = values.map(
			(list) => `${moves(list)}
				MOVE FUNCTION LENGTH (REC-${index}) TO LEN
				MOVE REC-${index} TO BUF WRITE BUF`,
		);
		const checks = values.map((list, number) => {
			const tests = list.map(([field, literal, { isNumber, clauses = '' }], at) => {
				const isComparable = isNumber && !/BLANK|P9|\)P/.test(clauses);
				const wanted = isComparable ? literal : expected[number][at][0];
				return `IF ${field} NOT = ${wanted} DISPLAY "${field} ${clauses}: " ${field} " for " ${literal} END-IF`;
			});
			return `READ DATA-FILE MOVE BUF (1:LEN) TO RAW
				SET ADDRESS OF REC-${index} TO ADDRESS OF RAW
				${moves(expected[number])}
				${tests.join('\n')}`;
		});
		return `SET ADDRESS OF REC-${index} TO ADDRESS OF RAW
			MOVE "cobol-${index}" TO PATH OPEN OUTPUT DATA-FILE ${writes.join('\n')} CLOSE DATA-FILE
			MOVE "pack-${index}" TO PATH OPEN INPUT DATA-FILE ${checks.join('\n')} CLOSE DATA-FILE.`;
	});
	const named = (name) =>
		cases
			.map(({ text }, index) =>
				text.replace('REC', `${name}-${index}`).replace(/ON N-\d+/g, `$& OF ${name}-${index}`),
			)
			.join('\n');
	return `IDENTIFICATION DIVISION. PROGRAM-ID. EXCHANGE.
		ENVIRONMENT DIVISION. INPUT-OUTPUT SECTION. FILE-CONTROL. SELECT DATA-FILE ASSIGN USING PATH.
		DATA DIVISION. FILE SECTION.
		FD DATA-FILE RECORD VARYING 1 TO 9000 DEPENDING ON LEN. 01 BUF PIC X(9000).
		WORKING-STORAGE SECTION. 01 PATH PIC X(20). 01 LEN PIC 9(4). 01 RAW PIC X(9000).
		${named('WANTED')}
		LINKAGE SECTION.
		${named('REC')}
		PROCEDURE DIVISION.
		${steps.join('\n')}
		DISPLAY "done" STOP RUN.\n`;
}

/** Converts each record with glibc's iconv, and leaves its length word alone. */
function recoded(file, from, to) {
	const converted = execFileSync('iconv', ['-f', from, '-t', to], { input: file });
	for (let at = 0; at < file.length; at += 4 + file.readUInt16BE(at)) {
		file.copy(converted, at, at, at + 4);
	}
	return converted;
}

async function exchange(given, { flags = [], encoding = 'windows1252', options = {} }) {
	const folder = scratch();
	const isEbcdic = encoding.startsWith('ibm');
	const cases = await Array.fromAsync(await given, async (each, index) => ({
		...each,
		items: await fc.sample(each.items, { seed: SEEDED.seed + index, numRuns: 3 }),
		parameters: {
			fileFormat: 'copybook',
			copybook: each.text,
			recordFraming: 'rdw',
			encoding,
			options: { ...OPTIONS, ...options },
		},
	}));
	for (const [index, { items, parameters }] of cases.entries()) {
		const file = await write(items, parameters);
		writeFileSync(`${folder}/pack-${index}`, isEbcdic ? recoded(file, encoding, 'latin1') : file);
	}
	writeFileSync(`${folder}/exchange.cob`, programFor(cases));
	const how = { cwd: folder, encoding: 'utf8', stdio: 'pipe', timeout: 120_000 };
	execFileSync('cobc', ['-x', '-free', '-w', '-O0', ...IBM_SIZES, ...flags, 'exchange.cob'], how);
	expect(execFileSync('./exchange', how)).toBe('done\n');
	for (const [index, { items, parameters, text }] of cases.entries()) {
		const file = readFileSync(`${folder}/cobol-${index}`);
		const { records, rejections } = await read(
			isEbcdic ? recoded(file, 'latin1', encoding) : file,
			parameters,
		);
		expect({ text, records, rejections }).toEqual({ text, records: items, rejections: [] });
	}
}

const sample = (leaves, numRuns) => fc.sample(copybooks(leaves, false), { ...SEEDED, numRuns });

test('records of every usage go to GnuCOBOL and come from it', () =>
	exchange(sample(ALL_FIELDS, 40), {}));

test('so do records in EBCDIC', () =>
	exchange(sample(CHARACTER_FIELDS, 20), { flags: ['-fsign=EBCDIC'], encoding: 'ibm037' }));

test('and records with signs as letters', () =>
	exchange(sample(CHARACTER_FIELDS.slice(2), 5), {
		flags: ['-fsign=EBCDIC'],
		options: { signLetters: true },
	}));

test('and records with slack bytes and inherited clauses', () => {
	const number = (name) => ({ name, isNumber: true, values: fc.integer({ min: -999, max: 999 }) });
	const group = (name, ...members) => ({ name, members: members.map(number) });
	const item = (keys) =>
		fc.record(
			Object.fromEntries(
				keys.map((key) => [key.name, key.members ? item(key.members) : key.values]),
			),
			{ noNullPrototype: true },
		);
	const fields = [
		number('A'),
		number('B'),
		number('C'),
		number('D'),
		group('E', 'F', 'G'),
		group('H', 'I'),
	];
	const text = `01 REC. 05 A PIC S999. 05 B PIC S9(4) COMP SYNC. 05 C PIC S9(9) COMP SYNC.
		05 D COMP-2 SYNC. 05 E COMP-3. 10 F PIC S9(4). 10 G PIC S9(7).
		05 H SIGN LEADING SEPARATE. 10 I PIC S999.`;
	return exchange([{ text, fields, items: item(fields) }], {});
});
