import { expect, test } from 'vitest';
import { add, openProject, replyOf, scriptedModel, update } from './testing/project.ts';

const PAIRS = [
  ['compare with ==', 'compare with ==='],
  ['pin versions with ^', 'pin versions with ~'],
  ['delete branches with git branch -d', 'delete branches with git branch -D'],
  ['name the setting api_url', 'name the setting API_URL'],
  ['run go test ./', 'run go test ./...'],
];

test.each(PAIRS)('with "%s" stored, a model can change it to "%s"', async (before, after) => {
  const project = openProject();
  project.model.answer(replyOf(update(await project.remember(before), after)));
  await project.say(`from now on ${after}`);
  expect(await project.contents()).toEqual([after]);
});

test.each(PAIRS)('with "%s" stored, the on-device rules keep "%s"', async (before, after) => {
  const project = openProject();
  await project.remember(before);
  await project.say(`from now on ${after}`, { provider: undefined });
  expect(await project.contents()).toContainEqual(expect.stringContaining(after));
});

test.each(['C#', 'C++', 'F#'])('"We use %s for the backend" is saved', async (language) => {
  const fact = `We use ${language} for the backend`;
  for (const provider of ['local', undefined]) {
    const project = openProject({ model: scriptedModel(replyOf(add(fact))) });
    await project.remember('We use C for the backend');
    await project.say(fact, { provider });
    expect(await project.contents()).toContain(fact);
  }
});
