import { expect, test } from 'vitest';
import { keepUnchanged } from './keep-unchanged.ts';

test('the result equals the new state, and shares with the old one what did not change', () => {
  const before = { settings: { memory: true }, chats: [{ id: 'a' }, { id: 'b' }], keys: { old: undefined } };
  const after = { settings: { memory: true }, chats: [{ id: 'a' }], keys: { fresh: undefined } };
  const kept = keepUnchanged(before, after);

  expect(kept).toStrictEqual(after);
  expect(kept.settings).toBe(before.settings);
  expect(kept.chats[0]).toBe(before.chats[0]);
});
