import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { commitAll, git, tempFolder, writeFiles } from '../../platform/testing/folders.ts';
import { learningProject, PREFER_LOG_INFO } from '../testing/project.ts';

const WRITTEN = 'console.log("saved")\n';
const CORRECTED = 'log.info("saved")\n';

/** File times advance in ticks, so two writes in a row can bear the same time. A slow machine only widens the gap. */
const fileClockMovesOn = () => sleep(50);

/** The agent wrote a.ts and it is committed. On the branch `other` it differs by one name. */
async function repository() {
  const project = learningProject({ 'a.ts': CORRECTED });
  commitAll(project.folder);
  const run = (line: string) => git(project.folder, ...line.split(' '));
  run('branch other');
  await project.agentWrites('a.ts', WRITTEN);
  run('commit -qam agent');
  return { project, run };
}

test('a formatter run and a branch switch teach nothing; two hand edits, over a restart, make one candidate', async () => {
  const { project, run } = await repository();
  await project.agentWrites('b.ts', WRITTEN);
  run('checkout -q other');
  writeFiles(project.folder, { 'b.ts': "console.log('saved');\n" });
  for (const path of ['a.ts', 'b.ts']) await project.agentReads(path);
  await project.agentWrites('c.ts', WRITTEN);
  await project.restart();

  project.userSwaps('b.ts', 'console.log', 'log.info');
  await project.agentReads('b.ts');
  expect(await project.candidates()).toEqual([]);
  project.userSwaps('c.ts', 'console.log', 'log.info');
  await project.agentWrites('c.ts', `${CORRECTED}more();\n`);

  const evidence = ['b.ts', 'c.ts'].map((path) => ({
    day: '2090-01-10',
    text: `${path}: \`console.log\` became \`log.info\``,
  }));
  expect((await project.mined()).candidates).toMatchObject([
    { text: PREFER_LOG_INFO, sightings: 2, evidence },
  ]);
});

test('a correction counts once, however often and by whomever the file is read', async () => {
  const project = learningProject();
  await project.agentWrites('a.ts', WRITTEN);
  project.userSwaps('a.ts', 'console.log', 'log.info');
  const read = { kind: 'read', path: 'a.ts', text: CORRECTED } as const;
  await Promise.all([
    project.learning.observe(read),
    project.open().observe(read),
    project.agentReads('a.ts'),
  ]);
  await project.agentWrites('a.ts', `${CORRECTED}more();\n`);
  expect(project.sightings()).toBe(1);
});

test('a correction counts though the agent then writes its own text back', async () => {
  const project = learningProject();
  await project.agentWrites('a.ts', WRITTEN);
  project.userSwaps('a.ts', 'console.log', 'log.info');
  await project.agentWrites('a.ts', WRITTEN);
  expect(project.sightings()).toBe(1);
});

test("a command that is heard of late does not turn the agent's next edit into a correction", async () => {
  const project = learningProject();
  await project.agentWrites('a.ts', WRITTEN);
  await fileClockMovesOn();
  const startedAt = Date.now();
  writeFiles(project.folder, { 'a.ts': CORRECTED });
  await project.learning.observe({
    kind: 'command',
    command: './codemod',
    exitCode: 0,
    output: '',
    startedAt,
  });
  await project.learning.observe({ kind: 'edit', path: 'a.ts', before: WRITTEN, after: CORRECTED });
  expect(project.sightings()).toBe(0);
});

test('swaps the other way count against it', async () => {
  const project = learningProject();
  for (let n = 0; n < 3; n++) await project.correct('alpha', 'beta');
  expect(await project.candidates()).toEqual(['Prefer `beta` over `alpha`.']);
  for (let n = 0; n < 5; n++) await project.correct('beta', 'alpha');
  expect(await project.candidates()).toEqual(['Prefer `alpha` over `beta`.']);
});

