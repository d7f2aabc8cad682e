import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { attempt } from '../../platform/attempt.ts';
import { realPath, repositoryOf } from '../../platform/git.ts';
import { decodeText } from '../../platform/text.ts';

export interface ProjectLocation {
  dir: string;
  memoryDir: string;
  learningDir: string;
  /** The folder that the directory is named after: for a worktree or a subfolder, the main checkout. */
  folder: string;
}

/** The `…/cli/memories` directory, found as ZCode finds it. */
export function memoriesRoot(env: Record<string, string | undefined>, home: string): string {
  const chosen = env.ZCODE_STORAGE_DIR?.trim() || configuredRoot(home) || join(home, '.zcode');
  const root = resolve(/^~($|[\\/])/.test(chosen) ? join(home, chosen.slice(1)) : chosen);
  return join(root, basename(root) === 'cli' ? '' : 'cli', 'memories');
}

export function personalDir(root: string): string {
  return join(root, 'personal', 'memory');
}

/** The memory directories of the projects that share this personal one. */
export function projectsSharing(personal: string): string[] {
  const projects = join(personal, '..', '..', 'projects');
  if (!personal || !existsSync(projects)) return [];
  return readdirSync(projects).map((name) => join(projects, name, 'memory'));
}

/** Only reads. */
export async function locateProject(folder: string, root: string): Promise<ProjectLocation> {
  const given = resolve(folder);
  const real = realPath(given);
  const checkout = repositoryOf(real)?.mainCheckout ?? real;
  const known = [given, real].map((path) => locationOf(path, root)).find(({ dir }) => existsSync(dir));
  return known ?? locationOf(checkout, root);
}

/** Where exactly this path's memory would be, under ZCode's name for it. */
export function locationOf(folder: string, root: string): ProjectLocation {
  const key = process.platform === 'win32' ? folder.toLowerCase() : folder;
  const hash = createHash('sha256').update(key).digest('hex').slice(0, 16);
  const slug = basename(folder)
    .toLowerCase()
    .replace(/[^a-z0-9._-]+/g, '-')
    .replace(/^-+|-+$/g, '')
    .slice(0, 48);
  return locationAt(join(root, 'projects', `${slug || 'project'}-${hash}`), folder);
}

export function locationAt(dir: string, folder: string): ProjectLocation {
  return { dir, memoryDir: join(dir, 'memory'), learningDir: join(dir, 'learning'), folder };
}

/** The file is ZCode's, and is most often absent or silent on storage. */
function configuredRoot(home: string): string | undefined {
  const file = join(home, '.zcode', 'cli', 'config.json');
  const dir: string | undefined = attempt(() =>
    JSON.parse(decodeText(readFileSync(file))?.text ?? '').storage.dir.trim(),
  );
  // A relative path must not follow the working directory into a repository.
  return !dir || dir.startsWith('~') ? dir : resolve(home, dir);
}
