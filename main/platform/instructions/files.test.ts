import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commitAll, tempFolder, writeFiles } from '../testing/folders.ts';
import { readInstructionFiles } from './files.ts';
import { scopeOf } from './scope.ts';

const read = (folder: string) => readInstructionFiles(scopeOf(folder));
const namesIn = async (folder: string) => (await read(folder)).map(({ name }) => name);

test('a subfolder of a repository gets the files from the root down, and none from beside or above', async () => {
  const outer = tempFolder({
    'AGENTS.md': 'Above',
    'repo/AGENTS.md': 'Root',
    'repo/.claude/rules/git/commits.md': 'Rule',
    'repo/web/CLAUDE.md': 'Web',
    'repo/api/AGENTS.md': 'Beside',
  });
  commitAll(join(outer, 'repo'));
  expect(await namesIn(join(outer, 'repo/web'))).toEqual([
    '../AGENTS.md',
    '../.claude/rules/git/commits.md',
    'CLAUDE.md',
  ]);
});

test('a CLAUDE.md that copies or links to AGENTS.md is not sent twice', async () => {
  const linked = tempFolder({ 'AGENTS.md': 'Use pnpm' });
  symlinkSync('AGENTS.md', join(linked, 'CLAUDE.md'));
  expect(await namesIn(linked)).toEqual(['AGENTS.md']);
  expect(await namesIn(tempFolder({ 'AGENTS.md': 'Use pnpm\n', 'CLAUDE.md': 'Use pnpm\r\n' }))).toEqual([
    'AGENTS.md',
  ]);
});

test('imports are followed from the file that names them, once each, and not from code or comments', async () => {
  const folder = tempFolder({
    'CLAUDE.md':
      'See @docs/a.md.\n- @docs/__my_notes__.md\n\nAsk @lee, a@no.md, `@no.md`\n```\n@no.md\n```\n<!-- @no.md -->',
    'docs/a.md': 'Then **@b.md** and @../CLAUDE.md',
    'docs/b.md': 'Back to @./a.md',
    'docs/__my_notes__.md': 'Mine',
    'no.md': 'Not imported',
  });
  expect(await namesIn(folder)).toEqual(['CLAUDE.md', 'docs/a.md', 'docs/b.md', 'docs/__my_notes__.md']);
});

test('an import never reaches outside the project, into .git or a file of secrets', async () => {
  const outer = tempFolder({ 'diary.md': 'private', 'repo/.env': 'private' });
  const folder = join(outer, 'repo');
  commitAll(folder);
  symlinkSync('../diary.md', join(folder, 'link.md'));
  writeFiles(folder, { 'AGENTS.md': `@../diary.md @${outer}/diary.md @link.md @.env @.git/config` });

  expect((await read(folder)).slice(1)).toEqual([
    { name: '../diary.md', text: '', problem: 'links out of the project' },
    { name: '.env', text: '', problem: 'is a file of secrets' },
    { name: '.git/config', text: '', problem: 'links out of the project' },
  ]);
});

test.each([
  'paths:\n  - "src/**/*.{ts,tsx}"\n  - "**/*.css"',
  'paths:\n  - src/**/*.{ts,tsx}\n  - **/*.css',
  'paths: src/**/*.{ts,tsx}, **/*.css',
  'paths: ["src/**/*.{ts,tsx}", **/*.css]',
])('a rule is limited by %j', async (header) => {
  const [rule] = await read(tempFolder({ '.claude/rules/ui.md': `---\n${header}\n---\nNo classes` }));
  expect(rule).toMatchObject({ text: 'No classes', only: { globs: ['src/**/*.{ts,tsx}', '**/*.css'] } });
});
