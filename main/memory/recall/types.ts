import type { Memory, MemoryRef, ScoredMemory, SemanticStatus } from '../../../shared/memory.ts';

/** A query goes ahead of the memories that wait, and some models word the two differently. */
export type EmbeddingPurpose = 'query' | 'memory';

/** The embedding model, in a worker. One serves every project of a process. */
export interface Embedder {
  status(): SemanticStatus;
  onStatus(listener: (status: SemanticStatus) => void): () => void;
  /** Downloads the model if needed and loads it. Never rejects: a failure becomes the status. */
  start(source: { folder?: string }): Promise<void>;
  stop(): Promise<void>;
  embed(texts: string[], purpose?: EmbeddingPurpose): Promise<Float32Array[]>;
}

/** Search over a project's and the personal memories. It follows the collections, and never refreshes them. */
export interface Recall {
  /** Best first: by keyword, fused with meaning while the embedder is ready. Empty for "thanks". */
  search(query: string, limit: number): Promise<ScoredMemory[]>;
  /** Every memory that holds all of the phrase's content words. None for a phrase that has no such words. */
  matchingAll(phrase: string): Promise<Memory[]>;
  /** Memories close enough to this text that it may be an update or a duplicate of them. */
  resembling(content: string): Promise<Memory[]>;
  /** Resolves when every memory is indexed, vectors included. */
  settled(onProgress?: (done: number, total: number) => void): Promise<void>;
  /** Erases what the caches on disk hold of these memories. */
  purge(memories: readonly Memory[]): Promise<void>;
  close(): Promise<void>;
}

export interface StandingBlock {
  /** Empty when there are no memories. */
  text: string;
  /** The memories sent in full, and those sent as an index line, as they were when it was built. */
  full: readonly Memory[];
  lines: readonly Memory[];
  leftOut: number;
  tokens: number;
  budget: number;
}

export interface RecallBlock {
  text: string;
  refs: MemoryRef[];
}

/** Why a memory may be out of date, or undefined. */
export type OutdatedCheck = (memory: Memory) => string | undefined;

/** Whether the user has looked at these two, as they now read, and wants both. */
export type KeptBoth = (one: Memory, other: Memory) => boolean;

/** What a prompt warns of. */
export interface Warnings {
  outdated: OutdatedCheck;
  keptBoth?: KeptBoth;
}

/** What one tool call met. */
export interface Touch {
  /** The file that it opened, relative to the project. */
  path?: string;
  command?: string;
  /** The end of its output, if it failed. */
  error?: string;
}

/** Text for a model, and the memories that it need not be given again. */
export interface GivenBlock {
  text: string;
  memories: readonly Memory[];
}

export interface SessionMemory {
  standing(): Promise<GivenBlock>;
  /** What bears on a message, and what was saved since the session last looked, less what it `has`. */
  recall(message: string, session: { has(memory: Memory): boolean; lookedAt: string }): Promise<GivenBlock>;
}
