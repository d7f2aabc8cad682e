import { existsSync, readFileSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { readIfPresent, replaceFile } from '../../../platform/files.ts';
import type { ErasedText } from '../../forget/erase/erased-text.ts';
import { GUARD_CACHE, statIfPresent } from './disk.ts';
import { FACT_CACHE } from './fact-cache.ts';
import type { StateDir } from './state-dir.ts';

/** Deletes the disposable files that may hold an erased text. */
export async function dropCopies(state: StateDir, indexPath: string, erased: ErasedText): Promise<void> {
  for (const path of state.leftovers()) rmSync(path, { force: true });
  await state.remove(FACT_CACHE);
  await state.remove(GUARD_CACHE);
  for (const path of [...state.caches(), ...backupsOf(indexPath)]) {
    if (await holdsErasedText(path, erased)) rmSync(path, { force: true });
  }
}

/** Holds a file's bytes in this process, for Undo. The result writes them back, if there was such a file. */
export function keepFile(path: string, state: StateDir): () => Promise<void> {
  const bytes = statIfPresent(path)?.isFile() ? readFileSync(path) : undefined;
  return async () => {
    if (bytes) await replaceFile(path, bytes, { sync: true, tempDir: state.path });
  };
}

/** The copies that editors leave beside a file by themselves. */
export function backupsOf(file: string): string[] {
  const swap = join(dirname(file), `.${basename(file)}.swp`);
  return [`${file}~`, `${file}.bak`, swap].filter(
    (path) => existsSync(path) && statIfPresent(path)?.isFile(),
  );
}

/** A cache may be binary or JSON, in which quotes and line breaks are escaped. */
async function holdsErasedText(path: string, erased: ErasedText): Promise<boolean> {
  const bytes = (await readIfPresent(path)) ?? Buffer.alloc(0);
  const [step, overlap] = [32_768, 16_384];
  for (let from = 0; from < bytes.length; from += step) {
    const text = bytes.toString('utf8', from, from + step + overlap);
    if (erased.isIn(text) || erased.isIn(text.replace(/\\[nrt]/g, ' ').replace(/\\(.)/g, '$1'))) return true;
    await setImmediate();
  }
  return false;
}
