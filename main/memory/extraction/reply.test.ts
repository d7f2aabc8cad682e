import { expect, test } from 'vitest';
import { parseReply } from './reply.ts';

const change = { action: 'add', type: 'project', content: 'Use {a} and "</think>" ].', quote: 'use a' };
const plain = { ...change, content: 'Use {a} and "b" ].' };
const json = JSON.stringify({ memory_changes: [plain] }, null, 2);
const draft = JSON.stringify({ memory_changes: [{ ...plain, content: 'A draft' }] });

test.each([
  ['alone', json],
  ['after thinking that holds braces', `<think>Shape: { "x": [ and ${draft}</think>\n${json}`],
  ['after thinking with no opening tag', `Maybe ${draft}\n</think>${json}`],
  ['in a fence', `\`\`\`json\n${json}\n\`\`\``],
  ['amid prose', `Here's {what} I "found [1]: ${json} Otherwise it would be {"memory_changes": []}.`],
  ['as a bare array', JSON.stringify([plain])],
  ['as a single change in a fence', `\`\`\`json\n${JSON.stringify(plain)}\n\`\`\``],
  ['as a bare array amid prose', `Sure! ${JSON.stringify([plain])} Done.`],
  ['with a byte order mark and CRLF', `\ufeff${json.replaceAll('\n', '\r\n')}`],
  [
    'with nulls, capitals and extra keys',
    JSON.stringify([{ ...plain, action: 'ADD', id: null, title: '', why: 1 }]),
  ],
  ["with the prompt's tags in its quote", JSON.stringify([{ ...plain, quote: '<user>use a</user>' }])],
  ['beside invalid changes', JSON.stringify({ memory_changes: [null, { ...plain, type: 'gossip' }, plain] })],
])('the same change is read %s', (_, reply) => {
  expect(parseReply(reply)).toEqual([plain]);
});

test('a fact may mention a thinking tag', () => {
  expect(parseReply(JSON.stringify([change]))).toEqual([change]);
});

test('an update that names no fact is an addition, and quotation marks around a fact go', () => {
  const reply = JSON.stringify([
    { action: 'update', type: 'user', content: '"Use tabs."', quote: 'use tabs' },
  ]);
  expect(parseReply(reply)).toMatchObject([{ action: 'add', content: 'Use tabs.' }]);
});

test('a deletion needs only its id and quote', () => {
  expect(parseReply('[{"action":"delete","id":"x","quote":"q"}]')).toMatchObject([
    { action: 'delete', id: 'x' },
  ]);
});

test.each([
  '{"memory_changes": []}',
  '[]',
  '```json\n[ ]\n```',
  '<think>{hm}</think>Nothing: {"memory_changes":[]}',
])('nothing to keep: %s', (reply) => expect(parseReply(reply)).toEqual([]));

test.each([
  '',
  ' \n',
  "I'm sorry, I can't help with that [].",
  '{}',
  '{"error":{"message":"overloaded"}}',
  '{"memory_changes": "none"}',
  `<think>I could say ${json}`,
  `<think>${json}</think>`,
  `{"memory_changes":[${JSON.stringify(plain)},{"action":"ad`,
  '{"memory_changes":[{"action":"delete","content":"no id"}]}',
  '{"memory_changes":[{"action":"add","type":"user","content":" "}]}',
])('a failure, not "nothing to keep" (%#)', (reply) => {
  expect(() => parseReply(reply)).toThrow(expect.objectContaining({ code: 'model' }));
});

test.each(['{"', '[{', '{"a":', '<think>', '"\\'])('two megabytes of %s end in a failure', (piece) => {
  expect(() => parseReply(piece.repeat(2_000_000 / piece.length))).toThrow(
    expect.objectContaining({ code: 'model' }),
  );
});
