// Claude Code's and Codex's tool calls, as a guard sees them.
import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { addedByPatch, addedLines, type GuardedCall } from '../../../shared/guard.ts';
import { attempt } from '../../platform/attempt.ts';
import { decodeText } from '../../platform/text.ts';

type Input = Record<string, unknown>;

const MAX_COMPARED_BYTES = 16 * 1024 * 1024;
/** Codex takes this for an edit, also when it comes through its shell tool. After a `cd`, its paths start there. */
const PATCH_IN_SHELL = /(?:^|&&|;)\s*(?:cd ["']?([^"'&\n]+?)["']? *&&\s*)?apply_?patch\b/m;
const FILE_HEADER = /^\s*\*\*\* (?:Add|Update|Delete) File: (.+)$/m;

const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');
const linesOf = (value: unknown): string[] => textOf(value).split('\n');

/** One for each file that it edits. None for a tool that neither runs a command nor edits. */
export function guardedCallsOf(tool: string, input: Input, folder: string): GuardedCall[] {
  const command = textOf(input.command);
  if (tool === 'apply_patch') return editsIn(command);
  const patch = PATCH_IN_SHELL.exec(command);
  if (tool === 'Bash')
    return [{ command }, ...(patch ? editsIn(command, patch[1] && resolve(folder, patch[1])) : [])];

  const path = textOf(input.file_path ?? input.notebook_path);
  if (!path) return [];
  if (tool === 'NotebookEdit') return [{ path, added: linesOf(input.new_source) }];
  if (tool === 'Write')
    return [{ path, added: addedLines(presentLines(resolve(folder, path)), linesOf(input.content)) }];
  if (tool !== 'Edit' && tool !== 'MultiEdit') return [];
  const edits: Input[] = Array.isArray(input.edits) ? input.edits.map(Object) : [input];
  const side = (field: string): string[] => edits.flatMap((edit) => linesOf(edit[field]));
  return [{ path, added: addedLines(side('old_string'), side('new_string')) }];
}

function editsIn(patch: string, from?: string): GuardedCall[] {
  // Splitting gives the text before the first header, and then each path and its hunks in turn.
  const parts = patch.split(FILE_HEADER).slice(1);
  return parts.flatMap((path, at) => {
    if (at % 2 === 1) return [];
    const hunks = parts[at + 1] ?? '';
    const added = addedByPatch(hunks.split('\n'));
    const movedTo = /^\*\*\* Move to: (.+)$/m.exec(hunks)?.[1];
    return [path, movedTo ?? []]
      .flat()
      .map((each) => ({ path: from ? resolve(from, each.trim()) : each.trim(), added }));
  });
}

/** Where the file cannot be read, all that is written counts as added. */
function presentLines(path: string): string[] {
  const stats = attempt(() => statSync(path));
  if (!stats?.isFile() || stats.size > MAX_COMPARED_BYTES) return [];
  return linesOf(attempt(() => decodeText(readFileSync(path))?.text));
}
