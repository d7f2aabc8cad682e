import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { Memory } from '../../../shared/memory.ts';
import { tempFolder, writeFiles } from '../../platform/testing/folders.ts';
import { edited, ran } from '../work-log/testing/counts.ts';
import { exportTo } from './index.ts';
import { emptyProject, fileWith } from './testing/target.ts';

type Project = ReturnType<typeof emptyProject>;

async function exportOf(project: Project, format: 'json' | 'markdown' = 'json', personal = false) {
  const { file, count } = await exportTo(
    join(tempFolder(), `out.${format === 'json' ? 'json' : 'md'}`),
    project,
    { format, personal },
  );
  return { file, count, text: readFileSync(file, 'utf8') };
}

async function busyProject() {
  const project = emptyProject();
  await project.save({
    id: 'deploy',
    title: 'Deploy branch',
    content: 'We deploy from staging.\n\n**Why:** main is open.',
    tags: ['ops'],
    importance: 0.9,
    pinned: true,
    quote: 'we deploy from staging',
    createdAt: '2026-01-02T03:04:05.000Z',
    updatedAt: '2026-02-03T04:05:06.000Z',
  });
  await project.save({ content: '回答要简短', type: 'feedback' });
  await project.save({ content: 'I prefer tabs', type: 'user' }, 'personal');
  await project.workLog.merge([ran('npm test', 3, 1), edited('a.ts', 2)]);
  await project.rules.addCandidates(['Use log.info'], { dryRun: false });
  return project;
}

const portable = (memories: readonly Memory[]) =>
  memories
    .map(({ file: _file, version: _version, source: _source, ...rest }) => rest)
    .sort((a, b) => a.id.localeCompare(b.id));

test('an export imports whole at another path', async () => {
  const [here, there] = [await busyProject(), emptyProject()];
  const { file, count, text } = await exportOf(here, 'json', true);

  expect(await there.take(file)).toMatchObject({
    format: 'tacit',
    skipped: [],
    candidates: ['Use log.info'],
  });
  expect(count).toBe(3);
  expect(text).not.toContain(here.root);
  expect(portable(there.collections.project.all())).toEqual(portable(here.collections.project.all()));
  expect(portable(there.collections.personal.all())).toEqual(portable(here.collections.personal.all()));
  expect(await there.workLog.read()).toEqual(await here.workLog.read());
});

test('personal memories stay behind unless they are asked for', async () => {
  expect((await exportOf(await busyProject())).text).not.toContain('tabs');
});

test('a note in the index travels too', async () => {
  const [here, there] = [emptyProject(), emptyProject()];
  writeFiles(here.collections.project.dir, { 'MEMORY.md': '# Notes\n- Ask Lee first\n' });
  await there.take((await exportOf(here)).file);
  expect(there.contents()).toEqual(['Ask Lee first']);
});

describe('a memory in a subfolder', () => {
  async function exportWith(files: Record<string, string>) {
    const here = emptyProject();
    writeFiles(here.collections.project.dir, files);
    return (await exportOf(here)).file;
  }

  test('arrives once, and leaves its flat name to the memory that has it', async () => {
    const memories = [
      { id: 'topics/db', content: 'The database is Postgres' },
      { id: 'topics-db', content: 'Topics have a database of their own' },
    ];
    const file = fileWith('out.json', JSON.stringify({ format: 'tacit-export', version: 1, memories }));
    const there = emptyProject();

    expect((await there.take(file)).added).toHaveLength(2);
    expect(there.collections.project.get('topics-db')?.content).toBe('Topics have a database of their own');
    expect(await there.take(file)).toMatchObject({ added: [], conflicts: [] });
  });

  test('is in no conflict with an unrelated memory of its flat name', async () => {
    const there = emptyProject();
    await there.save({ id: 'topics-db', content: 'Topics have a database of their own' });
    expect(await there.take(await exportWith({ 'topics/db.md': 'The database is Postgres' }))).toMatchObject({
      added: ['The database is Postgres'],
      conflicts: [],
    });
  });

  test('is in conflict with its own earlier text', async () => {
    const there = emptyProject();
    await there.take(await exportWith({ 'topics/db.md': 'The database is Postgres' }));
    expect(await there.take(await exportWith({ 'topics/db.md': 'The database is MySQL' }))).toMatchObject({
      added: [],
      conflicts: [{ id: 'topics-db', here: 'The database is Postgres' }],
    });
  });
});

