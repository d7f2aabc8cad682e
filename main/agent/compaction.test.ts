import { expect, test } from 'vitest';
import { callTool, httpError, type SentRequest } from '../../e2e/scripted-provider.ts';
import { estimateTokens } from '../../shared/tokens.ts';
import { chatIn, expectValidHistory, memoryOf } from './testing/chat.ts';

const OVERFLOW = httpError(400, 'Too much', { code: 'context_length_exceeded' });
const TASK = 'Rename the cart module, and keep its tests green';
const FILES = { 'AGENTS.md': 'Use pnpm.', 'big.txt': 'A line of ordinary source code.\n'.repeat(2_000) };
const reads = (count: number) =>
  Array.from({ length: count }, (_, n) => callTool('read_file', { path: 'big.txt', offset: n * 50 + 1 }));
const sizeOf = ({ text, body }: SentRequest) => estimateTokens(text + JSON.stringify(body.tools ?? ''));

test.each([4_000, 8_000])(
  'a long turn fits %i tokens and keeps the task, instructions and recall',
  async (window) => {
    const chat = await chatIn(FILES, { window });
    chat.user.memory = memoryOf({ text: 'Host walrus' });
    chat.provider.chat.reply(callTool('recall', { query: 'port' }), ...reads(20));

    expect(await chat.send(TASK)).toBe('completed');

    expect(chat.provider.summary.requests.length).toBeGreaterThan(1);
    expect(chat.provider.summary.requests.length).toBeLessThan(10);
    for (const request of chat.provider.requests) expect(sizeOf(request)).toBeLessThan(window * 0.85);
    for (const request of chat.provider.chat.requests) {
      expectValidHistory(request);
      expect(request.system).toContain('Use pnpm.');
      expect(request.body.messages[1]?.content).toMatch(new RegExp(`Host walrus</recalled>\n\n${TASK}$`));
    }
    for (const request of chat.provider.chat.requests.slice(2))
      expect(request.latest).toMatch(/Read on with offset/);
    expect(JSON.stringify([chat.provider.summary.requests, chat.ofKind('summary')])).not.toContain('walrus');
    expect(Math.max(...chat.contexts.map(({ used }) => used))).toBeLessThanOrEqual(window * 0.8);
  },
);

test('the first task outlives many turns and summaries that omit it', async () => {
  const chat = await chatIn({}, { window: 8_000 });
  chat.provider.chat.always('说明'.repeat(600));
  await chat.send(TASK);
  for (let turn = 0; turn < 15; turn++) await chat.send(`Go on, part ${turn}`);

  expect(chat.ofKind('summary').length).toBeGreaterThan(1);
  expect(chat.provider.summary.last().text).toContain('The work so far, in short.');
  expect(chat.provider.chat.last().text).toContain(TASK);
  expect(chat.provider.chat.last().latest).toMatch(/part 14$/);
  for (const request of chat.provider.requests) expect(sizeOf(request)).toBeLessThan(8_000 * 0.85);
});

test('the results of many calls in one reply all reach the model', async () => {
  const chat = await chatIn(FILES, { window: 8_000 });
  chat.provider.chat.reply(...reads(3), { calls: reads(10).flatMap(({ calls = [] }) => calls) });
  await chat.send(TASK);
  expect(
    chat.provider.chat
      .last()
      .body.messages.slice(-10)
      .map(({ role }) => role),
  ).toEqual(Array(10).fill('tool'));
});

test('when the model gives no summary, a list of the steps stands in', async () => {
  const chat = await chatIn(FILES, { window: 8_000 });
  chat.provider.summary.always(httpError(500, 'No'));
  chat.provider.chat.reply(...reads(8));

  expect(await chat.send(TASK)).toBe('completed');
  expect(chat.ofKind('summary')[0]?.text).toMatch(/Rename the cart.*read_file big\.txt \(done\)/s);
});

test('a list of the steps does not take the place of what an earlier summary found', async () => {
  const chat = await chatIn(FILES, { window: 8_000 });
  chat.provider.summary.reply('The fault is in rounding.');
  chat.provider.summary.always(httpError(500, 'No'));
  chat.provider.chat.reply(...reads(20));
  await chat.send(TASK);

  expect(chat.ofKind('summary').length).toBeGreaterThan(2);
  expect(chat.provider.chat.last().text).toMatch(/The fault is in rounding.*read_file big\.txt \(done\)/s);
});

