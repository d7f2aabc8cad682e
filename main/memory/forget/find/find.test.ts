import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { everythingIn, writeFiles } from '../../../platform/testing/folders.ts';
import { forgetPhraseOrId } from '../../library/forget.ts';
import { openProject } from '../../testing/project.ts';

function projectWith(files) {
  const project = openProject();
  writeFiles(join(project.root, 'project'), files);
  return {
    ...project,
    async forget(phrase, all = false) {
      const { forgotten, candidates } = await forgetPhraseOrId(project.engine, phrase, all);
      return { forgotten: forgotten.map(({ content }) => content), candidates };
    },
  };
}

test.each([
  ['we use Jest', 'We use Vitest instead of Jest'],
  ['Jest', 'We use Vitest, not Jest'],
  ['we use Jest', 'We no longer use Jest'],
  ['we use Jest', 'We used to use Jest'],
  ['we use Jest', 'We switched from Jest to Vitest, so use that'],
  ['we deploy on Fridays', 'We never deploy on Fridays'],
  ['we deploy on Fridays', 'We don´t deploy on Fridays'],
  ['deploy on Fridays', 'Don`t deploy on Fridays'],
  ['deploy on Fridays', "Don't deploy on Fridays"],
  ['we deploy on Fridays', 'We deploy every day except Fridays'],
  ['we deploy on Fridays', 'We deploy on all days other than Fridays'],
  ['we deploy on Fridays', 'We refuse to deploy on Fridays'],
  ['we deploy on Fridays', 'It is unsafe to deploy on Fridays'],
  ['we deploy on Fridays', '❌ Deploy on Fridays'],
  ['we deploy on Fridays', 'Deploying on Fridays is a bad idea'],
  ['we deploy on Fridays', 'Deploy on Fridays: no'],
  ['we use Jest', 'We gave up using Jest'],
  ['we use Jest', 'We use jest-dom'],
  ['the build needs Docker', 'The build didnt need Docker'],
  ['the API is public', 'The API is not public'],
  ['tests need Docker', 'The tests do not need Docker'],
  ["we don't use Redux", 'We use Redux'],
  ['I prefer tabs', 'I prefer spaces over tabs'],
  ['Vitest instead of Jest', 'Jest instead of Vitest'],
  ['run lint before a commit', 'Run lint after a commit'],
  ['we force-push to main', 'Never do these:\n- Force-push to main\n- Skip the hooks'],
  ['we skip the hooks', 'Never do these:\n- Force-push to main\n- Skip the hooks'],
  ['we use Jest', 'We use Vitest because Jest is slow'],
  ['we use Redux', 'We use Zustand, Redux was dropped'],
  ['we use tabs', 'We use spaces over tabs'],
  ['we use Jest', 'We use Vitest (Jest was dropped)'],
  ['we deploy on Fridays', 'Deploying on Fridays is forbidden'],
  ['wir nutzen Jest', 'Wir nutzen Jest nicht'],
  ['usamos Jest', 'No usamos Jest'],
  ['we copy orders from MySQL to Postgres', 'We copy orders from Postgres to MySQL'],
  ['lint runs before the build', 'The build runs before lint'],
  ['compare with ==', 'Compare with ==='],
  ['git branch -D', 'Delete with git branch -d'],
  ['we use Webpack', 'We use Vite as a replacement for Webpack'],
  ['we use Redis', 'We use Postgres and Redis'],
  ['we use react', 'We use React Native for the app'],
  ['CI is on GitHub', 'CI is on GitHub Actions'],
  ['we use Webpack', 'We use neither Webpack nor Rollup'],
  ['we use Webpack', 'Nobody uses Webpack here'],
  ['we use Webpack', 'We used Webpack until the rewrite'],
  ['we commit the lockfile', 'Committing the lockfile is not allowed'],
  ['we use Python 3.11', 'We use Python 3.12 and Postgres 11'],
  ['我们用Jest', '我们不用Jest'],
  ['我们用Jest', '我们用Vitest而不是Jest'],
])('“forget %s” only offers “%s”', async (phrase, fact) => {
  const { forget, contents } = projectWith({ 'fact.md': fact });

  const { forgotten, candidates } = await forget(phrase);

  expect([forgotten, candidates.length, await contents()]).toEqual([[], 1, [fact]]);
});

