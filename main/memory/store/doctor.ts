import type { FileProblem } from '../../../shared/memory.ts';
import { inSlices } from '../../platform/pacing.ts';
import { findSecret } from '../../platform/secrets.ts';
import type { Collection } from './collection.ts';
import { fileOf } from './files/file-names.ts';
import { findIndexFaults } from './files/index-edits.ts';
import { MemoryDirectory } from './files/memory-directory.ts';
import { StateDir } from './files/state-dir.ts';

interface Finding extends FileProblem {
  fixable: boolean;
}

/** What is wrong with the files. Fixing mends the index and clears leftovers; it never changes a fact. */
export async function examine(
  collection: Collection,
  { fix }: { fix: boolean },
): Promise<{ problems: (FileProblem & { fixed: boolean })[] }> {
  if (collection.dir === '') return { problems: [] };
  const found = await findings(collection);
  const mends = fix && found.some(({ fixable }) => fixable) && !new StateDir(collection.dir).refusal();
  // Every write begins by putting these right.
  if (mends) await collection.write(async () => undefined);
  const left = new Set((mends ? await findings(collection) : found).map(({ file, reason }) => file + reason));
  return { problems: found.map(({ file, reason }) => ({ file, reason, fixed: !left.has(file + reason) })) };
}

async function findings({ dir, scope }: Collection): Promise<Finding[]> {
  const directory = new MemoryDirectory(dir, scope);
  const state = new StateDir(dir);
  await directory.load('all');
  const { facts, index, table } = directory;
  const { missing, outdated, dead } = await findIndexFaults(directory);
  const fixable = (file: string, reason: string): Finding => ({ file, reason, fixable: true });
  const found = [
    ...directory.problems().map((problem) => ({ ...problem, fixable: false })),
    ...missing.map((id) => fixable(facts.pathOfFact(id), 'It has no line in MEMORY.md.')),
    ...outdated.map((id) => fixable(index.path, `The line for ${fileOf(id)} holds its earlier text.`)),
    ...dead.map((id) => fixable(index.path, `A line links to ${fileOf(id)}, which is gone.`)),
    ...state.leftovers().map((file) => fixable(file, 'An interrupted write left it behind.')),
  ];
  const report = (file: string, reason: string): number => found.push({ file, reason, fixable: false });

  const refusal = state.refusal();
  if (refusal) report(dir, refusal.message);
  const conflict = index.lines.findIndex((line) => line.startsWith('<<<<<<< '));
  if (conflict >= 0) report(index.path, `Line ${conflict + 1} begins a merge conflict. Delete its markers.`);
  await inSlices(table.all(), ({ content, file, guardFault }) => {
    if (guardFault) report(file, `${guardFault} Until then it stops nothing.`);
    const secret = findSecret(content);
    if (secret) report(file, `It holds ${secret}. Take that out, or forget the memory.`);
  });
  return found;
}
