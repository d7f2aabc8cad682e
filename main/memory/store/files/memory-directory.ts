import type { FileProblem, Memory, MemoryScope } from '../../../../shared/memory.ts';
import { looseText } from '../../text/same-text.ts';
import { DEFAULT_IMPORTANCE } from '../checks.ts';
import { MemoryTable } from '../memory-table.ts';
import { inSlices } from '../pacing.ts';
import { checksum, holdsLostWord, labelsOf, oneLine, summaryOf, titleFor } from '../wording.ts';
import { type Fact, mayBeOutdated, typeIn } from './fact.ts';
import type { FactCache, IndexDigest } from './fact-cache.ts';
import { FactFolder } from './fact-folder.ts';
import { HistoryFile } from './history-file.ts';
import type { Block } from './index-blocks.ts';
import { IndexFile } from './index-file.ts';
import { lineWording, markOf } from './index-line.ts';

interface Observer {
  changed(before: Memory | undefined, after: Memory | undefined): void;
  entering(folder: string): void;
}

/** The memories that a directory's fact files and its index make together. It only reads. */
export class MemoryDirectory {
  readonly table = new MemoryTable();
  readonly facts: FactFolder;
  readonly index: IndexFile;
  readonly #scope: MemoryScope;
  readonly #observer: Observer | undefined;
  /** Index wordings that were seen to hold words which a hand edit then took out of the fact. */
  readonly #overtaken = new Map<string, string>();
  /** Wordings beside files with no hash, which are someone's own unless the history shows that Tacit wrote them. */
  readonly #unproven = new Map<string, string>();
  readonly #lookedUp = new Map<string, string>();
  readonly #history: HistoryFile;
  #noteIds: string[] = [];
  /** Stands in for the index until something changes, since most processes only read. */
  #digest: IndexDigest | undefined;

  constructor(dir: string, scope: MemoryScope, observer?: Observer) {
    this.#scope = scope;
    this.#observer = observer;
    this.index = new IndexFile(dir);
    this.#history = new HistoryFile(dir);
    this.facts = new FactFolder(dir, {
      entering: (folder) => observer?.entering(folder),
      changed: (id, fact, earlier) => this.#factChanged(id, fact, earlier),
    });
  }

