import { expect, test } from 'vitest';
import { contentsOf, memoryOf } from '../recall/testing/memories.ts';
import { findPairs } from './pairs.ts';

test('facts that say the same are paired, the closest pair and the older fact first', async () => {
  const memories = [
    memoryOf('Invoices are rounded half up'),
    memoryOf('Release notes go out on Thursdays'),
    ...Array.from({ length: 500 }, (_, i) => memoryOf(`Service s${i} listens on port ${4000 + i}`)),
    memoryOf('The release notes go out every Thursday'),
    memoryOf('Round invoices half up', { updatedAt: '2026-01-01T00:00:00.000Z' }),
    memoryOf('Invoices are sent by email'),
  ];
  const invoices = ['Round invoices half up', 'Invoices are rounded half up'];

  expect((await findPairs(memories)).duplicates.map(contentsOf)).toEqual([
    invoices,
    ['Release notes go out on Thursdays', 'The release notes go out every Thursday'],
  ]);
});

const pairsOf = async (...texts) => findPairs(texts.map((text) => memoryOf(text)));

test.each([
  ['Always use semicolons', 'Never use semicolons'],
  ['We deploy on Fridays', "We don't deploy on Fridays"],
  ['Use default exports', 'Avoid default exports'],
  ['Force pushes are allowed', 'Force pushes are forbidden'],
  ['Use pnpm, not npm', 'Use npm, not pnpm'],
  ['For installs in CI use pnpm instead of npm', 'For installs in CI use npm instead of pnpm'],
  ['Prefer tabs over spaces', 'Prefer spaces over tabs'],
  ['Enable strict mode in tests', 'Disable strict mode in tests'],
  ['Build the image with the cache', 'Build the image without the cache'],
  ['Run migrations before deploying', 'Run migrations after deploying'],
  ['Tag the release. Squash the commits.', 'Tag the release. Do not squash the commits.'],
  ['Squash commits before merging', 'Do not squash commits before merging'],
  ['Include the ticket in commit messages', 'Omit the ticket from commit messages'],
  ['Telemetry is on in staging', 'Telemetry is off in staging'],
  ['提交前要运行单元测试', '提交前不要运行单元测试'],
])('"%s" and "%s" are a conflict, not duplicates', async (one, other) => {
  expect(await pairsOf(one, other)).toMatchObject({ conflicts: { length: 1 }, duplicates: [] });
});

test.each([
  ['Use pnpm for installs', 'Use pnpm for installs, not npm'],
  ['Use pnpm not npm', 'Use pnpm instead of npm'],
  ["Don't use default exports", 'Default exports are not allowed'],
  ['No default exports', 'No default exports, except in pages/'],
  ['Never push without running the tests', 'Always run the tests before a push'],
  ['Mocks are not used in unit tests', 'Do not use mocks in unit tests'],
  ['Never deploy before migrating', 'Migrate before deploying'],
  ['Never deploy before migrating', 'Deploy after migrating'],
  ['Migrate before deploying', 'Deploy after migrating'],
  ['We never deploy on Fridays', 'We deploy from staging'],
])('"%s" and "%s" are no conflict', async (one, other) => {
  expect((await pairsOf(one, other)).conflicts).toEqual([]);
});

test.each([
  ['The dev port is 4100', 'The dev port is 4200.'],
  ['We deploy from staging', 'We deploy from release now'],
  ['We use Node 20 everywhere', 'We use Node 22 everywhere'],
  ['Use pnpm for installs', 'Always use yarn for installs'],
  ['Indent with tabs', 'Indent with spaces'],
  ['The default branch is main', 'The default branch is develop'],
])('"%s" and "%s" give two values for one thing', async (one, other) => {
  expect(await pairsOf(one, other)).toMatchObject({ conflicts: { length: 1 }, duplicates: [] });
});

test.each([
  ['We deploy from staging', 'Docs deploy from gh-pages'],
  ['Service 1 keeps its data in Postgres', 'Service 2 keeps its data in Postgres'],
  ['Never push to main', 'Never push to release'],
  ['The API is slow', 'The API is internal'],
  ['We use pnpm', 'We use Vitest'],
])('"%s" and "%s" can both be true', async (one, other) => {
  expect((await pairsOf(one, other)).conflicts).toEqual([]);
});
