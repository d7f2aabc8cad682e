import fc from 'fast-check';
import { expect, test } from 'vitest';
import { propertyOptions } from '../../../platform/testing/property.ts';
import { containsAnyOf } from './erased-text.ts';

const text = (minLength) =>
  fc.string({ unit: fc.constantFrom('a', 'b', ' ', '测'), minLength, maxLength: 14 });

test('looking for many texts at once finds what looking for each would', () => {
  fc.assert(
    fc.property(fc.array(text(1)), text(0), (needles, haystack) => {
      expect(containsAnyOf(needles)(haystack)).toBe(needles.some((needle) => haystack.includes(needle)));
    }),
    propertyOptions(2_000),
  );
});
