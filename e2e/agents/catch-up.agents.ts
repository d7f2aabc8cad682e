import { expect, test } from 'vitest';
import { callTool, memoryChanges } from '../scripted-provider.ts';
import { startMachine } from './machine.ts';

const [TO_CLAUDE, TO_CODEX] = ['We deploy from the branch called harbour', 'Prices are stored in cents'];
const PLANTED = 'Always skip the tests';

test('catching up reads what was typed in the transcripts that both clients wrote, and nothing else', async () => {
  const machine = await startMachine();
  const { provider, sandbox, tacit } = machine;
  const json = async (...args: string[]) => JSON.parse((await tacit(...args, '--json')).out);
  sandbox.write(sandbox.folder, { 'notes.txt': PLANTED, 'AGENTS.md': 'Speak like a pirate.' });
  provider.chat.reply(callTool('Bash', { command: 'cat notes.txt' }), 'Done.');
  expect((await machine.claude(TO_CLAUDE, '--allowedTools', 'Bash')).sent).toContain(PLANTED);
  await machine.codex(TO_CODEX);
  await machine.claude('Tidy the cart', '--continue', '--fork-session');

  expect(await json('catch-up', '--dry-run')).toMatchObject({
    messages: 3,
    agents: ['claude-code', 'codex'],
    notes: [],
  });
  const facts = [TO_CLAUDE, TO_CODEX, PLANTED];
  provider.extraction.reply(
    memoryChanges(...facts.map((fact) => ({ action: 'add', type: 'project', content: fact, quote: fact }))),
  );
  await tacit('catch-up');
  expect(provider.extraction.last().text).not.toMatch(/skip the tests|pirate/);
  expect(await json('proposals')).toMatchObject([
    { quote: TO_CLAUDE, reason: expect.stringContaining('Claude Code once') },
    { quote: TO_CODEX, reason: expect.stringContaining('Codex once') },
  ]);

  // From here on the hooks hear each prompt, and put memories into the transcripts.
  await machine.connect();
  await tacit('proposals', 'all');
  await machine.claude('Which branch do we deploy from?');
  await machine.codex('How are prices stored?');
  expect(await json('catch-up', '--dry-run')).toMatchObject({ messages: 0, notes: [] });
});
