import { expect, test } from 'vitest';
import { callTool } from '../../../e2e/scripted-provider.ts';
import { scene } from '../testing/scene.ts';

const finding = (content, evidence) => ({ name: 'remember', args: { content, evidence } });

async function finds(...calls) {
  const all = await scene({ files: { 'test.log': 'Cannot connect to the Docker daemon\n' } });
  all.provider.chat.reply(callTool('read_file', { path: 'test.log' }), { calls });
  await all.chat.say('Why do the tests fail?');
  return { ...all, engine: await all.project.memory() };
}

test("the agent's finding waits with its evidence, and is saved only when accepted", async () => {
  const { chat, engine, contents } = await finds(
    finding('The tests need Docker', 'Cannot connect to the Docker'),
  );
  const evidence = 'test.log showed “Cannot connect to the Docker”';
  expect(await engine.extraction.proposals()).toMatchObject([{ content: 'The tests need Docker', evidence }]);
  expect(await engine.review.describe(chat.last('receipt').receipt.changes)).toMatchObject([{ evidence }]);
  expect(await contents()).toEqual([]);

  await chat.click({ type: 'decide', index: 0, accept: true });
  expect(await contents()).toEqual(['The tests need Docker']);
});

test('evidence that no tool showed is not shown as if one had', async () => {
  const { engine } = await finds(finding('The tests need Podman', 'Podman is required'));

  const [{ evidence }] = await engine.extraction.proposals();
  expect(evidence).toBe('What it cites is in no tool result of its turn. Its last step was test.log.');
});

test('a fourth finding from one chat is refused', async () => {
  const facts = ['The tests need Docker', 'Builds take an hour', 'Lint is flaky', 'Seeds live in S3'];
  const { chat, engine } = await finds(...facts.map((fact) => finding(fact)));

  expect(await engine.extraction.proposals()).toHaveLength(3);
  expect(chat.last('tool').output).toContain('earlier findings still wait');
});
