import { expect, test } from 'vitest';
import { everythingIn, tempFolder } from '../../../platform/testing/folders.ts';
import { MAX_PROPOSALS } from '../proposals.ts';
import { add, openProject, replyOf, scriptedModel, update } from '../testing/project.ts';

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
  expect(lines).toEqual([1, 1, 1, 1, 0, 0, 1]);
  expect(await project.contents()).toEqual(['Bump lodash', 'Center the logo', 'Never force-push']);
  expect((await project.proposed()).sort()).toEqual(CHORES.slice(2).sort());
});

test('after a short run, a model is trusted in another chat, and again once it has found nothing', async () => {
  const project = openProject();
  await echo(project, CHORES.slice(0, 4));
  await echo(project, ['Prices in cents'], 'another');
  project.model.answer(replyOf());
  await project.say('Open the cart');
  await echo(project, ['Named exports only']);
  expect(await project.contents()).toEqual(expect.arrayContaining(['Prices in cents', 'Named exports only']));
});

const chores = (count: number) => Array.from({ length: count }, (_, n) => `Mueve el botón ${n + 10} arriba`);

test('a flood is counted across chats and restarts, for that model only', async () => {
  const root = tempFolder();
  for (const chore of chores(8)) {
    const project = openProject({ root });
    await echo(project, [chore], chore);
    await project.extraction.close(0);
  }
  const project = openProject({ root, model: scriptedModel(replyOf(add('Prices in cents'))) });
  expect(await project.contents()).toEqual(chores(6));
  expect(await project.proposed()).toHaveLength(2);

  project.settings.providers.push('larger');
  await project.say('Prices in cents', { provider: 'larger' });
  expect(await project.contents()).toContain('Prices in cents');
});

test('a model that mostly finds nothing is trusted through a run of facts that no pattern knows', async () => {
  const project = openProject();
  for (const chore of CHORES) {
    project.model.answer(replyOf());
    await project.say(chore);
  }
  const facts = Array.from(
    { length: 12 },
    (_, n) => `El servicio ${n + 10} escucha en el puerto 80${n + 10}`,
  );
  await echo(project, facts);
  expect(await project.contents()).toEqual(facts);
});

test('one empty reply does not end a long flood', async () => {
  const project = openProject();
  await echo(project, chores(8));
  project.model.answer(replyOf());
  await project.say('Open the cart');
  await echo(project, ['Center the logo']);
  expect(await project.contents()).toEqual(chores(3));
});

test('a flooding model overwrites a fact only when the user says that it has changed', async () => {
  const project = openProject();
  const fact = await project.remember('The dev port is 4100');
  await echo(project, chores(3));
  for (const message of ['print the dev port on start', 'we moved the dev port to 4200']) {
    expect(await project.contents()).toContain(fact.content);
    project.model.answer(replyOf(update(fact, message)));
    await project.say(message);
  }
  expect(await project.contents()).toEqual([...chores(3), 'we moved the dev port to 4200']);
});

test('a flood pushes no earlier proposal out of Review', async () => {
  const project = openProject({ model: scriptedModel(replyOf(add('Maybe we drop IE11'))) });
  await project.say('Maybe we drop IE11');
  await echo(project, CHORES.slice(0, 2));
  for (const left = chores(MAX_PROPOSALS); left.length > 0; ) {
    const five = left.splice(0, 5);
    project.model.answer(replyOf(...five.map((chore) => add(chore))));
    await project.say(five.join('. '));
  }
  expect(await project.proposed()).toHaveLength(MAX_PROPOSALS);
  expect(await project.proposed()).toContain('Maybe we drop IE11');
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
