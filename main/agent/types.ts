import type { Activity } from '../../shared/activity.ts';
import type { ApprovalAnswer, ChatItem, NoticeItem, ToolItem, UserItem } from '../../shared/chat.ts';
import type { GuardedCall } from '../../shared/guard.ts';
import type { MemoryRef, MemoryType } from '../../shared/memory.ts';
import type { ApprovalMode } from '../../shared/settings.ts';
import type { Model } from '../model/types.ts';
import type { BackgroundCommands } from './background.ts';
import type { ChatImages } from './images.ts';
import type { McpServers } from './mcp/servers.ts';

/** The chat's items. The agent reads its history from here and writes all that it does here. */
export interface Transcript {
  items(): readonly ChatItem[];
  /** Adds the item, or replaces the one with its id. Cheap enough to call for every chunk. */
  put(item: ChatItem): void;
  /** The id and time of a new item. */
  stamp(): { id: string; at: string };
  addNotice(level: NoticeItem['level'], text: string, actions?: NoticeItem['actions']): void;
}

/** Memory as one step sees it. Text is looked up by id, so what was forgotten is not sent again. */
export interface MemoryAccess {
  /** The recall block that goes with a user's message; empty if there is none. */
  recalledFor(item: UserItem): string;
  /** The text that goes with a tool result's `memories`. */
  textOf(refs: MemoryRef[]): string;
  /** The user's words, for a call that these memories' guards stopped. */
  reasonsOf?(refs: MemoryRef[]): string;
  /** The text that goes with a tool result's `passages`. */
  excerptsFor?(call: ToolItem): string;
  /** Absent where chats are not stored. */
  searchChats?(query: string): Promise<MemoryToolResult>;
  remember(call: {
    content: string;
    type: MemoryType;
    quote: string;
    evidence?: string;
  }): Promise<MemoryToolResult>;
  forget(query: string): Promise<MemoryToolResult>;
  recall(query: string): Promise<MemoryToolResult>;
}

export type MemoryToolResult = Pick<ToolItem, 'output' | 'memories' | 'passages'>;

/** The "Always for this project" answers. */
export interface Allowances {
  has(key: string): boolean;
  add(key: string, text: string): void;
}

/** Asked for before each step, since memory can be paused or edited in the middle of a turn. */
export interface StepSetup {
  system: string;
  /** Absent while memory is off: no memory text and no memory tool is sent. */
  memory?: MemoryAccess;
}

/** A call that may change files. A file tool names its file. */
export interface ChangingCall {
  path?: string;
  command?: string;
}

export interface AgentHost {
  folder: string;
  home: string;
  /** Directories that file tools never write to. */
  protectedDirs: string[];
  transcript: Transcript;
  allowances: Allowances;
  background: BackgroundCommands;
  images: ChatImages;
  mcp?: McpServers;
  /** For web pages, where Node's own will not do. */
  fetch?: typeof fetch;
  guards?: {
    /** The memories whose guards stop the call. None while memory is off. */
    stopping(call: GuardedCall): Promise<MemoryRef[]>;
    noteCaught(refs: MemoryRef[]): Promise<void>;
  };
  mode(): ApprovalMode;
  setup(window: number): Promise<StepSetup>;
  /** Resolves to the user's answer, or to undefined when there is nobody to ask. */
  approve(item: ToolItem, signal: AbortSignal): Promise<ApprovalAnswer | undefined>;
  /** Before a step, puts the messages that the user sent meanwhile into the transcript. True if there were any. */
  steer?(model: Model, signal: AbortSignal): Promise<boolean>;
  /** Awaited before such a call runs. What it resolves to is awaited after the call. */
  beforeChange?(call: ChangingCall): Promise<(succeeded: boolean) => Promise<void>>;
  /** The memories that name the file, the command or the error of a call that has ended. */
  memoriesFor?(call: ToolItem, window: number): Promise<MemoryRef[]>;
  onActivity(activity: Activity): void;
  onContext(context: { used: number; window: number }): void;
}

export type TurnEnd = 'completed' | 'stopped' | 'failed';

/** One for each chat: it knows which files it has read. */
export interface Agent {
  /** Answers the last user item, going on from whatever follows it. Never rejects: a failure is a notice. */
  runTurn(model: Model, signal: AbortSignal): Promise<TurnEnd>;
  /** Summarises the chat so far, on request. */
  compact(model: Model, signal: AbortSignal, focus?: string): Promise<TurnEnd>;
}
