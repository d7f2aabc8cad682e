import { createHash } from 'node:crypto';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { everythingIn } from '../../../platform/testing/folders.ts';
import {
  add,
  heldReply,
  openProject,
  replyOf,
  scriptedModel,
  update,
} from '../../extraction/testing/project.ts';

const FACT = 'We deploy from the staging branch.';
const OTHER = 'The site supports Node 20.';
const aMomentAgo = () => new Date(Date.now() - 5_000).toISOString();

test.each([
  [FACT, FACT, OTHER, /staging/i],
  [FACT, 'Staging is where we ship from.', OTHER, /staging/i],
  ['我们从预发分支部署', '部署都走预发分支。', '网站必须兼容旧版浏览器。', /预发/],
])(
  'a queued turn loses “%s” and keeps its other sentences, across a restart',
  async (fact, said, other, trace) => {
    const first = openProject();
    const memory = await first.remember(fact);
    first.extraction.hold();
    await first.say(`${said} ${other}`, { assistant: `Noted: ${fact}`, previous: `I recall this: ${fact}` });
    await first.forget(memory);
    expect(everythingIn(first.root)).not.toMatch(trace);
    await first.extraction.close(0);

    const second = openProject({
      root: first.root,
      model: scriptedModel(replyOf(add(said), add(fact, other), add(other))),
    });
    second.extraction.resume();
    await second.extraction.idle();
    expect(await second.contents()).toEqual([other]);
    expect(everythingIn(first.root) + second.model.requests[0]?.prompt).not.toMatch(trace);
  },
);

test('a request in flight in another process cannot bring it back', async () => {
  const held = heldReply();
  const asking = openProject({ model: scriptedModel(held.reply) });
  const memory = await asking.remember(FACT);
  await asking.extraction.enqueue(asking.turn('Deployments go out from staging.'));
  await expect.poll(() => asking.model.requests.length).toBe(1);
  await openProject({ root: asking.root }).forget(memory);
  held.release(
    replyOf(update(memory, 'Deployments go out from staging.'), add('Deployments go out from staging.')),
  );
  await asking.extraction.idle();
  expect(everythingIn(asking.root)).not.toMatch(/staging/i);
});

test('a turn that was still streaming cannot bring it back, by extraction or by the tool', async () => {
  const project = openProject({ model: scriptedModel(replyOf(add(FACT), add(OTHER))) });
  const turn = project.turn(`${FACT} ${OTHER}`, { startedAt: aMomentAgo() });
  await project.forget(await project.remember(FACT));
  await expect(project.extraction.suggest(add(FACT), turn)).rejects.toThrow(/forgotten/);
  await project.say(turn.user, turn);
  expect(await project.contents()).toEqual([OTHER]);
  expect(everythingIn(project.root)).not.toMatch(/staging/i);
});

test("a forgotten personal memory does not return through another project's queue", async () => {
  const waiting = openProject({ model: scriptedModel(replyOf(add(FACT))) });
  const release = waiting.extraction.hold();
  await waiting.say(FACT, { startedAt: aMomentAgo() });
  const other = openProject({ root: waiting.root, name: 'other' });
  await other.forget(await other.remember(FACT, 'personal'));
  release();
  await waiting.extraction.idle();
  expect(everythingIn(waiting.root)).not.toMatch(/staging/i);
});

test('an earlier fact that only touches the forgotten one waits for approval', async () => {
  const docs = 'The handbook deploys to GitHub Pages.';
  const project = openProject({ model: scriptedModel(replyOf(add(docs))) });
  await project.forget(await project.remember(FACT));
  await project.say(docs, { startedAt: aMomentAgo() });
  expect([await project.contents(), await project.proposed()]).toEqual([[], [docs]]);
});

test('the model cannot propose it again later, but the user can say it again', async () => {
  const project = openProject({
    model: scriptedModel(replyOf(add('Deploys come from staging.', 'the cart page matters'))),
  });
  await project.forget(await project.remember(FACT));
  await project.say('The cart page matters most.', { assistant: `Right. ${FACT}` });
  expect(everythingIn(project.root) + project.model.requests[0]?.prompt).not.toMatch(/staging/i);

  project.model.answer(replyOf(add(FACT)));
  await project.say(FACT);
  expect(await project.contents()).toEqual([FACT]);
});

