import type { ChatItem } from '../../shared/chat.ts';
import type { ChatInfo, WaitingMessage } from '../../shared/chat-info.ts';
import type { ExtractionOutcome } from '../../shared/memory.ts';
import type { ApprovalMode, Settings } from '../../shared/settings.ts';
import type { TokenUsage, UsagePurpose } from '../../shared/usage.ts';
import type { ChatImages } from '../agent/images.ts';
import type { McpServers } from '../agent/mcp/servers.ts';
import type { Allowances, TurnEnd } from '../agent/types.ts';
import type { ChatIndex } from '../memory/chats/types.ts';
import type { Turn } from '../memory/extraction/types.ts';
import type { Embedder } from '../memory/recall/types.ts';
import type { Connection } from '../model/types.ts';
import type { Clock } from '../platform/clock.ts';
import type { Snapshots } from './changes/snapshots.ts';
import type { Project } from './project.ts';

/** With its profile's id, where a chat can choose among several. */
export type ProfileConnection = Connection & { id?: string };

export interface Connections {
  /** The default, for a chat with no choice of its own. */
  chat?: ProfileConnection;
  /** The one that the user picked for extraction. */
  extractor?: Connection;
  /** Every one that is set up, since a queued turn waits for the provider that it was meant for. */
  all: ProfileConnection[];
}

/** What a project needs from the program around it, which is the window or the terminal. */
export interface ProjectHost {
  home: string;
  /** The `…/cli/memories` directory. */
  root: string;
  clock: Clock;
  embedder?: Embedder;
  /** Whoever makes them closes them. */
  mcp?: McpServers;
  /** Absent where chats are not stored. */
  chats?(): Promise<ChatIndex>;
  fetch?: typeof fetch;
  settings(): Settings;
  connections(): Connections;
  onUsage?(request: { model: string; purpose: UsagePurpose; usage: TokenUsage | undefined }): void;
  onExtraction(turn: Pick<Turn, 'chatId' | 'turnId'>, outcome: ExtractionOutcome): void;
  onMemoryChange?(): void;
  onLearningChange?(): void;
}

/** What the user has set for one chat. It outlasts a restart. */
export interface ChatChoices extends Pick<ChatInfo, 'model' | 'lastProfileId'> {
  paused: boolean;
  mode: ApprovalMode;
  waiting?: WaitingMessage[];
  /** Some message is still to go to extraction. After a crash, this finds the chat without reading them all. */
  unheard?: boolean;
}

export interface ChatOptions {
  id: string;
  project: Project;
  items: ChatItem[];
  choices: ChatChoices;
  allowances: Allowances;
  /** Without them, changes to files are not summed up and cannot be undone. */
  snapshots?: Snapshots;
  /** Without them, images are held in memory. */
  images?: ChatImages;
  turnMemoryOn(): void;
  /** Holds back the extraction of every open project, until the release. */
  holdExtraction(): () => void;
  /** Throwing refuses a new user item, so that the draft is kept. */
  onItem(item: ChatItem, beforeId?: string): void;
  /** `status()` or `choices` may have changed. */
  onStatus(): void;
  /** The chat has come to rest: no message waits to be answered next. */
  onIdle?(end: TurnEnd): void;
}

export type ChatStatus = Pick<
  ChatInfo,
  'activity' | 'memory' | 'mode' | 'context' | 'background' | 'waiting'
>;