describe('git', () => {
  test.each([
    ['a switch', ['checkout -q other']],
    ['a switch and a commit', ['checkout -q other', 'commit -q --allow-empty -m more']],
    ['a reset', ['reset -q --hard other']],
    ['a revert', ['revert --no-edit HEAD']],
    ['a file taken from another branch', ['checkout other -- a.ts']],
  ])('%s is no correction', async (_, lines) => {
    const { project, run } = await repository();
    for (const line of lines) run(line);
    await project.agentReads('a.ts');
    expect(project.sightings()).toBe(0);
  });

  test('a pull is no correction', async () => {
    const { project, run } = await repository();
    const clone = tempFolder();
    git(clone, 'clone', '-q', project.folder, '.');
    writeFiles(clone, { 'a.ts': 'logger.debug("saved")\n' });
    git(clone, 'commit', '-qam', 'theirs');
    git(project.folder, 'pull', '-q', '--ff-only', clone, 'main');
    run('commit -q --allow-empty -m more');
    await project.agentReads('a.ts');
    expect(project.sightings()).toBe(0);
  });

  test('a stash is no correction, and neither is its return', async () => {
    const { project, run } = await repository();
    await project.agentWrites('a.ts', 'logger.debug("saved")\n');
    run('stash -q');
    await project.agentReads('a.ts');
    run('stash pop -q');
    await project.agentReads('a.ts');
    expect(project.sightings()).toBe(0);
  });

  test.each([
    ['stages', ['add -A']],
    ['commits', ['commit -qam fix']],
    ['amends', ['commit -qa --amend -m fix']],
    ['commits on a new branch', ['checkout -qb fix', 'commit -qam fix']],
  ])('a user who corrects and then %s still counts', async (_, lines) => {
    const { project, run } = await repository();
    project.userSwaps('a.ts', 'console.log', 'logger.debug');
    for (const line of lines) run(line);
    await project.agentReads('a.ts');
    expect(project.sightings()).toBe(1);
  });

  test("changing the agent's edit back by hand counts", async () => {
    const project = learningProject({ 'a.ts': CORRECTED });
    commitAll(project.folder);
    await project.agentWrites('a.ts', WRITTEN);
    project.userSwaps('a.ts', 'console.log', 'log.info');
    await project.agentReads('a.ts');
    expect(project.sightings()).toBe(1);
  });

  test("another worktree's copy is no correction", async () => {
    const { project, run } = await repository();
    const worktree = tempFolder();
    run(`worktree add -q ${worktree} other`);
    await project.open(worktree).observe({ kind: 'read', path: 'a.ts', text: CORRECTED });
    await project.agentReads('a.ts');
    expect(project.sightings()).toBe(0);
  });
});

describe("the agent's own commands", () => {
  test.each(['command', 'cut-off'])('teach nothing, but a correction after one does (%s)', async (kind) => {
    const project = learningProject();
    await project.agentWrites('a.ts', 'print("saved")\n');
    await fileClockMovesOn();
    const startedAt = Date.now();
    project.userSwaps('a.ts', 'print', 'console.log');
    await project.learning.observe({
      kind,
      command: 'sed -i s/print/console.log/ a.ts',
      exitCode: 0,
      output: '',
      startedAt,
    });
    await project.agentReads('a.ts');
    expect(project.sightings()).toBe(0);

    project.userSwaps('a.ts', 'console.log', 'log.info');
    await project.agentReads('a.ts');
    expect(project.sightings()).toBe(1);
  });

  test('hide no correction that was made before them', async () => {
    const project = learningProject();
    await project.agentWrites('a.ts', WRITTEN);
    project.userSwaps('a.ts', 'console.log', 'log.info');
    await fileClockMovesOn();
    await project.agentRuns('npm test');
    await project.learning.observe({
      kind: 'command',
      command: './codemod',
      exitCode: 0,
      output: '',
      startedAt: Date.now(),
    });
    await project.agentReads('a.ts');
    expect(project.sightings()).toBe(1);
  });
});

test('files corrected in one sitting are one day of evidence, though they are read on three', async () => {
  const project = learningProject();
  const paths = ['a.ts', 'b.ts', 'c.ts'];
  for (const path of paths) {
    await project.agentWrites(path, WRITTEN);
    project.userSwaps(path, 'console.log', 'log.info');
    const anHourLater = new Date(project.now.getTime() + 3_600_000);
    utimesSync(join(project.folder, path), anHourLater, anHourLater);
  }
  for (const path of paths) {
    project.passDays(1);
    await project.agentReads(path);
  }
  expect(await project.mined()).toMatchObject({ accepted: [], candidates: [{ sightings: 3, days: 1 }] });
});

test('corrections are seen at the end of a turn in which the agent read nothing, also after a restart', async () => {
  const project = learningProject();
  for (const path of ['a.ts', 'b.ts']) await project.agentWrites(path, WRITTEN);
  await project.restart();
  await fileClockMovesOn();
  writeFiles(project.folder, { 'a.ts': CORRECTED, 'b.ts': CORRECTED });

  expect(await project.candidates()).toEqual([PREFER_LOG_INFO]);
  await project.agentReads('a.ts');
  await project.mined();
  expect(project.sightings()).toBe(2);
});
