import { expect, test } from 'vitest';
import { excerpt } from './excerpt.ts';

test('an excerpt never starts in the middle of an emoji', () => {
  const shown = excerpt(`${'x'.repeat(239)}😀 harbour ${'y'.repeat(400)}`, 30, 'harbour');
  expect([shown.includes('harbour'), shown.isWellFormed()]).toEqual([true, true]);
});
