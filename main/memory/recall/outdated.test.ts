import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder, writeFiles } from '../../platform/testing/folders.ts';
import { createOutdatedCheck } from './outdated.ts';
import { memoryOf, NOON } from './testing/memories.ts';

const FILES = {
  'package.json': '\ufeff{ "scripts": { "build": "tsc", "test:unit": "vitest" } }',
  'scripts/deploy.sh': '',
  'node_modules/highlight.js/index.js': '',
  'packages/web/package.json': '{ "scripts": { "storybook": "storybook" } }',
  'packages/web/src/app.tsx': '',
};

function checkIn(files: Record<string, string> = FILES, clock = () => new Date(NOON)) {
  const folder = tempFolder(files);
  return { folder, check: createOutdatedCheck({ folder, clock }) };
}

test.each([
  ['Seed with scripts/seed.sh.', 'scripts/seed.sh'],
  ['Run `./bin/setup` first', 'bin/setup'],
  ['Never skip scripts\\check.ps1', 'scripts/check.ps1'],
  ['The bug is at (src/cart.ts:12)', 'src/cart.ts'],
  ['Fixtures live in test/fixtures/', 'test/fixtures/'],
  ['Settings are in config.yaml', 'config.yaml'],
  ['Start the server with scripts/serve.sh', 'scripts/serve.sh'],
  ['Routes are in server/routes.ts', 'server/routes.ts'],
  ['Read docs/README.md and docs/API.md', 'docs/README.md'],
  ['Start with server.js', 'server.js'],
  ['用scripts/seed.sh初始化', 'scripts/seed.sh'],
  ['Reset with npm run db:reset.', 'the package script db:reset'],
  ['Use pnpm test:e2e', 'the package script test:e2e'],
])('"%s" is flagged', (content, missing) => {
  expect(checkIn().check(memoryOf(content))).toBe(`${missing} no longer exists`);
});

test.each([
  'Deploy with scripts/deploy.sh, or just deploy.sh',
  'The entry is src/app.tsx',
  'Run npm run build, pnpm test:unit, yarn run storybook and pnpm install',
  'We use Node.js, next.js, CI/CD and/or TCP/IP 24/7',
  'See https://example.com/docs/guide.md and github.com/acme/shop/README.md',
  'Keys are in ~/.config/keys.json, /etc/shop.conf and ../other/notes.md',
  'Tests end in .test.ts, as src/**/*.test.ts or <name>/index.ts',
  'Pipelines come from lodash/fp.js, and styles from bootstrap/scss/grid.scss',
  'Sockets need sys/socket.h, and the bug is in django/db/models/query.py',
  'Code is coloured by highlight.js',
  'The bundle is dist/main.js',
  'Never create utils.ts',
  'scripts/seed.sh was removed',
  'Branches start with feature/ or fix/',
  'The API is under /v3/',
  'Migrations are migrations/NNN.sql, and notes docs/YYYY-MM-DD.md',
  'A page is src/pages/PageName/index.tsx, its test tests/test_xxx.py',
  'Run scripts/rotate.sh on the build server',
  'Inside the api container, run bin/migrate.sh',
  'The schema is db/schema.sql in the billing repo',
  'Backups are made in /opt/backup. The script is nightly.sh',
])('"%s" is not', (content) => {
  expect(checkIn().check(memoryOf(content))).toBeUndefined();
});

test('a fact may name another file of the memory directory', () => {
  const dir = tempFolder({ 'MEMORY.md': '', 'deploys.md': '', 'topics/db.md': '', 'topics/cache.md': '' });
  const check = (content: string) =>
    checkIn().check(memoryOf(content, { id: 'topics/db', file: join(dir, 'topics/db.md') }));
  expect(check('See cache.md, [deploys](deploys.md), memory/topics/cache.md and MEMORY.md')).toBeUndefined();
  expect(check('See queues.md')).toBe('queues.md no longer exists');
});

test('the flag comes and goes with the file and the script', () => {
  const { folder, check } = checkIn();
  const [file, script] = [memoryOf('Deploy with scripts/deploy.sh'), memoryOf('Build with npm run build')];
  expect([check(file), check(script)]).toEqual([undefined, undefined]);

  rmSync(join(folder, 'scripts/deploy.sh'));
  writeFiles(folder, { 'package.json': '{}' });
  expect([check(file), check(script)]).toEqual([expect.any(String), expect.any(String)]);

  writeFiles(folder, FILES);
  expect([check(file), check(script)]).toEqual([undefined, undefined]);
});

test('what cannot be told is not flagged', () => {
  const script = memoryOf('Run npm run seed');
  expect(checkIn({ 'package.json': '{ "scripts": ' }).check(script)).toBeUndefined();
  expect(checkIn({}).check(script)).toBeUndefined();
  const { folder, check } = checkIn();
  expect(check(memoryOf('My notes are in docs/me.md', { scope: 'personal' }))).toBeUndefined();
  rmSync(folder, { recursive: true });
  expect(check(memoryOf('Seed with scripts/seed.sh'))).toBeUndefined();
});

test('a date is flagged once it has passed', () => {
  let now = new Date(NOON);
  const { check } = checkIn({}, () => now);
  const memory = memoryOf('The freeze ends on 2027-03-02');
  expect(check(memory)).toBeUndefined();
  now = new Date('2027-04-01T12:00:00Z');
  expect(check(memory)).toBe('2027-03-02 has passed');
});
