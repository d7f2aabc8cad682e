import { existsSync } from 'node:fs';
import { TacitError } from '../../../shared/errors.ts';
import type { Learning } from '../../learning/types.ts';
import type { Desktop } from '../desktop.ts';
import { openOutside } from '../dialogs.ts';
import type { HandlersOf } from '../ipc.ts';

export function learningHandlers({ workspace }: Desktop): HandlersOf<'learning'> {
  const learningOf = (projectId: string): Promise<Learning> =>
    workspace.project(projectId).project.learning();
  return {
    async 'learning.view'({ projectId }) {
      const learning = await learningOf(projectId);
      const view = await learning.view();
      if (view.unseen > 0) await learning.markSeen();
      return view;
    },
    async 'learning.decide'({ projectId, keys, accept }) {
      const learning = await learningOf(projectId);
      await (accept ? learning.accept(keys) : learning.reject(keys));
    },
    async 'learning.open'({ projectId }) {
      const { dir } = await (await learningOf(projectId)).view();
      if (!existsSync(dir))
        throw new TacitError('not-found', `${dir} is made when there is something to learn from.`);
      await openOutside(dir);
    },
    async 'learning.delete'({ projectId }) {
      const ids = projectId ? [projectId] : workspace.projects().map(({ saved }) => saved.id);
      for (const id of ids) await (await learningOf(id)).deleteFiles();
    },
  };
}
