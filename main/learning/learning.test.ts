import { execFile } from 'node:child_process';
import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { commitAll, everythingIn, git } from '../platform/testing/folders.ts';
import { MAX_LOG_BYTES } from './observation-log.ts';
import { learningProject, PREFER_LOG_INFO } from './testing/project.ts';

test('nothing is created until there is something to keep', async () => {
  const project = learningProject({ 'a.txt': 'a' });
  await project.agentReads('a.txt');
  await project.agentRuns('ls');
  await project.learning.surveyCode();
  await project.learning.markSeen();
  expect(await project.learning.addCandidates(['Use tabs.'], { dryRun: true })).toEqual(['Use tabs.']);
  expect(await project.mined()).toEqual({
    dir: project.dir,
    candidates: [],
    accepted: [],
    journal: [],
    unseen: 0,
  });
  expect(existsSync(project.dir)).toBe(false);
});

test('an edit is logged with its date and the lines before and after', async () => {
  const project = learningProject({ 'a.txt': 'one\ntwo\nthree\n' });
  await project.agentWrites('a.txt', 'one\n2\nthree\n');
  expect(JSON.parse(project.read('observations.jsonl'))).toMatchObject({
    kind: 'edit',
    day: '2090-01-10',
    path: 'a.txt',
    before: 'two',
    after: '2',
  });
});

test('calls take effect in order though none is awaited, and close waits for them', async () => {
  const project = learningProject();
  void project.agentRuns('npm test');
  void project.agentRuns('npm test');
  void project.learning.mine();
  await project.restart();
  expect((await project.learning.view()).candidates).toHaveLength(1);
});

test('new candidates join the end of the list, and are announced once', async () => {
  const project = learningProject();
  for (const _ of [1, 2]) await project.agentRuns('npm test');
  expect((await project.mined()).unseen).toBe(1);
  await project.learning.markSeen();
  for (const _ of [1, 2, 3, 4]) await project.correct();
  await project.restart();
  expect(await project.candidates()).toEqual(['Run the tests with `npm test`.', PREFER_LOG_INFO]);

  project.changes = 0;
  expect((await project.mined()).unseen).toBe(1);
  expect(project.changes).toBe(0);
  await project.learning.accept((await project.keys()).slice(1));
  expect(project.changes).toBe(1);
  expect(await project.learning.promptBlock()).toMatch(
    /permission\.\n- Prefer `log\.info` over `console\.log`\.$/,
  );
});

test('a key that is no longer listed is refused, and nothing is half done', async () => {
  const project = learningProject();
  await project.learning.addCandidates(['Use tabs.']);
  await expect(project.learning.accept([...(await project.keys()), 'gone'])).rejects.toMatchObject({
    code: 'not-found',
  });
  expect(await project.candidates()).toEqual(['Use tabs.']);
});

test('imported rules are single lines, new, and free of secrets', async () => {
  const project = learningProject();
  const texts = [
    'Use tabs.',
    'use tabs',
    'Be brief.\n# Heading',
    ' ',
    'Use DB_PASSWORD=hunter2hunter2',
    'Hide <!-- the rest',
  ];
  expect(await project.learning.addCandidates(texts)).toEqual(['Use tabs.', 'Be brief.\n# Heading']);
  expect(await project.learning.addCandidates(texts)).toEqual([]);
  expect(await project.candidates()).toEqual(['Use tabs.', 'Be brief. # Heading']);
});

test('no secret reaches any learning file', async () => {
  const project = learningProject();
  for (const _ of [1, 2]) {
    await project.agentRuns('DB_PASSWORD=hunter2hunter2 make migrate', 2, 'hunter2hunter2');
    await project.agentRuns("cat > .env <<'END'\nDSN=hunter2\nEND");
    await project.agentRuns('echo DSN=hunter2 >>.env');
    await project.userDenies('run_command', 'mysql -phunter2hunter2', 'my password is hunter2hunter2');
    await project.userDenies('remember', 'hunter2');
  }
  await project.agentWrites('config/.env.local', 'DSN=hunter2\n');
  await project.agentWrites('db.ts', 'const password = "hunter2hunter2";\n');
  project.userSwaps('db.ts', 'hunter2hunter2', 'hunter2hunter3');
  await project.agentReads('db.ts');
  await project.mined();

  expect(everythingIn(project.dir)).toContain('make migrate');
  expect(everythingIn(project.dir)).not.toContain('hunter2');
});

