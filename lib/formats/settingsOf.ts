import { FlatFileError } from '../errors';
import { asNumber, asSwitch, asText, choose, oneOf } from '../given';
import { NO_LAYOUT, type Spelling } from '../layout/layout';
import { UTF8, assertEncoding } from './charset';
import { DELIMITERS, type Dialect, QUALIFIERS } from './delimited/dialect';
import type { WidthUnit } from './fixedWidth/ruler';
import type { Format, FormatChoice } from './format';
import { FORMATS } from './formats';
import { withLayoutTable } from './layoutTable/layoutTable';
import { LINE_ENDINGS } from './lines';
import { type Profile, assertKnownKeys, flatProfile, ownProfile } from './profile';
import type { FormatSettings, ReadSettings, WriteSettings } from './settings';

const DECIMAL_MARKS = { period: '.', comma: ',', custom: '' };
const DELIMITER_CHOICES = { ...DELIMITERS, auto: '', none: '', custom: '' };
const QUALIFIER_CHOICES = { ...QUALIFIERS, auto: QUALIFIERS.double, custom: '' };
const LINE_ENDING_CHOICES = { ...LINE_ENDINGS, none: '' };
const BY_NAME = Object.fromEntries(FORMATS.map((format) => [format.name, format]));

export function formatNamed(name: unknown): (typeof FORMATS)[number] {
	return choose('File Format', name ?? FORMATS[0].name, BY_NAME);
}

export function isFormat(choice: FormatChoice): choice is Format {
	return 'reader' in choice;
}

/** Follows a choice that stands for a profile to the format behind it. */
export function resolveProfile(given: Profile): { format: Format; profile: Profile } {
	const choice = formatNamed(given.fileFormat);
	if (!isFormat(choice)) return resolveProfile(profileBehind(choice, given));
	const profile = { ...choice.defaults, ...given };
	if (profile.fieldsMode !== 'table') return { format: choice, profile };
	return {
		format: choice,
		profile: withLayoutTable(profile, choice.parameters.includes('widthUnit')),
	};
}

function profileBehind(choice: FormatChoice & { profile?: unknown }, given: Profile): Profile {
	const inner = flatProfile(choice.profile ?? given.profile ?? '');
	const innerChoice = formatNamed(inner.fileFormat);
	if (innerChoice === ownProfile || (isFormat(innerChoice) && innerChoice.passesBytes)) {
		const message = `'Profile' cannot have the fileFormat ${innerChoice.name}`;
		throw new FlatFileError('settings', message, "Change it, or choose another 'File Format'.");
	}
	assertKnownKeys(inner, innerChoice);
	const overrides = Object.entries(given).filter(
		// The node's mismatch switch is on by default, so it overrides the profile only when off.
		([name, value]) =>
			name !== 'fileFormat' &&
			name !== 'profile' &&
			!(name === 'rejectOnMismatch' && value === true),
	);
	return { ...inner, ...Object.fromEntries(overrides) };
}

/** Refuses settings that no file could satisfy, before any file is touched. */
export function readSettingsOf(given: Profile, timeZone: string): ReadSettings {
	const { format, profile } = resolveProfile(given);
	const settings = formatSettings(format, { delimiter: 'auto', ...profile }, timeZone, 'read');
	const headerRows = asNumber('Header Rows', profile.headerRows, 1);
	return {
		...settings,
		detectDelimiter: (profile.delimiter ?? 'auto') === 'auto',
		detectQualifier: (profile.textQualifier ?? 'auto') === 'auto',
		rejectOnMismatch: asSwitch('Record Error on Metadata Mismatch', profile.rejectOnMismatch, true),
		skipLines: asNumber('Skip Lines', profile.skipLines, 0),
		headerRows: headerRows ?? 1,
		trustsHeader: headerRows !== undefined,
		skipFooterLines: asNumber('Skip Footer Lines', profile.skipFooterLines, 0),
		skipTotalRow: asSwitch('Skip Total Row', profile.skipTotalRow, false),
		strictGaps: asSwitch('Strict Gaps', profile.strictGaps, false),
		raggedLines: asSwitch('Ragged Lines', profile.raggedLines, false),
		skipRecords: asNumber('Skip Records', profile.skipRecords, 0) ?? 0,
		maxRecords: asNumber('Max Records', profile.maxRecords, 1) ?? Infinity,
		isOneRecord: !asSwitch('Split Into Lines', profile.splitLines, true),
	};
}

