import { createHash } from 'node:crypto';
import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { readIfPresent, writeAtomic } from '../../platform/files.ts';
import { readJson } from '../json-file.ts';

const MAX_FILES = 200;
const INDEX = 'index.json';

const lastWriteSchema = z.object({
  folder: z.string(),
  path: z.string(),
  /** When the copy was taken. */
  at: z.number(),
  /** The file's change time then. */
  changedAt: z.number(),
  /** HEAD's position in the reflog then, to tell later whether git has changed the file. */
  mark: z.string(),
  /** The copy's hash. A crash can leave a copy that does not match it, and that one is ignored. */
  hash: z.string(),
  /** The hash of the text that git or a command replaced. If that comes back, as a stash does, it is no correction. */
  displaced: z.string().optional(),
});
type LastWrite = z.infer<typeof lastWriteSchema>;

/** Copies of what the agent wrote, one set for each checkout. Write under the lock. */
interface LastWrites {
  list(): Promise<LastWrite[]>;
  get(path: string): Promise<(LastWrite & { text: string }) | undefined>;
  put(path: string, text: string, taken: Pick<LastWrite, 'at' | 'mark' | 'displaced'>): Promise<void>;
  drop(path: string): Promise<void>;
}

export function openLastWrites(learningDir: string, folder: string): LastWrites {
  const dir = join(learningDir, 'last_writes');
  const nameOf = (write: { folder: string; path: string }): string =>
    `${hashOf(`${write.folder}\0${write.path}`)}.txt`;
  const readIndex = async (): Promise<LastWrite[]> =>
    (await readJson(join(dir, INDEX), z.array(lastWriteSchema))) ?? [];
  const list = async (): Promise<LastWrite[]> =>
    (await readIndex()).filter((write) => write.folder === folder);

  async function replace(path: string, added: LastWrite[]): Promise<void> {
    const others = (await readIndex()).filter((write) => write.folder !== folder || write.path !== path);
    const kept = [...others, ...added].slice(-MAX_FILES);
    await writeAtomic(join(dir, INDEX), JSON.stringify(kept), { sync: false });
    const names = new Set([INDEX, ...kept.map(nameOf)]);
    for (const name of await readdir(dir))
      if (!names.has(name)) await rm(join(dir, name), { force: true, recursive: true });
  }

  return {
    list,
    async get(path) {
      const write = (await list()).find((each) => each.path === path);
      const text = write && (await readIfPresent(join(dir, nameOf(write))))?.toString();
      return write && text !== undefined && hashOf(text) === write.hash ? { ...write, text } : undefined;
    },
    async put(path, text, taken) {
      const changedAt = (await stat(join(folder, path)).catch(() => undefined))?.ctimeMs ?? 0;
      await writeAtomic(join(dir, nameOf({ folder, path })), text, { sync: false });
      await replace(path, [{ folder, path, ...taken, changedAt, hash: hashOf(text) }]);
    },
    async drop(path) {
      if ((await list()).some((write) => write.path === path)) await replace(path, []);
    },
  };
}

export function hashOf(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 24);
}
