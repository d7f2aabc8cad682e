// The user's own files: read as text, and replaced without changing anything else about them.

import { randomUUID } from 'node:crypto';
import { constants, type Stats } from 'node:fs';
import { access, mkdir, open, readFile, rename, rm, stat, truncate, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { TacitError } from '../../shared/errors.ts';
import { imageHeader } from '../../shared/images.ts';
import { errorCode, isMissing } from '../platform/files.ts';
import { type DecodedText, decodeText } from '../platform/text.ts';
import type { ChatImages } from './images.ts';
import type { Place } from './paths.ts';

const MAX_FILE_MB = 16;

export type TextFile = DecodedText & { bytes: Buffer };

/** Undefined when nothing is there. Throws for what is there but is not a text file. */
export async function readTextFile(place: Place): Promise<TextFile | undefined> {
  const bytes = await readBytes(place);
  return bytes && asText(bytes, place);
}

/** The same, except that an image is kept with the chat, and its id returned. */
export async function readTextOrImage(
  place: Place,
  images: ChatImages,
): Promise<TextFile | { image: string } | undefined> {
  const bytes = await readBytes(place);
  if (bytes && imageHeader(bytes) && !decodeText(bytes))
    return { image: await images.keep(bytes, place.shown) };
  return bytes && asText(bytes, place);
}

async function readBytes({ real, shown }: Place): Promise<Buffer | undefined> {
  const stats = await statIfPresent(real);
  if (!stats) return undefined;
  if (stats.isDirectory()) throw new TacitError('invalid-argument', `${shown} is a folder, not a file.`);
  // Reading a pipe or a device may never end.
  if (!stats.isFile()) throw new TacitError('invalid-argument', `${shown} is not a regular file.`);
  if (stats.size > MAX_FILE_MB * 1024 * 1024) {
    throw new TacitError('limit', `${shown} is larger than ${MAX_FILE_MB} MB. Search it, or use a command.`);
  }
  return readFile(real);
}

function asText(bytes: Buffer, { shown }: Place): TextFile {
  const decoded = decodeText(bytes);
  if (!decoded) throw new TacitError('invalid-argument', `${shown} is a binary file.`);
  return { ...decoded, bytes };
}

export async function statIfPresent(path: string): Promise<Stats | undefined> {
  try {
    return await stat(path);
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

/** A new file gets the usual permissions. An old one keeps its mode, its owner and its hard links. */
export async function saveFile(path: string, bytes: Buffer): Promise<void> {
  const old = await statIfPresent(path);
  if (!old) {
    await mkdir(dirname(path), { recursive: true });
    return writeFile(path, bytes, { flag: 'wx' });
  }

  // A rename would get past a read-only mode.
  await access(path, constants.W_OK);
  // A rename would leave the file's other names with the old text.
  if (old.nlink > 1) return overwrite(path, bytes);
  const temporary = join(dirname(path), `.tacit-${randomUUID()}.tmp`);
  try {
    await writeLike(old, temporary, bytes);
    await rename(temporary, path);
  } catch (error) {
    // The file is writable but cannot be replaced: it is another user's, mounted, or held open on Windows.
    if (!/^(EACCES|EPERM|EBUSY)$/.test(errorCode(error) ?? '')) throw error;
    await overwrite(path, bytes);
  } finally {
    await rm(temporary, { force: true });
  }
}

/** A write in place can fail halfway, as on a full disk. The old text is then put back, into the room that it had. */
async function overwrite(path: string, bytes: Buffer): Promise<void> {
  const old = await readFile(path);
  const write = async (content: Buffer): Promise<void> => {
    await writeFile(path, content, { flag: 'r+' });
    await truncate(path, content.length);
  };
  await write(bytes).catch(async (error: unknown) => {
    await write(old);
    throw error;
  });
}

async function writeLike(old: Stats, path: string, bytes: Buffer): Promise<void> {
  const file = await open(path, 'wx', 0o600);
  try {
    await file.writeFile(bytes);
    await file.chown(old.uid, old.gid);
    await file.chmod(old.mode);
    await file.sync();
  } finally {
    await file.close();
  }
}

export function withUnixLines(text: string): string {
  return text.replaceAll('\r\n', '\n');
}
