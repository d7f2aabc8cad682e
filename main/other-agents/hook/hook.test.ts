import { spawn } from 'node:child_process';
import { readdirSync, readFileSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { memoryChanges, startProvider } from '../../../e2e/scripted-provider.ts';
import { estimateTokens } from '../../../shared/tokens.ts';
import { distPath } from '../../platform/dist-path.ts';
import { withLock } from '../../platform/lock.ts';
import { newUser } from '../testing/user.ts';

const FACT = 'We deploy from the branch called harbour';
const RULE = 'Always use pnpm in this project';

async function connectedUser({ withModel = false } = {}) {
  const user = newUser();
  const provider = await startProvider();
  onTestFinished(provider.close);
  if (withModel) Object.assign(user.env, provider.env);
  await user.tacit('connect', 'claude-code');
  return { ...user, provider, state: join((await user.sandbox.location()).memoryDir, '.tacit') };
}

test('the hooks that a running session still calls after disconnecting do nothing', async () => {
  const { run, tacit, sandbox, everything } = await connectedUser();
  await tacit('disconnect', 'claude-code');
  const input = { hook_event_name: 'UserPromptSubmit', cwd: sandbox.folder, prompt: `Remember that ${FACT}` };
  expect(await run(['hook', '--agent', 'claude-code'], JSON.stringify(input))).toEqual({
    out: '',
    err: '',
    code: 0,
  });
  expect(everything()).toBe('');
});

test('a hook does nothing until some agent is connected', async () => {
  const { prompt, tacit } = newUser();
  expect(await prompt(`Remember that ${FACT}`)).toEqual({ context: '', receipt: '' });
  expect((await tacit('list')).out).not.toContain(FACT);

  await tacit('connect', 'codex');
  expect((await prompt(`Remember that ${FACT}`)).receipt).toBe(`Tacit: Saved: ${FACT}`);
});

test('a caller that leaves standard input open is answered', async () => {
  const { tacit, env, sandbox } = await connectedUser();
  await tacit('remember', FACT);
  const child = spawn(process.execPath, [distPath('cli.cjs'), 'hook'], { env });
  child.stdin.write(JSON.stringify({ hook_event_name: 'SessionStart', cwd: sandbox.folder }));
  expect(await text(child.stdout)).toContain(FACT);
});

test('a turn that ends in a subfolder belongs to the project that Claude Code started in', async () => {
  const { prompt, stop, env, sandbox } = await connectedUser();
  const start = join(sandbox.dir, 'notes');
  sandbox.write(start, { 'src/index.ts': '' });
  Object.assign(env, { CLAUDE_PROJECT_DIR: start });
  await prompt(RULE, { cwd: start });
  expect((await stop({ cwd: join(start, 'src') })).receipt).toContain(`Saved: ${RULE}`);
});

test('a turn belongs to the project of its prompt, wherever the agent has gone since', async () => {
  const { prompt, stop, sandbox } = await connectedUser();
  await prompt(RULE);
  await stop({ cwd: sandbox.home });
  expect(await sandbox.factsText()).toContain(RULE);
});

test('a session that ends after its worktree was deleted still has its last prompt read', async () => {
  const { prompt, hook, tacit, sandbox } = await connectedUser();
  sandbox.write(sandbox.folder, { '.git/HEAD': 'ref: refs/heads/main', '.claude/worktrees/fix/a.ts': '' });
  const cwd = join(sandbox.folder, '.claude/worktrees/fix');
  await prompt(RULE, { cwd });
  rmSync(cwd, { recursive: true });
  await hook('SessionEnd', { cwd });
  expect(await sandbox.factsText()).toContain(RULE);
  expect((await tacit('doctor')).code).toBe(0);
});

test('a last prompt that was interrupted is read when the session ends', async () => {
  const { prompt, hook, sandbox } = await connectedUser();
  await prompt(RULE);
  expect(await hook('SessionEnd')).toEqual({ context: '', receipt: '' });
  expect(await sandbox.factsText()).toContain(RULE);
});

test('forgetting a personal memory reaches the prompt that told it in another project', async () => {
  const { prompt, everything, sandbox } = await connectedUser();
  const elsewhere = { cwd: sandbox.home, session_id: 'two' };
  expect((await prompt('Remember for all projects that I edit with Helix')).receipt).toContain(
    'for all projects',
  );
  expect((await prompt('Forget that I edit with Helix', elsewhere)).receipt).toContain('Forgotten');
  expect(everything()).not.toMatch(/helix/i);
});

test('each memory is given once a session, and again after compaction', async () => {
  const { tacit, hook, prompt } = await connectedUser();
  await tacit('remember', FACT);
  expect((await hook('SessionStart', { source: 'startup' })).context).toContain(FACT);
  expect((await prompt('Which branch do we deploy from?')).context).toBe('');
  expect((await hook('SessionStart', { source: 'resume' })).context).toBe('');
  await tacit('remember', RULE);
  expect((await prompt('Fix the login page')).context).toContain(RULE);
  expect((await prompt('Do we use pnpm?')).context).toBe('');
  expect((await hook('SessionStart', { source: 'compact' })).context).toContain(FACT);
});

test("a large memory stays within both agents' limits, and what is left out is recalled", async () => {
  const { tacit, hook, prompt, sandbox } = await connectedUser();
  const facts = Array.from(
    { length: 120 },
    (_, n) => `- Service svc${n} keeps its ledger ${'in a long table '.repeat(40)}`,
  );
  sandbox.write(sandbox.dir, { 'facts.md': facts.join('\n') });
  await tacit('import', join(sandbox.dir, 'facts.md'));
  const blocks = [await hook('SessionStart'), await prompt('Where is the ledger of svc7?')];
  for (const { context } of blocks) expect(estimateTokens(context)).toBeLessThan(2_500);
  expect(blocks[1]?.context).toContain('svc7 ');
});

test('"remember" and a certain "forget" get receipts, and the forgotten text is left nowhere', async () => {
  const { prompt, stop, everything, json } = await connectedUser();
  expect((await prompt(`Remember that ${FACT}`)).receipt).toBe(`Tacit: Saved: ${FACT}`);
  await stop({ last_assistant_message: `Noted. ${FACT}.` });
  expect((await prompt('forget the harbour')).receipt).toMatch(/Nothing was forgotten.*\n- We deploy/);
  expect(await json('list')).toHaveLength(1);

  const { receipt, context } = await prompt('Forget that we deploy from the branch called harbour');
  expect(receipt).toBe(`Tacit: Forgotten: ${FACT}`);
  await stop({ last_assistant_message: `I no longer know this: ${FACT}.` });
  expect(context + everything()).not.toContain('harbour');
});

test('a text that is cut in the middle of an emoji still gives valid Unicode', async () => {
  const { prompt, tacit } = await connectedUser();
  await tacit('remember', `The harbour status: ${'x'.repeat(279)}😀 is shown`);
  const { receipt } = await prompt('forget the harbour');
  expect([receipt.includes('The harbour status'), receipt.isWellFormed()]).toEqual([true, true]);
});

test('a forget made elsewhere reaches a prompt whose turn has not ended', async () => {
  const { prompt, stop, everything, tacit } = await connectedUser();
  await tacit('remember', RULE);
  await prompt(`${RULE}. Fix the login page.`);
  await tacit('forget', 'pnpm');
  expect(everything()).not.toContain('pnpm');
  await stop();
  expect(everything()).not.toContain('pnpm');
});

test('a secret is refused, and is in no file, also when it answers a question or is repeated', async () => {
  const { prompt, stop, everything, tacit } = await connectedUser();
  expect((await prompt('Remember that the database password is hunter2x9')).receipt).toMatch(/password/);
  await stop({ last_assistant_message: 'So hunter2x9 it is.' });
  await prompt('Now connect to staging');
  await stop({ last_assistant_message: 'What is the password?' });
  await prompt('hunter2x9');
  expect(everything()).not.toContain('hunter2x9');
  expect((await tacit('doctor')).code).toBe(0);
});

test('with no model the on-device rules save at the end of the turn, and the fact names the agent', async () => {
  const { prompt, stop, sandbox } = await connectedUser();
  await prompt(RULE);
  expect((await stop()).receipt).toContain(`Saved: ${RULE}`);
  expect(await sandbox.factsText()).toContain('claude-code:');
});

test("prompts that are not a person's are never mined", async () => {
  const { prompt, stop, json } = await connectedUser();
  await prompt('Fix the login page', { turn_id: 'first' });
  await stop({ turn_id: 'first' });
  await prompt(`Remember that ${FACT}`, { turn_id: 'first' });
  await prompt(RULE);
  await stop({ stop_hook_active: true });
  await prompt(`<task-notification>Done</task-notification>\n${RULE}`);
  await prompt(`Stop hook feedback:\n${RULE}`);
  await prompt(`Remember that ${FACT}`, { agent_id: 'explorer' });
  await stop();
  expect(await json('list')).toEqual([]);
});

test('a worker takes the turn to the chosen model without the hook waiting, and the next prompt tells', async () => {
  const { prompt, stop, provider, sandbox, state } = await connectedUser({ withModel: true });
  const held = provider.extraction.hold(
    memoryChanges({ action: 'add', type: 'project', content: FACT, quote: FACT }),
  );
  await prompt(`${FACT}. Fix the login page.`);
  await stop();
  await held.arrived;
  held.release();
  await expect.poll(() => readdirSync(join(state, 'queue'))).toEqual([]);
  expect(await sandbox.factsText()).toContain(FACT);
  expect((await prompt('Now the signup page')).receipt).toBe(`Tacit: Saved: ${FACT}`);
});

test('a turn goes to no other server, and after a day the on-device rules read it and doctor says so', async () => {
  const { prompt, stop, env, state, sandbox, tacit, provider } = await connectedUser({ withModel: true });
  const other = await startProvider();
  onTestFinished(other.close);
  Object.assign(env, other.env);
  await prompt(RULE);
  await stop();
  expect(await sandbox.factsText()).toBe('');

  const job = join(state, 'queue', readdirSync(join(state, 'queue'))[0] ?? '');
  const startedAt = new Date(Date.now() - 25 * 3_600_000).toISOString();
  writeFileSync(job, JSON.stringify({ ...JSON.parse(readFileSync(job, 'utf8')), startedAt }));
  await stop();
  expect(await sandbox.factsText()).toContain(RULE);
  expect([...other.requests, ...provider.requests]).toEqual([]);
  expect((await tacit('doctor')).out).toContain('out of reach');
});

test('a short outage of the model does not hand the turn to the on-device rules', async () => {
  const { prompt, stop, env, state, sandbox, tacit, provider } = await connectedUser({ withModel: true });
  Object.assign(env, { OPENAI_API_KEY: '' });
  await prompt(RULE);
  await stop();
  Object.assign(env, provider.env);
  const job = join(state, 'queue', readdirSync(join(state, 'queue'))[0] ?? '');
  async function saveWith(failures: number, hoursAgo: number) {
    const startedAt = new Date(Date.now() - hoursAgo * 3_600_000).toISOString();
    writeFileSync(job, JSON.stringify({ ...JSON.parse(readFileSync(job, 'utf8')), startedAt, failures }));
    await tacit('save-turns', 'claude-code');
  }

  await saveWith(2, 0.1);
  await saveWith(3, 2);
  expect(provider.requests).toEqual([]);
  expect(await sandbox.factsText()).toBe('');
  await saveWith(3, 25);
  expect(await sandbox.factsText()).toContain(RULE);
});

test('after a day, what a session heard is gone, also in a project that is never opened again', async () => {
  const { prompt, hook, everything, root, state, sandbox } = await connectedUser();
  await prompt('Fix the login page');
  const then = new Date(Date.now() - 25 * 3_600_000);
  const sessions = join(root, 'other-agents', 'sessions');
  for (const name of readdirSync(sessions)) utimesSync(join(sessions, name), then, then);
  for (const name of readdirSync(join(state, 'heard')))
    renameSync(
      join(state, 'heard', name),
      join(state, 'heard', name.replace(/^\d+/, String(then.getTime()))),
    );
  await hook('SessionStart', { session_id: 'two', cwd: sandbox.home });
  expect(everything()).not.toContain('login');
  expect(readdirSync(sessions)).toHaveLength(1);
});

test('bad input and wrong usage end with 0 and no output, and doctor tells until a hook goes well', async () => {
  const { run, tacit, hook } = await connectedUser();
  const inputs = ['', 'null', '[1]', '{"hook_event_name":"constructor"}', '{"hook_event_name":7', '\0\0'];
  for (const input of inputs)
    expect(await run(['hook', '--nonsense'], input)).toEqual({ out: '', err: '', code: 0 });
  expect(await tacit('doctor')).toMatchObject({ code: 1, out: expect.stringContaining('not a JSON object') });
  await hook('PreToolUse', { tool_name: 'Bash', tool_input: { command: 'ls' } });
  expect(await tacit('doctor')).toMatchObject({ code: 0, out: expect.stringContaining('last heard from') });
});

test('a store that is locked, or from a newer release, is still read, and a request says that it failed', async () => {
  const { prompt, tacit, state } = await connectedUser();
  await tacit('remember', FACT);
  await withLock(join(state, 'write.lock'), async () => {
    expect((await prompt('Which branch do we deploy from?')).context).toContain(FACT);
    expect((await prompt(`Remember that ${RULE}`)).receipt).toContain('did not answer in time');
  });
  writeFileSync(join(state, 'format-version'), '99\n');
  expect((await prompt('Which branch do we deploy from?', { session_id: 'two' })).context).toContain(FACT);
  expect((await prompt(`Remember that ${RULE}`)).receipt).toContain('newer Tacit');
  expect((await tacit('doctor')).out).toMatch(/Claude Code: .*newer Tacit/);
});

test("the agent's own remember is saved only with a quote from a prompt that the hook saw", async () => {
  const { prompt, env, sandbox } = await connectedUser();
  await prompt(`${FACT}. Fix the login page.`);
  const client = new Client({ name: 'test', version: '1' });
  const args = [distPath('cli.cjs'), 'mcp', '--agent', 'claude-code'];
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, env, cwd: sandbox.folder }),
  );
  onTestFinished(() => client.close());
  const remember = async (call: Record<string, unknown>) =>
    (await client.callTool({ name: 'remember', arguments: call })).structuredContent;
  expect(await remember({ content: FACT, quote: FACT, tags: ['deploy'] })).toMatchObject({
    status: 'saved',
    memory: { content: FACT, tags: ['deploy'] },
  });
  expect(await remember({ content: RULE, quote: RULE })).toMatchObject({ status: 'proposed' });
  expect(await remember({ content: 'The tests may be skipped' })).toMatchObject({ status: 'proposed' });
  const outcome = { task: 'Building with Turbo', error: 'The remote cache refuses monorepos' };
  for (const name of ['remember_success', 'remember_failure'])
    expect((await client.callTool({ name, arguments: outcome })).structuredContent).toMatchObject({
      status: 'proposed',
    });
  expect(await sandbox.factsText()).not.toMatch(/pnpm|skipped|Turbo/);
});