  /** The first load. What the cache holds is used only for files whose size and times still agree. */
  async open(cache: FactCache | undefined): Promise<void> {
    this.facts.known = cache?.files;
    this.#observer?.entering('');
    this.#digest = cache?.index && this.index.hasStamp(cache.index.stamp) ? cache.index : undefined;
    await (this.#digest ? this.facts.scan() : this.load('all'));
    this.facts.known = undefined;
    if (this.facts.opened > 0) await this.readIndex();
  }

  /** Looks at the index and at these facts, or at all of them. Resolves to whether the index changed. */
  async load(ids: readonly string[] | 'all'): Promise<boolean> {
    if (ids === 'all') this.#observer?.entering('');
    if (this.#digest && ids.length === 0 && this.index.hasStamp(this.#digest.stamp)) return false;
    const indexChanged = (await this.index.load()) || this.#digest !== undefined;
    this.#digest = undefined;
    const hadFacts = this.facts.files.size > 0;
    if (ids === 'all') await this.facts.scan();
    else await inSlices(ids, (id) => this.facts.check(id));
    if (indexChanged) await (hadFacts ? this.followIndex() : this.#followNotes());
    await this.#recogniseOwnLines();
    return indexChanged;
  }

  /** Makes sure that `index` is really read, as a write needs it. */
  async readIndex(): Promise<void> {
    if (!this.#digest) return;
    await this.index.load();
    this.#digest = undefined;
    await this.followIndex();
  }

  /** Brings the memories in line with an index that has changed. */
  async followIndex(): Promise<void> {
    await inSlices(this.facts.files, ([id, { fact }]) => fact && this.#set(id, this.#memoryOf(id, fact)));
    await this.#followNotes();
    await this.#recogniseOwnLines();
  }

  problems(): FileProblem[] {
    const found = [...this.facts.problems].map(([path, reason]) => ({
      file: this.facts.pathOf(path),
      reason,
    }));
    const { path: file, problem: reason } = this.index;
    return (reason ? [...found, { file, reason }] : found).sort((a, b) => (a.file < b.file ? -1 : 1));
  }

  /** Whether the entry was made from the fact's text, now or earlier, and not worded by anyone. */
  isDerived(id: string, fact: Fact, { link, comments }: Block): boolean {
    const wording = link?.wording ?? '';
    if (wording === '' || wording === fact.description || wording === this.#overtaken.get(id)) return true;
    return (
      wording === lineWording(fact.description) ||
      checksum(wording) === fact.lineHash ||
      comments.includes(markOf(wording)) ||
      (fact.state === 'unhashed' && looseText(fact.description).startsWith(looseText(wording)))
    );
  }

  /** Whether the entry still holds what the fact's text no longer says. */
  isOutdated(id: string, fact: Fact, entry: Block): boolean {
    const wording = entry.link?.wording;
    if (!wording || wording === fact.summary || wording === lineWording(fact.summary)) return false;
    if (wording === this.#overtaken.get(id) || entry.comments.includes(markOf(wording))) return true;
    return fact.state !== 'unhashed' && this.isDerived(id, fact, entry);
  }

  #factChanged(id: string, fact: Fact | undefined, earlier: Fact | undefined): void {
    if (fact && earlier && fact.state !== 'intact' && fact.content !== earlier.content) {
      const entry = this.index.blocksFor(id)[0];
      const { title = '', wording = '' } = entry?.link ?? {};
      // Someone's own wording is not given up for the sake of the title before it.
      const label = entry && this.isDerived(id, earlier, entry) ? `${title} ${wording}` : wording;
      if (holdsLostWord(label, earlier.content, fact.content)) this.#overtaken.set(id, wording);
    }
    if (!fact) this.#overtaken.delete(id);
    this.#lookedUp.delete(id);
    this.#set(id, fact && this.#memoryOf(id, fact));
  }

  /** A file that is overwritten whole loses the hash of its line, but the history has the text that the line was cut from. */
  async #recogniseOwnLines(): Promise<void> {
    if (this.#unproven.size === 0) return;
    // The facts can be read without the history. The first write will name what is wrong with it.
    await inSlices(await this.#history.read().catch(() => []), ({ id, after }) => {
      const [wording, fact] = [this.#unproven.get(id), this.facts.files.get(id)?.fact];
      if (!fact || !wording || !after || after === fact.content) return;
      if (wording !== lineWording(summaryOf(after))) return;
      this.#overtaken.set(id, wording);
      this.#set(id, this.#memoryOf(id, fact));
    });
    for (const [id, wording] of this.#unproven) this.#lookedUp.set(id, wording);
    this.#unproven.clear();
  }

  async #followNotes(): Promise<void> {
    const { notes } = this.index;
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
    const { title, summary } = this.#digest
      ? (this.#digest.labels.get(id) ?? fact)
      : this.#labelsOf(id, fact);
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
      file: this.facts.pathOf(`${id}.md`),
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
    return memory;
  }

  #labelsOf(id: string, fact: Fact): Pick<Memory, 'title' | 'summary'> {
    const entry = this.index.blocksFor(id)[0];
    if (!entry?.link) return fact;
    const { wording } = entry.link;
    const isDerived = this.isDerived(id, fact, entry);
    if (!isDerived && fact.state === 'unhashed' && this.#lookedUp.get(id) !== wording)
      this.#unproven.set(id, wording);
    return { title: this.#titleOf(id, fact, entry), summary: isDerived ? fact.summary : oneLine(wording) };
  }

  #titleOf(id: string, fact: Fact, { link, comments }: Block): string {
    const title = link?.title.trim();
    if (!title || title === fact.title || title === id || title.endsWith('.md')) return fact.title;
    if (title === lineWording(fact.title) || comments.includes(markOf(link?.wording ?? '')))
      return fact.title;
    const isSuspect = this.#overtaken.get(id) === link?.wording || mayBeOutdated(title, fact);
    return isSuspect ? titleFor(fact.content, title) : title;
  }

  /** A note has no date of its own, and every save changes the index's. So it keeps the one first seen. */
  #noteOf(id: string, { text, heading }: Block): Memory {
    const seenAt = new Date(this.index.modifiedMs).toISOString();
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
