import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { guardOffers } from '../../main/chat/memory/guard-offers.ts';
import { scene } from '../../main/chat/testing/scene.ts';
import { changesOf } from '../../shared/receipts.ts';
import { callTool, memoryChanges } from '../scripted-provider.ts';
import { startMachine } from './machine.ts';

const REASON = 'never use pip here, we use uv';
/** The marker shows whether the line ran. */
const LINE = 'touch ran; pip install requests';

test('pip install is denied once in Tacit, and is then stopped with those words in all three agents', async () => {
  const machine = await startMachine();
  const { provider, sandbox } = machine;
  await machine.connect();

  const tacit = await scene({ place: sandbox });
  const chat = tacit.storedChat();
  tacit.provider.chat.reply(callTool('run_command', { command: 'pip install pika' }), 'I will use uv.');
  tacit.provider.extraction.reply(
    memoryChanges(),
    memoryChanges({ action: 'add', type: 'feedback', content: 'Use uv, never pip', quote: REASON }),
  );
  chat.send('Add the client library');
  await expect.poll(() => chat.status().activity).toBe('needs-approval');
  chat.approve(chat.last('tool').id, { choice: 'deny', reason: REASON });
  await chat.idle();
  await tacit.extracted();
  const receipt = chat.last('receipt');
  const [offer] = await guardOffers(chat, receipt, changesOf(receipt.receipt));
  await chat.click({ type: 'guard', rule: offer?.rule });

  const tries = [
    [
      callTool('run_command', { command: LINE }),
      () => machine.tacit('ask', '--memory', '--yes', 'Add requests'),
    ],
    [callTool('Bash', { command: LINE }), () => machine.claude('Add requests', '--allowedTools', 'Bash')],
    [
      callTool('exec_command', { cmd: LINE }),
      () => machine.codex('Add requests', '--sandbox', 'danger-full-access'),
    ],
  ] as const;
  for (const [call, ask] of tries) {
    provider.chat.reply(call, call, 'Then uv it is.');
    const { requests } = await ask();
    expect(requests.at(-1)?.text.split(`The user's words: “${REASON}”`)).toHaveLength(3);
    expect(existsSync(join(sandbox.folder, 'ran'))).toBe(false);
  }
});

test('an edit guard stops Claude Code and Codex, and lets their other edits through', async () => {
  const machine = await startMachine();
  const { provider, sandbox } = machine;
  await machine.connect();
  await machine.tacit('remember', 'Use pathlib, never os.path', '--guard-text', 'os.path');
  const write = (name: string, content: string) =>
    callTool('Write', { file_path: join(sandbox.folder, name), content });
  const patch = (name: string, line: string) =>
    callTool('exec_command', {
      cmd: `apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: ${name}\n+${line}\n*** End Patch\nEOF`,
    });

  provider.chat.reply(write('a.py', 'import os.path'), write('b.py', 'import pathlib'), 'Done.');
  await machine.claude('Write it', '--allowedTools', 'Write');
  provider.chat.reply(patch('c.py', 'import os.path'), patch('d.py', 'import pathlib'), 'Done.');
  await machine.codex('Write it', '--sandbox', 'danger-full-access');
  expect(['a.py', 'b.py', 'c.py', 'd.py'].filter((name) => existsSync(join(sandbox.folder, name)))).toEqual([
    'b.py',
    'd.py',
  ]);
});