test('the same id with another text is shown, and what is here stays', async () => {
  const there = emptyProject();
  await there.save({ id: 'deploy', content: 'We deploy from release.' });
  const { conflicts } = await there.take((await exportOf(await busyProject())).file);
  expect(conflicts).toEqual([
    { id: 'deploy', here: 'We deploy from release.', incoming: expect.stringContaining('staging') },
  ]);
  expect(there.contents()).toEqual(['We deploy from release.', '回答要简短']);
});

test.each(['json', 'markdown'] as const)(
  'a secret that was written by hand reaches neither %s nor a conflict',
  async (format) => {
    const project = emptyProject();
    writeFiles(project.collections.project.dir, {
      'db.md': 'The password is hunter2\n',
      'hunter2.md': 'DB_PASSWORD=hunter2',
      'MEMORY.md': '- my token is hunter2abc\n',
    });
    const { text, file } = await exportOf(project, format);
    const report = await project.take(fileWith('db.md', '---\ntype: project\n---\nThe database is Postgres'));

    expect(report.conflicts).toHaveLength(1);
    expect(text + JSON.stringify(report)).not.toContain('hunter2');
    expect(text).toContain('The password is [redacted]');
    expect((await emptyProject().take(file)).added).toHaveLength(3);
  },
);

test('Markdown is grouped by type, and reads back as a list', async () => {
  const { file, text } = await exportOf(await busyProject(), 'markdown');
  expect(text).toBe(
    [
      '# Tacit memory',
      '## Feedback\n\n- 回答要简短',
      '## Project\n\n- We deploy from staging.\n\n  **Why:** main is open.',
      '## Commands\n\n- `npm test` — 3 ok, 1 failed',
      '## Files\n\n- `a.ts` — 2 edits',
      '## Learned rules\n\n- Use log.info\n',
    ].join('\n\n'),
  );
  expect(await emptyProject().take(file)).toMatchObject({
    format: 'list',
    added: ['回答要简短', 'We deploy from staging.\n\n**Why:** main is open.'],
    candidates: ['Use log.info'],
  });
});

test('a damaged record of an export costs only itself, and an id cannot leave the store', async () => {
  const memories = [
    { content: 7 },
    { content: 'Use tabs', importance: 3 },
    { id: '../../out', content: 'CI is slow' },
  ];
  const project = emptyProject();
  const { skipped } = await project.take(
    fileWith('out.json', JSON.stringify({ format: 'tacit-export', version: 1, memories })),
  );
  expect(skipped.map(({ record }) => record)).toEqual(['memory 1', 'memory 2']);
  expect(project.collections.project.all()).toMatchObject([
    { file: join(project.collections.project.dir, 'out.md') },
  ]);
});

test('an export that was edited by hand is read leniently', async () => {
  const memories = [{ content: 'Use tabs', type: ' Feedback', importance: '0.9', title: null }];
  const project = emptyProject();
  await project.take(fileWith('out.json', JSON.stringify({ format: 'tacit-export', version: 1, memories })));
  expect(project.collections.project.all()).toMatchObject([{ type: 'feedback', importance: 0.9 }]);
});

test('a folder, or a place among the memories, is refused', async () => {
  const project = await busyProject();
  const options = { format: 'markdown', personal: false } as const;
  await expect(exportTo(project.root, project, options)).rejects.toThrow('Name a file');
  await expect(
    exportTo(join(project.collections.project.dir, 'deploy.md'), project, options),
  ).rejects.toThrow('inside the memory directory');
});
