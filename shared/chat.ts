import type { TurnChanges } from './file-changes.ts';
import type { MemoryRef } from './memory.ts';
import type { StatePart } from './parts.ts';
import type { Receipt } from './receipts.ts';

export const MAX_MESSAGE_BYTES = 1024 * 1024;

interface ItemBase {
  id: string;
  at: string;
}

export interface Attachment {
  path: string;
  text: string;
  /** The id of the image that the file is. */
  image?: string;
  /** Why the file could not be read. */
  failure?: string;
}

export interface UserItem extends ItemBase {
  kind: 'user';
  text: string;
  /**
   * What the model gets in place of the text: nothing if the app answered alone, or the request behind `/init`.
   * Chats from the first release may hold a part of the text here.
   */
  forModel?: string;
  /** Sent during a turn, which went on with it. */
  steering?: boolean;
  /** What Undo and Redo did since the message before. It goes to the model with this one. */
  undoNote?: string;
  /** Files mentioned with `@`, as they were when it was sent. */
  attachments?: Attachment[];
  /** The ids of the images that were pasted or dropped. */
  images?: string[];
  /** The date, branch and mode when it was sent. If `changed`, they go to the model with it. */
  situation?: { text: string; changed: boolean };
  /** The memories recalled for it, and those that the standing block held. */
  given?: { recalled: MemoryRef[]; standing: MemoryRef[]; leftOut: number };
  /** Memory was off or paused for some of its turn, so neither extraction nor a model's search gets that turn. */
  withoutMemory?: boolean;
  /** Extraction is still to get it, or the denials after it. Only this provider may, or with none the on-device rules. */
  unheard?: { provider?: string };
  /** How many of those texts extraction has been given, so that Retry gives none twice. */
  heard?: number;
}

/** A place in a stored chat, and when that was said. */
export interface ChatPassageRef {
  chatId: string;
  itemId: string;
  at: string;
}

/** One step's reply. The tool items that follow it are its calls. */
export interface AssistantItem extends ItemBase {
  kind: 'assistant';
  text: string;
  reasoning: string;
  state?: StatePart;
  status: 'streaming' | 'done' | 'stopped' | 'failed';
}

export interface ApprovalRequest {
  /** Why it asks, when that is more than the mode: "Outside the project". */
  warning?: string;
  /** What "Always for this project" would cover. Absent when it is not on offer. */
  always?: string;
  /** For each part of a command line that is not allowed yet, the start that "Always" would cover. */
  prefixes?: { words: string[]; prefix: string }[];
  /** It goes to the web or to an MCP server, which `--yes` does not cover. */
  external?: boolean;
}

export type ApprovalAnswer =
  | { choice: 'allow' }
  /** `prefixes` are the request's, as the user edited them. */
  | { choice: 'always'; prefixes?: string[] }
  | { choice: 'deny'; reason?: string };

export interface PlanStep {
  step: string;
  status: 'pending' | 'in_progress' | 'completed';
}

export interface ToolItem extends ItemBase {
  kind: 'tool';
  callId: string;
  name: string;
  /** Always valid JSON. */
  arguments: string;
  /** The path, command or query that the call is about. */
  subject: string;
  status: 'waiting' | 'running' | 'done' | 'failed' | 'denied' | 'stopped';
  /** Live while it runs; afterwards, the result that the model reads. */
  output: string;
  /** How long a command ran, without the wait for approval. */
  durationMs?: number;
  /** The ids of the images that belong to the result. */
  images?: string[];
  /** A unified diff, for a write or an edit. */
  diff?: string;
  /** Present while `waiting`. */
  approval?: ApprovalRequest;
  /** What the user typed with Deny. */
  denialReason?: string;
  /** The memories whose guards it ran into. After "Allow once", `passFrom` is when the user said so, until it is used. */
  guard?: { by: MemoryRef[]; passFrom?: string; passed?: true };
  /** The plan as this call of `update_plan` left it. */
  plan?: PlanStep[];
  /** Memories that belong to the result. Their text is looked up for each request and never stored here. */
  memories?: MemoryRef[];
  /** What `search_chats` found. Like a memory's, the text is looked up for each request. */
  passages?: ChatPassageRef[];
  /** A file tool read the memory store, so the output is kept from summaries, and from the model while memory is off. */
  fromStore?: boolean;
  /** Instruction files that came into force with this call's path. The model reads `text` after the output. */
  instructions?: { names: string[]; text: string };
}

/** The app's own answer. Never sent to the model. */
export interface ReceiptItem extends ItemBase {
  kind: 'receipt';
  /** The user item that it answers. */
  turnId: string;
  receipt: Receipt;
  /** Indexes of the changes that were undone. */
  undone?: number[];
  /** Its question was answered, so its buttons are gone. */
  settled?: boolean;
}

/** The app's own word on a failure or an event. Never sent to the model. */
export interface NoticeItem extends ItemBase {
  kind: 'notice';
  level: 'info' | 'error';
  text: string;
  actions?: ('retry' | 'open-models' | 'open-general')[];
  /** The answer to `/diff`. */
  diffs?: { path: string; diff: string }[];
}

/** Stands in, for the model, for every item up to and including `throughId`. */
export interface SummaryItem extends ItemBase {
  kind: 'summary';
  text: string;
  throughId: string;
}

/** The summary at the end of a turn that changed files. Never sent to the model. */
export interface ChangesItem extends ItemBase, TurnChanges {
  kind: 'changes';
  /** When Undo or Redo was last used on it. */
  undoneAt?: string;
}

/** The items that the edit of an earlier message took out of the chat. Never sent to the model. */
export interface SetAsideItem extends ItemBase {
  kind: 'set-aside';
  items: ChatItem[];
}

export type ChatItem =
  UserItem | AssistantItem | ToolItem | ReceiptItem | NoticeItem | SummaryItem | ChangesItem | SetAsideItem;

/** Replaces the item with this id. A new one goes before `beforeId`, or else at the end. */
export function placeItem(items: ChatItem[], item: ChatItem, beforeId?: string): void {
  if (item.kind === 'set-aside') {
    const moved = new Set(item.items.map(({ id }) => id));
    const staying = items.filter(({ id }) => !moved.has(id));
    items.length = staying.length;
    Object.assign(items, staying);
  }
  const known = items.findLastIndex(({ id }) => id === item.id);
  const before = beforeId ? items.findLastIndex(({ id }) => id === beforeId) : -1;
  if (known >= 0) items[known] = item;
  else items.splice(before < 0 ? items.length : before, 0, item);
}

/** The tools whose subject is one file. */
export const FILE_TOOLS = new Set(['read_file', 'write_file', 'edit_file']);
