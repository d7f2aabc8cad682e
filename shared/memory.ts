import type { Guard } from './guard.ts';

export const MEMORY_TYPES = ['user', 'feedback', 'project', 'reference'] as const;
export type MemoryType = (typeof MEMORY_TYPES)[number];

export const MEMORY_SCOPES = ['project', 'personal'] as const;
export type MemoryScope = (typeof MEMORY_SCOPES)[number];

/** Who made a change. `file` is a hand edit, or another program's. */
export type MemorySource = 'user' | 'extracted' | 'agent' | 'imported' | 'file';

export const MAX_MEMORY_LENGTH = 4_000;

/** Ids are unique within a scope only, so it takes both to name a memory. */
export interface MemoryRef {
  scope: MemoryScope;
  id: string;
}

/** Never changed in place: a change makes a new object with a new `version`. */
export interface Memory extends MemoryRef {
  type: MemoryType;
  title: string;
  content: string;
  /** One line for the index: the user's rewording if there is one, and never an outdated text. */
  summary: string;
  tags: string[];
  /** From 0 to 1. */
  importance: number;
  pinned: boolean;
  /** The absolute path; empty in a store that has no files. */
  file: string;
  createdAt: string;
  updatedAt: string;
  source: MemorySource;
  /** Differs whenever anything else here does. */
  version: string;
  /** The user's words that it came from. */
  quote?: string;
  chatId?: string;
  /** Typed straight into MEMORY.md, with no file of its own. */
  note?: true;
  /** Saved over MCP, or written as a file by an agent such as ZCode. */
  byAnotherAgent?: true;
  guard?: Guard;
  /** What is wrong with the guard in its file, which then stops nothing. */
  guardFault?: string;
}

export interface ScoredMemory extends Memory {
  score: number;
}

export function refOf({ scope, id }: MemoryRef): MemoryRef {
  return { scope, id };
}

export function refKey({ scope, id }: MemoryRef): string {
  return `${scope}:${id}`;
}

/** One change as a receipt holds it: by id, so that a transcript never keeps a memory's text. */
export interface MemoryChange {
  /** `removed` went to the history; `forgotten` was erased; `proposed` waits for approval. */
  action: 'saved' | 'merged' | 'updated' | 'removed' | 'forgotten' | 'proposed';
  /** Absent for `proposed` and `forgotten`: an id is made from the text. */
  ref?: MemoryRef;
  /** For `forgotten`, which has no `ref` to tell it. */
  scope?: MemoryScope;
  /** Names the history entry, the erasure or the proposal. Holds none of the text. */
  key?: string;
  /** It set the memory's guard. */
  ofGuard?: true;
}

/** What a change is about at this moment. No text once that is gone for good. */
export interface ChangeStatus {
  text?: string;
  /** For `updated`: the text that was replaced. */
  previous?: string;
  canUndo: boolean;
  /** For `proposed`: it still waits. */
  waiting: boolean;
  /** For `proposed`, if it is the agent's own finding: what it rests on. */
  evidence?: string;
  /** For `proposed`: it was accepted outside its chat. */
  accepted?: boolean;
}

/** What moving memories into the project's instruction file would do. */
export interface SharePreview {
  file: string;
  /** Empty if the file has them all already. */
  diff: string;
  /** A hash of what was shown, to notice a change before writing. */
  base: string;
  leaving: MemoryRef[];
  /** The titles of those that stay in memory too, for the sake of their guards. */
  guarded: string[];
}

export interface HistoryEntry {
  key: string;
  ref: MemoryRef;
  at: string;
  action: 'saved' | 'updated' | 'removed' | 'restored';
  source: MemorySource;
  before?: string;
  after?: string;
}

/** A change that does not rest on the user's words, or that the user wants to be asked about. */
export interface Proposal {
  key: string;
  at: string;
  action: 'add' | 'update' | 'delete';
  type: MemoryType;
  content: string;
  target?: MemoryRef;
  quote?: string;
  chatId?: string;
  /** Each time that it was said, oldest first, when it rests on earlier chats. */
  places?: { chatId: string; turnId?: string; at: string }[];
  /** Only for the agent's own finding: what it rests on. */
  evidence?: string;
  /** Why it waits, as a sentence. */
  reason: string;
}

/** A file that was skipped and left untouched. */
export interface FileProblem {
  file: string;
  reason: string;
}

/** What extraction made of one turn. `waiting` is a delay that mends itself; `failed` is final. */
export type ExtractionOutcome =
  | { state: 'done'; changes: MemoryChange[]; secretSkipped: boolean }
  | { state: 'waiting'; reason: string }
  | { state: 'failed'; reason: string };

/** How often a memory went to a model, its guard stopped a call, and the user had to say it again. */
export type MemoryCounts = Record<'given' | 'caught' | 'repeated', number>;

export interface MemoryRow extends Memory {
  lastGivenAt?: string;
  counts: MemoryCounts;
  /** Why it may be out of date. */
  outdated?: string;
  /** How the standing block carries it; `recall` means that it is sent only when it bears on a message. */
  placement: 'full' | 'line' | 'recall';
}

/** Everything that the Memories page shows beside the rows. */
export interface MemoryOverview {
  dir: string;
  counts: Record<MemoryScope, number>;
  proposals: Proposal[];
  outdated: MemoryRow[];
  /** Pairs that seem to say the opposite, and pairs that seem to say the same. The older of each is first. */
  conflicts: [Memory, Memory][];
  duplicates: [Memory, Memory][];
  problems: FileProblem[];
  damagedGuards: Memory[];
  /** `text` is the standing block, exactly as a new chat would send it. */
  prompt: { text: string; tokens: number; budget: number; leftOut: number };
}

export type SemanticStatus =
  | { state: 'off'; downloadBytes: number }
  | { state: 'downloading'; receivedBytes: number; totalBytes: number }
  | { state: 'ready'; model: string }
  | { state: 'failed'; reason: string };

export type ImportFormat = 'claude-code' | 'cursor' | 'koda' | 'a3s' | 'mcp-memory' | 'list' | 'tacit';

/** What an import did, or with a dry run would do. Secrets never appear in it. */
export interface ImportReport {
  added: string[];
  merged: string[];
  skipped: { record: string; reason: string }[];
  /** The same memory with another text here. The text here stays. */
  conflicts: { id: string; here: string; incoming: string }[];
  /** Rules, which arrive as candidates. */
  candidates: string[];
  /** What the user should check, if anything. */
  warnings?: string[];
}
