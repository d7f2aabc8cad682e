import { expect, test } from 'vitest';
import { splitTyped, typedText } from './typed-text.ts';

test.each([
  ['a fence', 'Before\n```log\npasted\n```\nAfter', 'Before\n\nAfter'],
  ['a tilde fence with CRLF', 'Before\r\n~~~\r\npasted\r\n~~~\r\nAfter', 'Before\n\nAfter'],
  ['a fence that never closes', 'Before\n```\npasted\nmore', 'Before'],
  ['a short fence inside a long one', '````\n```\npasted\n```\n````\nAfter', 'After'],
  ['a fence within a line', 'See ```pasted``` there', 'See\n\nthere'],
  ['a fence opened after words', 'See: ```\npasted\n```\nAfter', 'See:\n\nAfter'],
  ['a block quote', 'Before\n> pasted\n  > more\nAfter', 'Before\n\nAfter'],
])('%s is not typed', (_what, message, typed) => {
  expect(typedText(message)).toBe(typed);
});

test('inline code and comparisons are typed', () => {
  expect(splitTyped('run `make db` when a > b')).toEqual([{ typed: true, text: 'run `make db` when a > b' }]);
});
