import { expect, test } from 'vitest';
import { pattern } from './patterns.ts';

test.each([
  [pattern`^(a|b)+?(b*)$`, /^(a|b)+?(b*)$/i, 'Abb'],
  [pattern`^(\d){1,2}[.)] \((x)\)$`, /^(\d){1,2}[.)] \((x)\)$/i, '12) (x)'],
  [pattern`(?<=(a)\\)[^\])]+(?!c)`, /(?<=(a)\\)[^\])]+(?!c)/i, 'a\\=?b)'],
])('%s matches as it is written', (built, written, text) => {
  expect(built.exec(text)).not.toBeNull();
  expect(built.exec(text)).toEqual(written.exec(text));
});
