// How a chat stands, beside its items.
import type { ApprovalMode, ModelChoice } from './settings.ts';

/** A command that outlives its turn, as the window lists it. */
export interface BackgroundInfo {
  id: number;
  command: string;
  state: 'running' | 'done' | 'failed' | 'stopped';
  /** How it ended, as a sentence. */
  ending?: string;
}

/** Sent during a turn, and not yet taken by the model. */
export interface WaitingMessage {
  id: string;
  text: string;
  images?: string[];
}

/** What a chat that is out of sight has to tell. */
export type ChatNews = 'finished' | 'failed' | 'needs-approval';

export interface ChatInfo {
  id: string;
  projectId: string;
  title: string;
  updatedAt: string;
  activity: 'idle' | 'running' | 'needs-approval';
  /** How a turn ended while the user was elsewhere. */
  unseen?: Exclude<ChatNews, 'needs-approval'>;
  memory: 'on' | 'paused' | 'off';
  mode: ApprovalMode;
  /** Absent while the chat follows the default. */
  model?: ModelChoice;
  /** The default profile at its last turn, by which it notices that this one has been deleted. */
  lastProfileId?: string;
  /** Each cut to a preview. */
  waiting: WaitingMessage[];
  /** Tokens in the last request, against the model's window. */
  context?: { used: number; window: number };
  background?: BackgroundInfo[];
}
