import fc from 'fast-check';
import { expect, test } from 'vitest';
import { propertyOptions } from '../../platform/testing/property.ts';
import { withUnixLines } from '../text-file.ts';
import { replaceOnce } from './replace.ts';

const text = fc.string({ unit: fc.constantFrom('a', ' ', '\n', '\r\n', '$&', '部', '🙂') });

test('an edit changes its match and no other byte, whatever the line endings', () => {
  fc.assert(
    fc.property(text, text, text, text, text, (before, lead, trail, after, replacement) => {
      const match = `${lead}X${trail}`;
      const result = replaceOnce(before + match + after, withUnixLines(match), replacement);

      expect(result.startsWith(before) && result.endsWith(after)).toBe(true);
      expect(withUnixLines(result)).toBe(withUnixLines(before + replacement + after));
    }),
    propertyOptions(500),
  );
});
