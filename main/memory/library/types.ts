import type { GuardRule } from '../../../shared/guard.ts';
import type { MemoryScope, MemorySource, MemoryType, SemanticStatus } from '../../../shared/memory.ts';
import type { MemoryStore } from '../store/memory-store.ts';

/** Always a copy: changing it changes nothing in the store. */
export interface Memory {
  id: string;
  scope: MemoryScope;
  type: MemoryType;
  title: string;
  content: string;
  tags: string[];
  /** From 0 to 1. */
  importance: number;
  pinned: boolean;
  source: MemorySource;
  /** The absolute path; empty for a memory that has no file. */
  file: string;
  /** ISO 8601. */
  createdAt: string;
  updatedAt: string;
  /** The user's words that it came from. */
  quote?: string;
  /** What code stops on its account. One that is only proposed is among the proposals, and not here. */
  guard?: GuardRule & { off?: true };
}

export interface ScoredMemory extends Memory {
  score: number;
}

export interface OpenOptions {
  /** Another memory directory, relative to the working directory. */
  dir?: string;
  /** Another backend, in place of files. */
  store?: MemoryStore;
  /** Whether to read the user's personal memories too. By default yes, except with `dir` or `store`. */
  personal?: boolean;
  /** Resolves to a model's text, for extraction. Without it, the on-device rules extract. */
  complete?: (prompt: string, options: { signal: AbortSignal }) => Promise<string> | string;
  /** Names the model behind `complete`. A queued turn goes only to a `complete` of the same name. */
  provider?: string;
  /** Hears what became of each observed turn. */
  onExtraction?: (result: ExtractionResult) => void;
  /** Recall by meaning too, downloading the model if needed. */
  semantic?: boolean;
  /** Hears of the download, and of a failure, after which recall goes by keyword. */
  onSemanticStatus?: (status: SemanticStatus) => void;
  /** How long `close` waits for running extraction. 5,000 by default. */
  closeTimeoutMs?: number;
}

/** `waiting` is a delay that mends itself; `failed` is final. */
export type ExtractionResult =
  | { state: 'done'; saved: Memory[]; secretSkipped: boolean }
  | { state: 'waiting' | 'failed'; reason: string };

export interface RememberOptions {
  /** Judged from the text when it is left out. */
  type?: MemoryType;
  tags?: readonly string[];
  importance?: number;
  scope?: MemoryScope;
  /** Stops the commands or edits that break it. It replaces the guard of a memory that holds this text already. */
  guard?: GuardRule;
}

export interface RememberResult {
  status: 'saved' | 'merged';
  memory: Memory;
}

export interface ForgetResult {
  forgotten: Memory[];
  /** What the phrase may have meant, when nothing was forgotten. */
  candidates: Memory[];
}

/** A change to memory that waits for approval. It reaches no prompt until it is accepted. */
export interface Proposal {
  key: string;
  action: 'add' | 'update' | 'delete';
  /** For a deletion, the text that would go. */
  content: string;
  /** The user's words that it rests on. Empty if there are none. */
  quote: string;
  /** Why it waits, as a sentence. */
  reason: string;
}

export interface ObservedTurn {
  user: string;
  assistant: string;
  /** The assistant's message before the user's, which the user may be confirming. */
  previous?: string;
}

/** A text, a recalled memory, or as much of one as the caller has. */
export type WorkingItem = string | (Partial<Memory> & { content: string });

export interface MemoryStats {
  longTermCount: number;
  shortTermCount: number;
  workingCount: number;
}

/** One project's memory. Every failure is a `TacitError`. */
export interface MemoryHandle {
  /** Resolves once it is durable. Identical text merges into the memory that holds it. */
  remember(content: string, options?: RememberOptions): Promise<RememberResult>;
  /** With several matches and no `all`, nothing goes. */
  forget(phraseOrId: string, options?: { all?: boolean }): Promise<ForgetResult>;
  list(): Promise<Memory[]>;
  rememberSuccess(task: string, tools?: readonly string[], result?: string): Promise<RememberResult>;
  rememberFailure(task: string, error: string | Error, tools?: readonly string[]): Promise<RememberResult>;
  /** Best first. */
  recallSimilar(query: string, limit?: number): Promise<ScoredMemory[]>;
  /** Those with any of the tags, the most important first. */
  recallByTags(tags: readonly string[], limit?: number): Promise<Memory[]>;
  /** Newest first. */
  memoryRecent(limit?: number): Promise<Memory[]>;
  addToWorking(item: WorkingItem): void;
  /** The 10 most relevant items at hand. They are not stored. */
  getWorking(): Memory[];
  clearWorking(): void;
  /** The last 100 memories saved through this handle, oldest first. */
  getShortTerm(): Memory[];
  clearShortTerm(): void;
  memoryStats(): Promise<MemoryStats>;
  /** The memory text that a chat would send for this message, to a model with a window of so many tokens. */
  context(message?: string, options?: { window?: number }): Promise<string>;
  /** Queues extraction and returns at once. Awaiting it is optional: it resolves when the turn is on disk. */
  observeTurn(turn: ObservedTurn): Promise<void>;
  /** What waits for approval, oldest first. */
  proposals(): Promise<Proposal[]>;
  /** Accepts or rejects one proposal. Fails with `not-found` if it no longer waits. */
  decide(key: string, accept: boolean): Promise<void>;
  /** Waits for running extraction. What is cut off runs at the next opening. */
  close(): Promise<void>;
}
