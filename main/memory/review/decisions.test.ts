import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../../platform/testing/folders.ts';
import { openProject } from '../testing/project.ts';

const WINDOW = 32_000;

async function withOppositeRules() {
  const project = openProject();
  await project.remember('Always use semicolons');
  await new Promise((resolve) => setTimeout(resolve, 5));
  await project.remember('Never use semicolons');
  const [pair] = (await project.engine.review.overview(WINDOW)).conflicts;
  return { ...project, pair };
}

test('the prompt says which of two opposite rules is newer, until the user keeps both', async () => {
  const { engine, pair, restart } = await withOppositeRules();
  const chat = engine.forChat();
  const { text } = await chat.standing(WINDOW);
  expect(text).toContain('conflicts with a newer memory] Always use semicolons');
  expect(text).toContain('newer than a memory that it conflicts with] Never use semicolons');

  await engine.review.keep(pair);

  expect((await chat.standing(WINDOW)).text).not.toContain('conflicts');
  const { conflicts, duplicates, prompt } = await (await restart()).engine.review.overview(WINDOW);
  expect([conflicts, duplicates, prompt.text.includes('conflicts')]).toEqual([[], [], false]);
});

test('an opposite rule that is saved during a chat arrives marked as the newer, and the standing block stays', async () => {
  const { engine, remember } = openProject();
  await remember('Always use semicolons');
  const chat = engine.forChat();
  const { text } = await chat.standing(WINDOW);
  await new Promise((resolve) => setTimeout(resolve, 5));
  await remember('Never use semicolons');

  expect((await chat.standing(WINDOW)).text).toBe(text);
  expect(chat.render(await chat.recall('write the parser', WINDOW), WINDOW)).toContain('newer than a memory');
});

test('"Keep both" outlasts a pin, and is void once a text changes', async () => {
  const { engine, edits, pair } = await withOppositeRules();
  await engine.review.keep(pair);
  await edits.update([pair[0]], { pinned: true });
  expect((await engine.review.overview(WINDOW)).conflicts).toEqual([]);

  await edits.update([pair[1]], { content: 'Do not use semicolons' });

  expect((await engine.review.overview(WINDOW)).conflicts).toHaveLength(1);
  await expect(engine.review.keep(pair)).rejects.toMatchObject({ code: 'conflict' });
});

test('"Still true" takes the warning out of Review and the prompt, until the text changes', async () => {
  const { engine, edits, remember, folder } = openProject();
  writeFiles(folder, { 'scripts/build.sh': '' });
  const { memory } = await remember('Seed the database with scripts/seed.sh');

  await engine.review.keep((await engine.review.overview(WINDOW)).outdated);

  const { outdated, prompt } = await engine.review.overview(WINDOW);
  expect([outdated, prompt.text.includes('possibly outdated')]).toEqual([[], false]);
  await edits.update([memory], { content: 'Reset the database with scripts/seed.sh' });
  expect((await engine.review.overview(WINDOW)).outdated).toHaveLength(1);
});

test('keeping both, pair after pair, empties Review however many lookalikes there are', async () => {
  const { engine, root } = openProject();
  const text = (i) => `The nightly release job builds and signs the installer for branch b${i}`;
  writeFiles(root, Object.fromEntries(Array.from({ length: 104 }, (_, i) => [`project/f${i}.md`, text(i)])));

  for (const expected of [100, 3, 0]) {
    const { duplicates } = await engine.review.overview(WINDOW);
    expect(duplicates).toHaveLength(expected);
    for (const pair of duplicates) await engine.review.keep(pair);
  }
});

test('a forget takes the decisions about that memory with it', async () => {
  const { engine, edits, pair, root } = await withOppositeRules();
  await engine.review.keep(pair);

  await edits.forget([pair[0]]);

  expect(readFileSync(join(root, 'project', '.tacit', 'reviewed.json'), 'utf8')).toBe('{}');
});
