import { expect, test } from 'vitest';
import { chatIn } from './testing/chat.ts';

const FILES = {
  'AGENTS.md': 'Use pnpm',
  '.claude/rules/sql.md': '---\npaths:\n  - "**/*.sql"\n  - "!legacy/**"\n---\nName every constraint',
  'web/AGENTS.md': 'Style with modules',
  'web/ui/CLAUDE.md': 'No class components',
  'web/ui/a.tsx': 'export {};',
  'web/ui/b.tsx': 'export {};',
  'legacy/old.sql': 'select 1;',
};

test("a subfolder's instructions come once, with the first result from there, and leave the prompt alone", async () => {
  const chat = await chatIn(FILES);
  await chat.call('read_file', { path: 'legacy/old.sql' });
  const before = chat.provider.chat.last();
  expect(JSON.stringify(before)).not.toMatch(/Style with modules|Name every constraint/);

  const first = await chat.call('read_file', { path: 'web/ui/a.tsx' });
  await chat.call('read_file', { path: 'web/ui/b.tsx' });

  const after = chat.provider.chat.last();
  expect(first.instructions?.names).toEqual(['web/AGENTS.md', 'web/ui/CLAUDE.md']);
  expect(after.system).toBe(before.system);
  expect(JSON.stringify(after.body).match(/Style with modules|No class components/g)).toHaveLength(2);
});

test('a rule with paths comes with the first file that matches, also a new one', async () => {
  const chat = await chatIn(FILES);
  const written = await chat.call('write_file', { path: 'db/new/001.sql', content: 'select 1;' });
  expect(written.instructions?.text).toContain('Name every constraint');
});

test('instructions that a summary took away come again', async () => {
  const chat = await chatIn(FILES);
  await chat.call('list_files', { path: 'web' });
  await chat.compact();
  expect((await chat.call('list_files', { path: 'web' })).instructions?.names).toEqual(['web/AGENTS.md']);
});
