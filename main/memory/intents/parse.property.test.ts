import fc from 'fast-check';
import { expect, test } from 'vitest';
import { propertyOptions } from '../../platform/testing/property.ts';
import { anyMessage, LONG_RUNS } from '../text/testing/messages.ts';
import { parseIntent } from './parse.ts';

test('any message parses, and only a command asks for nothing', () => {
  const property = fc.property(anyMessage, (message) => {
    const intent = parseIntent(message);
    if (message.trim().startsWith('/')) return;
    if (intent?.kind === 'remember') expect(intent.content).not.toBe('');
    if (intent?.kind === 'forget') expect(intent.phrase).not.toBe('');
  });
  fc.assert(property, propertyOptions(2_000));
});

test('pasted text is never a request', () => {
  const property = fc.property(anyMessage, (message) => {
    expect(parseIntent(`\`\`\`\`\`\`\n${message.replaceAll('`', '')}\n\`\`\`\`\`\``)).toBeUndefined();
    expect(parseIntent(message.replace(/^/gm, '> '))).toBeUndefined();
  });
  fc.assert(property, propertyOptions(500));
});

test.each(LONG_RUNS)('a long run of "$unit" is handed on whole, for the store to refuse', ({ run }) => {
  expect(parseIntent(`remember that we say ${run}x`)).toMatchObject({ content: `we say ${run}x` });
  expect(parseIntent(`x${run}x`)).toBeUndefined();
});
