import type {
  ExtractionOutcome,
  Memory,
  MemoryChange,
  MemoryType,
  Proposal,
} from '../../../shared/memory.ts';
import type { Forgets } from '../forget/keep-out/records.ts';
import type { PurgeReason } from '../forget/keep-out/waiting.ts';
import type { EarlierChats } from './catch-up/types.ts';

/** A model, as memory knows it: text in, text out. */
export type Complete = (prompt: string, options: { signal: AbortSignal }) => Promise<string>;

/** A finished turn. */
export interface Turn {
  user: string;
  assistant: string;
  /** The assistant's message before the user's, which the user may be confirming. */
  previous?: string;
  /** The user's earlier, unpaused messages in the chat, oldest first. They can vouch for a name, never for a quote. */
  earlier?: string[];
  /** The tool call that the user denied, if `user` is their reason. It is context, and never a quote. */
  denied?: string;
  /** When the user sent it. It cannot bring back what was forgotten after that. */
  startedAt: string;
  /** Names the one provider that may receive it. Absent, the on-device rules take it. */
  provider?: string;
  chatId?: string;
  turnId?: string;
}

/** What extraction needs from the program around it. Asked each time, since settings change. */
export interface ExtractionHost {
  /** The model behind a turn's `provider`. Undefined while that provider is not connected here. */
  model(provider: string): Complete | undefined;
  /** The text of the instruction files, which memory does not repeat. */
  instructions(): Promise<string>;
  /** Every change waits for approval. */
  askFirst(): boolean;
  timeoutMs(): number;
  report(turn: Pick<Turn, 'chatId' | 'turnId'>, outcome: ExtractionOutcome): void;
  /** The on-device rules take a turn of another agent, because its model was out of reach. */
  onRulesInstead?(): void;
}

/**
 * A change as a model, or the on-device rules, put it forward. If it passes the checks it becomes a
 * `CheckedChange`, which is written, or waits as a proposal if the checks left a doubt.
 */
export interface SuggestedChange {
  action: 'add' | 'update' | 'delete';
  type: MemoryType;
  title?: string;
  content: string;
  quote: string;
  /** The target of an update or a deletion. */
  id?: string;
}

export interface Extraction {
  /** Resolves once the turn is on disk, to false if it has nothing to learn. Starts the queue. */
  enqueue(turn: Turn): Promise<boolean>;
  /** Starts on the jobs that an earlier run left. Until this or `enqueue`, no job runs. */
  resume(): void;
  /** Lets a chat go first: cuts off a running request, at no cost to its job, and waits for the release. */
  hold(): () => void;
  /** Drops a chat's jobs, also one in flight. */
  discard(chatId: string): Promise<void>;
  /**
   * Puts the agent's own `remember` call through the same checks. Throws with the reason if it is refused.
   * One that quotes nothing is proposed: as the agent's finding, if there is `evidence` to show for it.
   */
  suggest(change: SuggestedChange, turn: Turn, evidence?: string): Promise<MemoryChange>;
  /** For catching up on chats that Tacit had no part in. */
  earlierChats(): Promise<EarlierChats>;
  proposals(): Promise<Proposal[]>;
  decide(key: string, accept: boolean): Promise<MemoryChange[]>;
  /** Scrubs these from jobs and proposals, and bars earlier turns from saving them again. Call it inside `write`. */
  purge(memories: readonly Memory[], reason?: PurgeReason): Promise<() => Promise<void>>;
  /** `(await forgets()).after(saidAt).covers(text)` tells whether something said then has been forgotten since. */
  forgets(): Promise<Forgets>;
  /** Resolves when no job can run now. */
  idle(): Promise<void>;
  /** Waits for running jobs, this long at most. What is cut off stays queued. */
  close(timeoutMs: number): Promise<void>;
}
