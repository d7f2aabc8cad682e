import type { Guard } from '../../../shared/guard.ts';
import type {
  FileProblem,
  HistoryEntry,
  Memory,
  MemoryScope,
  MemorySource,
  MemoryType,
} from '../../../shared/memory.ts';
import type { HistoryRecord } from './history.ts';
import type { StoredMemory } from './memory-store.ts';

/** A memory before it has an id. */
export interface NewMemory {
  content: string;
  type: MemoryType;
  source: MemorySource;
  title?: string;
  tags?: string[];
  importance?: number;
  pinned?: boolean;
  quote?: string;
  chatId?: string;
  guard?: Guard;
  /** For an import or a move, which keep these. The id is a wish: it is made safe and unique. */
  id?: string;
  summary?: string;
  createdAt?: string;
  updatedAt?: string;
}

export type Patch = Partial<
  Pick<Memory, 'content' | 'type' | 'title' | 'tags' | 'importance' | 'pinned' | 'quote' | 'chatId'>
> & {
  /** Null takes the guard off. */
  guard?: Guard | null;
};

/** `key` names the history entry that the change made. */
export interface Written {
  memory: Memory;
  key: string;
}

export type Saved = ({ status: 'saved' } & Written) | { status: 'merged'; memory: Memory };

/** `needless`: it is back already, because it was said again. `blocked`: a later change stands in the way. */
export type UndoState = 'possible' | 'needless' | 'blocked';

/** What an erasure took away. It lives in this process only, so Undo ends with it. */
export interface Erasure {
  memories: readonly Memory[];
  stateOf(memory: Memory): UndoState;
  /** Puts back the files, lines and history of these, or of all. Call it inside `write`. */
  putBack(memories?: readonly Memory[]): Promise<void>;
}

/** A memory's text, divided into the points that go and the rest. */
export interface MemoryPart {
  points: string[];
  rest: string;
}

/** The history that a memory had under `formerId` in another store, and its copy in this one. */
export interface MovedHistory {
  formerId: string;
  records: readonly HistoryRecord[];
  copy: Saved;
}

/** Changes, under the store's lock. Each refuses secrets and what is past a limit. */
export interface Writer {
  /** Identical text merges into the memory that holds it, keeping the higher importance and all tags. */
  add(memory: NewMemory): Promise<Saved>;
  update(id: string, patch: Patch, source: MemorySource): Promise<Written>;
  /** Stores a memory just as another machine has it, as a new one or over `id`. It never merges. */
  receive(memory: Omit<StoredMemory, 'id'> & { id?: string }, id?: string): Promise<void>;
  /** Takes it out of use. Its text stays in the history. */
  remove(id: string, source: MemorySource): Promise<Written>;
  /** Brings back what the memory was before this history entry. */
  restore(key: string): Promise<Written>;
  /** Erases each memory's file, index line and history. Also takes the id of a removed memory. */
  erase(ids: string[]): Promise<Erasure>;
  /** The same for every memory, and all the history and state besides. */
  eraseAll(): Promise<Erasure>;
  /** Erases a memory's earlier texts, and any points, and keeps the rest. It is renamed if its id spells them. */
  erasePart(memory: Memory, part: MemoryPart): Promise<Erasure>;
  /** For a move: the records of these memories, which the other store then adopts. */
  historiesOf(ids: string[]): Promise<Map<string, HistoryRecord[]>>;
  adoptHistories(moved: readonly MovedHistory[]): Promise<void>;
}

/** The one folder of the state that a reset keeps, so that what was forgotten stays out. */
export const FORGOTTEN_FOLDER = 'forgotten';

/** What was lately said in other agents' sessions, a plain text a file. */
export const HEARD_FOLDER = 'heard';

/** Named blobs beside the memories, in `.tacit/`: the queue, proposals and caches. They go with a reset. */
export interface StateFiles {
  read(name: string): Promise<Buffer | undefined>;
  /** Atomic, and synced by default. A name may hold one `/`, and never ends in `.md`. */
  write(name: string, data: string | Uint8Array, options?: { sync: boolean }): Promise<void>;
  /** For caches: atomic, not synced, and skipped when the store is gone or read-only. */
  writeCache(name: string, data: string | Uint8Array): Promise<void>;
  remove(name: string): Promise<void>;
  /** Full names below a folder, sorted. */
  list(folder: string): Promise<string[]>;
  /** Takes a role that one process at a time may have. Resolves to its release, or undefined if it is taken. */
  claim(role: string): Promise<(() => Promise<void>) | undefined>;
}

export interface Delta {
  put: readonly Memory[];
  removed: readonly string[];
}

/** The memories of one scope. Reading creates nothing on disk; the first write creates the directory. */
export interface Collection {
  readonly scope: MemoryScope;
  /** Empty for a backend that has no files. */
  readonly dir: string;
  readonly state: StateFiles;
  /** Takes in what changed on disk. The reads below are as fresh as the last call. */
  refresh(): Promise<void>;
  /** The same array until something changes. */
  all(): readonly Memory[];
  get(id: string): Memory | undefined;
  /** The memory with this text, ignoring case, spacing and final punctuation. */
  findIdentical(content: string): Memory | undefined;
  problems(): readonly FileProblem[];
  /** Newest first. */
  history(id?: string): Promise<HistoryEntry[]>;
  /** Hears of every change: this process's, another's or a hand edit. The first load is one too. */
  subscribe(listener: (delta: Delta) => void): () => void;
  /** Takes the lock, refreshes and runs `work`. What it wrote is durable on return. Not re-entrant. */
  write<T>(work: (writer: Writer) => Promise<T>): Promise<T>;
  close(): Promise<void>;
}
