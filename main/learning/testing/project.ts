import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { tempFolder, writeFiles } from '../../platform/testing/folders.ts';
import { openLearning } from '../learning.ts';

export const PREFER_LOG_INFO = 'Prefer `log.info` over `console.log`.';

/** A project with a stand-in clock, and the things that the agent and the user do in it. */
export function learningProject(
  files: Record<string, string | Uint8Array> = {},
  dir = join(tempFolder(), 'learning'),
) {
  const folder = tempFolder(files);
  const settings = { dailyPromotion: true, promotionDays: 3, retirementDays: 30 };
  const open = (at = folder) => {
    const learning = openLearning({
      dir,
      folder: at,
      clock: () => new Date(project.now),
      settings: () => settings,
      onChange: () => project.changes++,
    });
    onTestFinished(() => learning.close());
    return learning;
  };
  const textOf = (path: string) => readFileSync(join(folder, path), 'utf8');
  let corrected = 0;

  const project = {
    dir,
    folder,
    settings,
    open,
    // Far from the real date, so that the times of real files play no part.
    now: new Date(2090, 0, 10, 12),
    changes: 0,
    learning: open(),
    passDays: (days: number) => project.now.setDate(project.now.getDate() + days),
    async restart() {
      await project.learning.close();
      project.learning = open();
    },
    agentWrites(path: string, after: string) {
      const before = existsSync(join(folder, path)) ? textOf(path) : undefined;
      writeFiles(folder, { [path]: after });
      return project.learning.observe({ kind: 'edit', path, before, after });
    },
    agentReads: (path: string) => project.learning.observe({ kind: 'read', path, text: textOf(path) }),
    agentRuns: (command: string, exitCode = 0, output = '') =>
      project.learning.observe({ kind: 'command', command, exitCode, output, startedAt: Date.now() }),
    userSwaps: (path: string, from: string, to: string) =>
      writeFiles(folder, { [path]: textOf(path).replaceAll(from, to) }),
    userDenies: (tool: string, subject: string, reason?: string) =>
      project.learning.observe({ kind: 'denied', tool, subject, reason }),
    /** One whole sighting, in a new file. */
    async correct(from = 'console.log', to = 'log.info') {
      const path = `src/file${++corrected}.ts`;
      await project.agentWrites(path, `${from}('saved');\n`);
      project.userSwaps(path, from, to);
      await project.agentReads(path);
    },
    /** Ends the turn. */
    async mined() {
      await project.learning.mine();
      return project.learning.view();
    },
    candidates: async () => (await project.mined()).candidates.map(({ text }) => text),
    accepted: async () => (await project.mined()).accepted.map(({ text, auto }) => ({ text, auto })),
    keys: async () => (await project.mined()).candidates.map(({ key }) => key),
    read: (name: string) => readFileSync(join(dir, name), 'utf8'),
    editByHand: (name: string, edit: (text: string) => string) =>
      writeFileSync(join(dir, name), edit(project.read(name))),
    async correctOnDays(days: number) {
      for (let day = 0; day < days; day++) {
        project.passDays(1);
        await project.correct();
        await project.learning.mine();
      }
    },
    sightings: () => project.read('observations.jsonl').match(/"kind":"correction"/g)?.length ?? 0,
  };
  return project;
}
