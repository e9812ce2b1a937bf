import { gzipSync } from 'node:zlib';
import { failure, read } from '../../../support/inMemory';

/** A file that never ends, so that only a refusal can end the test. */
function endless(start, piece, name = 'in.csv') {
	const chunk = Buffer.from(piece.repeat(Math.ceil(262_144 / piece.length)));
	return {
		name,
		*chunks() {
			yield Buffer.from(start);
			for (;;) yield chunk;
		},
	};
}

test.each([
	['a line', endless('a,b\n1,', 'x'), {}, /line 2: the record is longer than 16 MiB/],
	['a first line', endless('', 'x'), {}, /line 1: the record is longer than 16 MiB/],
	['a fixed-width line', endless('', 'x'), { fileFormat: 'fixedWidth' }, /16 MiB.*Record Length/],
	[
		'a qualifier',
		endless('a,b\n1,"', 'x,y\n'),
		{},
		/line 2: a qualifier is still open after 16 MiB/,
	],
	['a header', endless(`${'c,'.repeat(1e6)}\n`, '1\n'), {}, /line 1: .*16,384 fields/],
	['records', endless('a\n', '1\n'), {}, /4,000,000 values.*Trigger/],
	[
		'rejections',
		endless('a,b\n1,2\n', '1,2,3\n'),
		{ delimiter: 'comma' },
		/line \d+: the record has 3 fields.*more records were rejected/,
	],
	['empty rows', endless('', ' \n'), {}, /16 MiB hold nothing but empty rows/],
])('endless %s', async (_, source, parameters, message) => {
	expect(await failure(read(source, parameters, { stop: true }))).toMatch(message);
});

test('the size limit counts unpacked text', async () => {
	const packed = gzipSync(`a\n${`${'x'.repeat(999)}\n`.repeat(4000)}`);
	expect(await failure(read(packed, {}, { name: 'a.gz', megabytes: 2 }))).toMatch(
		/a.gz: .*2 MiB.*Trigger/,
	);
});

test('a file known to be too large is not opened', async () => {
	const chunks = jest.fn();
	expect(await failure(read({ name: 'big.csv', size: 3e8, chunks }))).toMatch(/big.csv: .*256 MiB/);
	expect(chunks).not.toHaveBeenCalled();
});

test('the widest record allowed is read', async () => {
	const { records } = await read(`${'c,'.repeat(16_383)}c\n${'1,'.repeat(16_383)}1\n`);
	expect(Object.keys(records[0]).at(-1)).toBe('c_16384');
});

test.each(['1', '"1"', '"1""2"', ''])('one more field, %j, is refused', async (value) => {
	const text = `a,b\n${'1,2\n'.repeat(600)}1,${`${value},`.repeat(16_383)}${value}\n1,2\n`;
	expect(await failure(read(text, {}, { sizes: [2000] }))).toMatch(/line 602: .*16,384 fields/);
});

test.each(['1,"x\n', 'a","b\n'])(
	'a stray qualifier on every line, as in %j, costs each its own line',
	async (line) => {
		const { rejections } = await read(`a,b\n${line.repeat(10_000)}`);
		expect(rejections).toHaveLength(10_000);
	},
);
