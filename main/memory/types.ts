import type {
  ChangeStatus,
  FileProblem,
  HistoryEntry,
  Memory,
  MemoryChange,
  MemoryOverview,
  MemoryRef,
  MemoryRow,
  MemoryScope,
  MemorySource,
  MemoryType,
  Proposal,
  SemanticStatus,
  SharePreview,
} from '../../shared/memory.ts';
import type { Clock } from '../platform/clock.ts';
import type { Extraction, ExtractionHost } from './extraction/types.ts';
import type { Guards } from './guards/types.ts';
import type * as Library from './library/types.ts';
import type { Embedder, Recall, SessionMemory, StandingBlock, Touch } from './recall/types.ts';
import type { Decisions } from './review/decisions.ts';
import type { Collection, NewMemory, Patch } from './store/collection.ts';
import type { ImportTarget, Transfer } from './transfer/types.ts';
import type { WorkLog } from './work-log/work-log.ts';

export type { Transfer, WorkLog };

/** A folder's memory, as `openProject` gives it. Start an engine or the library on it to change it. */
export interface ProjectMemory {
  readonly collections: Record<MemoryScope, Collection>;
  readonly learningDir: string;
  readonly forgetSecretFile: string;
  /** Whether anything is stored for this project. */
  exists(): boolean;
  /** Notes on disk which repository this is, so that its memory can be found after a move. */
  record(): Promise<void>;
  /** Records the project and makes its memory directory. */
  create(): Promise<void>;
  list(): Promise<{ memories: Library.Memory[]; problems: FileProblem[] }>;
  search(query: string, options: SearchOptions): Promise<Library.ScoredMemory[]>;
  /** The memory text that a chat would send. No model gets it, so nothing is recorded as given. */
  preview(message: string, window: number): Promise<string>;
  /** For one hook of another agent. Each block takes its share of `window`. */
  forSession(window: number): Promise<SessionMemory>;
  /** What is wrong with the files. */
  examine(options: { fix: boolean }): Promise<(FileProblem & { fixed: boolean })[]>;
  startEngine(parts: Pick<EngineOptions, 'extraction' | 'embedder'>): Promise<Engine>;
  /** The public library's calls. The history says that `source` made their changes. */
  startLibrary(source: MemorySource): Promise<{ memory: Library.MemoryHandle; engine: Engine }>;
  workLog(): Promise<WorkLog>;
  /** For a process that only checks a call, and needs no engine. */
  guards(): Promise<Guards>;
  /** Learned rules travel with the memories, and the caller keeps those. */
  transfer(rules: ImportTarget['rules']): Promise<Transfer>;
  /** Closing an engine or a library that was started on it does this too. */
  close(): Promise<void>;
}

export interface SearchOptions extends Pick<Library.OpenOptions, 'semantic'> {
  limit: number;
  onSemanticStatus(status: SemanticStatus): void;
  onProgress(done: number, total: number): void;
}

export interface RelinkOffer {
  oldFolder: string;
  dir: string;
  memories: number;
}

export interface Relinked {
  from: string;
  to: string;
  moved: number;
}

/** All that it takes to read a project's memories. */
export interface MemoryInFolder {
  /** The checkout that memories are checked against for being outdated. */
  folder: string;
  collections: Record<MemoryScope, Collection>;
  clock: Clock;
}

export interface EngineOptions extends MemoryInFolder {
  extraction: ExtractionHost;
  /** Holds the secret that keys the records of what was forgotten. */
  forgetSecretFile: string;
  embedder?: Embedder;
}

export interface Remembered {
  status: 'saved' | 'merged';
  memory: Memory;
  change: MemoryChange;
}

/** `certain` is the one memory, or point of a memory, that a phrase names beyond doubt. Otherwise `candidates` are only offered. */
export interface ForgetMatch {
  certain?: Memory;
  /** The memory with exactly this id. It counts for programs and `/forget`, not in a sentence. */
  byId?: Memory;
  /** Those that hold all the phrase's content words. */
  matches: Memory[];
  /** What to offer, the likeliest first: matches or their points, or else the nearest by keyword or by meaning. */
  candidates: Memory[];
}

