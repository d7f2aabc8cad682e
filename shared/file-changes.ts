import type { MemoryRef } from './memory.ts';

/**
 * Who changed a file during a turn. A change made while a command ran is probably the command's,
 * but the user or another chat may have saved a file at that moment. Undo takes more care with each later one.
 */
export const CHANGE_AUTHORS = ['agent', 'command', 'moved-in', 'someone-else'] as const;
export type ChangeAuthor = (typeof CHANGE_AUTHORS)[number];

export interface FileChange {
  /** From the project's folder, with forward slashes. */
  path: string;
  status: 'added' | 'modified' | 'deleted';
  /** Absent for a binary file. */
  lines?: { added: number; removed: number };
  by: ChangeAuthor;
  /** The memories whose guards would have stopped this change, had it been an edit. */
  breaks?: MemoryRef[];
  /** False after Redo. */
  undone?: boolean;
  /** The snapshot from just before Undo began, which Redo goes back to. */
  undoneFrom?: string;
}

/** What one turn did to the project's files. `before` and `after` name snapshots. */
export interface TurnChanges {
  before: string;
  after: string;
  files: FileChange[];
  /** Files that the turn changed, but that no snapshot holds: ignored, very large or outside the project. */
  uncovered: string[];
}

export const UNCOVERED = 'Undo does not cover what is ignored, very large or outside the project';

/** Why Undo asks before it reverts a file. */
export const UNDO_DOUBTS = {
  command: 'Changed while a command ran',
  'moved-in': 'May be the only copy of a file that was moved here from a place that Undo does not cover',
  'someone-else': 'Changed during the turn, but not by the agent',
  'changed-since': 'Changed again since the turn',
} as const;

export interface UndoDoubt {
  path: string;
  reason: keyof typeof UNDO_DOUBTS;
}

export interface RestoreReport {
  restored: string[];
  left: { path: string; reason: string }[];
}

export function lineTotals(files: readonly FileChange[]): { added: number; removed: number } {
  const sum = (side: 'added' | 'removed'): number =>
    files.reduce((total, { lines }) => total + (lines?.[side] ?? 0), 0);
  return { added: sum('added'), removed: sum('removed') };
}
