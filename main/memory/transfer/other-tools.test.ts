import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commitAll, tempFolder, writeFiles } from '../../platform/testing/folders.ts';
import { findImports } from './index.ts';

const slugOf = (folder: string) => folder.replace(/[^A-Za-z0-9]/g, '-');

test('every tool’s memory of a project is found, also from a subfolder', async () => {
  const folder = tempFolder({
    '.koda/memory.md': '## Notes',
    '.a3s/memory/items/1.json': '{}',
    'memory.jsonl': '{}',
    'src/a.ts': '',
  });
  commitAll(folder);
  const claude = `.claude/projects/${slugOf(folder)}/memory`;
  const home = tempFolder({
    [`${claude}/MEMORY.md`]: '- a note',
    '.claude/projects/-other/memory/MEMORY.md': '- not ours',
  });

  expect(await findImports(join(folder, 'src'), {}, home)).toEqual([
    { format: 'claude-code', path: join(home, claude) },
    { format: 'koda', path: join(folder, '.koda') },
    { format: 'a3s', path: join(folder, '.a3s', 'memory') },
    { format: 'mcp-memory', path: join(folder, 'memory.jsonl') },
  ]);
});

test('a long path is matched by its start, under CLAUDE_CONFIG_DIR', async () => {
  const folder = join(tempFolder(), '结算', 'deep'.repeat(50));
  writeFiles(folder, { 'a.ts': '' });
  const memory = `projects/${slugOf(folder).slice(0, 200)}-1x2y3z/memory`;
  const config = tempFolder({ [`${memory}/a.md`]: 'A fact' });
  expect(await findImports(folder, { CLAUDE_CONFIG_DIR: config }, tempFolder())).toEqual([
    { format: 'claude-code', path: join(config, memory) },
  ]);
});

test('what is empty is not offered', async () => {
  expect(
    await findImports(tempFolder({ 'memory.jsonl': '', '.koda/config.toml': 'x' }), {}, tempFolder()),
  ).toEqual([]);
});
