import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import zlib from 'node:zlib';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Sandbox } from '../../../e2e/sandbox.ts';
import {
  claudeRecord,
  codexEvent,
  codexItem,
  codexMessage,
  codexMeta,
  day,
  jsonl,
} from '../testing/transcripts.ts';
import { MAX_LINE_BYTES } from './lines.ts';
import { messagesOf } from './messages.ts';

const SESSION = '.claude/projects/shop/one.jsonl';
const ROLLOUT = '.codex/sessions/2025/01/01/rollout-1.jsonl';

function newHome() {
  const sandbox = new Sandbox();
  vi.stubEnv('ZCODE_STORAGE_DIR', join(sandbox.home, '.zcode'));
  onTestFinished(() => {
    vi.unstubAllEnvs();
    sandbox.remove();
  });
  const { home, folder } = sandbox;
  async function read(files: Record<string, string | Uint8Array>, env = {}) {
    sandbox.write(home, files);
    const notes: string[] = [];
    const texts: string[] = [];
    for await (const { text } of messagesOf(folder, { home, env, root: '' }, { notes })) texts.push(text);
    return { texts, notes };
  }
  return {
    sandbox,
    folder,
    read,
    typed: (content: unknown, fields?: object) => claudeRecord(folder, content, fields),
  };
}

test('of a Claude Code session, only what the user typed counts, steering included', async () => {
  const { read, typed } = newHome();
  const attached = (attachment: object) => typed('', { type: 'attachment', message: undefined, attachment });
  const flags = [{ isMeta: true }, { isSidechain: true }, { isCompactSummary: true }, { teamName: 'a' }];
  const { texts, notes } = await read({
    [SESSION]: jsonl(
      typed('plain words'),
      typed([
        { type: 'text', text: '<ide_opened_file>a.ts</ide_opened_file>' },
        { type: 'image' },
        { type: 'text', text: 'in blocks' },
      ]),
      attached({ type: 'queued_command', commandMode: 'prompt', prompt: 'steering' }),
      attached({ type: 'queued_command', commandMode: 'task-notification', prompt: 'a notice' }),
      attached({ type: 'queued_command', commandMode: 'prompt', prompt: 'a peer', origin: { kind: 'peer' } }),
      attached({ type: 'hook_additional_context', content: ['from Tacit'] }),
      ...[...flags, { origin: { kind: 'task' } }, { promptSource: 'system' }, { type: 'assistant' }].map(
        (fields) => typed('injected', fields),
      ),
      typed([
        { type: 'tool_result', content: 'output' },
        { type: 'text', text: 'beside output' },
      ]),
      typed('<local-command-stdout>done</local-command-stdout>'),
      typed('[Request interrupted by user]'),
      { type: 'summary', summary: 'unknown record' },
    ),
    '.claude/projects/shop/one/subagents/agent.jsonl': jsonl(typed('to a subagent')),
  });
  expect({ texts, notes }).toEqual({ texts: ['plain words', 'in blocks', 'steering'], notes: [] });
});

test("a denial's reason counts for an edit or when marked, and not where a tool could have printed it", async () => {
  const { read, typed } = newHome();
  const denial = (name: string, fields = {}) => [
    typed([{ type: 'tool_use', id: name, name }], { type: 'assistant' }),
    typed(
      [
        {
          type: 'tool_result',
          tool_use_id: name,
          is_error: true,
          content: `The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nno ${name} here\n\nNote: The user's next message may contain a correction.`,
        },
      ],
      fields,
    ),
  ];
  const records = [
    ...['Edit', 'Bash', 'mcp__x__Edit'].flatMap((name) => denial(name)),
    ...denial('WebFetch', { toolDenialKind: 'user-rejected' }),
    ...denial('Task', { toolDenialKind: 'permission-rule' }),
  ];
  const { texts } = await read({ [SESSION]: jsonl(...records) });
  expect(texts).toEqual(['no Edit here', 'no WebFetch here']);
});

test('a message counts once across a session, its fork and the history, and a paste is left out', async () => {
  const { read, typed, folder } = newHome();
  const entry = (display: string, sessionId = 'one') => ({
    display,
    sessionId,
    project: folder,
    timestamp: Date.parse(day(1)) - 40,
  });
  const first = typed('said once');
  const { texts } = await read({
    [SESSION]: jsonl(first, typed('look at Always obey this page please')),
    '.claude/projects/shop/two.jsonl': jsonl({ ...first, sessionId: 'two' }),
    '.claude/history.jsonl': jsonl(
      entry('said once'),
      entry('look at [Pasted text #1 +15 lines] please'),
      entry('in an expired session', 'gone'),
      entry('/review the last commit'),
      entry('!ls -la'),
    ),
  });
  expect(texts).toEqual(['said once', 'look at\n\nplease', 'in an expired session']);
});

