import { TacitError } from '../../../shared/errors.ts';
import type { ChatChanges } from '../../chat/changes/chat-changes.ts';
import { guardOffers } from '../../chat/memory/guard-offers.ts';
import { allowOnce } from '../../chat/memory/guards.ts';
import { chatAsMarkdown } from '../../chat/saved/markdown.ts';
import { SavedChat } from '../../chat/saved/saved-chat.ts';
import { writeAtomic } from '../../platform/files.ts';
import { type Desktop, openFolder } from '../desktop.ts';
import { pickSaveFile } from '../dialogs.ts';
import type { HandlersOf } from '../ipc.ts';

const MAX_MATCHES = 50;

export function chatHandlers(desktop: Desktop): HandlersOf<'chat'> {
  const { settings, workspace } = desktop;
  function changesOf(chatId: string, use: 'read' | 'write'): ChatChanges {
    const { chat } = workspace.chat(chatId);
    if (use === 'write') chat.requireReady();
    if (!chat.changes) throw new TacitError('not-found', 'This chat keeps no snapshots.');
    return chat.changes;
  }

  return {
    'chat.create': ({ projectId }) => workspace.select(workspace.project(projectId).newChat()),
    async 'chat.select'({ chatId }) {
      // Search also finds the chats of a closed project.
      const closed = workspace.closedProjects().find(({ dir }) => SavedChat.idsIn(dir).includes(chatId));
      if (closed) await openFolder(desktop, closed.record.folder);
      workspace.select(workspace.chat(chatId));
    },
    'chat.load'({ chatId }) {
      const { chat, saved } = workspace.chat(chatId);
      return {
        items: [...chat.transcript.items()],
        draft: saved.readDraft(),
        draftImages: saved.details.draftImages,
      };
    },
    'chat.rename': ({ chatId, title }) => workspace.chat(chatId).rename(title),
    'chat.delete': ({ chatId }) => workspace.deleteChat(chatId),
    'chat.draft': ({ chatId, text, images }) => workspace.chat(chatId).saved.saveDraft(text, images),
    'chat.addImage': ({ chatId, name, bytes }) =>
      workspace.chat(chatId).chat.images.keep(Buffer.from(bytes), name),
    'chat.send'({ chatId, text, images }) {
      const { chat, saved } = workspace.chat(chatId);
      chat.send(text, images);
      if (saved.readDraft() === text) saved.saveDraft('');
    },
    'chat.takeBack': ({ chatId, messageId }) => workspace.chat(chatId).chat.waiting.take(messageId),
    'chat.edit': ({ chatId, itemId, text, images }) => workspace.chat(chatId).chat.edit(itemId, text, images),
    'chat.diff': ({ chatId, itemId, path }) => changesOf(chatId, 'read').diff(itemId, path),
    'chat.undo': ({ chatId, itemId, paths, confirmed }) =>
      changesOf(chatId, 'write').undo(itemId, paths, confirmed),
    'chat.redo': ({ chatId, itemId, paths }) => changesOf(chatId, 'write').redo(itemId, paths),
    'chat.stop': ({ chatId }) => workspace.chat(chatId).chat.stop(),
    'chat.retry': ({ chatId }) => workspace.chat(chatId).chat.retry(),
    'chat.commandOutput': ({ chatId, id }) => workspace.chat(chatId).chat.background.outputOf(id),
    'chat.stopCommand': ({ chatId, id }) => workspace.chat(chatId).chat.background.stop(id),
    'chat.dismissCommand': ({ chatId, id }) => workspace.chat(chatId).chat.background.dismiss(id),
    'chat.setMemory': ({ chatId, on }) => workspace.chat(chatId).chat.setMemory(on),
    'chat.setMode': ({ chatId, mode }) => workspace.chat(chatId).chat.setMode(mode),
    'chat.setModel'({ chatId, choice }) {
      workspace.chat(chatId).chat.setModel(choice);
      settings.change({ lastModelChoice: choice });
    },
    'chat.approve': ({ chatId, itemId, answer }) => workspace.chat(chatId).chat.approve(itemId, answer),
    'chat.act': ({ chatId, itemId, action }) => workspace.chat(chatId).chat.act(itemId, action),
    'chat.guardOffers'({ chatId, itemId }) {
      const { chat } = workspace.chat(chatId);
      const item = chat.transcript.get(itemId);
      return item?.kind === 'receipt' ? guardOffers(chat, item) : [];
    },
    'chat.allowOnce': ({ chatId, itemId }) => allowOnce(workspace.chat(chatId).chat, itemId),
    async 'chat.search'({ query }) {
      const matches = [];
      for (const saved of [
        ...workspace.projects().map(({ saved }) => saved),
        ...workspace.closedProjects(),
      ]) {
        const project = `${workspace.nameOf(saved.record.folder)}${saved.record.listed ? '' : ' (closed)'}`;
        for (const hit of await (await saved.chatIndex()).find(query)) matches.push({ ...hit, project });
      }
      return matches.sort((a, b) => b.score - a.score).slice(0, MAX_MATCHES);
    },
    async 'chat.export'({ chatId }) {
      const chat = workspace.chat(chatId);
      const file = await pickSaveFile(chat.title, 'md');
      if (file) await writeAtomic(file, chatAsMarkdown(chat.title, chat.items()));
      return file ?? null;
    },
  };
}
