// Where other tools keep what they know of a project.
import { readdir, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import * as z from 'zod';
import type { ImportFormat } from '../../../shared/memory.ts';
import { realPath, repositoryOf } from '../../platform/git.ts';
import { isProjectFile } from '../../platform/instructions/scope.ts';
import { parseJson } from '../../platform/json.ts';
import { readSourceText } from './source.ts';

export interface Place {
  format: ImportFormat;
  path: string;
}

/** Claude Code cuts a longer name here, and adds a hash of its own. */
const MAX_SLUG_LENGTH = 200;
/** A place counts if one of its `signs`, or else the place itself, has content. */
const IN_PROJECT: (Place & { signs?: string[] })[] = [
  { format: 'claude-code', path: '.claude/memory' },
  { format: 'koda', path: '.koda', signs: ['memory.md', 'learning/rules.md'] },
  { format: 'a3s', path: '.a3s/memory', signs: ['items'] },
  { format: 'mcp-memory', path: 'memory.jsonl' },
  { format: 'cursor', path: '.cursor/rules' },
  { format: 'cursor', path: '.cursorrules' },
  { format: 'list', path: 'CLAUDE.md' },
  { format: 'list', path: '.claude/CLAUDE.md' },
  { format: 'list', path: 'CLAUDE.local.md' },
];
const settingsSchema = z.object({ autoMemoryDirectory: z.string().trim().min(1) });

/** What other tools remember about this project. It only looks; nothing is imported. */
export async function findImports(
  folder: string,
  env: Record<string, string | undefined>,
  home: string,
): Promise<Place[]> {
  const real = realPath(resolve(folder));
  const config = env.CLAUDE_CONFIG_DIR?.trim() || join(home, '.claude');
  const found: Place[] = [];
  const offer = async (format: ImportFormat, path: string | undefined, sign = ''): Promise<void> => {
    if (path && (await hasContent(join(path, sign)))) found.push({ format, path });
  };

  for (const root of new Set([repositoryOf(real)?.mainCheckout ?? real, real])) {
    for (const slug of await claudeSlugs(join(config, 'projects'), root))
      await offer('claude-code', join(config, 'projects', slug, 'memory'));
    await offer('claude-code', await chosenMemoryDir(join(config, 'settings.json'), root, home));
    // A repository's settings can name any folder of the user's, so it has to look like a memory folder.
    for (const settings of projectSettings(root))
      await offer('claude-code', await chosenMemoryDir(settings, root, home), 'MEMORY.md');
    found.push(...(await placesIn(root)));
  }
  if (env.MEMORY_FILE_PATH && isAbsolute(env.MEMORY_FILE_PATH))
    await offer('mcp-memory', env.MEMORY_FILE_PATH);
  return withoutRepeats(found);
}

/** The places that lie inside the project's own folder. */
export async function placesIn(folder: string): Promise<Place[]> {
  const found: Place[] = [];
  const root = realPath(folder);
  for (const settings of projectSettings(folder)) {
    const path = await chosenMemoryDir(settings, folder, homedir());
    if (
      path &&
      isProjectFile(realPath(path), { root, folder }) &&
      realPath(path) !== root &&
      (await hasContent(path))
    )
      found.push({ format: 'claude-code', path });
  }
  for (const { format, path, signs = [''] } of IN_PROJECT) {
    const present = await Promise.all(signs.map((sign) => hasContent(join(folder, path, sign))));
    if (present.includes(true)) found.push({ format, path: join(folder, path) });
  }
  return withoutRepeats(found);
}

function withoutRepeats(places: Place[]): Place[] {
  return [...new Map(places.map((place) => [place.path, place])).values()];
}

function projectSettings(folder: string): string[] {
  return ['settings.local.json', 'settings.json'].map((name) => join(folder, '.claude', name));
}

/** Claude Code's `autoMemoryDirectory`, if this settings file has one. */
async function chosenMemoryDir(file: string, folder: string, home: string): Promise<string | undefined> {
  const { text } = await readSourceText(file, { megabytes: 1, followLink: true }).catch(() => ({ text: '' }));
  const chosen = settingsSchema.safeParse(parseJson(text)).data?.autoMemoryDirectory;
  return chosen && (/^~[\\/]/.test(chosen) ? resolve(home, chosen.slice(2)) : resolve(folder, chosen));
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
