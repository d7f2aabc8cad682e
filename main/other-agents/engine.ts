import { homedir } from 'node:os';
import { DEFAULT_SETTINGS } from '../../shared/settings.ts';
import type { ExtractionHost } from '../memory/extraction/types.ts';
import { openProject } from '../memory/open.ts';
import type { Engine, ProjectMemory } from '../memory/types.ts';

/** Runs `work` on a folder's engine. Unless `host` names a model, a turn for one stays queued. */
export async function withEngine<T>(
  { folder, root }: { folder: string; root: string },
  host: Partial<ExtractionHost>,
  work: (engine: Engine, project: ProjectMemory) => Promise<T>,
): Promise<T> {
  const project = await openProject(folder, { root });
  const engine = await project.startEngine({
    extraction: {
      model: () => undefined,
      async instructions() {
        const { readInstructions } = await import('../agent/instructions.ts');
        return readInstructions({ folder, home: homedir(), settingsText: '' });
      },
      askFirst: () => false,
      timeoutMs: () => DEFAULT_SETTINGS.extractionTimeoutSeconds * 1_000,
      report() {},
      ...host,
    },
  });
  return work(engine, project).finally(() => engine.close(0));
}