/** Every change that a person or a program can make. Each is durable when it resolves. */
export interface Edits {
  /** Refuses a secret with the reason, and ties "tomorrow" to its date. */
  remember(draft: NewMemory, scope: MemoryScope): Promise<Remembered>;
  /** With `version`, fails with `conflict` if the memory has changed since. */
  update(refs: MemoryRef[], patch: Patch, version?: string): Promise<MemoryChange[]>;
  /** Sends a memory to the history. A newer one replaces it, and takes its guard: `by`, or else the newest like it. */
  remove(ref: MemoryRef, by?: MemoryRef): Promise<MemoryChange[]>;
  move(refs: MemoryRef[], scope: MemoryScope): Promise<MemoryChange[]>;
  /** Runs `copy`, which writes memories somewhere else, and erases those that it returns. Nothing is kept out. */
  moveOut(refs: MemoryRef[], copy: () => Promise<Memory[]>): Promise<void>;
  restore(scope: MemoryScope, key: string): Promise<MemoryChange>;
  /** Erases the memories and all that was derived from them. */
  forget(refs: MemoryRef[]): Promise<MemoryChange[]>;
  /** For a phrase that no memory matches: takes it out of the queued turns and the proposals. */
  forgetWaiting(phrase: string): Promise<void>;
  /** Other machines keep their memories unless it is meant `everywhere`. Without that, the next sync asks. */
  forgetEverything(scope: MemoryScope, options?: { everywhere?: boolean }): Promise<MemoryChange[]>;
  /** Reverses changes, the last first, and all or none of them. Fails with `conflict` rather than overwrite a later change. */
  undo(changes: MemoryChange[]): Promise<void>;
  describe(changes: MemoryChange[]): Promise<ChangeStatus[]>;
}

/** One chat's view of memory, which keeps the prompt's bytes the same for as long as they are true. */
export interface PromptMemory {
  /** Refreshes from disk. Rebuilt only after a forget, a replacement, a hand edit or another window. */
  standing(window: number): Promise<StandingBlock>;
  /** Picks what to add to a message, after `standing`, and records it all as given. */
  recall(message: string, window: number): Promise<MemoryRef[]>;
  /** The few memories that name what a tool call touched, less those that the chat was `given` before. */
  touchedBy(touch: Touch, given: readonly MemoryRef[], window: number): Promise<MemoryRef[]>;
  /** The block for these memories as they are now. Those that are gone are left out. */
  render(refs: MemoryRef[], window: number): string;
}

export interface RowQuery {
  query: string;
  type?: MemoryType;
  scope?: MemoryScope;
  placement?: MemoryRow['placement'];
  sort: 'newest' | 'oldest' | 'title' | 'last-given';
  offset: number;
  limit: number;
}

/** What the Memories page asks. */
export interface Review {
  overview(window: number): Promise<MemoryOverview>;
  rows(query: RowQuery, window: number): Promise<{ rows: MemoryRow[]; total: number }>;
  history(ref?: MemoryRef): Promise<HistoryEntry[]>;
  /** "Still true" for one memory, "Keep both" for two. Fails with `conflict` if one has changed since it was shown. */
  keep(seen: (MemoryRef & { version: string })[]): Promise<void>;
  /** What waits for approval: guards, and then changes to memory, newest first. */
  proposals(): Promise<Proposal[]>;
  /** Settles a proposal from outside its chat, so that the receipt there reads as accepted. */
  decide(key: string, accept: boolean): Promise<MemoryChange[]>;
  /** What the changes of a receipt, however old, are about by now. */
  describe(changes: MemoryChange[]): Promise<ChangeStatus[]>;
}

/** One project's memory, with the personal memories beside it. The window, the command and the library share it. */
export interface Engine {
  readonly collections: Record<MemoryScope, Collection>;
  readonly edits: Edits;
  readonly recall: Recall;
  readonly extraction: Extraction;
  readonly review: Review;
  readonly guards: Guards;
  readonly decisions: Decisions;
  refresh(): Promise<void>;
  /** The project's memories, then the personal ones, as of the last refresh. */
  all(): readonly Memory[];
  get(ref: MemoryRef): Memory | undefined;
  problems(): FileProblem[];
  /** Refreshes, and finds what a phrase or an id would forget. It changes nothing. */
  findToForget(phraseOrId: string): Promise<ForgetMatch>;
  forChat(): PromptMemory;
  previewShare(refs: MemoryRef[]): Promise<SharePreview>;
  /** Moves them into the project's instruction file. Fails with `conflict` unless `base` is still the preview's. */
  share(refs: MemoryRef[], base: string): Promise<void>;
  /** Hears of any change to the memories or the proposals. */
  subscribe(listener: () => void): () => void;
  /** Waits for running extraction, this long at most. */
  close(timeoutMs: number): Promise<void>;
}