test('a summary on request that fails says why, and costs the chat nothing', async () => {
  const chat = await chatIn();
  chat.provider.chat.reply('A long answer');
  await chat.send(TASK);
  chat.provider.summary.always(httpError(503, 'Loading the model'));

  expect(await chat.compact()).toBe('failed');
  expect(chat.ofKind('notice')).toMatchObject([{ text: expect.stringMatching(/summarise.*Loading/) }]);
  expect(chat.ofKind('summary')).toEqual([]);
});

test('an endless summary is cut', async () => {
  const chat = await chatIn(FILES, { window: 8_000 });
  chat.provider.summary.always('And then. '.repeat(10_000));
  chat.provider.chat.reply(...reads(8));
  await chat.send(TASK);
  expect(sizeOf(chat.provider.chat.last())).toBeLessThan(8_000 * 0.85);
});

test('Stop during a summary leaves none', async () => {
  const chat = await chatIn(FILES, { window: 8_000 });
  const held = chat.provider.summary.hold('Never');
  chat.provider.chat.reply(...reads(8));
  const turn = chat.send(TASK);
  await held.arrived;
  chat.stop();

  expect(await turn).toBe('stopped');
  expect(chat.ofKind('summary')).toEqual([]);
});

test('a server whose window is smaller than the setting gets a compacted request', async () => {
  const chat = await chatIn(FILES, { window: 128_000 });
  const script = reads(4);
  chat.provider.chat.always((request) => (sizeOf(request) > 30_000 ? OVERFLOW : (script.shift() ?? 'Done.')));

  expect(await chat.send(TASK)).toBe('completed');
  expect(chat.provider.chat.requests.filter((request) => sizeOf(request) > 30_000)).toHaveLength(1);
  expect(chat.provider.chat.last().text).toContain(TASK);
});

test('an overflow is retried once, and then leads to the model settings', async () => {
  const chat = await chatIn();
  await chat.send('Earlier');
  chat.provider.chat.always(OVERFLOW);

  expect(await chat.send(TASK)).toBe('failed');
  expect(chat.provider.chat.requests).toHaveLength(3);
  expect(chat.items.slice(-2)).toMatchObject([{ kind: 'summary' }, { actions: ['retry', 'open-models'] }]);
});

test('a message too big for the window loses its middle, the same at each step, and the user is told once', async () => {
  const chat = await chatIn(FILES, { window: 8_000 });
  const text = `Why does this fail?\n${'log line\n'.repeat(100_000)}Fix it, please`;
  chat.provider.chat.reply(...reads(1));
  await chat.send(text, { attachments: [{ path: 'big.txt', text: FILES['big.txt'] }] });

  const [first, second] = chat.provider.chat.requests;
  expect(first?.latest).toMatch(
    /^<file path="big.txt">.*Why does this fail\?.*characters left out.*Fix it, please$/s,
  );
  expect(second?.body.messages[1]?.content).toBe(first?.latest);
  expect(sizeOf(chat.provider.chat.last())).toBeLessThan(8_000 * 0.85);
  expect(chat.ofKind('notice')).toMatchObject([{ text: expect.stringMatching(/too long/) }]);
  expect(chat.ofKind('user')[0]?.text).toBe(text);
});

test('on request the whole chat is summarised, once', async () => {
  const chat = await chatIn();
  chat.provider.chat.reply('A long answer');
  await chat.send(TASK);
  expect([await chat.compact(), await chat.compact()]).toEqual(['completed', 'completed']);
  await chat.send('Next');

  expect(chat.provider.summary.requests.map(({ text }) => text)).toEqual([
    expect.stringContaining('A long answer'),
  ]);
  expect(chat.ofKind('notice')).toMatchObject([{ text: 'There is nothing new to summarise.' }]);
  expect(chat.provider.chat.last().text).not.toContain('A long answer');
  expect(chat.provider.chat.last().latest).toMatch(/^<summary.*Rename the cart.*<\/summary>\n\nNext$/s);
});
