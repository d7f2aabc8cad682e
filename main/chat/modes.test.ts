import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { callTool } from '../../e2e/scripted-provider.ts';
import { estimateTokens } from '../../shared/tokens.ts';
import { commitAll, git } from '../platform/testing/folders.ts';
import { chatAsMarkdown } from './saved/markdown.ts';
import { scene } from './testing/scene.ts';

async function askedAbout(command) {
  const { newChat, provider, folder } = await scene({ memory: false });
  const allowed = new Set();
  const chat = newChat({ allowances: allowed });
  provider.chat.reply(callTool('run_command', { command }));
  chat.send('Go on');
  await expect.poll(() => chat.status().activity).toBe('needs-approval');
  return { chat, folder, allowed, id: chat.last('tool').id };
}

test('switching to Read-only withdraws an open question, and no other mode answers it', async () => {
  const { chat, folder, id } = await askedAbout('touch made');
  chat.setMode('auto');
  expect(chat.status().activity).toBe('needs-approval');
  chat.setMode('read-only');
  await chat.idle();

  expect(() => chat.approve(id, { choice: 'allow' })).toThrow('no longer waits');
  expect(chat.last('tool')).toMatchObject({ status: 'denied', output: expect.stringContaining('read-only') });
  expect(existsSync(join(folder, 'made'))).toBe(false);
});

test('a prefix that covers too much is refused, and the question stays open', async () => {
  const { chat, allowed, id } = await askedAbout('node check.js');
  expect(() => chat.approve(id, { choice: 'always', prefixes: ['node'] })).toThrow('would let anything run');
  chat.approve(id, { choice: 'deny', reason: 'Use the Makefile' });
  await chat.idle();

  expect(allowed.size).toBe(0);
  expect(chatAsMarkdown('Chat', chat.transcript.items())).toContain('(denied: Use the Makefile)');
});

test('the prompt has the date, branch and mode, and a change travels with the next message', async () => {
  const { chat, provider, folder, project } = await scene({ files: { a: '' }, saveMode: 'when-told' });
  commitAll(folder);
  git(folder, 'checkout', '-b', 'fix/cart');
  project.host.clock = () => new Date(2031, 2, 4, 23, 59);
  await chat.say('one');
  await chat.say('two');
  expect(provider.chat.last().system).toMatch(
    /When to recall.*2031-03-04\. Git branch: fix\/cart\. Mode: ask/s,
  );
  expect(provider.chat.last().text).not.toContain('<note>');

  git(folder, 'checkout', '-b', 'release');
  project.host.clock = () => new Date(2031, 2, 5);
  chat.setMode('auto');
  await chat.say('three');
  const sent = provider.chat.requests.map(({ body }) => body.messages);
  for (const messages of sent) expect(sent.at(-1).slice(0, messages.length)).toEqual(messages);
  expect(sent.at(-1).at(-1).content).toMatch(/2031-03-05\. Git branch: release\. Mode: auto.*three$/s);

  await chat.say('/compact');
  await chat.say('four');
  expect(provider.chat.last().text).toContain('Git branch: release');
});

test('in the smallest window, the prompt and the tools leave most of it for the work', async () => {
  const { chat, provider } = await scene({ window: 4_000 });
  await chat.say('hello');
  const { system, body } = provider.chat.last();
  expect(system).toMatch(/Date: .*Mode: /);
  expect(estimateTokens(system + JSON.stringify(body.tools))).toBeLessThan(4_000 / 3);
});

test('a plan is kept with its call, however the model spells its steps', async () => {
  const { chat, provider } = await scene({ memory: false });
  chat.setMode('read-only');
  const steps = [{ text: 'Read', status: 'done' }, { step: 'Fix', status: 'in_progress' }, 'Test'];
  provider.chat.reply(callTool('update_plan', { steps }));
  await chat.say('Go on');

  expect(provider.chat.last().tools).toEqual(expect.arrayContaining(['update_plan', 'fetch_url']));
  expect(chat.last('tool').subject).toBe('1 of 3 done');
  expect(chatAsMarkdown('Chat', chat.transcript.items())).toContain('- [x] Read\n- [ ] Fix\n- [ ] Test');
});
