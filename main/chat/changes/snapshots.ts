// Snapshots of a project's files. Each is a git tree, and is known by that tree's id.
import { accessSync, constants, lstatSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { TacitError } from '../../../shared/errors.ts';
import type { FileChange } from '../../../shared/file-changes.ts';
import { contains } from '../../agent/paths.ts';
import { isMissing } from '../../platform/files.ts';
import { realPath, repositoryOf } from '../../platform/git.ts';
import { createQueue } from '../../platform/queue.ts';
import { dropSnapshots, KEPT_DAYS, keepSnapshot } from './expiry.ts';
import { PrivateGit } from './private-git.ts';

export const MAX_FILE_BYTES = 10 * 2 ** 20;
const MAX_NEW_BYTES = 2 ** 30;
const MAX_NEW_FILES = 200_000;
const EMPTY_BLOB = 'e69de29bb2d1d6434b8b29ae775ad8c2e48c5391';

export interface Snapshot {
  id: string;
  /** Files that are there, but are too large or cannot be read. */
  skipped: string[];
}

/** A file that differs between two snapshots, with the mode and blob that it has in the second. */
export type Difference = Omit<FileChange, 'by'> & { mode: string; blob: string };

/** One for a project. Its chats share the stored files, so only the first snapshot reads them all. */
export class Snapshots {
  /** By path, the last write of a file tool, so that one chat does not take another's edit for its command's. */
  readonly writes = new Map<string, { endedAt: number }>();
  readonly dir: string;
  readonly folder: string;
  readonly #git: PrivateGit;
  readonly #inTurn = createQueue();
  #prepared = false;
  /** The tree that the private index holds, when that is known. */
  #indexed?: string;

  constructor(dir: string, folder: string) {
    this.#git = new PrivateGit(dir, folder);
    this.dir = dir;
    this.folder = this.#git.folder;
  }

  /** The snapshot stays until it expires, or its chat is dropped. */
  take(chatId: string): Promise<Snapshot> {
    return this.#use(async () => {
      const skipped = await this.#updateIndex().catch(async (error: unknown) => {
        // The index is only a cache, and a damaged one must not fail every later snapshot.
        await rm(join(this.dir, 'index'), { force: true });
        this.#prepared = false;
        this.#indexed = undefined;
        throw error;
      });
      this.#indexed ??= (await this.#git.run(['write-tree'])).toString().trim();
      await keepSnapshot(this.dir, chatId, this.#indexed);
      return { id: this.#indexed, skipped };
    });
  }

  /** What the ignore rules hide at this moment. A whole folder ends in a slash. */
  ignored(): Promise<string[]> {
    return this.#use(() => this.#list(['--others', '--ignored', '--directory']));
  }

  async differences(from: string, to: string): Promise<Difference[]> {
    if (from === to) return [];
    const fields = (await this.#compare(['-z', '--raw', '--numstat', from, to])).split('\0');
    // First two fields for each file, its raw record and its path. Then one for each, with its counts.
    const count = Math.floor(fields.length / 3);
    return Array.from({ length: count }, (_, index) => {
      const [, mode = '', , blob = '', letter] = fields[index * 2]?.split(' ') ?? [];
      const [added = 0, removed = 0] = fields[count * 2 + index]?.split('\t', 2).map(Number) ?? [];
      return {
        path: fields[index * 2 + 1] ?? '',
        status: letter === 'A' ? 'added' : letter === 'D' ? 'deleted' : 'modified',
        lines: Number.isNaN(added) ? undefined : { added, removed },
        mode,
        blob,
      };
    });
  }

  /** A unified diff of one file. */
  diff(from: string, to: string, path: string): Promise<string> {
    return this.#compare(['--patch', from, to, '--', `:(literal)${path}`]);
  }

  async read(blobs: string[]): Promise<Buffer[]> {
    const input = blobs.map((blob) => `${blob}\n`).join('');
    const output = await this.#use(() => this.#git.run(['cat-file', '--batch=%(objectsize)'], input));
    let offset = 0;
    return blobs.map(() => {
      const start = output.indexOf('\n', offset) + 1;
      const size = Number(output.toString('latin1', offset, start));
      if (Number.isNaN(size)) throw expired();
      offset = start + size + 1;
      return output.subarray(start, start + size);
    });
  }

  /** Drops the snapshots that are too old, and all those of a deleted chat. */
  expire(now: Date, deletedChatId?: string): Promise<void> {
    return this.#inTurn(async () => {
      this.#prepared = false;
      this.#indexed = undefined;
      await dropSnapshots(this.#git, now, deletedChatId);
    });
  }

  async #compare(args: string[]): Promise<string> {
    const compare = (): Promise<Buffer> =>
      this.#git.run(['diff-tree', '-r', '--relative', '--no-renames', ...args]).catch((error: Error) => {
        throw /bad object|unable to read/.test(error.message) ? expired() : error;
      });
    return (await this.#use(compare)).toString();
  }

  #use<T>(work: () => Promise<T>): Promise<T> {
    return this.#inTurn(async () => {
      if (contains(this.folder, realPath(this.dir))) {
        throw new TacitError('invalid-argument', "this folder holds Tacit's own data.");
      }
      if (!this.#prepared) await this.#git.prepare();
      this.#prepared = true;
      return work();
    });
  }

  /** Returns the files that it left out. */
  async #updateIndex(): Promise<string[]> {
    const changed = (await Promise.all([this.#listChanged(), this.#trackedThoughIgnored()])).flat();
    const sizes = new Map(changed.map((path) => [path, sizeToStore(this.folder, path)]));
    const skipped = changed.filter((path) => sizes.get(path) === 'skip');
    const stored = changed.filter((path) => typeof sizes.get(path) === 'number');
    const bytes = stored.reduce((total, path) => total + Number(sizes.get(path)), 0);
    if (stored.length > MAX_NEW_FILES || bytes > MAX_NEW_BYTES) {
      throw new TacitError('limit', 'this folder is too large. List what is not source in a .gitignore.');
    }
    const dropped = changed.filter((path) => typeof sizes.get(path) !== 'number');
    await this.#editIndex(['--force-remove', '--stdin'], dropped);
    await this.#editIndex(['--add', '--remove', '--replace', '--stdin'], stored);
    return skipped;
  }

  /**
   * Git lists a repository inside the project as one folder, unless its index has a file there.
   * So each gets a placeholder, which is then listed as deleted and leaves again.
   */
  async #listChanged(): Promise<string[]> {
    const entered = new Set<string>();
    for (;;) {
      const listed = await this.#list(['--others', '--modified']);
      const nested = listed.filter((path) => path.endsWith('/') && !entered.has(path));
      if (nested.length === 0) return listed.filter((path) => !path.endsWith('/'));
      const prefix = (await this.#git.run(['rev-parse', '--show-prefix'])).toString().replace(/\n$/, '');
      const placeholders = nested.map((path) => `100644 ${EMPTY_BLOB}\t${prefix}${path}.tacit-placeholder`);
      await this.#editIndex(['--index-info'], placeholders);
      for (const path of nested) entered.add(path);
    }
  }

  /** To the user's git, a file that it tracks is not ignored, whatever pattern matches it. */
  async #trackedThoughIgnored(): Promise<string[]> {
    const top = repositoryOf(this.folder)?.worktree;
    if (!top) return [];
    const theirs = [`--git-dir=${join(top, '.git')}`, `--work-tree=${top}`, '-c', 'core.fsmonitor='];
    return this.#list(['--cached', '--ignored'], theirs).catch(() => []);
  }

  #list(which: string[], gitOptions: string[] = []): Promise<string[]> {
    return this.#git.fields([...gitOptions, 'ls-files', '-z', '--exclude-standard', ...which]);
  }

  async #editIndex(args: string[], lines: string[]): Promise<void> {
    if (lines.length === 0) return;
    this.#indexed = undefined;
    await this.#git.run(['update-index', '-z', ...args], `${lines.join('\0')}\0`);
  }
}

function sizeToStore(folder: string, path: string): number | 'gone' | 'skip' {
  const file = join(folder, path);
  try {
    // Where a folder has become a link, git refuses the paths that were in it.
    for (let dir = dirname(path); dir !== '.'; dir = dirname(dir))
      if (lstatSync(join(folder, dir)).isSymbolicLink()) return 'gone';
    const stats = lstatSync(file);
    if (stats.isSymbolicLink()) return stats.size;
    if (!stats.isFile()) return 'gone';
    accessSync(file, constants.R_OK);
    return stats.size > MAX_FILE_BYTES ? 'skip' : stats.size;
  } catch (error) {
    return isMissing(error) ? 'gone' : 'skip';
  }
}

function expired(): TacitError {
  return new TacitError(
    'not-found',
    `The snapshots of this turn are gone. They are kept for ${KEPT_DAYS} days.`,
  );
}
