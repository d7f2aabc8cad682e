import type { Stats } from 'node:fs';
import { lstat, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Activity } from '../../shared/activity.ts';
import { redactSecrets } from '../platform/secrets.ts';
import { decodeText } from '../platform/text.ts';
import { changedByGit, reflogPosition } from './corrections/git-moves.ts';
import { hashOf, openLastWrites } from './corrections/last-writes.ts';
import { findSwap } from './corrections/swap.ts';
import type { ObservationLog } from './observation-log.ts';
import {
  commandObservation,
  dated,
  denialObservation,
  editObservation,
  isObservable,
  MAX_FILE_LENGTH,
} from './observe.ts';

/** When an activity was reported: `now` by the clock that dates evidence, `heardAt` by the one that dates files. */
interface Moment {
  now: Date;
  heardAt: number;
}

/** File times come from a coarser clock than `Date.now()`. */
const FILE_TIME_SLACK_MS = 20;

interface Observer {
  /** Turns an activity into observations. */
  observe(activity: Activity, moment: Moment): Promise<void>;
  /** Looks at the files that the agent wrote and that have changed since, whether or not it read them again. */
  findCorrections(now: Date): Promise<void>;
}

/** `locked` runs its work under the lock, creating the directory. */
export function createObserver(options: {
  dir: string;
  folder: string;
  log: ObservationLog;
  locked(work: () => Promise<void>): Promise<void>;
}): Observer {
  const { folder, log, locked } = options;
  const lastWrites = openLastWrites(options.dir, folder);
  const withoutSecrets = (text?: string): string | undefined =>
    text !== undefined && text.length <= MAX_FILE_LENGTH ? redactSecrets(text) : undefined;

  async function keep(path: string, text: string | undefined, now: Date, displaced?: string): Promise<void> {
    if (text === undefined) await lastWrites.drop(path);
    else
      await lastWrites.put(path, text, { at: now.getTime(), mark: await reflogPosition(folder), displaced });
  }

  /**
   * Records a correction if `found` is the agent's last text with one name swapped.
   * `next` then becomes the last text, so that the correction counts once.
   */
  async function compare(
    path: string,
    found: string | undefined,
    next: string | undefined,
    now: Date,
  ): Promise<void> {
    const last = await lastWrites.get(path);
    const isNew = last && found !== undefined && hashOf(found) !== last.displaced;
    const swap = isNew ? findSwap(last.text, found) : undefined;
    const isUsers = last && swap && !(await changedByGit(folder, path, last.mark));
    const madeAt = isUsers ? await timeOfEdit(join(folder, path), last.at, now) : now;
    await keep(path, next, now, swap && !isUsers ? last?.hash : undefined);
    if (isUsers) await log.append({ kind: 'correction', ...dated(madeAt), path, ...swap });
  }

  /** What the agent's own command wrote is the agent's writing, not a correction. */
  async function followCommand(startedAt: number, { now, heardAt }: Moment): Promise<void> {
    for (const { path, changedAt, hash } of await lastWrites.list()) {
      const stats = await stat(join(folder, path)).catch(() => undefined);
      if (!stats || stats.ctimeMs === changedAt || stats.ctimeMs < startedAt - FILE_TIME_SLACK_MS) continue;
      // If it changed again after the command, nobody knows what the command left.
      await keep(path, stats.ctimeMs <= heardAt + 1 ? await textAt(path, stats) : undefined, now, hash);
    }
  }

  async function textAt(path: string, stats: Stats): Promise<string | undefined> {
    if (!stats.isFile() || stats.size > MAX_FILE_LENGTH) return undefined;
    const bytes = await readFile(join(folder, path)).catch(() => undefined);
    return withoutSecrets(bytes && decodeText(bytes)?.text);
  }

  async function findCorrections(now: Date): Promise<void> {
    for (const { path, changedAt, hash } of await lastWrites.list()) {
      // Not `stat`: a branch may have put a link to any file in its place.
      const stats = await lstat(join(folder, path)).catch(() => undefined);
      const text = stats && stats.ctimeMs !== changedAt ? await textAt(path, stats) : undefined;
      if (text !== undefined && hashOf(text) !== hash) await locked(() => compare(path, text, text, now));
    }
  }

  async function observe(activity: Activity, moment: Moment): Promise<void> {
    const { now } = moment;
    if (activity.kind === 'read') {
      const last = await lastWrites.get(activity.path);
      const text = last && withoutSecrets(activity.text);
      if (last && text !== last.text) await locked(() => compare(activity.path, text, text, now));
    } else if (activity.kind === 'edit') {
      if (!isObservable(activity.path)) return;
      const [before, after] = [withoutSecrets(activity.before), withoutSecrets(activity.after)];
      const isWhole = after !== undefined && (before !== undefined || activity.before === undefined);
      const edit = isWhole ? { ...activity, before, after } : { ...activity, before: '', after: '' };
      await locked(async () => {
        await compare(activity.path, before, after, now);
        await log.append(editObservation(edit, folder, dated(now)));
      });
    } else if (activity.kind === 'cut-off') {
      await locked(() => followCommand(activity.startedAt, moment));
    } else {
      const isCommand = activity.kind === 'command';
      const observation = isCommand
        ? commandObservation(activity, dated(now))
        : denialObservation(activity, dated(now));
      if (!observation) return;
      await locked(async () => {
        if (isCommand) await followCommand(activity.startedAt, moment);
        await log.append(observation);
      });
    }
  }

  return { observe, findCorrections };
}

/** Files corrected in one sitting are one day's evidence, whichever days the agent reads them on. */
async function timeOfEdit(file: string, notBefore: number, now: Date): Promise<Date> {
  const modified = (await stat(file).catch(() => undefined))?.mtime;
  return modified && modified.getTime() >= notBefore && modified <= now ? modified : now;
}
