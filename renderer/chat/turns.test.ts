import { expect, test } from 'vitest';
import type { AssistantItem, ChatItem, NoticeItem, UserItem } from '../../shared/chat.ts';
import { givenTo, indexOfPlace, retryPoint, withItem } from './turns.ts';

const at = '2027-01-12T09:30:00Z';
const user = (id: string, more: Partial<UserItem> = {}): ChatItem => ({
  kind: 'user',
  id,
  at,
  text: id,
  ...more,
});
const reply = (id: string, status: AssistantItem['status'] = 'done'): ChatItem => ({
  kind: 'assistant',
  id,
  at,
  text: id,
  reasoning: '',
  status,
});
const notice = (id: string, actions?: NoticeItem['actions']): ChatItem => ({
  kind: 'notice',
  id,
  at,
  level: 'error',
  text: id,
  actions,
});

test('an item replaces its earlier self, or goes before the one named, or last', () => {
  const items = [user('a'), reply('b', 'streaming')];
  expect(withItem(items, { item: reply('b'), beforeId: 'a' })).toEqual([user('a'), reply('b')]);
  expect(withItem(items, { item: notice('n'), beforeId: 'b' }).map(({ id }) => id)).toEqual(['a', 'n', 'b']);
  expect(withItem(items, { item: notice('n'), beforeId: 'gone' }).map(({ id }) => id)).toEqual([
    'a',
    'b',
    'n',
  ]);
});

test('Retry sits at the end of the last turn, if that turn did not complete', () => {
  expect(retryPoint([user('a'), reply('b', 'failed'), notice('n', ['retry'])])).toBe('n');
  expect(retryPoint([user('a'), reply('b', 'stopped'), notice('n')])).toBe('b');
  expect(retryPoint([user('a')])).toBe('a');
  expect(retryPoint([user('a'), notice('n', ['retry']), reply('b')])).toBeUndefined();
  expect(retryPoint([user('a'), notice('n', ['retry']), user('/memory', { forModel: '' })])).toBe('n');
});

test("a turn's memories are named under its last reply only", () => {
  const given = { recalled: [], standing: [], leftOut: 3 };
  const items = [user('a', { given }), reply('b'), reply('c'), user('d'), reply('e')];
  expect(items.map((_, index) => givenTo(items, index))).toEqual([
    undefined,
    undefined,
    given,
    undefined,
    undefined,
  ]);
});

test("a quote leads to the user's message, whatever its case and spacing", () => {
  const items = [reply('we deploy from staging'), user('So, We deploy\nfrom staging.')];
  expect(indexOfPlace(items, { chatId: 'chat', quote: 'we deploy from staging' })).toBe(1);
});
