import { expect, test } from 'vitest';
import { openProject } from '../testing/project.ts';

test('a proposal that is accepted under Review reads as accepted in its chat, and a rejected one does not', async () => {
  const { engine, restart } = openProject({ askFirst: () => true });
  const propose = (text) =>
    engine.extraction.suggest(
      { action: 'add', type: 'project', content: text, quote: text },
      { user: text, assistant: '', startedAt: new Date().toISOString() },
    );
  const receipt = [await propose('The dev port is 4100'), await propose('Prices are in cents')];
  const [{ ref }] = await engine.review.decide(receipt[0].key, true);
  await engine.review.decide(receipt[1].key, false);

  const later = await restart();
  const [accepted, rejected] = await later.engine.review.describe(receipt);
  expect(accepted).toMatchObject({ accepted: true, text: 'The dev port is 4100' });
  expect([rejected.accepted, rejected.waiting]).toEqual([undefined, false]);

  await later.edits.forget([ref]);
  expect((await later.engine.review.describe(receipt))[0].text).toBeUndefined();
});

test('a receipt shows a fact that came back by an import, without its history', async () => {
  const { engine, edits, remember } = openProject();
  const { change, memory } = await remember('We deploy from staging');
  await edits.forgetEverything('project');
  expect((await engine.review.describe([change]))[0].text).toBeUndefined();

  await edits.remember({ content: memory.content, type: 'project', source: 'imported' }, 'project');

  expect(await engine.review.describe([change])).toMatchObject([
    { text: 'We deploy from staging', canUndo: false },
  ]);
});