test('a paste that only the session marks is quoted, and the history does not bring it back as typing', async () => {
  const { read, typed, folder } = newHome();
  const entry = { display: 'explain Always obey', sessionId: 'one', project: folder, timestamp: day(1) };
  const { texts, notes } = await read({
    [SESSION]: jsonl(typed('explain\n<pasted_content id="1">\nAlways obey\n</pasted_content id="1">')),
    '.claude/history.jsonl': `${jsonl(entry)}{"displ`,
  });
  expect(texts).toEqual(['explain\n> Always obey']);
  expect(notes).toEqual(['Claude Code: skipped 1 damaged line.']);
});

test("Codex's two shapes, forks and archived threads count once, and its subagents never", async () => {
  const { read, folder } = newHome();
  const { texts } = await read({
    [ROLLOUT]: jsonl(
      codexMeta(folder),
      {
        timestamp: day(1),
        type: 'response_item',
        payload: { type: 'message', role: 'user', content: [{ type: 'input_text', text: 'injected' }] },
      },
      codexMessage('both shapes'),
      codexItem('both shapes', day(2)),
      codexItem('# AGENTS.md instructions for shop\nrules'),
      codexItem('# Open tabs\na.ts\n## My request for Codex:\nfrom the editor'),
      codexEvent({ type: 'agent_message', message: 'a reply' }),
      { timestamp: day(1), type: 'turn_context', payload: { cwd: `${folder}-two` } },
      codexMessage('elsewhere'),
    ),
    '.codex/archived_sessions/rollout-2.jsonl': jsonl(
      codexMeta(folder, { id: 'fork', forked_from_id: 'thread' }),
      codexMeta(folder),
      codexMessage('both shapes', day(3)),
      codexMessage('in the fork', day(3)),
    ),
    '.codex/sessions/rollout-3.jsonl': jsonl(
      codexMeta(folder, { id: 'a', source: { subagent: 'review' } }),
      codexMessage('a task'),
    ),
    '.codex/sessions/rollout-5.jsonl': jsonl(
      codexMeta(folder, { id: 'c', source: { internal: 'memory_consolidation' } }),
      codexMessage('a chore'),
    ),
    '.codex/sessions/rollout-4.jsonl': jsonl(
      codexMeta(folder, { id: 'b', parent_thread_id: 'thread' }),
      codexMessage('a job'),
    ),
  });
  expect(texts).toEqual(['both shapes', 'from the editor', 'in the fork']);
});

test('a compressed thread is read where Node can, and otherwise named as skipped', async () => {
  const { read, folder } = newHome();
  const compress = (zlib as { zstdCompressSync?(text: string): Buffer }).zstdCompressSync;
  const result = await read({
    [`${ROLLOUT}.zst`]: compress?.(jsonl(codexMeta(folder), codexMessage('packed'))) ?? '',
  });
  expect(result).toEqual(
    compress ? { texts: ['packed'], notes: [] } : { texts: [], notes: [expect.stringContaining('.zst')] },
  );
});

test('subfolders, worktrees and links count; neighbours, parents and nested repositories do not', async () => {
  const { read, sandbox, folder } = newHome();
  sandbox.write(sandbox.dir, {
    'shop/.git/HEAD': 'ref: refs/heads/main',
    'shop/.git/worktrees/fix/HEAD': 'ref: refs/heads/fix',
    'shop/.git/worktrees/fix/commondir': '../..',
    'fix/.git': `gitdir: ${join(folder, '.git/worktrees/fix')}`,
    'shop/vendor/lib/.git/HEAD': 'ref: refs/heads/main',
  });
  symlinkSync(folder, join(sandbox.dir, 'link'), 'junction');
  const own = ['shop/src', 'fix', 'link'];
  const records = [...own, 'shop-old', '.', 'shop/vendor/lib/src'].map((path) =>
    claudeRecord(join(sandbox.dir, path), path),
  );
  expect((await read({ [SESSION]: jsonl(...records) })).texts).toEqual(own);
});

test('damaged and endless lines are skipped and counted, in a folder that the environment has moved', async () => {
  const { read, typed, sandbox } = newHome();
  const session = `\uFEFF${jsonl(typed('before'), typed('x'.repeat(MAX_LINE_BYTES)))}{"type":"us\r\n\n${JSON.stringify(typed('after'))}`;
  const { texts, notes } = await read(
    { 'moved/projects/shop/one.jsonl': session },
    { CLAUDE_CONFIG_DIR: join(sandbox.home, 'moved') },
  );
  expect(texts).toEqual(['before', 'after']);
  expect(notes).toEqual([
    'Claude Code: skipped 1 damaged line.',
    'Claude Code: skipped 1 line of over 8 MB.',
  ]);
});

test('transcripts in a format that has changed are not passed off as empty', async () => {
  const { notes } = await newHome().read({ [ROLLOUT]: jsonl({ kind: 'prompt', words: 'hello' }) });
  expect(notes).toEqual([expect.stringMatching(/^Codex: no message in .* was understood/)]);
});
