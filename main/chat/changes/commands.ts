// /diff, /undo and /redo, which act on the last turn that changed files.
import { posix } from 'node:path';
import type { ChangesItem } from '../../../shared/chat.ts';
import { TacitError } from '../../../shared/errors.ts';
import { type RestoreReport, UNCOVERED, UNDO_DOUBTS } from '../../../shared/file-changes.ts';
import type { ChatTranscript } from '../transcript.ts';
import type { ChatChanges } from './chat-changes.ts';

const MAX_DIFF_CHARACTERS = 200_000;
const MAX_DIFF_FILES = 100;

export interface ChangesCommand {
  name: 'diff' | 'undo' | 'redo';
  /** A path, `all`, or nothing. */
  argument: string;
}

export async function obeyChangesCommand(
  { name, argument }: ChangesCommand,
  changes: ChatChanges | undefined,
  transcript: ChatTranscript,
): Promise<void> {
  const item = transcript.items().findLast((item) => item.kind === 'changes');
  if (!item || !changes)
    return transcript.addNotice('info', changes?.lastFailure || 'No turn of this chat has changed a file.');
  // The composer completes a path as a mention.
  const named = posix.normalize(argument.replace(/^@"?|"$/g, ''));
  const paths = argument === '' || argument === 'all' ? undefined : [named];
  if (paths && ![...item.files.map(({ path }) => path), ...item.uncovered].includes(named)) {
    throw new TacitError('not-found', `The last turn with changes did not change ${argument}.`);
  }
  const lines: string[] = [];
  if (name === 'diff') lines.push(...(await showDiff(item, paths, changes, transcript)));
  else {
    const done =
      name === 'undo'
        ? await undo(item, paths, argument !== '', changes)
        : describe(await changes.redo(item.id, paths), 'Redone');
    lines.push(done.join('\n') || `There is nothing to ${name}.`);
  }
  const uncovered = item.uncovered.filter((path) => paths?.includes(path) ?? true);
  if (uncovered.length > 0 && name !== 'redo') lines.push(`${UNCOVERED}: ${uncovered.join(', ')}`);
  if (lines.length > 0) transcript.addNotice('info', lines.join('\n'));
}

/** Naming a file, or `all`, is the answer to the question that the window's button would ask. */
async function undo(
  item: ChangesItem,
  paths: string[] | undefined,
  confirmed: boolean,
  changes: ChatChanges,
): Promise<string[]> {
  const { doubts, ...report } = await changes.undo(item.id, paths, confirmed ? 'all' : []);
  if (doubts.length === 0) return describe(report, 'Reverted');
  const doubted = new Set(doubts.map(({ path }) => path));
  const sure = item.files.map(({ path }) => path).filter((path) => !doubted.has(path));
  const { restored, left } = await changes.undo(item.id, sure);
  const asked = doubts.map(({ path, reason }) => ({ path, reason: `${UNDO_DOUBTS[reason]}.` }));
  return [
    ...describe({ restored, left: [...left, ...asked] }, 'Reverted'),
    'To revert these too, send /undo all, or /undo and a path. /redo takes that back.',
  ];
}

function describe({ restored, left }: RestoreReport, verb: string): string[] {
  return [
    ...(restored.length > 0 ? [`${verb}: ${restored.join(', ')}`] : []),
    ...left.map(({ path, reason }) => `Left as it is: ${path}. ${reason}`),
  ];
}

/** Returns what is left to say. */
async function showDiff(
  item: ChangesItem,
  named: string[] | undefined,
  changes: ChatChanges,
  transcript: ChatTranscript,
): Promise<string[]> {
  const paths = item.files.map(({ path }) => path).filter((path) => named?.includes(path) ?? true);
  const diffs: { path: string; diff: string }[] = [];
  let room = MAX_DIFF_CHARACTERS;
  for (const path of paths.slice(0, MAX_DIFF_FILES)) {
    const diff = await changes.diff(item.id, path);
    if (diff.length > room) continue;
    diffs.push({ path, diff });
    room -= diff.length;
  }
  const rest = paths.filter((path) => !diffs.some((shown) => shown.path === path));
  const text = "The last turn's changes:";
  if (diffs.length > 0) transcript.put({ ...transcript.stamp(), kind: 'notice', level: 'info', text, diffs });
  return rest.length > 0 ? [`Too much to show here: ${rest.join(', ')}`] : [];
}
