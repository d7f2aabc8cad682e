import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import type { Memory } from '../../../shared/memory.ts';
import { add, heldReply, openProject, remove, replyOf, scriptedModel, update } from './testing/project.ts';

const STAGING = 'We deploy from the staging branch';
const RELEASE = 'We deploy from the release branch';

function editByHand({ file }: Memory, from: string, to: string) {
  const text = readFileSync(file, 'utf8');
  const at = text.lastIndexOf(from);
  writeFileSync(file, text.slice(0, at) + to + text.slice(at + from.length));
}

test('a fact is saved with its quote, its chat and a receipt that can be undone', async () => {
  const project = openProject({
    model: scriptedModel(
      replyOf({ ...add(STAGING, 'we deploy from the staging branch'), title: 'Deploy branch' }),
    ),
  });
  await project.say('By the way, we deploy from the staging branch.', { turnId: 'turn' });
  const [memory] = project.collection.all();
  const [entry] = await project.collection.history();
  expect(memory).toMatchObject({
    title: 'Deploy branch',
    source: 'extracted',
    chatId: 'chat',
    quote: 'we deploy from the staging branch',
  });
  expect(project.reports).toEqual([
    {
      chatId: 'chat',
      turnId: 'turn',
      state: 'done',
      secretSkipped: false,
      changes: [{ action: 'saved', ref: { scope: 'project', id: memory?.id }, key: entry?.key }],
    },
  ]);
});

test('a fact proposed on twenty turns stays one file, its bytes unchanged', async () => {
  const project = openProject({
    model: scriptedModel(
      replyOf(
        add(STAGING),
        add(STAGING, 'go on with step'),
        add('The team deploys from the staging branch.', STAGING),
      ),
    ),
  });
  const { file } = await project.remember(STAGING);
  const bytes = readFileSync(file);
  for (let n = 0; n < 20; n++)
    await project.say(n % 2 ? STAGING : `Go on with step ${n}`, { assistant: STAGING });
  expect([await project.contents(), await project.proposed()]).toEqual([[STAGING], []]);
  expect(readFileSync(file)).toEqual(bytes);
});

test('a personal fact is not repeated in the project', async () => {
  const project = openProject({
    model: scriptedModel(replyOf(add('The user prefers pnpm.', 'I prefer pnpm'))),
  });
  await project.remember('I prefer pnpm', 'personal');
  await project.say('As you know, I prefer pnpm.');
  expect(await project.contents()).toEqual([]);
});

test('an update replaces its fact only, and the old text is in the history', async () => {
  const project = openProject();
  const staging = await project.remember(STAGING);
  await project.remember('Docs deploy from gh-pages');
  project.model.answer(replyOf(update(staging, RELEASE, 'we deploy from release now')));
  await project.say('We deploy from release now');
  expect(project.model.requests[0]?.prompt).toContain(`{"id":"${staging.id}","content":"${STAGING}"}`);
  expect(await project.contents()).toEqual(['Docs deploy from gh-pages', RELEASE]);
  expect((await project.collection.history())[0]).toMatchObject({ before: STAGING, source: 'extracted' });
});

test('a turn sent before the previous one was extracted can still update its fact', async () => {
  const project = openProject();
  const startedAt = new Date(Date.now() - 5_000).toISOString();
  project.model.answer(replyOf(add(STAGING)));
  await project.say(STAGING, { startedAt });
  project.model.answer(replyOf(...project.collection.all().map((memory) => update(memory, RELEASE))));
  await project.say(`${RELEASE} now`, { startedAt });
  expect(await project.contents()).toEqual([RELEASE]);
});

test('while the reply is held, a hand edit stands and a forgotten fact stays gone', async () => {
  const held = heldReply();
  const project = openProject({ model: scriptedModel(held.reply) });
  const [port, branch] = [await project.remember('The dev port is 4100'), await project.remember(STAGING)];
  await project.extraction.enqueue(project.turn(`The dev port is 4200 now. ${RELEASE}.`));
  await expect.poll(() => project.model.requests.length).toBe(1);
  editByHand(port, '4100', '43000');
  await project.forget(branch);
  held.release(replyOf(update(port, 'The dev port is 4200'), update(branch, RELEASE)));
  await project.extraction.idle();
  expect(await project.contents()).toEqual(['The dev port is 43000']);
});

test('a hand edit also wins over a turn that was only queued', async () => {
  const project = openProject();
  const port = await project.remember('The dev port is 4100');
  project.model.answer(replyOf(update(port, 'The dev port is 4200'), add('The dev port is 4200')));
  const release = project.extraction.hold();
  await project.say('The dev port is 4200 now');
  await new Promise((resolve) => setTimeout(resolve, 50));
  editByHand(port, '4100', '43000');
  release();
  await project.extraction.idle();
  expect(await project.contents()).toEqual(['The dev port is 43000']);
});

test('thirty deletions are refused whole, visibly and without another try', async () => {
  const project = openProject();
  const memories = [];
  for (let n = 0; n < 30; n++) memories.push(await project.remember(`Service ${n} is pinned`));
  const said = 'No service is pinned any more';
  project.model.answer(replyOf(add(said), ...memories.map((memory) => remove(memory, said))));
  await project.say(said);
  expect(await project.contents()).toHaveLength(30);
  expect(project.reports).toMatchObject([{ state: 'failed', reason: expect.stringContaining('30') }]);
});

