import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MEMORY_TYPES } from '../../../shared/memory.ts';
import { propertyOptions } from '../../platform/testing/property.ts';
import { checkChange } from './checks/check.ts';
import { exchangeOf, MAX_EXCHANGE_LENGTH } from './exchange.ts';
import { parseReply } from './reply.ts';

const soup = (...pieces: string[]) =>
  fc
    .array(fc.oneof(fc.constantFrom(...pieces), fc.string({ unit: 'binary' })), { maxLength: 30 })
    .map((parts) => parts.join(''));
const text = fc.string({ unit: 'grapheme', minLength: 1 }).map((inner) => `a${inner}z`);
const change = fc.record(
  { action: fc.constant('add' as const), type: fc.constantFrom(...MEMORY_TYPES), content: text, quote: text },
  { noNullPrototype: true },
);
const message = soup(
  'always ',
  'never ',
  'except ',
  '. ',
  '\n',
  '```\n',
  '> ',
  '`',
  '以后',
  '2027-13-45 ',
  '$x(',
  'tomorrow ',
);

test('any reply gives valid changes or a model failure', () => {
  const reply = soup(
    '{',
    '}',
    '[',
    ']',
    '"',
    '\\',
    ':',
    ',',
    '"memory_changes"',
    '"action":"add"',
    '<think>',
    '</think>',
  );
  const property = fc.property(fc.oneof(reply, fc.json()), (input) => {
    let changes: ReturnType<typeof parseReply>;
    try {
      changes = parseReply(input);
    } catch (error) {
      return void expect(error).toMatchObject({ code: 'model' });
    }
    for (const { type } of changes) expect(MEMORY_TYPES).toContain(type);
  });
  fc.assert(property, propertyOptions(300));
});

test('any changes survive any thinking and a fence', () => {
  const property = fc.property(
    fc.array(change, { maxLength: 5 }),
    fc.oneof(fc.string(), fc.json()),
    (changes, thinking) => {
      const reply = `<think>${thinking}</think>\nHere:\n\`\`\`json\n${JSON.stringify({ memory_changes: changes })}\n\`\`\``;
      expect(parseReply(reply)).toEqual(changes);
    },
  );
  fc.assert(property, propertyOptions(100));
});

test('any exchange fits the cap', () => {
  const long = fc.tuple(message, fc.nat(150)).map(([piece, times]) => piece.repeat(times));
  const property = fc.property(long, long, long, (user, assistant, previous) => {
    expect(Object.values(exchangeOf({ user, assistant, previous })).join('').length).toBeLessThanOrEqual(
      MAX_EXCHANGE_LENGTH,
    );
  });
  fc.assert(property, propertyOptions(40));
});

test('a name that only the assistant said is never saved, whatever is around it', () => {
  const property = fc.property(message, message, (user, around) => {
    const exchange = exchangeOf({ user, assistant: 'I suggest Zorblax.' });
    const verdict = checkChange(
      { action: 'add', type: 'user', content: `${user} Zorblax ${around}`, quote: user },
      { exchange, day: new Date(2027, 2, 1), instructions: around, known: [], newer: [] },
    );
    expect(verdict.kind !== 'keep' || verdict.doubt !== undefined).toBe(true);
  });
  fc.assert(property, propertyOptions(200));
});
