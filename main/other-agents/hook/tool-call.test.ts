import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { callTool, startProvider } from '../../../e2e/scripted-provider.ts';
import { newUser } from '../testing/user.ts';
import { guardedCallsOf } from './guarded-calls.ts';

const RULE = 'Use uv, never pip';

async function guardedUser() {
  const user = newUser();
  await user.tacit('connect', 'claude-code');
  const { memory } = await user.json('remember', RULE, '--guard-command', 'pip install');
  /** The reason for the denial. A call that is let through gets no answer at all. */
  async function denial(tool_name, tool_input, cwd = user.sandbox.folder) {
    const event = { hook_event_name: 'PreToolUse', session_id: 'one', cwd, tool_name, tool_input };
    const { out, err, code } = await user.run(['hook'], JSON.stringify(event));
    expect({ err, code }).toEqual({ err: '', code: 0 });
    if (out === '') return undefined;
    const { permissionDecisionReason, ...rest } = JSON.parse(out).hookSpecificOutput;
    expect(rest).toEqual({ hookEventName: 'PreToolUse', permissionDecision: 'deny' });
    return permissionDecisionReason;
  }
  return { ...user, memory, denial, bash: (command) => denial('Bash', { command }) };
}

test("a hook denies every time with the user's words, and counts it", async () => {
  const { bash, json } = await guardedUser();
  for (const line of ['pip install x', 'pip install x', 'sudo python3 -m pip install x'])
    expect(await bash(line)).toContain(RULE);
  for (const line of ['uv pip install x', 'ls']) expect(await bash(line)).toBeUndefined();
  expect(await json('guards')).toMatchObject([{ guard: { command: 'pip install' }, counts: { caught: 3 } }]);
});

test('a hand edit holds for the next hook, and a forget leaves no word of the guard', async () => {
  const { bash, memory, tacit, everything } = await guardedUser();
  expect(await bash('gem install x')).toBeUndefined();
  writeFileSync(memory.file, readFileSync(memory.file, 'utf8').replace('pip install', 'gem install'));
  expect(await bash('gem install x')).toContain(RULE);
  await tacit('forget', memory.id);
  expect(everything()).not.toContain('gem install');
  expect(await bash('gem install x')).toBeUndefined();
});

test('a personal guard on files holds from a subfolder of the repository', async () => {
  const { denial, tacit, sandbox } = await guardedUser();
  await tacit('remember', 'Migrations are frozen', '--personal', '--guard-files', 'db/migrations/**');
  sandbox.write(sandbox.folder, { '.git/HEAD': 'ref: refs/heads/main\n' });
  const cwd = join(sandbox.folder, 'db');
  mkdirSync(cwd);
  expect(await denial('Write', { file_path: join(cwd, 'seed.sql'), content: '' }, cwd)).toBeUndefined();
  expect(await denial('Write', { file_path: join(cwd, 'migrations', '1.sql'), content: '' }, cwd)).toContain(
    'frozen',
  );
});

test('each tool of the two agents is read for the lines that it adds', () => {
  const { sandbox } = newUser();
  sandbox.write(sandbox.folder, { 'a.py': 'old\n' });
  const read = (tool, input) => guardedCallsOf(tool, input, sandbox.folder);
  const added = [{ path: 'a.py', added: ['new'] }];
  const edit = { old_string: 'old', new_string: 'old\nnew' };
  expect(read('Write', { file_path: 'a.py', content: 'old\nnew\n' })).toEqual(added);
  expect(read('Edit', { file_path: 'a.py', ...edit })).toEqual(added);
  expect(read('MultiEdit', { file_path: 'a.py', edits: [edit, null] })).toEqual(added);
  expect(read('Read', { file_path: 'a.py' })).toEqual([]);

  const patch =
    '*** Begin Patch\n*** Update File: a.py\n*** Move to: b.py\n@@\n old\n-gone\n+new\n*** Delete File: c.py\n*** End Patch';
  const edits = [...added, { path: 'b.py', added: ['new'] }, { path: 'c.py', added: [] }];
  expect(read('apply_patch', { command: patch })).toEqual(edits);
  expect(read('Bash', { command: `apply_patch <<'EOF'\n${patch}\nEOF` }).slice(1)).toEqual(edits);
  const [, first] = read('Bash', { command: `cd db && apply_patch <<'EOF'\n${patch}\nEOF` });
  expect(first.path).toBe(join(sandbox.folder, 'db', 'a.py'));
});

test.for(['memory.json', 'memory.md'])(
  'a guard that arrives in %s waits until it is accepted',
  async (name) => {
    const [from, to] = [await guardedUser(), newUser()];
    const file = join(from.sandbox.home, name);
    await from.tacit('export', file);
    await to.tacit('import', file);
    expect((await to.json('list')).map(({ content, guard }) => [content, guard])).toEqual([
      [RULE, undefined],
    ]);
    expect(await to.json('guards', 'try', 'pip install x')).toEqual([]);
    expect(await to.json('proposals')).toMatchObject([{ reason: expect.stringContaining('pip install') }]);
    await to.tacit('proposals', 'accept', '1');
    await to.tacit('import', file);
    expect(await to.json('guards', 'try', 'pip install x')).toMatchObject([{ content: RULE }]);
  },
);

test('the command sets, tries, switches and removes a guard, and doctor names a damaged one', async () => {
  const { tacit, json, memory } = await guardedUser();
  await tacit('guards', 'set', memory.id, '--guard-text', 'pip.main', '--guard-files', '*.py');
  const tried = () => json('guards', 'try', '--file', 'src/a.py', 'pip.main()');
  expect(await tried()).toHaveLength(1);
  expect((await tacit('guards', 'off', memory.id)).out).toContain(
    'Off. It would stop edits that add `pip.main` to `*.py`',
  );
  expect(await tried()).toEqual([]);
  await tacit('guards', 'on', memory.id);
  expect(await tried()).toHaveLength(1);
  expect((await tacit('guards', 'set', memory.id)).code).toBe(2);
  expect((await tacit('guards', 'off', 'nothing')).code).toBe(1);
  await tacit('guards', 'remove', memory.id);
  expect(await json('guards')).toEqual([]);

  writeFileSync(
    memory.file,
    readFileSync(memory.file, 'utf8').replace('metadata:', 'metadata:\n  guard: pip'),
  );
  expect((await json('doctor')).problems).toMatchObject([
    { file: memory.file, reason: expect.stringContaining('guard') },
  ]);
});

test('--yes gets past no guard, however often the model tries', async () => {
  const { tacit, env, sandbox } = newUser();
  const provider = await startProvider();
  onTestFinished(provider.close);
  Object.assign(env, provider.env);
  await tacit('remember', 'No marker files', '--guard-command', 'touch');
  const touch = callTool('run_command', { command: 'touch marker' });
  provider.chat.reply(touch, touch, 'I give up.');
  const { err } = await tacit('ask', '--memory', '--yes', 'Go');
  expect(existsSync(join(sandbox.folder, 'marker'))).toBe(false);
  expect(err.match(/Stopped by the guard on: No marker files/g)).toHaveLength(2);
  expect(provider.chat.last().latest).toContain('No marker files');
});
