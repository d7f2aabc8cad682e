// A look at the guards that opens no store, for a hook that runs before every tool call of another agent.
// It can only rule a call out. What it cannot rule out is for the open project to judge.

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { type GuardedCall, type GuardRule, isLive } from '../../shared/guard.ts';
import { MEMORY_SCOPES, type MemoryScope } from '../../shared/memory.ts';
import { attempt } from '../platform/attempt.ts';
import { mayStop } from './guards/match.ts';
import { locateProject, memoriesRoot, personalDir } from './project/location.ts';
import { CACHE_DIR, GUARD_CACHE, isSettled, STATE_DIR, statIfPresent } from './store/files/disk.ts';
import { idOf, isIgnored } from './store/files/file-names.ts';
import type { ProjectMemory } from './types.ts';

export { memoriesRoot };

const NO_FACTS = 'none';

/** The live guards of one directory, as they were when its files had this stamp. */
interface GuardCache {
  stamp: string;
  guarded: { guard: GuardRule }[];
}

interface Glance {
  isClear: boolean;
  /** Notes the guards for the next glance. Call it once the project has read its files. */
  keep(project: ProjectMemory): Promise<void>;
}

export async function glanceAtGuards(folder: string, root: string, calls: GuardedCall[]): Promise<Glance> {
  const dirs = { project: (await locateProject(folder, root)).memoryDir, personal: personalDir(root) };
  const outdated = new Map<MemoryScope, string | undefined>();
  let isClear = true;
  for (const scope of MEMORY_SCOPES) {
    const stamp = stampOfFacts(dirs[scope]);
    const guarded = stamp === NO_FACTS ? [] : cachedGuards(dirs[scope], stamp);
    if (!guarded) outdated.set(scope, stamp);
    for (const call of calls) isClear &&= guarded !== undefined && !(await mayStop(guarded, call, folder));
  }

  async function keep({ collections }: ProjectMemory): Promise<void> {
    for (const [scope, stamp] of outdated) {
      // A guard that was changed or forgotten meanwhile must not be written down.
      if (!stamp || stamp !== stampOfFacts(dirs[scope])) continue;
      const guarded = collections[scope]
        .all()
        .filter(isLive)
        .map(({ guard }) => ({ guard }));
      await collections[scope].state.writeCache(
        GUARD_CACHE,
        JSON.stringify({ stamp, guarded } satisfies GuardCache),
      );
    }
  }
  return { isClear, keep };
}

function cachedGuards(dir: string, stamp: string | undefined): GuardCache['guarded'] | undefined {
  const path = join(dir, STATE_DIR, CACHE_DIR, GUARD_CACHE);
  const cache: GuardCache | undefined = attempt(
    () => statIfPresent(path)?.isFile() && JSON.parse(readFileSync(path, 'utf8')),
  );
  return stamp && cache?.stamp === stamp && Array.isArray(cache.guarded) ? cache.guarded : undefined;
}

/** Differs whenever a fact's file does, which is how a hand edit holds at once. Undefined if that cannot be told. */
function stampOfFacts(dir: string): string | undefined {
  if (!statIfPresent(dir)) return NO_FACTS;
  const names: string[] = [];
  const numbers: number[] = [];
  const folders = [''];
  try {
    for (const folder of folders) {
      for (const name of readdirSync(join(dir, folder))) {
        const path = folder + name;
        const stats = isIgnored(path) ? undefined : statIfPresent(`${dir}/${path}`);
        if (stats?.isDirectory()) folders.push(`${path}/`);
        if (!stats?.isFile() || idOf(path) === undefined) continue;
        if (!isSettled(stats)) return undefined;
        names.push(path);
        numbers.push(stats.size, stats.mtimeMs, stats.ctimeMs, stats.ino);
      }
    }
  } catch {
    return undefined;
  }
  return names.length === 0 ? NO_FACTS : `${crc32(names.join('\n'))} ${crc32(new Float64Array(numbers))}`;
}
