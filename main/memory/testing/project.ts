import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { MemoryScope } from '../../../shared/memory.ts';
import { systemClock as clock } from '../../platform/clock.ts';
import { tempFolder } from '../../platform/testing/folders.ts';
import { createEngine } from '../engine.ts';
import type { ExtractionHost } from '../extraction/types.ts';
import { openFileCollection } from '../store/file-collection.ts';

/** An engine on real directories. `restart` gives another on the same ones, as the next run of the app would. */
export function openProject(host: Partial<ExtractionHost> = {}, root = tempFolder(), folder = tempFolder()) {
  const open = (scope: MemoryScope) =>
    openFileCollection({ dir: join(root, scope), scope, clock, watch: false });
  const engine = createEngine({
    folder,
    clock,
    forgetSecretFile: join(root, '.forget-secret'),
    collections: { project: open('project'), personal: open('personal') },
    extraction: {
      model: () => undefined,
      instructions: async () => '',
      askFirst: () => false,
      timeoutMs: () => 60_000,
      report() {},
      ...host,
    },
  });
  onTestFinished(() => engine.close(0));
  return {
    engine,
    edits: engine.edits,
    root,
    folder,
    remember: (content: string, scope: MemoryScope = 'project') =>
      engine.edits.remember({ content, type: 'project', source: 'user' }, scope),
    async contents() {
      await engine.refresh();
      return engine
        .all()
        .map(({ content }) => content)
        .sort();
    },
    async restart() {
      await engine.close(0);
      return openProject(host, root, folder);
    },
  };
}
