import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { renamePatientlySync, storageError } from '../../platform/files.ts';

/** Tells the user of something that went wrong outside any turn. */
export type Alert = (text: string) => void;

export function readText(file: string): string | undefined {
  try {
    return readFileSync(file, 'utf8').replace(/^\uFEFF/, '');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw storageError(file, error);
  }
}

/** Synchronous, so that these small files are written in order and none is in flight at a quit. */
export function replaceFile(file: string, text: string, { flush = false } = {}): void {
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(`${file}.tmp`, text, { mode: 0o600, flush });
    renamePatientlySync(`${file}.tmp`, file);
  } catch (error) {
    throw storageError(file, error);
  }
}

/** Keeps a copy of a file that is about to be mended, and returns its path. */
export function keepDamaged(file: string): string {
  const copy = `${file}.damaged-${Date.now()}`;
  copyFileSync(file, copy);
  return copy;
}
