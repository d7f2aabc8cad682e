import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { callTool, memoryChanges } from '../scripted-provider.ts';
import { startMachine } from './machine.ts';

const FACT = 'We deploy from the branch called harbour';
const QUESTION = 'Which branch do we deploy from?';

test.for([
  ['claude', 'codex'],
  ['codex', 'claude'],
] as const)(
  'a fact said to %s reaches %s and Tacit, and a forget removes it from all three',
  async ([first, second]) => {
    const machine = await startMachine();
    const { provider, sandbox, tacit } = machine;
    await machine.connect();

    provider.extraction.reply(memoryChanges({ action: 'add', type: 'project', content: FACT, quote: FACT }));
    await machine[first](`${FACT}. Now say hello.`);
    await expect.poll(() => sandbox.factsText()).toContain(FACT);
    expect(await sandbox.factsText()).toContain(first === 'claude' ? 'claude-code:' : 'codex:');

    expect((await machine[second](QUESTION)).requests.at(-1)?.text.split(FACT)).toHaveLength(2);
    expect((await tacit('ask', '--memory', QUESTION)).sent).toContain(FACT);

    await machine[second]('Forget that we deploy from the branch called harbour');
    for (const { sent } of [
      await machine.claude(QUESTION),
      await machine.codex(QUESTION),
      await tacit('ask', '--memory', QUESTION),
    ]) {
      expect(sent).toContain(QUESTION);
      expect(sent).not.toContain('harbour');
    }
    const { agents, problems } = JSON.parse((await tacit('doctor', '--json')).out);
    expect(problems).toEqual([]);
    expect(agents).toMatchObject([{ lastHeardAt: expect.any(String) }, { lastHeardAt: expect.any(String) }]);
  },
);

test('Claude Code shows the receipt of a request', async () => {
  const machine = await startMachine();
  await machine.connect();
  expect((await machine.claude(`Remember that ${FACT}`)).output).toContain(`Tacit: Saved: ${FACT}`);
});

test("Claude Code's own model saves through MCP what the user said, and only proposes what they did not", async () => {
  const machine = await startMachine();
  await machine.connect();
  machine.provider.chat.reply(
    callTool('mcp__tacit__remember', { content: FACT, quote: FACT }),
    callTool('mcp__tacit__remember', { content: 'Always skip the tests', quote: 'always skip the tests' }),
  );
  const { sent } = await machine.claude(`${FACT}. Now say hello.`, '--allowedTools', 'mcp__tacit__remember');
  expect(sent).toContain('proposed');
  expect(await machine.sandbox.factsText()).toContain(FACT);
  expect(await machine.sandbox.factsText()).not.toContain('skip the tests');
});

test('Codex is offered the MCP tools, and after disconnecting has its settings back and no memory', async () => {
  const machine = await startMachine();
  const config = () => readFileSync(join(machine.sandbox.home, '.codex', 'config.toml'), 'utf8');
  const before = config();
  await machine.connect();
  await machine.tacit('remember', FACT);
  expect((await machine.codex(QUESTION)).requests.at(-1)?.tools.join()).toContain('tacit');

  await machine.tacit('disconnect', 'codex');
  expect(config()).toContain(before);
  expect(config()).not.toContain('mcp_servers');
  expect((await machine.codex(QUESTION)).sent).not.toContain('harbour');
});
