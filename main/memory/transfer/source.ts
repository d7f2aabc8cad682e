// What the readers of every format share: opening a foreign file safely, and the limits on its size.
import { constants } from 'node:fs';
import { open } from 'node:fs/promises';
import { TacitError } from '../../../shared/errors.ts';
import type { ImportFormat } from '../../../shared/memory.ts';
import { causeOf, isMissing } from '../../platform/files.ts';
import { type DecodedText, decodeText, UNKNOWN_ENCODING } from '../../platform/text.ts';
import { MAX_MEMORIES } from '../store/checks.ts';
import type { Source } from './types.ts';

const MEGABYTE = 1024 * 1024;
const MAX_LINES = 1_000_000;
export const NOT_JSON = 'It is not valid JSON.';

export function emptySource(format: ImportFormat): Source {
  return { format, facts: [], rules: [], workLog: [], skipped: [] };
}

/** Reads the files of a folder as one source. A file that cannot be read is reported, and the others go in. */
export async function readEach(
  format: ImportFormat,
  names: readonly string[],
  read: (name: string, at: number) => Promise<Source>,
): Promise<Source> {
  const parts: Source[] = [];
  let records = 0;
  for (const [at, name] of names.entries()) {
    const part = await read(name, at).catch((error: unknown): Source => {
      if (!(error instanceof Unreadable)) throw error;
      return { ...emptySource(format), skipped: [{ record: name, reason: error.message }] };
    });
    parts.push(part);
    records += part.facts.length;
    refuseIfTooMany(records);
  }
  return {
    format: parts[0]?.format ?? format,
    facts: parts.flatMap((part) => part.facts),
    rules: parts.flatMap((part) => part.rules),
    workLog: parts.flatMap((part) => part.workLog),
    skipped: parts.flatMap((part) => part.skipped),
    warnings: parts.flatMap((part) => part.warnings ?? []),
  };
}

/** Why a file cannot be imported. Among many files it is a reason to skip one; alone it is the error. */
export class Unreadable extends TacitError {}

/** A link is followed only where the user named it: one in a repository could point at any file. */
export async function readSourceText(
  path: string,
  options: { megabytes: number; followLink: boolean },
): Promise<DecodedText> {
  const flags = constants.O_RDONLY | constants.O_NONBLOCK | (options.followLink ? 0 : constants.O_NOFOLLOW);
  const file = await open(path, flags).catch(refuseUnreadable);
  try {
    const stats = await file.stat();
    if (!stats.isFile()) throw new Unreadable('invalid-argument', 'It is not an ordinary file.');
    if (stats.size > options.megabytes * MEGABYTE) {
      throw new Unreadable('limit', `It is larger than the limit of ${options.megabytes} MB. Split it up.`);
    }
    const decoded = decodeText(await file.readFile());
    if (!decoded) throw new Unreadable('invalid-argument', 'It is not text.');
    if (decoded.isGarbled) throw new Unreadable('invalid-argument', UNKNOWN_ENCODING);
    return decoded;
  } finally {
    await file.close();
  }
}

export function refuseUnreadable(error: unknown): never {
  if (isMissing(error)) throw new Unreadable('not-found', 'There is no such file or folder. Check the path.');
  throw new Unreadable('storage', `It cannot be read: ${causeOf(error)}.`);
}

export function linesOf(text: string): string[] {
  const lines = text.split(/\r{0,2}\n|\r/, MAX_LINES + 1);
  if (lines.length > MAX_LINES) throw tooMany('lines', MAX_LINES);
  return lines;
}

export function refuseIfTooMany(records: number): void {
  if (records > 2 * MAX_MEMORIES) throw tooMany('records', 2 * MAX_MEMORIES);
}

export function tooMany(what: string, limit: number): Unreadable {
  return new Unreadable('limit', `It has more than ${limit.toLocaleString('en')} ${what}. Split it up.`);
}
