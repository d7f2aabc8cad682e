import type { Activity } from '../../shared/activity.ts';
import type { LearningView } from '../../shared/learning.ts';
import type { Settings } from '../../shared/settings.ts';
import type { Clock } from '../platform/clock.ts';

export interface LearningOptions {
  /** The project's `learning/` directory. Nothing is created until there is something to keep. */
  dir: string;
  /** The checkout that the agent works in. */
  folder: string;
  clock: Clock;
  settings(): Pick<Settings, 'dailyPromotion' | 'promotionDays' | 'retirementDays'>;
  onChange(): void;
}

/** Calls take effect in the order that they were made, whether or not each is awaited. */
export interface Learning {
  observe(activity: Activity): Promise<void>;
  /** Looks for corrections, mines, promotes and retires. For the end of each turn. */
  mine(): Promise<void>;
  /** Builds the code graph in a worker and mines it. For once a chat; it holds up no other call. */
  surveyCode(): Promise<void>;
  /** The accepted rules for the system prompt, as `rules.md` has them now. Empty when there are none. */
  promptBlock(): Promise<string>;
  view(): Promise<LearningView>;
  markSeen(): Promise<void>;
  accept(keys: string[]): Promise<void>;
  /** For candidates and accepted rules alike. */
  reject(keys: string[]): Promise<void>;
  /** Adds imported rules as candidates with no evidence. Resolves to the texts that were new. */
  addCandidates(texts: string[], options?: { dryRun?: boolean }): Promise<string[]>;
  /** For sync: the rules that the user accepted or wrote, which excludes the automatic ones. */
  readonly ownRules: {
    /** Undefined if there is no rules.md. */
    list(): Promise<string[] | undefined>;
    change(wanted: { add: string[]; remove: string[] }): Promise<void>;
  };
  deleteFiles(): Promise<void>;
  /** Ends a running survey, and waits for pending writes. */
  close(): Promise<void>;
}