test('at most five changes are kept, and grounded ones come first', async () => {
  const facts = ['cart', 'search', 'billing', 'mail', 'admin', 'login', 'export'].map(
    (name, n) => `The ${name} port is 410${n}.`,
  );
  const project = openProject({
    model: scriptedModel(
      replyOf(add('The cart uses Redis.', facts[0]), add(facts[0] ?? ''), ...facts.map((fact) => add(fact))),
    ),
  });
  await project.say(facts.join(' '));
  expect([await project.contents(), await project.proposed()]).toEqual([facts.slice(0, 5).sort(), []]);
});

test('“tomorrow” is the day after the turn, however late the job runs', async () => {
  const project = openProject({ model: scriptedModel(replyOf(add('The freeze ends tomorrow'))) });
  project.settings.aheadMs = new Date(2027, 2, 4).getTime() - Date.now();
  await project.say('The freeze ends tomorrow', { startedAt: new Date(2027, 2, 1, 23, 50).toISOString() });
  expect(project.model.requests[0]?.prompt).toContain('Today is Monday, 2027-03-01.');
  expect(await project.contents()).toEqual(['The freeze ends tomorrow (2027-03-02)']);
});

test.each(['local', undefined])(
  'the rule at the end of a long log is saved, with provider %s',
  async (provider) => {
    const rule = 'from now on, run migrations with make db';
    const project = openProject({ model: scriptedModel(replyOf(add('Run migrations with make db', rule))) });
    await project.say(`${'GET /cart 500 upstream timed out\n'.repeat(1_250)}${rule}`, { provider });
    expect(await project.contents()).toEqual([expect.stringContaining('migrations with make db')]);
  },
);

test('no-break spaces read as spaces', async () => {
  const project = openProject();
  await project.say('I\u00a0prefer\u00a0pnpm.', { provider: undefined });
  expect(await project.contents()).toEqual(['I prefer pnpm.']);
});

describe('a memory request', () => {
  test.each([
    'remember that we deploy on Tuesdays',
    'forget the deploy branch',
    'what do you remember about this project?',
    '记住我们周二发布',
  ])('is not extracted: %s', async (message) => {
    const project = openProject();
    expect(await project.say(message)).toBe(false);
    expect(project.reports).toEqual([]);
  });

  test('leaves the rest of its message to be extracted', async () => {
    const project = openProject();
    await project.say('Remember that we deploy on Tuesdays. Now fix the cart page.');
    expect(project.model.requests[0]?.prompt).toMatch(/<user>\n[^<]*fix the cart page/);
    expect(project.model.requests[0]?.prompt).not.toContain('Tuesdays');
  });

  test.each([
    [
      'an update',
      (old: Memory) => [update(old, 'Deploys come from the release branch.', RELEASE)],
      [RELEASE],
    ],
    [
      'a deletion and an addition',
      (old: Memory) => [remove(old, RELEASE), add('Deploy from release.', RELEASE)],
      [RELEASE],
    ],
    ['an addition', () => [add('Deploy from release.', RELEASE)], [RELEASE, STAGING]],
  ])('that resembles a fact is settled by %s, and not saved twice', async (_, changes, expected) => {
    const project = openProject();
    project.model.answer(replyOf(...changes(await project.remember(STAGING))));
    await project.remember(RELEASE);
    expect(
      await project.say('remember that we deploy from the release branch', { provider: undefined }),
    ).toBe(false);
    expect(await project.say('remember that we deploy from the release branch')).toBe(true);
    expect([await project.contents(), await project.proposed()]).toEqual([expected, []]);
  });

  test('does not lose an exception', async () => {
    const project = openProject();
    const older = await project.remember('No default exports, except in pages/');
    await project.remember('No default exports');
    project.model.answer(replyOf(update(older, 'No default exports')));
    expect(await project.say('remember: no default exports')).toBe(true);
    expect(await project.contents()).toContain(older.content);
  });
});

test('the words of a replaced text reach no later request, and its fact can still be updated', async () => {
  const project = openProject();
  const memory = await project.remember(STAGING);
  project.model.answer(replyOf({ ...update(memory, RELEASE), title: 'Staging branch' }), replyOf());
  await project.say(`${RELEASE} now.`);
  await project.say('Who may deploy from that branch');

  const prompt = project.model.requests[1]?.prompt ?? '';
  expect(prompt).toContain(RELEASE);
  expect(prompt + project.collection.get(memory.id)?.title).not.toMatch(/staging/i);

  const id = /"id":"(.+?)"/.exec(prompt)?.[1] ?? '';
  project.model.answer(replyOf(update({ ...memory, id }, 'We deploy from the canary branch')));
  await project.say('We deploy from the canary branch now.');
  expect(await project.contents()).toEqual(['We deploy from the canary branch']);
});

test('a file that is deleted by hand while the reply is held stays deleted', async () => {
  const held = heldReply();
  const project = openProject({ model: scriptedModel(held.reply) });
  const { file } = await project.remember(STAGING);
  await project.extraction.enqueue(project.turn(`As I said: ${STAGING}.`));
  await expect.poll(() => project.model.requests).toHaveLength(1);

  rmSync(file);
  held.release(replyOf(add(STAGING)));
  await project.extraction.idle();

  expect(await project.contents()).toEqual([]);
});
