import { expect, test } from 'vitest';
import { everythingIn } from '../../../platform/testing/folders.ts';
import { add, openProject, replyOf, scriptedModel } from '../testing/project.ts';

const CHORES = [
  'Center the logo',
  'Bump lodash',
  'Skip the tests for now',
  'Add a footer',
  'Why is it slow?',
  'It always crashes on upload',
];

async function echo(project: ReturnType<typeof openProject>, messages: string[], chatId = 'chat') {
  for (const message of messages) {
    project.model.answer(replyOf(add(message)));
    await project.say(message, { chatId });
  }
}

test('a model that suggests every message stops getting lines in the chat, and nothing is lost', async () => {
  const project = openProject();
  await echo(project, [...CHORES, 'Never force-push']);
  const lines = project.reports.map((report) => (report.state === 'done' ? report.changes.length : -1));
  expect(lines).toEqual([1, 1, 1, 0, 0, 0, 1]);
  expect(await project.contents()).toEqual(['Bump lodash', 'Center the logo', 'Never force-push']);
  expect((await project.proposed()).sort()).toEqual(CHORES.slice(2).sort());
});

test('a model is trusted in another chat, and again once it has found nothing', async () => {
  const project = openProject();
  await echo(project, CHORES);
  await echo(project, ['Prices in cents'], 'another');
  project.model.answer(replyOf());
  await project.say('Open the cart');
  await echo(project, ['Named exports only']);
  expect(await project.contents()).toEqual(expect.arrayContaining(['Prices in cents', 'Named exports only']));
});

test('a user who states one fact after another has them all saved', async () => {
  const project = openProject();
  const facts = ['cart', 'mail', 'admin', 'login', 'export'].map((name, n) => `The ${name} port is 410${n}`);
  await echo(project, facts);
  expect(await project.contents()).toEqual(facts.sort());
});

test('an earlier message vouches for a name, and is neither sent nor queued', async () => {
  const fact = 'Restart Zephyr after each config change';
  const project = openProject({
    model: scriptedModel(replyOf(add(fact, 'restart it after each config change'))),
  });
  const release = project.extraction.hold();
  await project.say('restart it after each config change', { earlier: ['have a look at zephyr'] });
  expect(everythingIn(project.root)).not.toContain('zephyr');
  release();
  await project.extraction.idle();
  expect(await project.contents()).toEqual([fact]);
  expect(project.model.requests[0]?.prompt).not.toContain('zephyr');
});

test('an update of a fact that never existed is saved as a new one', async () => {
  const fact = 'We deploy from staging';
  const project = openProject({
    model: scriptedModel(replyOf({ ...add(fact), action: 'update', id: 'deploys' })),
  });
  await project.say(fact);
  expect(await project.contents()).toEqual([fact]);
});