test.each([
  ['we use Vitest', 'We use Vitest instead of Jest'],
  ['we use Vitest instead of Jest', 'We use Vitest instead of Jest'],
  ['we never deploy on Fridays', 'We never deploy on Fridays'],
  ['we use Vitest', 'The project uses Vitest for unit tests'],
  ['we deploy from staging', 'We deploy the app from staging'],
  ['we deploy from staging', 'We build and deploy from the staging branch'],
  ['we use Vitest', "We've finally decided to use Vitest"],
  ['we can deploy on Fridays', 'We can deploy on Fridays'],
  ['we listen on localhost', 'We listen on localhost:3000'],
  ['the API is not public', 'The API is not public'],
  ['we use React Native', 'We use React Native for the app'],
  ['we use Python 3.11', 'We use Python 3.11.'],
  [
    'the outbox',
    'Orders are written to the outbox table first, and a worker then hands them to\nKafka. Nothing else may publish.',
  ],
  ['Fridays', 'We never deploy on Fridays'],
  ['Friday deploys', 'We never deploy on Fridays'],
  ['we use Vitest', 'We use Vitest because Jest is slow'],
  ['compare with ===', 'Compare with `===`.'],
  ['default exports', 'No default exports'],
  ['we deploy from staging', 'We deploy from staging, never from main'],
  ['the VPN', 'The tests need the VPN. Ask Lee for access.'],
  ['database mocks', 'No database mocks.\n\n**Why:** they hid a bad migration.'],
  ['the VPN', '# VPN\n\nConnect first:\n\n```sh\nvpn up\n\nvpn status\n```'],
  ['the seed script', 'Failure: run the seed script\nError: two checks failed\n- users\n- orders'],
])('“forget %s” erases “%s” without a question', async (phrase, fact) => {
  const { forget, contents } = projectWith({ 'fact.md': fact, 'other.md': 'Prices are in cents' });

  expect((await forget(phrase)).forgotten).toEqual([fact]);
  expect(await contents()).toEqual(['Prices are in cents']);
});

test('a long file with the words in different sections is not erased, and the note is offered first', async () => {
  const troubleshooting =
    '# Troubleshooting\n\n## Cache\nRestart Redis.\n\n## Build\nCheck the Node version.';
  const { forget, contents } = projectWith({
    'troubleshooting.md': troubleshooting,
    'MEMORY.md': '## Package versions\n- Redis: 7.2\n',
  });

  const { forgotten, candidates } = await forget('the Redis version');

  expect([forgotten, candidates[0]?.content]).toEqual([[], expect.stringContaining('Redis: 7.2')]);
  expect(await contents()).toContain(troubleshooting);
});

test.each([
  'The tests need the VPN.\n\nThe dev port is 4100.',
  'VPN: corp\nPort: 4100',
  'logs in loki\nssh over the vpn\nbackups nightly',
  '1、日志在 Loki\n2、登录要走 VPN',
  'All production logs are shipped to Loki and kept for thirty days.\nTo reach any production host you must connect to the VPN first.',
  'Staging needs the VPN\nAlice owns billing',
  '| Need | Value |\n|---|---|\n| VPN | corp |\n| Port | 4100 |',
])('a file that says several things, but not as points, is offered: %j', async (fact) => {
  const { forget } = projectWith({ 'a.md': fact });

  expect(await forget('the VPN')).toMatchObject({ forgotten: [], candidates: [{ id: 'a' }] });
});

test('a memory that only mentions the words in its reasons is offered', async () => {
  const { forget } = projectWith({ 'a.md': 'No database mocks.\n\n**Why:** they hid a bad migration.' });

  expect(await forget('the migration')).toMatchObject({ forgotten: [], candidates: [{ id: 'a' }] });
});

