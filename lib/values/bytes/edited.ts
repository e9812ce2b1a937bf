import { Mismatch } from '../../mismatch';
import { badValue } from '../field';
import { isEmpty } from '../text';
import { type Units, badBytes, unitsTaker, valueMaker } from './digits';
import { type ByteCodec, type ByteSpelling, type EditedStorage, isBlank } from './forms';

/** The sign or currency sign that is repeated, and so moves up to the first digit. */
export function floatingSymbol(picture: string): string | undefined {
	return /([-+$£€¥]).*\1/.exec(picture)?.[1];
}

/** Whether each symbol stands for a digit. The first of those that float only holds the sign. */
export function digitPlaces(picture: string): boolean[] {
	const floating = floatingSymbol(picture);
	return [...picture].map(
		(symbol, at) => '9Z*'.includes(symbol) || (symbol === floating && at > picture.indexOf(symbol)),
	);
}

function signText(symbol: string, negative: boolean): string {
	if (symbol === '+') return negative ? '-' : '+';
	return symbol === '-' && !negative ? ' ' : symbol;
}

/** Prints a number as COBOL does. */
function printer({ picture, digits, decimalMark }: EditedStorage): (units: Units) => string {
	const word = /CR$|DB$/.exec(picture)?.[0] ?? '';
	const symbols = [...picture.slice(0, picture.length - word.length)];
	const isDigit = digitPlaces(picture);
	const floating = floatingSymbol(picture);
	const firstOptional = symbols.findIndex((each) => 'Z*'.includes(each) || each === floating);
	const fill = picture.includes('*') ? '*' : ' ';

	return ({ negative, digits: given }) => {
		const padded = given.padStart(digits, '0');
		const printed: string[] = [];
		let next = 0;
		let hasBegun = firstOptional < 0;
		symbols.forEach((symbol, at) => {
			const digit = isDigit[at] ? padded[next++] : undefined;
			const isPoint = symbol === decimalMark || symbol === 'V';
			if (!hasBegun && (isPoint || symbol === '9' || (digit ?? '0') !== '0')) {
				hasBegun = true;
				if (floating) printed[printed.length - 1] = signText(floating, negative);
			}
			const isSuppressed = !hasBegun && at >= firstOptional;
			if (symbol === 'V' || symbol === 'P') return;
			if (isSuppressed) printed.push(fill);
			else printed.push(digit ?? (symbol === 'B' ? ' ' : signText(symbol, negative)));
		});
		return printed.join('') + (negative ? word : ' '.repeat(word.length));
	};
}

export function editedCodec(
	storage: EditedStorage,
	length: number,
	{ charset }: ByteSpelling,
): ByteCodec {
	const { picture, decimalMark, digits, scale, isSigned } = storage;
	const stored = picture.replace(/[VP]/g, '');
	const hasPoint = stored.includes(decimalMark);
	const print = printer(storage);
	const valueOf = valueMaker(storage);
	const unitsOf = unitsTaker(storage);
	const hasOnlyOptionalDigits = !picture.includes('9');
	const isStarred = picture.includes('*');
	const isZeroBlank = storage.isBlankWhenZero || (hasOnlyOptionalDigits && !isStarred);
	const groupMark = decimalMark === '.' ? ',' : '.';
	const spelled = new RegExp(
		`^[ *$£€¥]*([+-]?)[ *$£€¥]*(\\d*)(${RegExp.escape(decimalMark)}\\d*)? *([+-]|CR|DB)?[ *$£€¥]*$`,
	);
	/** Drops what the picture inserts, but only where it does so: a comma elsewhere is a fault. */
	const bare = (text: string): string =>
		text.replace(/[ 0/,.]/g, (character, at: number) => {
			const symbol = stored[at] === 'B' ? ' ' : stored[at];
			return character === symbol && (character === groupMark || !/[,.]/.test(character))
				? ''
				: character;
		});

	return {
		read(source, at) {
			const { bytes } = source;
			if (isBlank(bytes, at, at + length, charset.space)) {
				return isZeroBlank ? valueOf(false, 0) : null;
			}
			const text = source.text(at, at + length) ?? '?';
			if (isStarred && /^\*+[.,]?\**$/.test(text)) return valueOf(false, 0);
			const [, before, whole = '', point = '', after] = spelled.exec(bare(text)) ?? [];
			const negative = before === '-' || (after !== undefined && after !== '+');
			const fraction = point.slice(1);
			const units = hasPoint ? whole + fraction.padEnd(scale, '0') : whole;
			const fits =
				whole + fraction !== '' &&
				hasPoint === (point !== '') &&
				fraction.length <= Math.max(0, scale) &&
				units.replace(/^0+/, '').length <= digits &&
				!(before && after) &&
				(isSigned || !negative);
			if (fits) return valueOf(negative, units);
			const { advice } = badBytes(bytes, at, length, '');
			return badValue(text, `does not fit the picture ${picture}`, advice);
		},

		write(value, bytes, at) {
			const units = isEmpty(value) ? undefined : unitsOf(value);
			if (units instanceof Mismatch) return units;
			const isZero = units?.digits === '0';
			if (!units || (isZero && isZeroBlank)) return void bytes.fill(charset.space, at, at + length);
			const text =
				isZero && hasOnlyOptionalDigits
					? [...stored].map((symbol) => (symbol === decimalMark ? symbol : '*')).join('')
					: print(units);
			if (charset.put(text, bytes, at)) return undefined;
			const advice = "Choose a 'File Encoding' that has it in one byte.";
			return badValue(text, `has a currency sign that ${charset.name} cannot hold`, advice);
		},
	};
}
