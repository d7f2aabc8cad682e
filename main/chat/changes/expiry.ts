// How long snapshots stay. Each is held by a ref under its chat's name, and the ref's file tells its age.
import { readdir, rm, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { writeAtomic } from '../../platform/files.ts';
import type { PrivateGit } from './private-git.ts';

export const KEPT_DAYS = 14;
const KEPT_MS = KEPT_DAYS * 24 * 60 * 60 * 1_000;

const refsOf = (dir: string): string => join(dir, 'refs', 'chats');
const namesIn = (dir: string): Promise<string[]> => readdir(dir).catch(() => []);

/** Where a chat notes the snapshots of its running turn, so that a crash does not lose them. */
export function openTurnFile(dir: string, chatId: string): string {
  return join(dir, 'open-turns', `${chatId}.json`);
}

export async function keepSnapshot(dir: string, chatId: string, id: string): Promise<void> {
  const [ref, now] = [join(refsOf(dir), chatId, id), new Date()];
  // A snapshot that is taken again only starts its age anew.
  await utimes(ref, now, now).catch(() => writeAtomic(ref, `${id}\n`));
}

/** With the last snapshot goes the whole directory, and so every copy of the project's files. */
export async function dropSnapshots(git: PrivateGit, now: Date, deletedChatId?: string): Promise<void> {
  const counts = { kept: 0, dropped: 0 };
  for (const chatId of await namesIn(refsOf(git.dir))) {
    for (const id of await namesIn(join(refsOf(git.dir), chatId))) {
      const ref = join(refsOf(git.dir), chatId, id);
      const stays = chatId !== deletedChatId && now.getTime() - (await stat(ref)).mtimeMs < KEPT_MS;
      if (!stays) await rm(ref);
      counts[stays ? 'kept' : 'dropped']++;
    }
  }
  if (counts.kept === 0) return rm(git.dir, { recursive: true, force: true, maxRetries: 3 });
  if (deletedChatId) await rm(openTurnFile(git.dir, deletedChatId), { force: true });
  if (counts.dropped > 0) await git.run(['prune', '--expire=now']);
}
