import { expect, test } from 'vitest';
import { callTool } from '../../e2e/scripted-provider.ts';
import { MAX_REPEATS, MAX_STEPS, watchForLoop } from './loop.ts';
import { chatIn } from './testing/chat.ts';

const read = (path, offset?) => callTool('read_file', { path, offset });

test.each([[['a']], [['a', 'b']], [['a', 'a', 'absent']]])(
  'reading %j round and round ends the turn, which can be told to go on',
  async (paths) => {
    const chat = await chatIn({ a: 'a', b: 'b' });
    const rounds = Array.from({ length: MAX_REPEATS }, () => paths.map((path) => read(path))).flat();
    chat.provider.chat.reply(callTool('list_files', {}), ...rounds);

    expect(await chat.send('Loop')).toBe('failed');
    expect(chat.provider.requests).toHaveLength(rounds.length + 1);
    expect(chat.items.at(-1)).toMatchObject({
      text: expect.stringMatching(/in a loop.*read_file/),
      actions: ['retry'],
    });
    expect(await chat.retry()).toBe('completed');
  },
);

test('a long task goes on, also when it checks the same thing between its steps', async () => {
  const chat = await chatIn({ a: 'a', long: 'x\n'.repeat(40) }, { window: 128_000 });
  chat.provider.chat.reply(...Array.from({ length: 40 }, (_, n) => [read('long', n + 1), read('a')]).flat());
  expect(await chat.send('Work')).toBe('completed');
  expect(chat.ofKind('tool')).toHaveLength(80);
});

test('the same call with new results is no loop, and only the last limit ends it', () => {
  const afterStep = watchForLoop();
  const ends = Array.from({ length: MAX_STEPS }, (_, n) =>
    afterStep([{ name: 'read_command', arguments: '{}', output: `${n}` }]),
  );
  expect(ends.findIndex(Boolean)).toBe(MAX_STEPS - 1);
});
