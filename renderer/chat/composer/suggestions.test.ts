import { expect, test } from 'vitest';
import { applySuggestion, commandSuggestions, fileSuggestion, mentionAt } from './suggestions.ts';

test('commands are offered only while the message could still be one', () => {
  expect(commandSuggestions('/memory o').map(({ text }) => text)).toEqual(['/memory on', '/memory off']);
  expect(commandSuggestions('/remember the port')).toEqual([]);
  expect(commandSuggestions('see /mem')).toEqual([]);
});

test('@ begins a mention after a space or Chinese text, but not inside an address', () => {
  expect(mentionAt('see @src/ca', 11)).toEqual({ start: 4, query: 'src/ca' });
  expect(mentionAt('看看@cart', 7)).toEqual({ start: 2, query: 'cart' });
  expect(mentionAt('dev@example', 11)).toBeUndefined();
});

test('a suggestion replaces what was typed, and keeps the text after the caret', () => {
  expect(applySuggestion('see @ca and fix', 7, fileSuggestion('my cart.ts', 4))).toEqual({
    draft: 'see @"my cart.ts" and fix',
    caret: 18,
  });
  expect(applySuggestion('@ca有问题', 3, fileSuggestion('cart.ts', 0)).draft).toBe('@cart.ts 有问题');
});
