import type { FileProblem, Memory, MemoryScope } from '../../../../shared/memory.ts';
import { inSlices } from '../../../platform/pacing.ts';
import { DEFAULT_IMPORTANCE } from '../checks.ts';
import { MemoryTable } from '../memory-table.ts';
import { checksum, labelsOf } from '../wording.ts';
import { type Fact, typeIn } from './fact.ts';
import type { CachedIndex, FactCache } from './fact-cache.ts';
import { FactFolder } from './fact-folder.ts';
import { HistoryFile } from './history-file.ts';
import type { Block } from './index-blocks.ts';
import { IndexFile } from './index-file.ts';
import { IndexLabels } from './index-labels.ts';
import { NoteDates } from './note-dates.ts';
import { StateDir } from './state-dir.ts';

interface Observer {
  changed(before: Memory | undefined, after: Memory | undefined): void;
  entering(folder: string): void;
}

/** The memories that a directory's fact files and its index make together. It only reads. */
export class MemoryDirectory {
  readonly table = new MemoryTable();
  readonly labels = new IndexLabels();
  readonly facts: FactFolder;
  readonly index: IndexFile;
  readonly noteDates: NoteDates;
  readonly #scope: MemoryScope;
  readonly #observer: Observer | undefined;
  readonly #history: HistoryFile;
  #noteIds: string[] = [];
  /** Spares reading MEMORY.md until something changes, since most processes only read. */
  #cachedIndex: CachedIndex | undefined;

  constructor(dir: string, scope: MemoryScope, observer?: Observer) {
    this.#scope = scope;
    this.#observer = observer;
    this.index = new IndexFile(dir);
    this.noteDates = new NoteDates(new StateDir(dir));
    this.#history = new HistoryFile(dir);
    this.facts = new FactFolder(dir, {
      entering: (folder) => observer?.entering(folder),
      changed: (id, fact, earlier) => this.#factChanged(id, fact, earlier),
    });
  }

  /** The first load. What the cache holds is used only for files whose size and times still agree. */
  async open(cache: FactCache | undefined): Promise<void> {
    this.facts.cached = cache?.files;
    this.#observer?.entering('');
    this.#cachedIndex = cache?.index && this.index.hasStamp(cache.index.stamp) ? cache.index : undefined;
    await (this.#cachedIndex ? this.facts.scan() : this.load('all'));
    this.facts.cached = undefined;
    if (this.facts.filesRead > 0) await this.readIndex();
  }

  /** Looks at the index and at these facts, or at all of them. Resolves to whether the index changed. */
  async load(ids: readonly string[] | 'all'): Promise<boolean> {
    if (ids === 'all') this.#observer?.entering('');
    if (this.#cachedIndex && ids.length === 0 && this.index.hasStamp(this.#cachedIndex.stamp)) return false;
    const indexChanged = (await this.index.load()) || this.#cachedIndex !== undefined;
    this.#cachedIndex = undefined;
    const hadFacts = this.facts.files.size > 0;
    if (ids === 'all') await this.facts.scan();
    else await inSlices(ids, (id) => this.facts.check(id));
    if (indexChanged) await (hadFacts ? this.followIndex() : this.#followNotes());
    await this.#findStaleLines();
    return indexChanged;
  }

  /** Makes sure that `index` is really read, as a write needs it. */
  async readIndex(): Promise<void> {
    if (!this.#cachedIndex) return;
    await this.index.load();
    this.#cachedIndex = undefined;
    await this.followIndex();
  }

  /** Brings the memories in line with an index that has changed. */
  async followIndex(): Promise<void> {
    await inSlices(this.facts.files, ([id, { fact }]) => fact && this.#set(id, this.#memoryOf(id, fact)));
    await this.#followNotes();
    await this.#findStaleLines();
  }

  problems(): FileProblem[] {
    const found = [...this.facts.problems].map(([path, reason]) => ({
      file: this.facts.pathOf(path),
      reason,
    }));
    const { path: file, problem: reason } = this.index;
    return (reason ? [...found, { file, reason }] : found).sort((a, b) => (a.file < b.file ? -1 : 1));
  }

  #factChanged(id: string, fact: Fact | undefined, earlier: Fact | undefined): void {
    if (earlier) this.labels.factChanged(id, fact, earlier, this.index.blocksFor(id)[0]);
    this.#set(id, fact && this.#memoryOf(id, fact));
  }

  /** A file that is overwritten whole loses the hash of its line, but the history has the text that the line was cut from. */
  async #findStaleLines(): Promise<void> {
    if (!this.labels.needsHistory) return;
    // The facts can be read without the history. The first write will name what is wrong with it.
    await inSlices(await this.#history.read().catch(() => []), ({ id, after }) => {
      const fact = this.facts.files.get(id)?.fact;
      if (fact && after && this.labels.lookUp(id, fact, after)) this.#set(id, this.#memoryOf(id, fact));
    });
    this.labels.endLookUp();
  }

  async #followNotes(): Promise<void> {
    const { notes } = this.index;
    if ([...notes.keys()].some((id) => !this.table.get(id))) await this.noteDates.load();
    await inSlices(
      this.#noteIds,
      (id) => !notes.has(id) && this.table.get(id)?.note && this.#set(id, undefined),
    );
    await inSlices(
      notes,
      ([id, [block]]) => block && !this.table.get(id) && this.#set(id, this.#noteOf(id, block)),
    );
    this.#noteIds = [...notes.keys()];
  }

  #set(id: string, memory: Memory | undefined): void {
    const before = this.table.get(id);
    if (before?.version === memory?.version) return;
    if (memory) this.table.put(memory);
    else this.table.delete(id);
    this.#observer?.changed(before, memory);
  }

  #memoryOf(id: string, fact: Fact): Memory {
    const { title, summary } = this.#cachedIndex
      ? (this.#cachedIndex.labels.get(id) ?? fact)
      : this.labels.of(id, fact, this.index.blocksFor(id)[0]);
    const memory: Memory = {
      id,
      scope: this.#scope,
      type: fact.type,
      title,
      content: fact.content,
      summary,
      tags: fact.tags,
      importance: fact.importance,
      pinned: fact.pinned,
      file: this.facts.pathOfFact(id),
      createdAt: fact.createdAt,
      updatedAt: fact.updatedAt,
      source: fact.source,
      version:
        title === fact.title && summary === fact.summary
          ? fact.version
          : checksum(`${fact.version} ${title}\n${summary}`),
    };
    if (fact.quote) memory.quote = fact.quote;
    if (fact.chatId) memory.chatId = fact.chatId;
    if (fact.byAnotherAgent) memory.byAnotherAgent = true;
    if (fact.guard) memory.guard = fact.guard;
    if (fact.guardFault) memory.guardFault = fact.guardFault;
    return memory;
  }

  #noteOf(id: string, { text, heading }: Block): Memory {
    const seenAt = this.noteDates.dateOf(id, this.index.modifiedMs);
    return {
      id,
      scope: this.#scope,
      type: typeIn(heading) ?? 'project',
      ...labelsOf(text),
      content: text,
      tags: [],
      importance: DEFAULT_IMPORTANCE,
      pinned: false,
      file: this.index.path,
      createdAt: seenAt,
      updatedAt: seenAt,
      source: 'file',
      version: checksum(`${heading}\n${text}`),
      note: true,
    };
  }
}
