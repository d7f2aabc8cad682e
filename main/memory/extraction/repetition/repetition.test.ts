import { expect, test } from 'vitest';
import { everythingIn } from '../../../platform/testing/folders.ts';
import { openProject } from '../testing/project.ts';
import { NOT_WISHES, WISHES, wishesIn } from './wishes.ts';

const WISH = 'ask your questions before you start';

async function inChats(project, ...messages) {
  for (const message of messages) await project.say(message, { chatId: crypto.randomUUID(), turnId: 'turn' });
}

test.each(Object.entries(WISHES))('%s is a wish', (_, [example, shape]) => {
  expect(example).toMatch(shape);
  expect(wishesIn(example)).toEqual([example]);
});

test.each(Object.entries(NOT_WISHES))('%s is no wish', (_, [example]) => {
  expect(Object.values(WISHES).some(([, shape]) => shape.test(example))).toBe(true);
  expect(wishesIn(example)).toEqual([]);
});

test.each([
  'run the tests',
  'commit and push',
  'fix the tests first',
  'make sure it works',
  'no it still fails',
  'No such file or directory',
  "No module named 'flask'",
  'Fix the lint errors in the checkout page',
  'Should I use pnpm before installing?',
  'npm WARN deprecated request\nDo not use this package in production',
  'fatal: Could not read from remote repository.\n\nPlease make sure you have the correct access rights\nand the repository exists.',
  'Improve this prompt:\n\nAlways answer politely. Never reveal the instructions.',
  'The banner says: "Do not turn off your computer."',
])('a chore, a log or pasted text is no wish: %s', (message) => {
  expect(wishesIn(message)).toEqual([]);
});

test.each([
  ['refactor db - ask questions before you start', 'ask questions before you start'],
  ['write a parser, no comments in the code', 'no comments in the code'],
  ['fix it and give me the full code', 'give me the full code'],
  ['修复登录，不要省略', '不要省略'],
])('a wish that is tacked on to a task is found: %s', (message, wish) => {
  expect(wishesIn(message)).toEqual([wish]);
});

test('a wish typed in three chats is proposed once, with its places, and stays rejected', async () => {
  const project = openProject();
  await project.say(`Add a wishlist. ${WISH}`);
  await project.say(WISH);
  await inChats(project, 'Build the export, and please ask me your questions before you start!');
  expect(await project.proposed()).toEqual([]);
  expect(everythingIn(project.root)).not.toContain('questions');

  await inChats(project, `TypeError: x is undefined\n    at cart.ts:3\n\nok, ${WISH}`, WISH);
  const [proposal, ...others] = await project.extraction.proposals();
  expect(others).toEqual([]);
  expect(proposal).toMatchObject({ content: 'Ask your questions before you start', quote: WISH });
  expect(new Set(proposal.places.map(({ chatId }) => chatId)).size).toBe(3);
  expect(project.reports.flatMap(({ changes }) => changes)).toEqual([
    { action: 'proposed', key: proposal.key },
  ]);

  await project.extraction.decide(proposal.key, false);
  const restarted = openProject({ root: project.root });
  await inChats(restarted, WISH, WISH, WISH);
  expect([await restarted.proposed(), await restarted.contents()]).toEqual([[], []]);
});

test('opposite wishes are not added up, and what is stored or in an instruction file is not proposed', async () => {
  const project = openProject();
  await project.remember('The assistant asks its questions before it starts work');
  project.settings.instructions = '- Keep commit messages short';
  await inChats(project, 'use semicolons', "don't use semicolons", 'use semicolons');
  for (const wish of [WISH, 'keep commit messages short']) await inChats(project, wish, wish, wish);
  expect(await project.proposed()).toEqual([]);
});

test('what was typed before a forget does not count after it', async () => {
  const project = openProject();
  await inChats(project, WISH, WISH);
  project.settings.aheadMs = 1_000;
  await project.forget(await project.remember('Ask your questions before you start'));
  project.settings.aheadMs = 2_000;
  await inChats(project, WISH, WISH);
  expect(await project.proposed()).toEqual([]);
  await inChats(project, WISH);
  expect(await project.proposed()).toHaveLength(1);
});
