import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Activity } from '../../../shared/activity.ts';
import { TacitError } from '../../../shared/errors.ts';
import { outcomeOf, usefulCommand } from '../../platform/command.ts';
import { isProjectPath } from '../../platform/command-text.ts';
import { readIfPresent, writeAtomic } from '../../platform/files.ts';
import { withLock } from '../../platform/lock.ts';
import { createQueue } from '../../platform/queue.ts';
import { findSecret, redactSecrets } from '../../platform/secrets.ts';
import { type DecodedText, decodeText, encodeText } from '../../platform/text.ts';
import { WORK_LOG_FILE } from '../store/files/disk.ts';
import { StateDir } from '../store/files/state-dir.ts';
import { type Counts, type Entry, entriesOf, type Line, parseLog, putEntry } from './log-file.ts';
import { buildPromptBlock } from './prompt-block.ts';
import { trim } from './usefulness.ts';

/** Calls take effect in the order that they were made. Reading creates nothing. */
export interface WorkLog {
  record(activity: Activity): Promise<void>;
  promptBlock(): Promise<string>;
  read(): Promise<Counts[]>;
  /** Keeps the higher of each count, so importing twice changes nothing. */
  merge(counts: readonly Counts[]): Promise<void>;
}

type Combine = (old: number, added: number) => number;

const MAX_BYTES = 1024 * 1024;

export function openWorkLog(memoryDir: string): WorkLog {
  const file = join(memoryDir, WORK_LOG_FILE);
  const state = new StateDir(memoryDir, () => false);
  const inTurn = createQueue();

  function update(counts: readonly Counts[], combine: Combine): Promise<void> {
    const added = counts.flatMap(asEntry);
    if (added.length === 0) return Promise.resolve();
    return inTurn(async () => {
      await state.prepare();
      await withLock(join(state.path, 'work-log.lock'), async () => {
        const old = await load(file);
        const lines = added.reduce((each, entry) => count(each, entry, combine), parseLog(old?.text ?? ''));
        const newest = added.length === 1 ? added[0]?.name : undefined;
        const kept = trim(trim(lines, 'commands', newest), 'files', newest);
        const text = kept.map((line) => line.text).join('');
        if (text !== old?.text) await writeAtomic(file, old ? encodeText(text, old.encoding) : text);
      });
    });
  }

  /** A log that cannot be read must not stop a chat. The next write reports why. */
  async function currentLines(): Promise<Line[]> {
    await inTurn(async () => undefined);
    return parseLog((await load(file).catch(() => undefined))?.text ?? '');
  }

  return {
    record: (activity) => update(countsOf(activity), (old, more) => old + more),
    merge: (counts) => update(counts, Math.max),
    promptBlock: async () => buildPromptBlock(await currentLines()),
    read: async () =>
      entriesOf(await currentLines()).map(({ note: _note, name, ...counts }) => ({
        ...counts,
        name: redactSecrets(name),
      })),
  };
}

async function load(file: string): Promise<DecodedText | undefined> {
  const refusal = (cause: string): TacitError =>
    new TacitError(
      'storage',
      `The work log ${file} was left untouched: ${cause}. Delete it to start a new one.`,
    );
  const stats = await lstat(file).catch(() => undefined);
  if (stats && !stats.isFile()) throw refusal('it is a link or a folder, not a file');
  if (stats && stats.size > MAX_BYTES) throw refusal('it is larger than 1 MB');
  const bytes = await readIfPresent(file);
  const decoded = bytes && decodeText(bytes);
  if (bytes && !decoded) throw refusal('it is not text');
  return decoded;
}

function countsOf(activity: Activity): Counts[] {
  if (activity.kind === 'edit') return [{ section: 'files', name: activity.path, ok: 1, failed: 0, red: 0 }];
  if (activity.kind !== 'command') return [];
  const outcome = outcomeOf(activity);
  const [ok, red] = [Number(outcome === 'ok'), Number(outcome === 'red')];
  return [{ section: 'commands', name: activity.command, ok, failed: 1 - ok, red }];
}

/** Nothing for a command that is not worth keeping, or a path that is outside the project or holds a secret. */
function asEntry({ section, name: given, ...counts }: Counts): Entry[] {
  const whole = (value: number): number => (value > 0 ? Math.min(Math.floor(value), 1e9) : 0);
  const [ok, failed] = [whole(counts.ok), whole(counts.failed)];
  const name =
    section === 'commands'
      ? usefulCommand(given)?.text
      : isProjectPath(given) && !findSecret(given) && given.trim();
  if (!name || ok + failed === 0) return [];
  return [{ section, name, ok, failed, red: Math.min(whole(counts.red), failed), note: '' }];
}

function count(lines: Line[], added: Entry, combine: Combine): Line[] {
  const old = entriesOf(lines, added.section).find(({ name }) => name === added.name);
  if (!old) return putEntry(lines, added);
  const counts = {
    ok: combine(old.ok, added.ok),
    failed: combine(old.failed, added.failed),
    red: combine(old.red, added.red),
  };
  const isSame = counts.ok === old.ok && counts.failed === old.failed && counts.red === old.red;
  return isSame ? lines : putEntry(lines, { ...old, ...counts });
}