test('what follows “forget…” in the same message counts', async () => {
  const fact = 'always deploy from the release branch';
  const project = openProject({ model: scriptedModel(replyOf(add(fact))) });
  const startedAt = aMomentAgo();
  await project.forget(await project.remember(FACT));
  await project.say(`Forget that we deploy from staging. Then ${fact}.`, { startedAt });
  expect(await project.contents()).toEqual([fact]);
  expect(project.model.requests[0]?.prompt).not.toContain('staging');
});

test('proposals that hold it or would change it go, and others stay', async () => {
  const project = openProject();
  const memory = await project.remember(FACT);
  for (const change of [add('Staging deploys need a ticket'), update(memory, 'Use Nomad'), add(OTHER)]) {
    await project.extraction.suggest(change, project.turn('Read the README'));
  }
  await project.forget(memory);
  expect(await project.proposed()).toEqual([OTHER]);
  expect(everythingIn(project.root)).not.toMatch(/staging/i);
});

test('a forget covers what was said before it for good, and what a model says for a month', async () => {
  const project = openProject();
  const saidAt = aMomentAgo();
  await project.forget(await project.remember(FACT));
  expect((await project.extraction.forgets()).recent().covers(FACT)).toBe(true);

  project.settings.aheadMs = 31 * 86_400_000;
  const forgets = await project.extraction.forgets();

  expect([FACT, OTHER].map(forgets.after(saidAt).covers)).toEqual([true, false]);
  expect(forgets.recent().covers(FACT)).toBe(false);
});

test('a fact that was forgotten while the clock ran an hour ahead can be stated again', async () => {
  const project = openProject({ model: scriptedModel(replyOf(add(FACT))) });
  project.settings.aheadMs = 3_600_000;
  await project.forget(await project.remember(FACT));
  project.settings.aheadMs = 0;

  await project.say(FACT);

  expect(await project.contents()).toEqual([FACT]);
});

const WORDS = ['deploy', 'stage', 'branch'];
const unkeyed = (salt, word) => createHash('sha256').update(`${salt}${word}`).digest();

async function recordsOf({ collection: { state } }) {
  return Promise.all((await state.list('forgotten')).map(async (name) => JSON.parse(await state.read(name))));
}

function wordsRecovered({ salt, prints }) {
  const guesses = (word) => [unkeyed(salt, word).readUInt16BE(), unkeyed(salt, word).readUInt32BE()];
  return WORDS.filter((word) => guesses(word).some((hash) => prints.flat().includes(hash)));
}

test('without the secret, a copy of the directory cannot tell the forgotten words from others', async () => {
  const project = openProject();
  const saidAt = aMomentAgo();
  await project.forget(await project.remember(FACT));
  const secretFile = join(project.root, '.forget-secret');

  expect((await recordsOf(project)).map(wordsRecovered)).toEqual([[]]);
  expect(everythingIn(project.collection.dir)).not.toContain(readFileSync(secretFile, 'utf8').trim());
  rmSync(secretFile);
  expect([FACT, OTHER].map((await project.extraction.forgets()).after(saidAt).covers)).toEqual([true, true]);
});

test('a record of the first release keeps working, and no longer gives its words away', async () => {
  const project = openProject();
  const [saidAt, salt] = [aMomentAgo(), 'b0c1'];
  const prints = [WORDS.map((word) => unkeyed(salt, word).readUInt16BE())];
  const record = { at: new Date().toISOString(), salt, prints };
  await project.collection.state.write('forgotten/1-a.json', JSON.stringify(record));
  expect(wordsRecovered(record)).toEqual(WORDS);

  await project.extraction.close(0);

  expect((await recordsOf(project)).map(wordsRecovered)).toEqual([[]]);
  const forgets = await openProject({ root: project.root }).extraction.forgets();
  expect([FACT, OTHER].map(forgets.after(saidAt).covers)).toEqual([true, false]);
});

test('a forget of hundreds of texts keeps out those, and nothing else', async () => {
  const project = openProject();
  const texts = Array.from({ length: 250 }, (_, n) => `Walrus${n} drains cluster${n}`);
  const memory = await project.remember(FACT);
  await project.extraction.purge(texts.map((content) => ({ ...memory, content })));
  const { covers } = (await project.extraction.forgets()).after(new Date(0).toISOString());
  expect([covers(texts[249]), covers(OTHER)]).toEqual([true, false]);
});
