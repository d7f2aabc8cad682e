import { shell } from 'electron';
import { TacitError } from '../../../shared/errors.ts';
import { findFiles } from '../../agent/mentions.ts';
import { locate } from '../../agent/paths.ts';
import { type Desktop, openFolder } from '../desktop.ts';
import { pickFolder } from '../dialogs.ts';
import type { HandlersOf } from '../ipc.ts';
import { readProjectFile, requireProjectFile, resolveReference } from '../workspace/project-files.ts';
import { acceptRelink, offerRelinks } from '../workspace/relinks.ts';

export async function askForFolder(desktop: Desktop): Promise<void> {
  const folder = await pickFolder('Open a project folder');
  if (folder) await openFolder(desktop, folder);
}

export function projectHandlers(desktop: Desktop): HandlersOf<'project'> {
  const { workspace } = desktop;
  const folderOf = (projectId: string): string => workspace.project(projectId).project.folder;
  return {
    'project.open': () => askForFolder(desktop),
    'project.select': ({ projectId }) => workspace.selectProject(workspace.project(projectId)),
    'project.close': ({ projectId }) => workspace.unlist(projectId),
    async 'project.relink'({ projectId, relinkId, accept }) {
      const listed = workspace.project(projectId);
      const offer = listed.relinks.find(({ id }) => id === relinkId);
      if (!offer) throw new TacitError('not-found', 'That offer no longer stands.');
      if (accept) await acceptRelink(desktop, listed, offer.oldFolder);
      else listed.saved.record.declined.push(offer.oldFolder);
      listed.saved.save();
      await offerRelinks(desktop, listed);
    },
    async 'project.offerRelinks'({ projectId }) {
      const listed = workspace.project(projectId);
      listed.saved.record.declined = [];
      listed.saved.save();
      await offerRelinks(desktop, listed);
      if (workspace.selected?.projectId !== projectId) workspace.selectProject(listed);
    },
    'project.showFirstSteps'({ projectId, shown }) {
      const { saved } = workspace.project(projectId);
      saved.record.firstSteps = shown;
      saved.save();
      desktop.outbox.stateChanged();
    },
    'project.files': ({ projectId, query }) => findFiles(folderOf(projectId), query),
    'project.findFile': async ({ projectId, path }) =>
      (await resolveReference(folderOf(projectId), path)) ?? null,
    'project.readFile': ({ projectId, path }) => readProjectFile(folderOf(projectId), path),
    'project.revealFile': async ({ projectId, path }) =>
      shell.showItemInFolder((await requireProjectFile(folderOf(projectId), path)).real),
    async 'project.pathInside'({ projectId, path }) {
      const { shown, warning } = await locate(workspace.project(projectId).project.folder, path);
      return warning || shown === '.' ? null : shown;
    },
    'project.allowed': ({ projectId }) =>
      Object.entries(workspace.project(projectId).saved.record.allowed).map(([key, text]) => ({ key, text })),
    'project.revoke'({ projectId, key }) {
      const { saved } = workspace.project(projectId);
      delete saved.record.allowed[key];
      saved.save();
      // It may have been the consent to an MCP server.
      desktop.outbox.stateChanged();
    },
  };
}
