import fc from 'fast-check';
import { expect, test } from 'vitest';
import { propertyOptions } from '../../../platform/testing/property.ts';
import { anyMessage, LONG_RUNS } from '../../text/testing/messages.ts';
import { typedText } from '../../text/typed-text.ts';
import { extractByRules } from './index.ts';

test('every quote is typed text, word for word', () => {
  const property = fc.property(anyMessage, anyMessage, (user, previous) => {
    for (const { quote } of extractByRules({ user, previous }, [])) expect(typedText(user)).toContain(quote);
  });
  fc.assert(property, propertyOptions(2_000));
});

test.each(LONG_RUNS)('a rule is found before a long run of "$unit"', ({ run }) => {
  expect(extractByRules({ user: `Never use var.\n${run}` }, [])).toMatchObject([
    { content: 'Never use var.' },
  ]);
});
