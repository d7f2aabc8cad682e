// Plans and makes the change to one of another agent's settings files.
import { accessSync, constants, existsSync, lstatSync, readFileSync, rmSync } from 'node:fs';
import { rmdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { messageOf, TacitError } from '../../../shared/errors.ts';
import {
  ensureDir,
  readIfPresent,
  replaceFile,
  requireLinkTarget,
  storageError,
} from '../../platform/files.ts';
import { realPath } from '../../platform/git.ts';
import type { ChangedFile } from '../records.ts';
import type { Entries, Launch } from './entries.ts';

/** Null stands for no file. */
export interface FileEdit {
  file: ChangedFile;
  before: string | null;
  after: string | null;
}

/** Runs `use` on a file's text, less its byte order mark. What `use` throws becomes a refusal of the file. */
export async function withSettings<T>(
  path: string,
  use: (text: string | null, mark: string) => T,
): Promise<T> {
  requireLinkTarget(path);
  const bytes = await readIfPresent(path);
  try {
    const text = bytes?.toString();
    if (bytes && !bytes.equals(Buffer.from(text ?? ''))) throw new Error('it is not UTF-8');
    const mark = text?.startsWith('\ufeff') ? '\ufeff' : '';
    return use(text?.slice(mark.length) ?? null, mark);
  } catch (cause) {
    const message = `Tacit cannot use ${path}: ${messageOf(cause)}. Mend it and try again. Nothing was changed.`;
    throw new TacitError('invalid-argument', message, { cause });
  }
}

function without(text: string | null, entries: Entries, known: ChangedFile): string | null {
  const { path, blank, empties } = known;
  if (!text?.trim() || entries.read(text).length === 0) return text;
  const rest = entries.remove(text, empties);
  // A file that Tacit made may have moved into the user's dotfiles since, and their link must still lead somewhere.
  if (blank === null && lstatSync(path).isSymbolicLink()) return rest;
  return blank !== undefined && rest.trim() === entries.empty.trim() ? blank : rest;
}

/** With `launch` the file gets Tacit's entries, and without it loses them. `known` is from the last connecting. */
export function planEdit(known: ChangedFile, entries: Entries, launch?: Launch): Promise<FileEdit> {
  const { path } = known;
  return withSettings(path, (text, mark) => {
    const edit = (file: ChangedFile, after: string | null): FileEdit => ({
      file,
      before: text === null ? null : mark + text,
      after: after === null ? null : mark + after,
    });
    const bare = without(text, entries, known);
    if (!launch) return edit(known, bare);
    const added = entries.add(bare?.trim() ? bare : entries.empty, launch);
    const isSame = text?.trim() && isDeepStrictEqual(entries.read(text), entries.read(added.text));
    const madeFolder = known.madeFolder || !existsSync(dirname(path));
    const file = { path, blank: bare?.trim() ? undefined : bare, madeFolder, empties: added.empties };
    return edit(file, isSame ? text : added.text);
  });
}

/** Changes every file or none. */
export async function applyEdits([edit, ...rest]: FileEdit[]): Promise<void> {
  if (!edit) return;
  await applyEdit(edit);
  await applyEdits(rest).catch(async (error) => {
    await applyEdit({ file: edit.file, before: edit.after, after: edit.before });
    throw error;
  });
}

/**
 * Writes through a link and keeps the mode. The agent rewrites these files as it runs, so a newer text stops it,
 * unless that is the very text which another Tacit has just written.
 */
async function applyEdit({ file, before, after }: FileEdit): Promise<void> {
  if (before === after) return;
  const path = realPath(file.path);
  const holds = (text: string | null): boolean =>
    (existsSync(path) ? readFileSync(path, 'utf8') : null) === text;
  try {
    if (existsSync(path)) accessSync(path, constants.W_OK);
    if (after !== null) {
      await ensureDir(dirname(path));
      const onlyIf = (): boolean => holds(before);
      if (await replaceFile(path, after, { sync: true, tempDir: dirname(path), onlyIf })) return;
    } else if (holds(before)) {
      rmSync(path, { force: true });
      // This fails, as it should, for a folder that has other files by now or has become a link.
      if (file.madeFolder) await rmdir(dirname(file.path)).catch(() => undefined);
    }
    if (!holds(after))
      throw new TacitError('conflict', `${file.path} changed just now, so Tacit left it alone. Try again.`);
  } catch (error) {
    throw storageError(file.path, error);
  }
}
