import * as fc from 'fast-check';
import { DateTime } from 'luxon';
import { Mismatch } from '../../../lib/mismatch';
import { problemWith } from '../../../lib/values/problems';
import { SEEDED } from '../../support/inMemory';
import { SPELLING, codecOf, keysOf } from './codecs';

const RUNS = { ...SEEDED, numRuns: 3000 };
const digits = (maxLength) => fc.string({ unit: fc.constantFrom(...'00123456789'), maxLength });
const withoutIdleZeros = (text) => text.replace(/(\.\d*?)0*$/, '$1').replace(/\.$/, '');

test('a number that is written reads back as itself, and one that fits is written', () => {
	const field = fc.record(
		{
			type: fc.constantFrom('integer', 'number', 'decimal'),
			impliedDecimals: fc.nat(4),
			decimals: fc.nat(4),
			overpunch: fc.boolean(),
			format: fc.constantFrom('CR/DR', '/ CR', '+/-', 'H/S', '+/'),
		},
		{ requiredKeys: ['type'] },
	);
	const number = fc
		.tuple(fc.boolean(), digits(20), digits(5))
		.map(([negative, whole, fraction]) => {
			const size = withoutIdleZeros(`${BigInt(whole)}.${fraction}`);
			return negative && size !== '0' ? `-${size}` : size;
		});
	const mark = fc.constantFrom('.', ',', '<>');
	return fc.assert(
		fc.property(field, number, mark, fc.boolean(), (keys, text, decimalMark, asNumber) => {
			fc.pre(!problemWith(keysOf(keys), SPELLING));
			const isSmall = text.replace(/\D/g, '').length <= 15;
			const { read, write } = codecOf(keys, { decimalMark });
			const written = write(asNumber && isSmall ? Number(text) : text);
			const held = keys.type === 'integer' ? 0 : keys.impliedDecimals || (keys.decimals ?? 9);
			const fits = (text.split('.')[1] ?? '').length <= held;
			if (!fits) expect(written).toBeInstanceOf(Mismatch);
			else if (isSmall || keys.type === 'decimal') expect(typeof written).toBe('string');
			if (written instanceof Mismatch) return;
			if (keys.type === 'decimal') expect(withoutIdleZeros(read(written))).toBe(text);
			else expect(read(written)).toBe(Number(text));
		}),
		RUNS,
	);
});

const DAYS = [
	...['yyyy-MM-dd', 'yyyy-dd-MM', 'ddMMyyyy', 'yyMMdd', 'M/d/yy', 'd MMM yyyy', 'MMMM d, y'],
	...['EEE dd.MM.yyyy', 'yyyyooo', "kkkk'W'WWE", 'Mddyyyy', 'D', 'DDDD'],
];
/** Each with the smallest unit that it holds. */
const CLOCKS = [
	[' HH:mm', 'minute'],
	[' Hmm', 'minute'],
	["'T'HH:mm:ss", 'second'],
	[' h:mm:ss a', 'second'],
	[' HH.mm.ss.SSS', 'millisecond'],
];
const ZONES = ['UTC', 'America/New_York', 'Europe/London', 'Australia/Lord_Howe', 'Asia/Kathmandu'];
const anyMoment = fc.integer({ min: Date.UTC(1930, 0), max: Date.UTC(2080, 0) });
const nearClockChange = fc
	.tuple(
		fc.constantFrom('2027-03-14T07', '2027-11-07T06', '2027-10-31T01', '2027-04-03T15'),
		fc.integer({ min: -150, max: 150 }),
	)
	.map(([hour, minutes]) => Date.parse(`${hour}:00Z`) + minutes * 60_000);

test('a day is written as Luxon writes it and reads back, unless its year does not fit', () => {
	return fc.assert(
		fc.property(anyMoment, fc.constantFrom(...DAYS), (moment, format) => {
			const day = DateTime.fromMillis(moment, { zone: 'utc', locale: 'en-US' });
			const { read, write } = codecOf({ type: 'date', format });
			const written = write(day.toISODate());
			if (/(?<!y)yy(?!y)/.test(format) && (day.year < 1961 || day.year > 2060)) {
				expect(written).toBeInstanceOf(Mismatch);
			} else expect([written, read(written)]).toEqual([day.toFormat(format), day.toISODate()]);
		}),
		{ ...RUNS, numRuns: 1000 },
	);
});

test('a moment is written as Luxon writes it and reads back, unless its hour repeats', () => {
	const settings = fc.record({
		day: fc.constantFrom(...DAYS.filter((format) => format.includes('yyyy'))),
		clock: fc.constantFrom(...CLOCKS),
		suffix: fc.constantFrom('', '', "'Z'", 'Z', 'ZZ', ' ZZZ'),
		timeZone: fc.constantFrom(...ZONES),
		givenIn: fc.constantFrom(...ZONES),
	});
	return fc.assert(
		fc.property(fc.oneof(anyMoment, nearClockChange), settings, (moment, setting) => {
			const { day, clock, suffix, timeZone, givenIn } = setting;
			const format = day + clock[0] + suffix;
			const zone = suffix === '' ? timeZone : suffix === "'Z'" ? 'utc' : givenIn;
			const expected = DateTime.fromMillis(moment, { zone, locale: 'en-US' });
			const { read, write } = codecOf({ type: 'dateTime', format }, { timeZone });
			const written = write(expected.setZone(givenIn).toISO());
			if (suffix === '' && expected.getPossibleOffsets().length > 1) {
				expect(written).toBeInstanceOf(Mismatch);
				expect(read(expected.toFormat(format))).toBeInstanceOf(Mismatch);
				return;
			}
			expect(written).toBe(expected.toFormat(format));
			expect(Date.parse(read(written))).toBe(expected.startOf(clock[1]).toMillis());
		}),
		RUNS,
	);
});

test('a boolean reads back under any pair of words', () => {
	const word = fc.constantFrom('Y', 'n', 'J', '0', '1', 'true', 'FALSE', ' ja ');
	return fc.assert(
		fc.property(word, word, fc.boolean(), (yes, no, value) => {
			fc.pre(yes !== no);
			const { read, write } = codecOf({ type: 'boolean', format: `${yes}/${no}` });
			expect(read(write(value))).toBe(value);
		}),
		SEEDED,
	);
});
