import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf, TacitError } from '../../../shared/errors.ts';
import { attempt } from '../../platform/attempt.ts';
import { readIfPresent, renamePatiently, storageError, writeAtomic } from '../../platform/files.ts';
import {
  type Fingerprint,
  fingerprintOf,
  isFingerprint,
  isReplaced,
  isUntouched,
} from '../../platform/fingerprint.ts';
import { withLock } from '../../platform/lock.ts';
import { decodeText } from '../../platform/text.ts';
import type { ProjectLocation } from './location.ts';

export const RECORD_FILE = 'project.json';
/** History can be rewritten and a remote added, so a record is taken afresh once a day. */
const RECORD_LIFE_MS = 24 * 60 * 60 * 1_000;

/** Whose memory a project directory holds. */
export interface ProjectRecord {
  folder: string;
  fingerprint: Fingerprint;
}

/** Call before memory or learning is used. An unrelated repository at the path starts with none of either. */
export async function recordProject({ dir, folder }: ProjectLocation): Promise<void> {
  const record = await readRecord(dir);
  if (!existsSync(folder) || isCurrent(record, dir, folder)) return;
  try {
    await withLock(lockOf(dir), () => renewRecord(dir, folder));
  } catch (error) {
    if (!record) throw error;
    // A full or read-only disk must not keep a project from reading its own memory.
    if (!(await isReplaced(record.fingerprint, folder))) return;
    const whose = `${dir} holds the memory of another repository that was once at ${folder}, and it must be set aside first.`;
    throw new TacitError('storage', `${whose} ${messageOf(error)}`);
  }
}

async function renewRecord(dir: string, folder: string): Promise<void> {
  const earlier = await readRecord(dir);
  const file = join(dir, RECORD_FILE);
  // A damaged record is not overwritten: it may be the only clue to which folder this memory belongs to.
  if (!earlier && existsSync(file)) await setAside(file, 'damaged');
  // What another repository left here gets out of the way, to where a relink can still find it.
  if (earlier && (await isReplaced(earlier.fingerprint, folder)) && readdirSync(dir).length > 1)
    await setAside(dir, 'set-aside');
  const record: ProjectRecord = { folder, fingerprint: await fingerprintOf(folder) };
  await writeAtomic(file, `${JSON.stringify(record, null, 2)}\n`);
}

async function setAside(path: string, suffix: 'damaged' | 'set-aside'): Promise<void> {
  await renamePatiently(path, `${path}.${suffix}-${Date.now()}`).catch((error) => {
    throw storageError(path, error);
  });
}

/** Undefined if there is none, as in a directory that ZCode made, or if it is damaged. */
export async function readRecord(dir: string): Promise<ProjectRecord | undefined> {
  const bytes = await readIfPresent(join(dir, RECORD_FILE)).catch(() => undefined);
  const { folder, fingerprint } = (bytes && attempt(() => JSON.parse(decodeText(bytes)?.text ?? ''))) ?? {};
  return typeof folder === 'string' && isFingerprint(fingerprint) ? { folder, fingerprint } : undefined;
}

export function isSetAside(dir: string): boolean {
  return /\.set-aside-\d+$/.test(dir);
}

/** One lock for all projects, since a relink changes two. */
export function lockOf(projectDir: string): string {
  return join(dirname(dirname(projectDir)), 'projects.lock');
}

function isCurrent(record: ProjectRecord | undefined, dir: string, folder: string): boolean {
  if (record?.folder !== folder || !isUntouched(record.fingerprint, folder)) return false;
  const recordedAt = statSync(join(dir, RECORD_FILE), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return record.fingerprint.git?.firstCommits?.length !== 0 && Date.now() - recordedAt < RECORD_LIFE_MS;
}
