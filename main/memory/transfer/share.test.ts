import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder, writeFiles } from '../../platform/testing/folders.ts';
import { openProject } from '../testing/project.ts';

async function projectWith(files: Record<string, string | Buffer>, content = 'Use the café tenant') {
  const project = openProject();
  writeFiles(project.folder, files);
  return { ...project, memory: (await project.remember(content)).memory };
}

const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le');
const latin1 = (text: string) => Buffer.from(text, 'latin1');
const withStrayByte = (rest: string) =>
  Buffer.concat([Buffer.from('Zürich — Genève — '), latin1('\xff'), Buffer.from(rest)]);

test.each([
  ['no final line break', '# Rules', '# Rules\n\n- Use the café tenant\n'],
  ['a list at the end', '* Be brief\n', '* Be brief\n* Use the café tenant\n'],
  ['a byte order mark and CRLF', '\ufeffRules\r\n', '\ufeffRules\r\n\r\n- Use the café tenant\r\n'],
  ['bare carriage returns', '# Rules\r- Be brief\r', '# Rules\r- Be brief\r- Use the café tenant\r'],
  ['UTF-16', utf16('Rules\r\n'), utf16('Rules\r\n\r\n- Use the café tenant\r\n')],
  ['Windows-1252', latin1('Zürich\n'), latin1('Zürich\n\n- Use the café tenant\n')],
  ['a stray byte', withStrayByte('\n'), withStrayByte('\n\n- Use the café tenant\n')],
])('a fact moves into an AGENTS.md with %s', async (_name, before, after) => {
  const { engine, memory, contents } = await projectWith({ 'AGENTS.md': before });

  const { file, diff, base } = await engine.previewShare([memory]);
  expect(diff).toMatch(/^\+[-*] Use the café tenant$/m);
  expect(readFileSync(file)).toEqual(Buffer.from(before));

  await engine.share([memory], base);
  expect(readFileSync(file)).toEqual(Buffer.from(after));
  expect(await contents()).toEqual([]);
});

test('CLAUDE.md takes the fact when it is the only instruction file', async () => {
  const { engine, folder, memory } = await projectWith({ 'CLAUDE.md': '' }, 'Be brief.\nNo emoji.');

  await engine.share([memory], (await engine.previewShare([memory])).base);

  expect(readFileSync(join(folder, 'CLAUDE.md'), 'utf8')).toBe('- Be brief.\n  No emoji.\n');
  expect(existsSync(join(folder, 'AGENTS.md'))).toBe(false);
});

test('a file that changed since the preview is left alone, and the fact stays', async () => {
  const { engine, folder, memory, contents } = await projectWith({});
  const { file, base } = await engine.previewShare([memory]);
  writeFiles(folder, { 'AGENTS.md': 'Written meanwhile\n' });

  await expect(engine.share([memory], base)).rejects.toMatchObject({ code: 'conflict' });
  expect(readFileSync(file, 'utf8')).toBe('Written meanwhile\n');
  expect(await contents()).toHaveLength(1);
});

test('a file whose encoding cannot hold the fact is refused', async () => {
  const { engine, memory } = await projectWith({ 'AGENTS.md': latin1('Zürich\n') }, '提交信息用中文');
  await expect(engine.previewShare([memory])).rejects.toThrow('Save the file as UTF-8');
});

test('a link that leads out of the project is not written through', async () => {
  const { engine, folder, memory } = await projectWith({});
  symlinkSync(join(tempFolder({ 'other.md': 'x' }), 'other.md'), join(folder, 'AGENTS.md'));
  await expect(engine.previewShare([memory])).rejects.toThrow('is a link');
});

async function teamProject() {
  const project = await projectWith({ 'AGENTS.md': '- Be brief\n' }, 'Deploy from staging');
  const { engine, folder, edits } = project;
  const quoted = await edits.remember(
    {
      content: 'Run the linter first.\n\nIt is fast.',
      type: 'feedback',
      source: 'extracted',
      quote: 'Dana keeps skipping the linter',
      chatId: 'a-private-chat',
      tags: ['grudge'],
    },
    'project',
  );
  const personal = await project.remember('Write in English', 'personal');
  const refs = [project.memory, quoted.memory, personal.memory];
  return {
    ...project,
    refs,
    written: () => readFileSync(join(folder, 'AGENTS.md'), 'utf8'),
    moveAll: async () => engine.share(refs, (await engine.previewShare(refs)).base),
  };
}

const ALL_LISTED =
  '- Be brief\n- Deploy from staging\n- Run the linter first.\n\n  It is fast.\n- Write in English\n';

test('several memories of both scopes move with one diff, and nothing but their text goes along', async () => {
  const { engine, refs, remember, moveAll, written, contents } = await teamProject();
  await remember('The dev port is 4100');

  const { diff } = await engine.previewShare(refs);
  expect(diff.match(/^\+- /gm)).toHaveLength(3);
  await moveAll();

  expect(written()).toBe(ALL_LISTED);
  expect(await contents()).toEqual(['The dev port is 4100']);
});

test('a guarded memory is copied and keeps its guard, and moving it again adds nothing', async () => {
  const { engine, edits, refs, moveAll, written } = await teamProject();
  await edits.update(refs.slice(1, 2), { guard: { command: 'git commit --no-verify' } });

  expect((await engine.previewShare(refs)).guarded).toEqual([expect.stringContaining('Run the linter')]);
  await moveAll();
  expect((await engine.previewShare(refs)).diff).toBe('');
  await moveAll();

  expect(written()).toBe(ALL_LISTED);
  expect(engine.all().map(({ guard }) => guard)).toEqual([{ command: 'git commit --no-verify' }]);
});

test('a text that the file lists, or that both scopes hold, is listed once', async () => {
  const { refs, remember, moveAll, written, contents } = await teamProject();
  refs.push((await remember('Be brief')).memory, (await remember('Write in English')).memory);

  await moveAll();

  expect(written()).toBe(ALL_LISTED);
  expect(await contents()).toEqual([]);
});

test('of two moves at once, one writes', async () => {
  const { engine, refs, written } = await teamProject();
  const { base } = await engine.previewShare(refs);

  const results = await Promise.allSettled([engine.share(refs, base), engine.share(refs, base)]);

  expect(results.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  expect(written()).toBe(ALL_LISTED);
});

type Project = Awaited<ReturnType<typeof teamProject>>;

test.each<[string, (project: Project) => unknown]>([
  ['edited by hand', ({ memory }) => writeFileSync(memory.file, 'Deploy from main')],
  ['given a guard', ({ edits, memory }) => edits.update([memory], { guard: { command: 'deploy' } })],
  ['forgotten', ({ edits, memory }) => edits.forget([memory])],
])('nothing moves if one memory was %s since the diff, and a new diff works', async (_name, change) => {
  const project = await teamProject();
  const { engine, refs, moveAll, written, contents } = project;
  const { base } = await engine.previewShare(refs);
  await change(project);

  await expect(engine.share(refs, base)).rejects.toMatchObject({ code: 'conflict' });
  expect(written()).toBe('- Be brief\n');
  expect(await contents()).toContain('Write in English');

  await moveAll();
  expect(written()).toContain('Write in English');
});

test('a secret in one memory stops them all', async () => {
  const { engine, memory, moveAll, written } = await teamProject();
  writeFileSync(memory.file, 'Deploy with DB_PASSWORD=hunter2-not-real');
  await engine.refresh();

  await expect(moveAll()).rejects.toMatchObject({ code: 'secret' });
  expect(written()).toBe('- Be brief\n');
});
