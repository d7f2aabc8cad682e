import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { MemoryScope } from '../../../../shared/memory.ts';
import { systemClock } from '../../../platform/clock.ts';
import { tempFolder } from '../../../platform/testing/folders.ts';
import type { NewMemory } from '../../store/collection.ts';
import { openFileCollection } from '../../store/file-collection.ts';
import { openWorkLog } from '../../work-log/work-log.ts';
import { type ImportTarget, importFrom } from '../index.ts';

/** An empty project on disk. Its rules are a plain list, since memory knows nothing of learning. */
export function emptyProject() {
  const root = tempFolder();
  const open = (scope: MemoryScope) =>
    openFileCollection({ dir: join(root, scope), scope, clock: systemClock, watch: false });
  const collections = { project: open('project'), personal: open('personal') };
  onTestFinished(async () => {
    await Promise.all([collections.project.close(), collections.personal.close()]);
  });
  const rules: string[] = [];
  const target: ImportTarget = {
    collections,
    workLog: openWorkLog(collections.project.dir),
    rules: {
      texts: async () => rules,
      async addCandidates(texts, { dryRun }) {
        const added = texts.filter((text) => !rules.includes(text));
        if (!dryRun) rules.push(...added);
        return added;
      },
    },
  };
  return {
    ...target,
    root,
    take: (path: string, dryRun = false) => importFrom(path, target, { dryRun }),
    contents: () =>
      collections.project
        .all()
        .map(({ content }) => content)
        .sort(),
    save: (draft: Partial<NewMemory> & { content: string }, scope: MemoryScope = 'project') =>
      collections[scope].write((writer) => writer.add({ type: 'project', source: 'user', ...draft })),
  };
}

export const fileWith = (name: string, data: string | Uint8Array) => join(tempFolder({ [name]: data }), name);
