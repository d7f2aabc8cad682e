import type { Memory, MemoryScope } from '../../../shared/memory.ts';
import type { MissingAnswer, Pairing, SyncStatus } from '../../../shared/sync.ts';
import type { Engine } from '../types.ts';

/** The rules that the user accepted. Learning keeps them, and they travel with the project's memory. */
export interface AcceptedRules {
  /** Undefined if their file is not there. */
  list(): Promise<string[] | undefined>;
  change(wanted: { add: string[]; remove: string[] }): Promise<void>;
}

/** One store to sync: a project's memory with its rules, or personal memory. */
export interface SyncTarget {
  engine: Engine;
  scope: MemoryScope;
  rules?: AcceptedRules;
  missing?: MissingAnswer;
}

export interface SyncReport extends SyncStatus {
  scope: MemoryScope;
  sent: number;
  received: number;
  conflicts: [Memory, Memory][];
}

/** This machine's side of sync. A store is named by its memory directory. */
export interface Sync {
  /** The remote that was chosen last, which a further project is offered. */
  remote(): Promise<string | undefined>;
  /** Fails, and keeps nothing, unless git can reach it. */
  chooseRemote(url: string): Promise<void>;
  pairing(folder: string): Promise<Pairing>;
  /** Turns sync on, to the chosen remote. Without `pair`, it fails where the pairing is in doubt. */
  turnOn(folder: string, pair?: string): Promise<void>;
  turnOnPersonal(): Promise<void>;
  /** Leaves the remote as it is. */
  turnOff(memoryDir: string): Promise<void>;
  /** Turns everything off, and drops the chosen remote. */
  disconnect(): Promise<void>;
  /** Undefined while it is off. A store whose link is damaged counts as on, and fails when it is run. */
  status(memoryDir: string): Promise<SyncStatus | undefined>;
  /** The memory directories of the projects that sync. */
  projects(): Promise<string[]>;
  readonly personalDir: string;
  /** Skips the targets that are off. */
  run(targets: SyncTarget[]): Promise<SyncReport[]>;
}
