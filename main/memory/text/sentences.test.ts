import { expect, test } from 'vitest';
import { sentencesOf } from './sentences.ts';

test.each([
  [['We use Node 20.20.', 'See src/a.ts!', 'Why?']],
  [['Use a queue, e.g. Redis.', 'Not cron.']],
  [['Use the short form, ie. no braces.', 'Thanks.']],
  [['Use hooks (state, effect, ...) everywhere... I mean it...', 'Thanks.']],
  [['Run `a. b` first.', 'Then stop.']],
  [['It says "no. never" there.', 'Odd.']],
  [['1. Bump the version.', 'Tag it.']],
  [['Run prettier . before a commit.']],
])('parts %j', (sentences) => {
  expect(sentencesOf(sentences.join(' '))).toEqual(sentences);
});

test('Chinese stops and line breaks end a sentence without a space', () => {
  expect(sentencesOf('周五不发版。用 pnpm！好吗?行\r\n\r\n- one\n- two')).toEqual([
    '周五不发版。',
    '用 pnpm！',
    '好吗?',
    '行',
    '- one',
    '- two',
  ]);
});
