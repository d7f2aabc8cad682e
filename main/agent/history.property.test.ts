import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { ChatItem } from '../../shared/chat.ts';
import { estimateTokens } from '../../shared/tokens.ts';
import { propertyOptions } from '../platform/testing/property.ts';
import { budgetOf } from './budget.ts';
import { shorten } from './clip.ts';
import { historyOf } from './history.ts';
import { ChatImages } from './images.ts';
import { memoryOf } from './testing/chat.ts';

const text = fc.constantFrom('', ' ', 'Some words');
const item = fc.oneof(
  fc.record({
    kind: fc.constant('user'),
    text: fc.constant('Ask'),
    forModel: fc.constantFrom(undefined, ''),
  }),
  fc.record({ kind: fc.constant('assistant'), text, status: fc.constantFrom('done', 'failed', 'streaming') }),
  fc.record({
    kind: fc.constant('tool'),
    name: fc.constantFrom('read_file', 'recall'),
    status: fc.constantFrom('done', 'waiting', 'stopped'),
    output: text,
  }),
  fc.record({ kind: fc.constant('notice'), text }),
  fc.record({ kind: fc.constant('summary'), text, throughId: fc.nat(12).map(String) }),
);

test('any transcript gives a history in which the roles take turns and nothing dangles', () => {
  fc.assert(
    fc.property(fc.array(item, { maxLength: 25, size: 'max' }), fc.boolean(), (drafts, memoryOn) => {
      const items = [{ kind: 'user', text: 'Start' }, ...drafts].map(
        (draft, n) => ({ ...draft, id: `${n}`, callId: `${n}`, arguments: '{}' }) as ChatItem,
      );
      const memory = memoryOn ? memoryOf({ text: 'A fact' }) : undefined;
      const messages = historyOf(items, {
        budget: budgetOf(8_000, '', []),
        memory,
        images: new ChatImages(),
      });

      const shape = messages
        .map((message) => ('calls' in message ? `c${message.calls?.length}` : message.role[0]))
        .join('');
      const answered = shape.replace(/c(\d+)(t*)/g, (_, calls, results) =>
        results.length === Number(calls) ? 's' : '!',
      );
      expect(answered).toMatch(/^us*(aus*)*$/);
    }),
    propertyOptions(500),
  );
});

test('shortened text fits, and splits no character', () => {
  const long = fc.string({ unit: fc.constantFrom('word ', '\n', '部', '🙂'), maxLength: 400, size: 'max' });
  fc.assert(
    fc.property(long, fc.integer({ min: 20, max: 300 }), (whole, tokens) => {
      const short = shorten(whole, tokens);
      expect(estimateTokens(short)).toBeLessThanOrEqual(tokens);
      expect(short.isWellFormed()).toBe(true);
    }),
    propertyOptions(300),
  );
});
