import type { GuardedCall, GuardedMemory, GuardRule } from '../../../shared/guard.ts';
import type { MemoryRef } from '../../../shared/memory.ts';

/** The guards of a project's memories and of the personal ones. They are set like any other field of a memory. */
export interface Guards {
  /** Looks at the files first, so that a hand edit holds for the very next call. It counts nothing. */
  stopping(calls: readonly GuardedCall[]): Promise<GuardedMemory[]>;
  /** Counts a catch for each. Resolves once that is stored. */
  noteCaught(refs: readonly MemoryRef[]): Promise<void>;
  /** For a model: what these memories' guards stop, and the user's words. Those that are gone are left out. */
  reasonsOf(refs: readonly MemoryRef[]): string;
  /** Tries a rule that need not be stored. Throws, in words for the user, if it is no rule. */
  wouldStop(rule: GuardRule, call: GuardedCall): Promise<boolean>;
  /** The guard that a rule in plain words calls for. Given the call that was corrected, it is one that stops it. */
  suggest(rule: string, corrected?: GuardedCall): Promise<GuardRule | undefined>;
}
