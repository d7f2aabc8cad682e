import { cpSync, readFileSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { TacitError } from '../../../../shared/errors.ts';
import type { Memory } from '../../../../shared/memory.ts';
import {
  ensureDir,
  isMissing,
  renamePatiently,
  replaceFile,
  syncPath,
  tempFileIn,
} from '../../../platform/files.ts';
import { onFirstUse } from '../../../platform/on-first-use.ts';
import { inSlices } from '../../../platform/pacing.ts';
import type { ErasedText } from '../../forget/erase/erased-text.ts';
import type { Backend, PutBack } from '../backend.ts';
import type { StoredMemory } from '../memory-store.ts';
import type { MemoryTable } from '../memory-table.ts';
import { summaryOf, titleOf } from '../wording.ts';
import { backupsOf, dropCopies, keepFile } from './copies.ts';
import { statIfPresent, WORK_LOG_FILE } from './disk.ts';
import { readText } from './fact-folder.ts';
import type * as FactWriting from './fact-writing.ts';
import { fileOf } from './file-names.ts';
import type { HistoryFile } from './history-file.ts';
import { type Block, blocksOf } from './index-blocks.ts';
import { entryLine, setBlocks, strikeErasedText } from './index-edits.ts';
import { noteId } from './index-file.ts';
import { restoreLines } from './index-restore.ts';
import type { MemoryDirectory } from './memory-directory.ts';
import type { StateDir } from './state-dir.ts';

const PARALLEL_SYNCS = 8;

/** Writes memories as Markdown files. Use it under the lock, and call `commit` before leaving it. */
export class FileBackend implements Backend {
  readonly table: MemoryTable;
  readonly history: HistoryFile;
  readonly #directory: MemoryDirectory;
  readonly #state: StateDir;
  readonly #unsynced = new Set<string>();

  constructor(directory: MemoryDirectory, history: HistoryFile, state: StateDir) {
    this.table = directory.table;
    this.history = history;
    this.#directory = directory;
    this.#state = state;
  }

  isTaken(id: string): boolean {
    return this.table.hasName(id) || statIfPresent(this.#pathOf(id)) !== undefined;
  }

  async create(stored: StoredMemory): Promise<Memory> {
    return this.#createFile(stored.id, await renderFact(stored), () =>
      this.#directory.index.append([this.#indexLineOf(stored)]),
    );
  }

  idAfter(current: Memory, next: StoredMemory): string | undefined {
    if (!current.note) return current.id;
    return this.#asNote(current, next) === undefined ? undefined : noteId(next.content);
  }

  async replace(current: Memory, next: StoredMemory): Promise<Memory> {
    await this.#refuseIfEdited([current]);
    const note = current.note && this.#asNote(current, next);
    const rewriteLine = (): Promise<void> => this.#setLines(current.id, this.#indexLineOf(next));
    if (note) await this.#setLines(current.id, note);
    else if (current.note) await this.#createFile(next.id, await renderFact(next), rewriteLine);
    else if (next.id === current.id && next.title === current.title && next.summary === current.summary)
      await this.#rewriteFile(current, next);
    else await this.#rewriteWithLine(current, next, rewriteLine);
    return this.#memory(next.id);
  }

  async take(memories: readonly Memory[], erased?: ErasedText, partOf?: Memory): Promise<PutBack> {
    const { index, facts } = this.#directory;
    await this.#refuseIfEdited(erased ? [] : memories);
    const [before, lines] = [[...index.lines], [...index.lines]];
    const taken = new Map<string, { blocks: Block[]; bytes?: Buffer }>();
    await inSlices(memories, ({ id, file, note }) => {
      taken.set(id, { blocks: index.blocksFor(id), bytes: note ? undefined : readFileSync(file) });
      setBlocks(index, lines, id, '');
    });
    const struck = erased ? await strikeErasedText(this.#directory, lines, erased) : [];
    if (erased) await dropCopies(this.#state, index.path, erased);
    if (partOf && !partOf.note) for (const backup of backupsOf(partOf.file)) rmSync(backup);
    await index.rewrite(lines);
    await inSlices(memories, ({ id, file, note }) => {
      this.#unsynced.add(dirname(file));
      if (note) return undefined;
      if (erased) for (const backup of backupsOf(file)) rmSync(backup);
      rmSync(file, { force: true });
      return facts.check(id);
    });
    await this.#directory.followIndex();

    return async (returning, { isLast }) => {
      const asTheyWere = [...returning].flatMap(([id, stored]) =>
        id === stored.id ? { id, ...taken.get(id) } : [],
      );
      // The index is written once for all of them, afterwards.
      await inSlices(asTheyWere, ({ id, bytes }) => bytes && this.#createFile(id, bytes, async () => {}));
      const spans = {
        removed: asTheyWere.flatMap(({ blocks = [] }) => blocks),
        struck: isLast ? struck : [],
      };
      await this.#rewriteIndex(await restoreLines(index.lines, { before, after: lines }, spans));
      // Left are those whose id was taken meanwhile, and a row whose table is gone.
      await inSlices(returning.values(), (stored) => this.table.get(stored.id) ?? this.create(stored));
    };
  }

  keepBytes({ id, file }: Memory): () => Promise<void> {
    const writeBack = keepFile(file, this.#state);
    return async () => void (await writeBack().then(() => this.#directory.load([id])));
  }

  async clearState(): Promise<() => Promise<void>> {
    const path = this.#directory.facts.pathOf(WORK_LOG_FILE);
    const writeBack = keepFile(path, this.#state);
    this.#state.clear();
    rmSync(path, { force: true });
    return async () => (statIfPresent(path) ? undefined : writeBack());
  }

  /** Flushing together lets the file system do it in one go. */
  async commit(): Promise<void> {
    if (this.#unsynced.size === 0) return;
    const paths = [...this.#unsynced.add(this.history.path)].values();
    this.#unsynced.clear();
    const flush = async (): Promise<void> => {
      for (const path of paths)
        await syncPath(path).catch((error) => isMissing(error) || Promise.reject(error));
    };
    await Promise.all(Array.from({ length: PARALLEL_SYNCS }, flush));
  }

  async #createFile(id: string, data: string | Buffer, addLine: () => Promise<void>): Promise<Memory> {
    const { facts, index } = this.#directory;
    const path = this.#pathOf(id);
    if (id.includes('/')) await this.#ensureFolder(dirname(id));
    await replaceFile(path, data, { sync: false, tempDir: this.#state.path });
    try {
      await facts.check(id);
      await addLine();
    } catch (error) {
      rmSync(path, { force: true });
      await facts.check(id);
      throw error;
    }
    this.#unsynced.add(path).add(dirname(path));
    if (!index.problem) this.#unsynced.add(index.path);
    return this.#memory(id);
  }

  async #rewriteFile(current: Memory, next: StoredMemory): Promise<void> {
    const { facts } = this.#directory;
    const isRenamed = next.id !== current.id;
    const old = readText(current.file);
    const text = await renderFact(next, { ...current, text: old ?? '' });
    const options = { sync: true, tempDir: this.#state.path, onlyIf: () => readText(current.file) === old };
    if (!(await replaceFile(current.file, text, options))) throw changedByHand(current);
    this.#unsynced.add(dirname(current.file)).add(dirname(this.#pathOf(next.id)));
    if (isRenamed) {
      await renamePatiently(current.file, this.#pathOf(next.id));
      await facts.check(current.id);
    }
    await facts.check(next.id);
  }

  /** Both or neither. The way back is a copy made beforehand, since a disk that refuses the line may be full. */
  async #rewriteWithLine(current: Memory, next: StoredMemory, setLine: () => Promise<void>): Promise<void> {
    const copy = tempFileIn(this.#state.path);
    try {
      cpSync(current.file, copy, { preserveTimestamps: true });
      await this.#rewriteFile(current, next);
      await setLine().catch(async (error) => {
        await syncPath(copy);
        await renamePatiently(copy, current.file);
        if (next.id !== current.id) rmSync(this.#pathOf(next.id));
        await this.#directory.load([current.id, next.id]);
        throw error;
      });
    } finally {
      rmSync(copy, { force: true });
    }
  }

  async #ensureFolder(folder: string): Promise<void> {
    if (dirname(folder) !== '.') await this.#ensureFolder(dirname(folder));
    const path = this.#directory.facts.pathOf(folder);
    if (statIfPresent(path)?.isSymbolicLink()) throw Object.assign(new Error(path), { code: 'ELOOP' });
    await ensureDir(path);
  }

  /** The note's new line, if a line can hold all that it is to become. */
  #asNote(current: Memory, next: StoredMemory): string | undefined {
    const { content, title, summary, type, importance } = next;
    const plain =
      !next.pinned &&
      !next.guard &&
      next.tags.length === 0 &&
      !next.quote &&
      importance === current.importance;
    const bullet = this.#directory.index.blocksFor(current.id)[0]?.bullet;
    if (!plain || type !== current.type || bullet === undefined || /[\r\n]|<!--/.test(content))
      return undefined;
    if (title !== titleOf(content) || summary !== summaryOf(content)) return undefined;
    // As a list item it cannot be read as the rest of the line above it.
    const line = (/[^\s>]/.test(bullet) || /^\P{Ll}/u.test(content) ? bullet : '- ') + content;
    const block = [...blocksOf([line])].find(Boolean);
    return block?.text === content && !block.link ? line : undefined;
  }

  /** A hand edit made since the caller looked wins over what the caller had in mind. */
  async #refuseIfEdited(memories: readonly Memory[]): Promise<void> {
    await this.#directory.load(memories.filter(({ note }) => !note).map(({ id }) => id));
    const changed = memories.find(({ id, version }) => this.table.get(id)?.version !== version);
    if (changed) throw changedByHand(changed);
  }

  async #setLines(id: string, line: string): Promise<void> {
    const { index } = this.#directory;
    // A list item in the place of a table row would split the table.
    const fits = index.blocksFor(id)[0]?.bullet !== undefined;
    const lines = [...index.lines];
    setBlocks(index, lines, id, fits ? line : '');
    await this.#rewriteIndex(fits ? lines : [...lines, line + index.lineEnding]);
  }

  async #rewriteIndex(lines: readonly string[]): Promise<void> {
    await this.#directory.index.rewrite(lines);
    this.#unsynced.add(dirname(this.#directory.index.path));
    await this.#directory.followIndex();
  }

  #indexLineOf(stored: StoredMemory): string {
    const fact = this.#directory.facts.files.get(stored.id)?.fact;
    if (!fact) throw this.#vanished(stored.id);
    return entryLine(stored, fact);
  }

  #memory(id: string): Memory {
    const memory = this.table.get(id);
    if (!memory) throw this.#vanished(id);
    return memory;
  }

  #vanished(id: string): TacitError {
    const reason =
      this.#directory.facts.problems.get(fileOf(id)) ?? 'It was deleted while it was being written.';
    return new TacitError('storage', `Could not save to ${this.#pathOf(id)}. ${reason}`);
  }

  #pathOf(id: string): string {
    return this.#directory.facts.pathOfFact(id);
  }
}

const factWriting = onFirstUse(() => import('./fact-writing.ts'));

async function renderFact(...args: Parameters<typeof FactWriting.renderFact>): Promise<string> {
  return (await factWriting()).renderFact(...args);
}

function changedByHand({ file }: Memory): TacitError {
  return new TacitError('conflict', `${file} was just changed by hand, so it was left as it is.`);
}
