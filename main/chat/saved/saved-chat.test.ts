import { appendFileSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder } from '../../platform/testing/folders.ts';
import { chatAsMarkdown } from './markdown.ts';
import { SavedChat } from './saved-chat.ts';

const now = new Date('2027-01-12T09:30:00Z');
const at = now.toISOString();
const user = (id, text) => ({ kind: 'user', id, at, text });
const reply = (id, text, status = 'done') => ({ kind: 'assistant', id, at, text, reasoning: '', status });

function saved(...items) {
  const parent = tempFolder();
  const alerts = [];
  const alert = (text) => alerts.push(text);
  const chat = SavedChat.create(parent, 'ask', now, alert);
  for (const item of items) chat.append(item);
  return { chat, alerts, dir: join(parent, chat.id), reopen: () => SavedChat.open(parent, chat.id, alert) };
}

test('a late item keeps its place, and a later version of an item replaces the earlier', () => {
  const { chat, reopen } = saved(
    user('1', 'a'),
    reply('2', 'b', 'streaming'),
    reply('2', 'bc'),
    user('3', 'd'),
    reply('4', 'e'),
  );
  chat.append({ kind: 'notice', id: '5', at, level: 'info', text: 'late' }, '3');

  const texts = () =>
    reopen()
      .loadItems(now)
      .map(({ text }) => text);
  expect(texts()).toEqual(['a', 'bc', 'late', 'd', 'e']);
  expect(texts()).toEqual(['a', 'bc', 'late', 'd', 'e']);
});

test('a turn that a crash cut off keeps its text and offers Retry, once', () => {
  const { reopen } = saved(user('1', 'a'), reply('2', 'half a rep', 'streaming'));
  reopen().loadItems(now);

  expect(reopen().loadItems(now)).toMatchObject([
    {},
    { text: 'half a rep', status: 'stopped' },
    { actions: ['retry'] },
  ]);
});

test('a streaming reply is stored piece by piece, and comes back whole after a crash', () => {
  const { chat, reopen, dir } = saved(user('1', 'a'), reply('2', 'Taken for an answer', 'streaming'));
  let text = '';
  for (let piece = 0; piece < 200; piece++) {
    text += `${piece} `.repeat(100);
    chat.append({ ...reply('2', text, 'streaming'), reasoning: 'Taken for an answer' });
  }

  expect(statSync(join(dir, 'items.jsonl')).size).toBeLessThan(text.length * 1.2);
  expect(reopen().loadItems(now)[1]).toMatchObject({ text, reasoning: 'Taken for an answer' });
});

test('the end of a streamed reply adds only what is new, and its state', () => {
  const start = 'word '.repeat(10_000);
  const ended = { ...reply('2', `${start}End.`), state: { type: 'state' } };
  const { reopen, dir } = saved(user('1', 'a'), reply('2', start, 'streaming'), ended);

  expect(statSync(join(dir, 'items.jsonl')).size).toBeLessThan(start.length * 1.2);
  expect(reopen().loadItems(now)).toEqual([user('1', 'a'), ended]);
});

test('a damaged line costs only itself, and the original is kept', () => {
  const { chat, reopen, dir, alerts } = saved(user('1', 'a'));
  appendFileSync(join(dir, 'items.jsonl'), '{"item":{"kind":"assis');
  chat.append(reply('2', 'b'));

  expect(reopen().loadItems(now)).toHaveLength(2);
  expect(alerts).toEqual([expect.stringContaining('damaged')]);
  expect(readdirSync(dir).join()).toContain('items.jsonl.damaged');
});

test('damaged details lose no message, and come back paused', () => {
  const { reopen, dir } = saved(user('1', 'a'), reply('2', 'b'));
  writeFileSync(join(dir, 'chat.json'), '\0\0\0');

  expect(reopen().details.paused).toBe(true);
  expect(readdirSync(dir).join()).toContain('chat.json.damaged');
  expect(reopen().loadItems(now)).toHaveLength(2);
});

test('an exported chat holds no secret', () => {
  const text = chatAsMarkdown('Set-up', [
    user('1', 'run DB_PASSWORD=hunter2-not-real make migrate'),
    reply('2', 'Done.'),
  ]);

  expect(text).toContain('make migrate');
  expect(text).not.toContain('hunter2');
});