export function writeSettingsOf(given: Profile, timeZone: string): WriteSettings {
	const { format, profile } = resolveProfile(given);
	return {
		...formatSettings(format, { delimiter: 'comma', ...profile }, timeZone, 'write'),
		lineEnding: profile.lineEnding
			? choose('Line Ending', profile.lineEnding, LINE_ENDING_CHOICES)
			: undefined,
		addBom: asSwitch('Add Byte Order Mark', profile.addBom, false),
		qualify: oneOf('Qualify', profile.qualify ?? 'needed', ['needed', 'text', 'all']),
		guardFormulas: asSwitch('Guard Formulas', profile.guardFormulas, true),
		truncateOverflow: choose('On Overflow', profile.onOverflow ?? 'stop', {
			stop: false,
			truncate: true,
		}),
	};
}

function formatSettings(
	format: Format,
	profile: Profile,
	timeZone: string,
	direction: 'read' | 'write',
): FormatSettings {
	const spelling = spellingOf(profile, timeZone);
	const encoding = asText(profile.encoding ?? UTF8);
	assertEncoding(encoding);
	const layout = format.layout?.(profile, spelling) ?? NO_LAYOUT;
	const settings: FormatSettings = {
		format,
		own: undefined,
		encoding,
		dialect: dialectOf(profile),
		hasHeader:
			choose('First Row', profile.firstRow ?? 'data', { fieldNames: true, data: false }) &&
			layout.recordTypes.length === 0,
		layout,
		spelling,
		widthUnit: profile.widthUnit
			? oneOf<WidthUnit>('Width Unit', profile.widthUnit, ['characters', 'bytes'])
			: undefined,
		recordLength: asNumber('Record Length', profile.recordLength, 1),
		keepEmptyRows: asSwitch('Keep Empty Rows', profile.keepEmptyRows, false),
	};
	settings.own = format.prepare?.(settings, profile, direction);
	return settings;
}

function spellingOf(profile: Profile, timeZone: string): Spelling {
	const { decimalType = 'period', customDecimal } = profile;
	const decimalMark = markOf('Decimal Type', decimalType, customDecimal, DECIMAL_MARKS);
	const thousandsSeparator = asText(profile.thousandsSeparator);
	const isInNumbers = decimalType === 'custom' && /[\d+-]/.test(decimalMark);
	if (isInNumbers || decimalMark === thousandsSeparator) {
		throw new FlatFileError(
			'settings',
			`"${decimalMark}" cannot be the decimal mark`,
			"Check 'Decimal Type'. It must differ from 'Thousands Separator'.",
		);
	}
	const tokens = asText(profile.nullValues);
	const nullValues = tokens
		? tokens
				.split(',')
				.map((token) => token.trim())
				.filter(Boolean)
		: [];
	return { decimalMark, thousandsSeparator, nullValues, timeZone };
}

function dialectOf(profile: Profile): Dialect {
	const { delimiter, customDelimiter, textQualifier = 'double', customTextQualifier } = profile;
	return {
		delimiter: markOf('Field Delimiter', delimiter, customDelimiter, DELIMITER_CHOICES),
		qualifier: markOf('Text Qualifier', textQualifier, customTextQualifier, QUALIFIER_CHOICES),
		commentMarker: asText(profile.commentMarker),
		qualifierEscape: asText(profile.qualifierEscape),
		delimiterEscape: asText(profile.delimiterEscape),
		escapeForEscape: asText(profile.escapeForEscape),
		removeEscapes: asSwitch('Remove Escapes', profile.removeEscapes, true),
		strictQualifiers: asSwitch('Strict Qualifiers', profile.strictQualifiers, false),
		trimValues: asSwitch('Trim Values', profile.trimValues, false),
	};
}

/** A choice from a list, or what its Custom entry lets users type. */
function markOf(
	label: string,
	choice: unknown,
	typed: unknown,
	marks: Record<string, string>,
): string {
	if (choice !== 'custom') return choose(label, choice, marks);
	const custom = asText(typed).replace(/\\t|\\x([\da-f]{2})/gi, (_, code?: string) =>
		code ? String.fromCharCode(parseInt(code, 16)) : '\t',
	);
	if (custom !== '') return custom;
	throw new FlatFileError(
		'settings',
		`'${label}' is Custom, but no characters are given`,
		'Fill in the field below it.',
	);
}
