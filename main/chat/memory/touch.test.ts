import { expect, test } from 'vitest';
import { callTool } from '../../../e2e/scripted-provider.ts';
import { scene } from '../testing/scene.ts';

const read = callTool('read_file', { path: './src/invoice.ts' });

/** The two facts are too long for the standing block to hold in full. */
function crowded() {
  const reasons = 'There is a long history behind this. '.repeat(40);
  return scene({
    window: 8_000,
    files: { 'src/invoice.ts': '', 'fail.cjs': "console.error('listen EADDRINUSE'); process.exit(1)" },
    facts: [`${reasons}src/invoice.ts rounds like a banker.`, `${reasons}On EADDRINUSE, stop the preview.`],
  });
}

test('a memory arrives with the file or the error that it names, once a chat', async () => {
  const { chat, provider } = await crowded();
  provider.chat.reply(read, read, callTool('run_command', { command: 'node fail.cjs' }));
  chat.setMode('auto');
  await chat.say('Go on');

  const results = provider.chat.last().body.messages.filter(({ role }) => role === 'tool');
  expect(results.map(({ content }) => /banker|preview/.exec(content)?.[0])).toEqual([
    'banker',
    undefined,
    'preview',
  ]);
});

test('none arrives in a paused chat', async () => {
  const { chat, provider } = await crowded();
  await chat.setMemory(false);
  provider.chat.reply(read);
  await chat.say('Go on');

  expect(chat.last('tool').memories).toBeUndefined();
});
