import { DEFAULT_SETTINGS } from '../../shared/settings.ts';
import { openLearning } from '../learning/learning.ts';
import type { Learning } from '../learning/types.ts';
import type { ProjectMemory } from '../memory/types.ts';
import { systemClock } from '../platform/clock.ts';
import { withProject } from './project.ts';

export function withLearning<T>(
  folder: string,
  work: (learning: Learning, project: ProjectMemory) => Promise<T>,
): Promise<T> {
  return withProject(folder, async (project) => {
    const learning = openLearning({
      dir: project.learningDir,
      folder,
      clock: systemClock,
      settings: () => DEFAULT_SETTINGS,
      onChange() {},
    });
    try {
      return await work(learning, project);
    } finally {
      await learning.close();
    }
  });
}