test('a file that is named so is offered before one that only refers to it', async () => {
  const { forget } = projectWith({
    'post_queueing.md': 'Drafts go out one an hour, oldest first.',
    'tone.md': 'Keep a light tone. See post_queueing.md for the timing.',
  });

  const { forgotten, candidates } = await forget('the post queueing');

  expect([forgotten, candidates.map(({ id }) => id)]).toEqual([[], ['post_queueing', 'tone']]);
});

const SETUP =
  '- Use Node 22\n- The tests need the VPN\n  (ask Lee)\n- The dev port is 4100\n- Seed with make seed';

test('of four bullets only the named one goes, from every file, and Undo brings it back', async () => {
  const { engine, edits, root, contents } = projectWith({
    'dev-setup.md': `---\nname: dev-setup\ndescription: Node, VPN and ports\nowner: kim\n---\n${SETUP}\n`,
    'dev-setup.md.bak': SETUP,
  });
  const { certain } = await engine.findToForget('the VPN');

  const changes = await edits.forget([certain]);

  expect(await contents()).toEqual(['- Use Node 22\n- The dev port is 4100\n- Seed with make seed']);
  expect(readFileSync(join(root, 'project/dev-setup.md'), 'utf8')).toContain('owner: kim');
  expect(everythingIn(root)).not.toMatch(/vpn|Lee/i);
  expect(await edits.describe(changes)).toMatchObject([{ text: 'The tests need the VPN\n  (ask Lee)' }]);
  await edits.update([{ scope: 'project', id: 'dev-setup' }], { pinned: true });
  await edits.undo(changes);
  expect(engine.all()).toMatchObject([{ id: 'dev-setup', content: SETUP, pinned: true }]);
});

test('Undo of a point gives a hand-written file its own bytes back', async () => {
  const file = `---\nname: Dev environment\ndescription: How to set up\n---\n${SETUP}\n`;
  const { engine, edits, root, contents } = projectWith({ 'dev.md': file });

  await edits.undo(await edits.forget((await engine.findToForget('the VPN')).candidates));

  expect([readFileSync(join(root, 'project/dev.md'), 'utf8'), await contents()]).toEqual([file, [SETUP]]);
});

test('a first bullet leaves the file name that was made from it', async () => {
  const { remember, forget, root } = projectWith({});
  await remember('- The mascot is a quokka\n- Prices are in cents');

  expect((await forget('quokka')).forgotten).toEqual(['The mascot is a quokka']);
  expect(everythingIn(root)).not.toMatch(/quokka/i);
});

test.each([
  ['the cache', '## Build\nRun make.\n```\n# cache\n- x\n```', '## Cache\nRestart Redis.\n\n', ''],
  ['Redis version', '## Versions\n- Node: 22\n- Go: 1.23', '', '\n- Redis: 7.2'],
])('forgetting %s leaves the other sections and items', async (phrase, rest, above, below) => {
  const { engine, edits, contents } = projectWith({ 'notes.md': above + rest + below });

  await edits.forget((await engine.findToForget(phrase)).candidates.slice(0, 1));

  expect(await contents()).toEqual([rest]);
});

test('two points that match are offered, each with an id that forgets it alone', async () => {
  const { forget, contents } = projectWith({
    'ports.md': '- The dev port is 4100\n- The docs port is 4200\n- Use pnpm',
  });

  const { forgotten, candidates } = await forget('port');
  expect(forgotten).toEqual([]);
  for (const { id, content } of candidates.filter(({ id }) => id !== 'ports')) {
    expect((await forget(id)).forgotten).toEqual([content]);
  }
  expect(await contents()).toEqual(['- Use pnpm']);
});

test.each([
  ['setup', false],
  ['VPN', true],
])('an id, and --all, take the whole file (%s)', async (phrase, all) => {
  const { forget } = projectWith({ 'setup.md': SETUP });

  expect((await forget(phrase, all)).forgotten).toEqual([SETUP]);
});
