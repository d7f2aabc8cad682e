import { resolve } from 'node:path';
import type { ImportReport } from '../../../shared/memory.ts';
import type { Learning } from '../../learning/types.ts';
import type { ProjectMemory, Transfer } from '../../memory/types.ts';
import { EXIT, type Invocation } from '../invocation.ts';
import { count, item, printResult } from '../output.ts';
import { startProgress } from '../progress.ts';
import { withLearning } from '../project-learning.ts';

export async function importMemories(call: Invocation, path: string, { dryRun = false }): Promise<number> {
  const progress = startProgress(process.stderr);
  const onProgress = (done: number, total: number): void => progress.update('Importing', done, total);
  const report = await withLearning(call.folder, async (learning, project) => {
    if (!dryRun) await project.create();
    return (await transferOf(project, learning)).importFrom(resolve(path), { dryRun, onProgress });
  }).finally(progress.end);
  printResult(call, report, () => formatReport(report, dryRun));
  return EXIT.success;
}

export async function exportMemories(call: Invocation, file: string, { personal = false }): Promise<number> {
  const format = /\.(md|markdown)$/i.test(file) ? 'markdown' : 'json';
  const result = await withLearning(call.folder, async (learning, project) =>
    (await transferOf(project, learning)).exportTo(resolve(file), { format, personal }),
  );
  printResult(call, result, () => `Exported ${count(result.count, 'memory', 'memories')} to ${result.file}`);
  return EXIT.success;
}

function transferOf(project: ProjectMemory, learning: Learning): Promise<Transfer> {
  return project.transfer({
    texts: async () => (await learning.view()).accepted.map(({ text }) => text),
    addCandidates: (texts, options) => learning.addCandidates(texts, options),
  });
}

function formatReport(
  { added, merged, skipped, conflicts, candidates, warnings = [] }: ImportReport,
  dryRun: boolean,
): string {
  const sections: [string, string[]][] = [
    [dryRun ? 'Would add' : 'Added', added],
    ['Rules, as candidates for tacit learn', candidates],
    ['Skipped', skipped.map(({ record, reason }) => `${record}: ${reason}`)],
    [
      'Conflicts, left as they are here',
      conflicts.map(({ id, here, incoming }) => `${id}\nhere: ${here}\nincoming: ${incoming}`),
    ],
    ['To check', warnings],
  ];
  const lines = sections.flatMap(([heading, texts]) =>
    texts.length > 0 ? [`${heading}:`, ...texts.map((text) => item('-', text))] : [],
  );
  const totals = `${added.length} new, ${merged.length} already here, ${skipped.length} skipped, ${count(conflicts.length, 'conflict')}.`;
  return [...lines, dryRun ? `${totals} Nothing was changed.` : totals].join('\n');
}
