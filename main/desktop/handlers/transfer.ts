import { randomUUID } from 'node:crypto';
import { TacitError } from '../../../shared/errors.ts';
import type { ImportOffer } from '../../../shared/ipc-memory.ts';
import type { Project } from '../../chat/project.ts';
import type { Desktop } from '../desktop.ts';
import { pickPath, pickSaveFile } from '../dialogs.ts';
import type { Handlers } from '../ipc.ts';

/** Import and export. */
export function transferHandlers({
  workspace,
  env,
  home,
  outbox,
}: Desktop): Pick<Handlers, 'memory.importOffers' | 'memory.import' | 'memory.export'> {
  /** The window names a source by its offer, never by a path. */
  const offered = new Map<string, string>();

  async function offer(path: string, project: Project): Promise<ImportOffer> {
    const { format, ...preview } = await (await project.transfer()).importFrom(path, { dryRun: true });
    const id = randomUUID();
    offered.set(id, path);
    return { id, format, path, preview };
  }

  return {
    async 'memory.importOffers'({ projectId, pick }) {
      const { project } = workspace.project(projectId);
      if (pick) {
        const path = await pickPath({
          title: 'Choose a file to import',
          properties: ['openFile', 'showHiddenFiles'],
        });
        return path ? [await offer(path, project)] : [];
      }
      const found = await (await project.transfer()).findImports(env, home);
      // One source that cannot be read does not hide the others.
      const offers = await Promise.all(
        found.map(({ path }) => offer(path, project).catch(outbox.alertError)),
      );
      return offers.filter((each) => each !== undefined);
    },
    async 'memory.import'({ projectId, offerId }) {
      const path = offered.get(offerId);
      if (!path) throw new TacitError('not-found', 'That import is no longer on offer. Look for it again.');
      return (await workspace.project(projectId).project.transfer()).importFrom(path, { dryRun: false });
    },
    async 'memory.export'({ projectId, format, personal }) {
      const { project, name } = workspace.project(projectId);
      const file = await pickSaveFile(`${name}-memory`, format === 'json' ? 'json' : 'md');
      if (file) await (await project.transfer()).exportTo(file, { format, personal });
      return file ?? null;
    },
  };
}
