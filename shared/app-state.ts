import type { ChatInfo } from './chat-info.ts';
import type { ProjectServers, SavedServer } from './mcp.ts';
import type { SemanticStatus } from './memory.ts';
import type { KeyStorage, Profile, Settings } from './settings.ts';
import type { SyncState } from './sync.ts';

export interface ProjectInfo {
  id: string;
  /** The folder's name, and its parent's if another listed project has the same. */
  name: string;
  /** For showing only. */
  folder: string;
  branch?: string;
  /** The folder is no longer there. */
  missing: boolean;
  /** Newest first. */
  chats: ChatInfo[];
  /** Memory and chats left behind by a folder that this one seems to be, or to have replaced. */
  relinks: { id: string; oldFolder: string; memories: number; chats: number; declined: boolean }[];
  /** Memory files that could not be read. */
  unreadable: string[];
  /** Whether an empty chat shows the first steps. Absent until the user says. */
  firstSteps?: boolean;
  unseenCandidates: number;
  mcp: ProjectServers;
}

/** All that the window shows outside a page's own data. Small, so it is sent whole when it changes. */
export interface AppState {
  settings: Settings;
  /** The model of the chats that have no choice of their own. */
  model: { name: string; window: number; fromEnvironment: boolean } | null;
  /** The model that `OPENAI_MODEL` names, as a chat can choose it. */
  environmentProfile?: Profile;
  /** By profile id. The keys themselves never reach the renderer. */
  keys: Record<string, KeyStorage>;
  keychainAvailable: boolean;
  savedServers: SavedServer[];
  semantic: SemanticStatus;
  sync: SyncState;
  /** Most recently opened first. */
  projects: ProjectInfo[];
  selected: { projectId: string; chatId: string } | null;
  /** What went wrong outside any chat, such as a damaged file that was set aside. */
  alerts: { id: string; text: string }[];
  platform: string;
}

/** What the native menu and its shortcuts ask of the window. */
export type MenuCommand =
  | 'new-chat'
  | 'search-chats'
  | 'export-chat'
  | 'focus-composer'
  | 'stop'
  | 'show-memories'
  | 'show-learning'
  | 'show-usage'
  | 'show-settings';
