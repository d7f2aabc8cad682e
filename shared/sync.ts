/** A project whose memory is on the remote. */
export interface RemoteProject {
  id: string;
  name: string;
  memories: number;
}

/** Which memory on the remote is a folder's: the `match` beyond doubt, or perhaps one of the `candidates`. */
export interface Pairing {
  match?: RemoteProject;
  candidates: RemoteProject[];
  /** Every project there, for pairing by hand. */
  all: RemoteProject[];
}

/** In place of a project's id: start a memory of its own on the remote. */
export const NEW_PROJECT = 'new';

/** For memories that went all at once on this machine: bring them back, or take them from every machine. */
export const MISSING_ANSWERS = ['restore', 'remove'] as const;
export type MissingAnswer = (typeof MISSING_ANSWERS)[number];

/** How one project, or personal memory, stood after its last sync. */
export interface SyncStatus {
  /** Without any password. */
  remote: string;
  syncedAt?: string;
  /** How many memories wait for a `MissingAnswer`. */
  missing: number;
  /** What was left out, as sentences that hold no memory's text. */
  warnings: string[];
}

/** What the window shows. Projects are by id, and have a status only while they sync. */
export interface SyncState {
  remote?: string;
  running: boolean;
  /** Why the last sync failed, and what to do. */
  failure?: string;
  personal?: SyncStatus;
  projects: Record<string, SyncStatus | undefined>;
  /** Memory on the remote for a project that does not sync here yet. */
  offers: Record<string, (RemoteProject & { isCertain: boolean }) | undefined>;
}

export const WHAT_IS_UPLOADED =
  'Sync uploads facts, index notes, guards and accepted rules, with the words that each fact quotes. They are not encrypted, so keep the repository private. Chats, history, keys and anything that holds a secret stay on this machine.';
