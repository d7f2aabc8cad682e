import { readdir, stat } from 'node:fs/promises';
import { isAbsolute, join, resolve } from 'node:path';
import type { ImportFormat } from '../../../shared/memory.ts';
import { realPath, repositoryOf } from '../../platform/git.ts';

interface Found {
  format: ImportFormat;
  path: string;
}

/** Claude Code cuts a longer name here, and adds a hash of its own. */
const MAX_SLUG_LENGTH = 200;

/** What other tools remember about this project. It only looks; nothing is read or imported. */
export async function findImports(
  folder: string,
  env: Record<string, string | undefined>,
  home: string,
): Promise<Found[]> {
  const real = realPath(resolve(folder));
  const checkout = repositoryOf(real)?.mainCheckout ?? real;
  const projects = join(env.CLAUDE_CONFIG_DIR?.trim() || join(home, '.claude'), 'projects');
  const found: Found[] = [];
  const offer = async (format: ImportFormat, path: string, ...signs: string[]): Promise<void> => {
    const present = await Promise.all(signs.map((sign) => hasContent(join(path, sign))));
    if (present.includes(true) && !found.some((one) => one.path === path)) found.push({ format, path });
  };

  for (const root of new Set([checkout, real])) {
    for (const slug of await claudeSlugs(projects, root))
      await offer('claude-code', join(projects, slug, 'memory'), '');
    await offer('koda', join(root, '.koda'), 'memory.md', 'learning/rules.md');
    await offer('a3s', join(root, '.a3s', 'memory'), 'items');
    await offer('mcp-memory', join(root, 'memory.jsonl'), '');
  }
  if (env.MEMORY_FILE_PATH && isAbsolute(env.MEMORY_FILE_PATH))
    await offer('mcp-memory', env.MEMORY_FILE_PATH, '');
  return found;
}

async function claudeSlugs(projects: string, folder: string): Promise<string[]> {
  const slug = folder.normalize('NFC').replace(/[^A-Za-z0-9]/g, '-');
  if (slug.length <= MAX_SLUG_LENGTH) return [slug];
  const names = await readdir(projects).catch(() => []);
  return names.filter((name) => name.startsWith(slug.slice(0, MAX_SLUG_LENGTH))).sort();
}

async function hasContent(path: string): Promise<boolean> {
  const stats = await stat(path).catch(() => undefined);
  if (!stats?.isDirectory()) return (stats?.size ?? 0) > 0;
  return (await readdir(path).catch(() => [])).some((name) => !name.startsWith('.'));
}
