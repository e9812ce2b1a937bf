import { LOST_LETTER } from '../../../lib/storage/nameBytes';
import { nameMatcher } from '../../../lib/storage/pattern';

test.each([
	['a letter', 'é'],
	['an emoji', '😀'],
	['a no-break space', '\xa0'],
	['a wide space', '\u3000'],
	['a stray byte', '\udce9'],
])('a name that has lost %s is still found', (_, character) => {
	const matches = nameMatcher(`a${character}(1)*.csv`);
	const inItsPlace = [character, LOST_LETTER, '?', 'x', ' ', ''];
	expect(inItsPlace.filter((each) => matches(`a${each}(1).csv`))).toEqual(inItsPlace.slice(0, 3));
});
