import { DEFAULT_SETTINGS } from '../../shared/settings.ts';
import { openLearning } from '../learning/learning.ts';
import type { Learning } from '../learning/types.ts';
import type { ProjectStores } from '../memory/library/stores.ts';
import { systemClock } from '../platform/clock.ts';
import { withStores } from './project.ts';

export function withLearning<T>(
  folder: string,
  work: (learning: Learning, stores: ProjectStores) => Promise<T>,
): Promise<T> {
  return withStores(folder, async (stores) => {
    const dir = stores.location.learningDir;
    const learning = openLearning({
      dir,
      folder,
      clock: systemClock,
      settings: () => DEFAULT_SETTINGS,
      onChange() {},
    });
    try {
      return await work(learning, stores);
    } finally {
      await learning.close();
    }
  });
}
