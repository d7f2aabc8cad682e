import { readFileSync, type Stats } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { sep } from 'node:path';
import { errorCode, isMissing } from '../../../platform/files.ts';
import { inSlices } from '../../../platform/pacing.ts';
import {
  isSettled,
  isUnchanged,
  LINK_REASON,
  type Stamp,
  stampOf,
  statIfPresent,
  unreadable,
  whyNotToOpen,
} from './disk.ts';
import { type Fact, factText, isParsedFrom, parseFact, type Reading, readFact } from './fact.ts';
import { fileOf, idOf, isIgnored, whyCopy } from './file-names.ts';

const LIMIT = { bytes: 256 * 1024, name: '256 KB' };
const AS_UTF8 = { encoding: 'utf8' } as const;
const MAX_DEPTH = 8;
const TOO_DEEP = `It is more than ${MAX_DEPTH} folders deep. Move its files further up.`;
const NOT_A_FOLDER = 'A file is in the place of this folder, or of one above it. Move that file away.';
const BAD_NAME = 'Its name is not valid UTF-8. Rename it.';

export interface FactFile {
  /** Undefined while the file is too new for its times to be trusted. */
  stamp?: Stamp;
  fact?: Fact;
}

interface Observer {
  changed(id: string, fact: Fact | undefined, earlier: Fact | undefined): void;
  /** Called before a folder is listed, so that no change falls between the listing and the watch. */
  entering(folder: string): void;
}

/** The fact files below a memory directory. Paths are relative to it, with forward slashes. */
export class FactFolder {
  readonly files = new Map<string, FactFile>();
  /** Why each skipped path was skipped. */
  readonly problems = new Map<string, string>();
  /** What an earlier process read, by id. A file whose stamp still agrees is not read again. */
  cached: Map<string, Required<FactFile>> | undefined;
  /** How many facts had to be read from their files. */
  filesRead = 0;
  readonly #dir: string;
  readonly #observer: Observer;

  constructor(dir: string, observer: Observer) {
    this.#dir = dir;
    this.#observer = observer;
  }

  pathOf(relative: string): string {
    return this.#dir + sep + (sep === '/' ? relative : relative.replaceAll('/', sep));
  }

  pathOfFact(id: string): string {
    return this.pathOf(fileOf(id));
  }

  async scan(): Promise<void> {
    const gone = this.files.size > 0 ? new Set<string>() : undefined;
    if (gone) await inSlices(this.files.keys(), (id) => gone.add(id));
    for (const path of this.problems.keys())
      if (!this.files.has(idOf(path) ?? '')) this.problems.delete(path);
    await this.#walk('', 0, gone);
    await inSlices(gone ?? [], (id) => this.#record(id, undefined, undefined));
  }

  /** Looks at one fact's file again. */
  async check(id: string): Promise<void> {
    await this.#visit(fileOf(id), undefined, undefined);
  }

  async #walk(folder: string, depth: number, gone: Set<string> | undefined): Promise<void> {
    this.#observer.entering(folder);
    let names: string[] = [];
    try {
      names = await readdir(this.pathOf(folder));
    } catch (error) {
      if (errorCode(error) === 'ENOTDIR') this.problems.set(folder, NOT_A_FOLDER);
      else if (!isMissing(error)) this.problems.set(folder, unreadable(error));
    }
    await inSlices(names, (name) => this.#visit(folder ? `${folder}/${name}` : name, depth, gone));
  }

  /** `depth` is given during a scan. A check of one file has none, and enters no folder. */
  #visit(path: string, depth: number | undefined, gone: Set<string> | undefined): unknown {
    if (isIgnored(path)) return undefined;
    const id = idOf(path);
    if (id !== undefined) gone?.delete(id);
    try {
      const stats = statIfPresent(this.pathOf(path));
      if (!stats && depth !== undefined && path.includes('\ufffd')) return this.problems.set(path, BAD_NAME);
      if (id !== undefined && stats && !stats.isDirectory()) return this.#read(id, stats);
      if (id !== undefined) this.#record(id, undefined, undefined);
      if (stats?.isSymbolicLink()) return this.problems.set(path, LINK_REASON);
      if (!stats?.isDirectory() || depth === undefined) return undefined;
      return depth < MAX_DEPTH ? this.#walk(path, depth + 1, gone) : this.problems.set(path, TOO_DEEP);
    } catch (error) {
      if (id !== undefined) this.#record(id, isMissing(error) ? undefined : {}, unreadable(error));
      return undefined;
    }
  }

  #read(id: string, stats: Stats): void | Promise<void> {
    const known = this.files.get(id);
    if (isUnchanged(known?.stamp, stats)) return;
    const cached = this.cached?.get(id);
    if (cached && isUnchanged(cached.stamp, stats)) return this.#record(id, cached, undefined);

    const stamp = isSettled(stats) ? stampOf(stats) : undefined;
    const record = (read: Reading): void => {
      const reading =
        (typeof read === 'object' && read.state === 'unhashed' && whyCopy(fileOf(id), read.content)) || read;
      if (typeof reading === 'object') this.filesRead++;
      if (typeof reading === 'string') this.#record(id, { stamp }, reading);
      else this.#record(id, { stamp, fact: reading }, undefined);
    };
    const reading =
      whyNotToOpen(stats, LIMIT) ?? readFactFile(this.pathOfFact(id), stats.mtimeMs, known?.fact);
    return reading instanceof Promise ? reading.then(record) : record(reading);
  }

  #record(id: string, file: FactFile | undefined, problem: string | undefined): void {
    const earlier = this.files.get(id)?.fact;
    if (file) this.files.set(id, file);
    else this.files.delete(id);
    if (file && problem) this.problems.set(fileOf(id), problem);
    else if (this.problems.size > 0) this.problems.delete(fileOf(id));
    if (file?.fact?.version !== earlier?.version) this.#observer.changed(id, file?.fact, earlier);
  }
}

export function readText(path: string): string | undefined {
  return readPlainUtf8(path) ?? factText(readFileSync(path));
}

function readFactFile(path: string, modifiedMs: number, known?: Fact): Reading | Promise<Reading> {
  const text = readPlainUtf8(path);
  if (text === undefined) return readFact(readFileSync(path), modifiedMs);
  // Each saved file is read a second time, once its times can be trusted.
  return known && isParsedFrom(known, text) ? known : parseFact(text, modifiedMs);
}

/** Reading as UTF-8 takes Node's fast path. Undefined at any sign that the bytes need a closer look. */
function readPlainUtf8(path: string): string | undefined {
  const text = readFileSync(path, AS_UTF8);
  return text.startsWith('---\n') && !text.includes('\ufffd') ? text : undefined;
}
