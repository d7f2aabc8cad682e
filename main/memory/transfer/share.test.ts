import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder, writeFiles } from '../../platform/testing/folders.ts';
import { openProject } from '../testing/project.ts';
import { previewShare, share } from './share.ts';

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
  const { engine, folder, memory, contents } = await projectWith({ 'AGENTS.md': before });

  const { file, diff, base } = await previewShare(folder, memory);
  expect(diff).toMatch(/^\+[-*] Use the café tenant$/m);
  expect(readFileSync(file)).toEqual(Buffer.from(before));

  await share(engine, folder, memory, base);
  expect(readFileSync(file)).toEqual(Buffer.from(after));
  expect(await contents()).toEqual([]);
});

test('CLAUDE.md takes the fact when it is the only instruction file', async () => {
  const { engine, folder, memory } = await projectWith({ 'CLAUDE.md': '' }, 'Be brief.\nNo emoji.');

  await share(engine, folder, memory, (await previewShare(folder, memory)).base);

  expect(readFileSync(join(folder, 'CLAUDE.md'), 'utf8')).toBe('- Be brief.\n  No emoji.\n');
  expect(existsSync(join(folder, 'AGENTS.md'))).toBe(false);
});

test('a file that changed since the preview is left alone, and the fact stays', async () => {
  const { engine, folder, memory, contents } = await projectWith({});
  const { file, base } = await previewShare(folder, memory);
  writeFiles(folder, { 'AGENTS.md': 'Written meanwhile\n' });

  await expect(share(engine, folder, memory, base)).rejects.toMatchObject({ code: 'conflict' });
  expect(readFileSync(file, 'utf8')).toBe('Written meanwhile\n');
  expect(await contents()).toHaveLength(1);
});

test('a file whose encoding cannot hold the fact is refused', async () => {
  const { folder, memory } = await projectWith({ 'AGENTS.md': latin1('Zürich\n') }, '提交信息用中文');
  await expect(previewShare(folder, memory)).rejects.toThrow('Save the file as UTF-8');
});

test('a link that leads out of the project is not written through', async () => {
  const { folder, memory } = await projectWith({});
  symlinkSync(join(tempFolder({ 'other.md': 'x' }), 'other.md'), join(folder, 'AGENTS.md'));
  await expect(previewShare(folder, memory)).rejects.toThrow('is a link');
});
