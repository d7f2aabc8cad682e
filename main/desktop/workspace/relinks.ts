import type { ProjectInfo } from '../../../shared/app-state.ts';
import { SavedChat } from '../../chat/saved/saved-chat.ts';
import type { SavedProject } from '../../chat/saved/saved-project.ts';
import { findRelinks, relink } from '../../memory/open.ts';
import { isReplaced, isSameProject } from '../../platform/fingerprint.ts';
import type { ListedProject } from './listed-project.ts';
import type { Services } from './types.ts';

/** Whether `old` holds chats that this folder left behind by moving, or set aside by taking their place. */
async function wasLeftBehind(old: SavedProject, folder: string): Promise<boolean> {
  const { fingerprint, folder: oldFolder } = old.record;
  if (oldFolder === folder) return true;
  if (!fingerprint || (old.folderExists && !(await isReplaced(fingerprint, oldFolder)))) return false;
  return isSameProject(fingerprint, folder);
}

async function chatsLeftBehind({ workspace, saved, project }: ListedProject): Promise<SavedProject[]> {
  const others = [...workspace.saved.values()].filter((other) => other !== saved);
  const verdicts = await Promise.all(others.map((other) => wasLeftBehind(other, project.folder)));
  return others.filter((_, index) => verdicts[index]);
}

/** With Memory and Learning both off, the store is not looked at. */
async function memoryLeftBehind(
  { settings, root }: Services,
  folder: string,
): ReturnType<typeof findRelinks> {
  return settings.current.memory || settings.current.learning ? findRelinks(folder, root) : [];
}

export async function offerRelinks(services: Services, listed: ListedProject): Promise<void> {
  if (!listed.saved.folderExists) return;
  const offers = new Map<string, ProjectInfo['relinks'][number]>();
  const offerFor = (oldFolder: string): ProjectInfo['relinks'][number] => {
    const declined = listed.saved.record.declined.includes(oldFolder);
    const offer = offers.get(oldFolder) ?? { id: oldFolder, oldFolder, memories: 0, chats: 0, declined };
    offers.set(oldFolder, offer);
    return offer;
  };
  for (const { oldFolder, memories } of await memoryLeftBehind(services, listed.project.folder)) {
    offerFor(oldFolder).memories += memories;
  }
  for (const old of await chatsLeftBehind(listed)) {
    offerFor(old.record.folder).chats += SavedChat.idsIn(old.dir).length;
  }
  listed.relinks = [...offers.values()];
  services.outbox.stateChanged();
}

export async function acceptRelink(
  services: Services,
  listed: ListedProject,
  oldFolder: string,
): Promise<void> {
  const { root, clock, outbox } = services;
  const { workspace } = listed;
  const { folder } = listed.project;
  const olds = (await chatsLeftBehind(listed)).filter((old) => old.record.folder === oldFolder);
  for (const old of olds) await workspace.unlist(old.id);

  // The click is consent to move the memory too, whatever the switches say.
  if ((await findRelinks(folder, root)).some((offer) => offer.oldFolder === oldFolder)) {
    await listed.project.close(0);
    await relink(oldFolder, folder, { root, clock });
  }
  for (const old of olds) {
    listed.saved.absorb(old);
    workspace.saved.delete(old.id);
  }
  listed.findChats();
  outbox.projectChanged('memory-changed', listed.saved.id);
  await listed.wake();
}
