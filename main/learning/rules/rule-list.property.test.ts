import fc from 'fast-check';
import { expect, test } from 'vitest';
import { propertyOptions } from '../../platform/testing/property.ts';
import { keyOf, parseRules, withoutRule, withRule } from './rule-list.ts';

const line = fc.constantFrom(
  '- One',
  '  more',
  'Two',
  '',
  '# Title',
  '## Candidates',
  '```',
  '~~~',
  '<!--',
  '-->',
  '---',
  '1. Three (auto)',
);
const files = fc
  .tuple(fc.array(line, { maxLength: 10 }), fc.constantFrom('\n', '\r\n', '\r'))
  .map(([lines, eol]) => lines.join(eol));

test("whatever the file holds, a rule can be added and removed without touching the user's", () => {
  const property = fc.property(files, (file) => {
    const texts = (markdown: string) => parseRules(markdown).map(({ text }) => text);
    const added = withRule(file, 'Prefer `a`.', true);
    expect(added.startsWith(file)).toBe(true);
    expect(texts(added)).toEqual([...texts(file), 'Prefer `a`.']);
    expect(texts(withoutRule(added, keyOf('Prefer `a`.')))).toEqual(texts(file));
  });
  fc.assert(property, propertyOptions(500));
});
