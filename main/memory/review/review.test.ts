import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../../platform/testing/folders.ts';
import { openProject } from '../testing/project.ts';
import type { Engine, RowQuery } from '../types.ts';

const WINDOW = 32_000;

function rowsOf(engine: Engine, query: Partial<RowQuery> = {}) {
  return engine.review.rows({ query: '', sort: 'title', offset: 0, limit: 50, ...query }, WINDOW);
}

test('rows are searched, also by half a word, and filtered', async () => {
  const { engine, remember } = openProject();
  await remember('Migrations run with make db');
  await remember('I review migrations myself', 'personal');
  await remember('Fonts are self-hosted');

  expect((await rowsOf(engine, { query: 'migr' })).total).toBe(2);
  expect((await rowsOf(engine, { query: 'migration', scope: 'personal' })).rows).toMatchObject([
    { content: 'I review migrations myself', placement: 'full' },
  ]);
  expect((await rowsOf(engine, { type: 'reference' })).total).toBe(0);
});

test('a large store is sorted and paged, and what the prompt leaves out is counted', async () => {
  const { engine, root } = openProject();
  const facts = Array.from({ length: 1_200 }, (_, n) => [
    `fact-${n}.md`,
    `Fact ${n} names scripts/gone-${n}.sh`,
  ]);
  writeFiles(join(root, 'project'), Object.fromEntries(facts));

  const page = await rowsOf(engine, { offset: 599, limit: 2 });
  const { prompt, counts } = await engine.review.overview(WINDOW);

  expect(page.rows.map(({ id }) => id)).toEqual(['fact-599', 'fact-600']);
  expect([page.total, counts.project]).toEqual([1_200, 1_200]);
  expect(prompt.leftOut).toBeGreaterThanOrEqual(1_000);
  expect((await rowsOf(engine, { placement: 'recall' })).total).toBe(prompt.leftOut);
});

test('the overview shows what needs review, and the exact prompt', async () => {
  const { engine, remember, root, folder } = openProject();
  writeFiles(folder, { 'scripts/build.sh': '' });
  await remember('Seed the database with scripts/seed.sh');
  await remember('The release notes go out every Thursday morning');
  await remember('Release notes go out on every Thursday morning');
  writeFiles(root, { 'project/binary.md': Buffer.from([0, 1, 2, 0, 255]) });

  const overview = await engine.review.overview(WINDOW);

  expect(overview.outdated).toMatchObject([{ outdated: expect.stringContaining('scripts/seed.sh') }]);
  expect(overview.duplicates).toHaveLength(1);
  expect(overview.problems).toMatchObject([{ file: expect.stringContaining('binary.md') }]);
  expect(overview.prompt.text).toBe((await engine.forChat().standing(WINDOW)).text);
});

test('when a fact was last given survives a restart, and its file is not rewritten', async () => {
  const project = openProject();
  const { memory } = await project.remember('Migrations run with make db');
  const bytes = readFileSync(memory.file);
  await project.engine.forChat().recall('run the migrations', WINDOW);
  await project.remember('Fonts are self-hosted');

  const { engine } = await project.restart();
  const { rows } = await rowsOf(engine, { sort: 'last-given' });

  expect(rows.map(({ lastGivenAt }) => typeof lastGivenAt)).toEqual(['string', 'undefined']);
  expect(readFileSync(memory.file)).toEqual(bytes);
});

test('looking at a project without memories creates nothing', async () => {
  const { engine, root } = openProject();
  await engine.review.overview(WINDOW);
  await engine.review.history();
  await engine.forChat().recall('anything', WINDOW);
  await engine.findToForget('anything');
  await engine.close(0);

  expect(readdirSync(root)).toEqual([]);
});
