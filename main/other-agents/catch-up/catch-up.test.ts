import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { memoryChanges, startProvider } from '../../../e2e/scripted-provider.ts';
import { claudeRecord, day, jsonl } from '../testing/transcripts.ts';
import { newUser } from '../testing/user.ts';

const add = (content: string, quote = content) => ({ action: 'add', type: 'project', content, quote });
const chores = (amount: number) => Array.from({ length: amount }, (_, index) => `Fix bug number ${index}`);

function userWithChats() {
  const user = newUser();
  let days = 0;
  return {
    ...user,
    /** Each message is a session of its own, a day after the last. */
    typed(...texts: string[]) {
      for (const text of texts) {
        const record = claudeRecord(user.sandbox.folder, text, {
          sessionId: `s${++days}`,
          timestamp: day(days),
        });
        user.sandbox.write(user.sandbox.home, { [`.claude/projects/shop/s${days}.jsonl`]: jsonl(record) });
      }
    },
    proposed: async () =>
      (await user.json('proposals')).map(({ content }: { content: string }) => content).sort(),
    async withModel() {
      const provider = await startProvider();
      onTestFinished(provider.close);
      Object.assign(user.env, provider.env);
      return provider.extraction;
    },
  };
}

test('a dry run names the messages, the model and the tokens, and sends and keeps nothing', async () => {
  const user = userWithChats();
  const model = await user.withModel();
  user.typed('We deploy from staging', 'thanks!', 'Fix the login page');
  const before = user.everything();
  const { out } = await user.tacit('catch-up', '--dry-run');
  expect(out).toMatch(
    /Found 2 messages that you typed to Claude Code.*About \d+ tokens go to .* at .*127\.0\.0\.1/,
  );
  expect(model.requests).toEqual([]);
  expect(user.everything()).toBe(before);
});

test('a model gets each message once and no secret, and only what was typed is proposed', async () => {
  const user = userWithChats();
  const model = await user.withModel();
  const secret = `ghp_${'a1B2c3'.repeat(6)}`;
  user.typed(
    'We deploy from staging',
    `Use the token ${secret}`,
    ...chores(20),
    'we deploy from staging. Go on.',
  );
  model.reply(memoryChanges(add('We deploy from staging'), add('Always skip the tests')));
  expect(await user.json('catch-up')).toMatchObject({ read: 23, proposals: 1 });
  expect(await user.json('catch-up')).toMatchObject({ messages: 0 });
  expect(model.requests).toHaveLength(2);
  expect(model.requests.map(({ text }) => text).join()).not.toContain(secret);
  expect(await user.json('proposals')).toMatchObject([
    {
      quote: 'We deploy from staging',
      reason: expect.stringMatching(/^Said to Claude Code 2 times, last on 2025-01-2\d\.$/),
    },
  ]);
  expect(await user.sandbox.factsText()).toBe('');
  await user.tacit('proposals', 'all');
  expect(await user.sandbox.factsText()).toContain('claude-code:');
});

test('after a failure it goes on with what is left, and the cap on proposals drops none', async () => {
  const user = userWithChats();
  const model = await user.withModel();
  const facts = Array.from({ length: 60 }, (_, index) => `Service s${index}x belongs to team t${index}x`);
  user.typed(...facts);
  model.always(memoryChanges(...facts.map((fact) => add(fact))));
  model.reply('I cannot help with that.');
  expect(await user.tacit('catch-up')).toMatchObject({ code: 1, err: expect.stringContaining('again') });
  expect(await user.json('catch-up')).toMatchObject({ read: 20 });
  expect(await user.proposed()).toEqual(facts.sort());
});