test('the repository stays clean, and the files are for their owner only', async () => {
  const project = learningProject({ 'a.ts': 'save();\n' });
  commitAll(project.folder);
  await project.agentWrites('a.ts', 'save();\n');
  await project.learning.surveyCode();
  await project.learning.addCandidates(['Use tabs.']);
  await project.learning.accept(await project.keys());
  expect(git(project.folder, 'status', '--porcelain', '--ignored')).toBe('');
  const modes = readdirSync(project.dir, { recursive: true }).map(
    (name) => statSync(join(project.dir, `${name}`)).mode,
  );
  if (process.platform !== 'win32') expect(modes.filter((mode) => mode & 0o077)).toEqual([]);
});

test('damaged lines are skipped, and a cut-off one does not swallow the next', async () => {
  const project = learningProject();
  await project.correct();
  project.editByHand(
    'observations.jsonl',
    (log) => `\ufeff${log.replaceAll('\n', '\r\n')}null\n\0\0\n{"kind":"correction"}\n{"kind":"ed`,
  );
  await project.agentRuns('npm test');
  await project.agentRuns('npm test');
  await project.correct();
  expect(await project.candidates()).toEqual([PREFER_LOG_INFO, 'Run the tests with `npm test`.']);
});

test('a full log drops old commands but keeps a rare correction', async () => {
  const project = learningProject();
  await project.correct();
  await project.agentRuns('make seed');
  project.editByHand('observations.jsonl', (log) => {
    const line = `${log.trimEnd().split('\n').at(-1)}\n`;
    return log + line.repeat(MAX_LOG_BYTES / line.length);
  });
  await project.correct();
  expect(statSync(join(project.dir, 'observations.jsonl')).size).toBeLessThan(MAX_LOG_BYTES / 2);
  expect(await project.candidates()).toEqual([PREFER_LOG_INFO]);
});

test('only the last 200 files are copied, and no large one', async () => {
  const project = learningProject();
  for (let n = 0; n < 203; n++) await project.agentWrites(`f${n}.txt`, `content of ${n}.`);
  await project.agentWrites('f202.txt', 'large '.repeat(50_000));
  const copies = everythingIn(join(project.dir, 'last_writes')).match(/content of \d+|large/g);
  expect(copies).toHaveLength(199);
  expect(copies).not.toContain('content of 2');
});

test.each(['by hand', 'by the app'])(
  'deleting the directory %s leaves no residue in a running process',
  async (how) => {
    const project = learningProject();
    await project.correctOnDays(3);
    await project.agentWrites('a.ts', 'console.log(1);\n');
    if (how === 'by hand') rmSync(project.dir, { recursive: true });
    else await Promise.all([project.learning.surveyCode(), project.learning.deleteFiles()]);

    project.userSwaps('a.ts', 'console.log', 'log.info');
    await project.agentReads('a.ts');
    expect(await project.mined()).toMatchObject({ candidates: [], accepted: [], journal: [] });
    expect(await project.learning.promptBlock()).toBe('');
    expect(existsSync(project.dir)).toBe(false);
    await project.correct();
    expect(await project.candidates()).toEqual([]);
  },
);

test('several processes lose nothing, and each ends though it closed in mid-survey', async () => {
  const project = learningProject({ 'a.ts': 'save();\n' });
  const script = join(import.meta.dirname, 'testing/second-process.ts');
  const start = (name: string) =>
    promisify(execFile)(process.execPath, ['--import', 'tsx', script, project.dir, project.folder, name]);
  await Promise.all(['a', 'b', 'c'].map(start));
  const { accepted, candidates, journal } = await project.learning.view();
  expect([accepted.length, journal.length, candidates[0]?.sightings]).toEqual([15, 15, 15]);
});
