import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { Memory, MemoryScope } from '../../../../shared/memory.ts';
import { tempFolder } from '../../../platform/testing/folders.ts';
import type { NewMemory } from '../../store/collection.ts';
import { openFileCollection } from '../../store/file-collection.ts';
import { labelsOf } from '../../store/wording.ts';
import { createRecall } from '../recall.ts';
import type { Embedder } from '../types.ts';

export const NOON = '2027-01-12T12:00:00.000Z';

export function memoryOf(content: string, fields: Partial<Memory> = {}): Memory {
  return {
    ...{ id: content.slice(0, 80), scope: 'project', type: 'project', content, ...labelsOf(content) },
    ...{ tags: [], importance: 0.5, pinned: false, file: '', source: 'user', version: '1' },
    ...{ createdAt: NOON, updatedAt: NOON, ...fields },
  };
}

export const contentsOf = (memories: readonly Memory[]) => memories.map(({ content }) => content);

/** Recall over real directories. Its clock moves on a second each time that it is read. */
export async function openRecall(facts: string[] = [], embedder?: Embedder, root = tempFolder()) {
  let time = Date.parse(NOON);
  const clock = () => {
    time += 1_000;
    return new Date(time);
  };
  const open = (scope: MemoryScope) =>
    openFileCollection({ dir: join(root, scope), scope, clock, watch: false });
  const [project, personal] = [open('project'), open('personal')];
  const collections = [project, personal];
  const recall = createRecall({ collections, clock, embedder });
  const close = async () => {
    await recall.close();
    await Promise.all(collections.map((collection) => collection.close()));
  };
  onTestFinished(close);
  await project.write(async (writer) => {
    for (const content of facts) await writer.add({ content, type: 'project', source: 'user' });
  });
  return {
    ...{ root, project, personal, collections, recall, clock, close },
    async save(content: string, draft: Partial<NewMemory> = {}, collection = project) {
      const saved = await collection.write((writer) =>
        writer.add({ content, type: 'project', source: 'user', ...draft }),
      );
      return saved.memory;
    },
    async forget(memory: Memory) {
      await recall.purge([memory]);
      await project.write((writer) => writer.erase([memory.id]));
    },
    search: async (query: string, limit = 5) => contentsOf(await recall.search(query, limit)),
  };
}