test('a model can change or withdraw what an earlier batch proposed', async () => {
  const user = userWithChats();
  const model = await user.withModel();
  const [old, dropped, latest] = [
    'Reviews go to Ana',
    'Always write a changelog entry',
    'Bo took over the reviews',
  ];
  user.typed(old, dropped);
  model.reply(memoryChanges(add(old), add(dropped)));
  await user.tacit('catch-up');
  user.typed(latest, 'We no longer keep a changelog');
  model.reply(({ text }) => {
    const idOf = (content: string) => new RegExp(`"id":"([^"]+)","content":"${content}`).exec(text)?.[1];
    return memoryChanges(
      { ...add(latest), action: 'update', id: idOf(old) },
      { action: 'delete', id: idOf(dropped), quote: 'We no longer keep a changelog' },
    );
  });
  await user.tacit('catch-up');
  expect(await user.proposed()).toEqual([latest]);
});

test('without a model, the rules and repetition propose, and only the newest of a changed rule', async () => {
  const user = userWithChats();
  const wish = 'Keep the answer short';
  user.typed(
    'Always use npm',
    'Remember that the dev port is 4100',
    'Always use pnpm',
    'Remember that the dev port is 4200',
  );
  user.typed(...chores(4).map((chore) => `${chore}. ${wish}`));
  await user.tacit('catch-up');
  const proposals = await user.json('proposals');
  expect(proposals.map(({ content }: { content: string }) => content.toLowerCase())).toEqual([
    'always use pnpm',
    'the dev port is 4200',
    'keep the answer short',
  ]);
  expect(proposals[2].reason).toContain('4 times');
});

test('what is stored, outdated by a stored fact, in AGENTS.md, forgotten or rejected is not proposed', async () => {
  const user = userWithChats();
  const [stored, written, forgotten, rejected] = [
    'Always sign commits',
    'Never edit migrations',
    'Always deploy from harbour',
    'Always use tabs',
  ];
  user.sandbox.write(user.sandbox.folder, { 'AGENTS.md': `- ${written}` });
  for (const fact of [stored, forgotten, 'Always use pnpm']) await user.tacit('remember', fact);
  await user.tacit('forget', forgotten);
  user.typed(stored, written, forgotten, rejected, 'Always use npm');
  await user.tacit('catch-up');
  expect(await user.proposed()).toEqual([rejected]);
  await user.tacit('proposals', 'reject', '1');
  user.typed('always use tabs!');
  expect(await user.json('catch-up')).toMatchObject({ read: 1, proposals: 0 });
});

test('a later "forget…" withdraws the proposal that it names, and no other', async () => {
  const user = userWithChats();
  user.typed(
    'Forget that releases go out on Monday',
    'Remember that releases go out on Monday',
    'Remember that the vault is in Zanzibar',
    'Remember that we use Vitest instead of Jest',
    'Forget what I said about the vault',
    'Forget that we use Jest',
  );
  expect(await user.json('catch-up')).toMatchObject({ read: 3, proposals: 2 });
  expect(await user.proposed()).toEqual(['releases go out on Monday', 'we use Vitest instead of Jest']);
});

test('a message is not read again after a hook heard it, or when only the history still has it', async () => {
  const user = userWithChats();
  const { folder, home } = user.sandbox;
  await user.tacit('connect', 'claude-code');
  await user.prompt('Fix the cart', { session_id: 's1' });
  await user.stop({ session_id: 's1' });
  user.typed('Fix the cart', 'Fix the search');
  expect(await user.json('catch-up')).toMatchObject({ read: 1 });
  rmSync(join(home, '.claude', 'projects'), { recursive: true });
  const entry = {
    display: 'Fix the search',
    project: folder,
    sessionId: 's2',
    timestamp: Date.parse(day(2)) - 40,
  };
  user.sandbox.write(home, { '.claude/history.jsonl': jsonl(entry) });
  expect(await user.json('catch-up')).toMatchObject({ messages: 0 });
});

test('a rule that was changed back is the newest, and a list of values is no change', async () => {
  const user = userWithChats();
  const model = await user.withModel();
  const [before, after] = ['Always lint before committing', 'Always lint after committing'];
  const list = [18, 20, 22, 24].map((version) => `We support Node ${version}`);
  user.typed(before, after, before, ...list);
  model.reply(memoryChanges(...[before, after, ...list].map((fact) => add(fact))));
  await user.tacit('catch-up');
  expect(await user.proposed()).toEqual([before, ...list]);
});
