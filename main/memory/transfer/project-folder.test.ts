import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder, writeFiles } from '../../platform/testing/folders.ts';
import { findImports } from './index.ts';
import { emptyProject, fileWith } from './testing/target.ts';

const added = async (path: string) => (await emptyProject().take(path, true)).added;

test('a project’s CLAUDE.md and .claude/memory are both offered, and both come in', async () => {
  const folder = tempFolder({
    'CLAUDE.md': '@docs/style.md\n\n## Do not\n- Force-push',
    'docs/style.md': '- Use tabs',
    '.claude/memory/MEMORY.md': '## Package versions\n- [Deploy](deploy.md) — how\n- Redis: 7.2\n',
    '.claude/memory/deploy.md': 'We deploy from staging',
  });
  expect(await findImports(folder, {}, tempFolder())).toEqual([
    { format: 'claude-code', path: join(folder, '.claude', 'memory') },
    { format: 'list', path: join(folder, 'CLAUDE.md') },
  ]);
  expect(await added(folder)).toEqual([
    'We deploy from staging',
    'Package versions: Redis: 7.2',
    'Do not: Force-push',
    'Use tabs',
  ]);
});

test('the other places for a CLAUDE.md come in too', async () => {
  const folder = tempFolder({ '.claude/CLAUDE.md': '- Use tabs', 'CLAUDE.local.md': '- My port is 4100' });
  expect(await added(folder)).toEqual(['Use tabs', 'My port is 4100']);
});

test('the folder that autoMemoryDirectory names is offered', async () => {
  const setting = (path: string) => JSON.stringify({ autoMemoryDirectory: path });
  const home = tempFolder({
    '.claude/settings.json': setting('~/brain'),
    'brain/a.md': 'A',
    'diary/a.md': 'B',
  });
  const folder = tempFolder({ 'notes/MEMORY.md': '- Use tabs' });
  writeFiles(folder, {
    '.claude/settings.local.json': setting('notes'),
    '.claude/settings.json': setting('~/diary'),
  });

  expect((await findImports(folder, {}, home)).map(({ path }) => path)).toEqual([
    join(home, 'brain'),
    join(folder, 'notes'),
  ]);
  expect(await added(folder)).toEqual(['Use tabs']);
});

test('each of Cursor’s rules comes in whole, with the files that it is for', async () => {
  const long = `# Errors\n${'- Wrap each error with its cause.\n'.repeat(200)}`.trim();
  const folder = tempFolder({
    '.cursor/rules/api/errors.mdc': `---\ndescription:\nglobs: *.go\nalwaysApply: true\n---\n${long}`,
    '.cursor/rules/ui.mdc':
      '---\r\ndescription: Components\r\nglobs: *.{tsx,jsx}, ui/**\r\n---\r\n- No classes\r\n',
  });
  const rules = [long, 'Components\n\nFor files that match `*.{tsx,jsx}`, `ui/**`:\n\n- No classes'];

  for (const path of ['', '.cursor', '.cursor/rules']) expect(await added(join(folder, path))).toEqual(rules);
  expect(await emptyProject().take(join(folder, '.cursor/rules/ui.mdc'))).toMatchObject({
    format: 'cursor',
    added: [rules[1]],
  });
});

test('a single fact file past 4,000 characters comes in whole', async () => {
  const text = 'The ledger is append-only. '.repeat(200).trim();
  expect(await added(fileWith('ledger.md', `---\ntype: project\n---\n${text}\n`))).toEqual([text]);
});
