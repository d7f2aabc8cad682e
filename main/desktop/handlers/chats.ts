import { TacitError } from '../../../shared/errors.ts';
import { chatAsMarkdown } from '../../chat/saved/markdown.ts';
import { searchChats } from '../../chat/saved/search.ts';
import { writeAtomic } from '../../platform/files.ts';
import type { Desktop } from '../desktop.ts';
import { pickSaveFile } from '../dialogs.ts';
import type { HandlersOf } from '../ipc.ts';

export function chatHandlers({ workspace }: Desktop): HandlersOf<'chat'> {
  return {
    'chat.create': ({ projectId }) => workspace.select(workspace.project(projectId).newChat()),
    'chat.select': ({ chatId }) => workspace.select(workspace.chat(chatId)),
    'chat.load'({ chatId }) {
      const { chat, saved } = workspace.chat(chatId);
      return { items: [...chat.transcript.items()], draft: saved.readDraft() };
    },
    'chat.rename': ({ chatId, title }) => workspace.chat(chatId).rename(title),
    'chat.delete': ({ chatId }) => workspace.deleteChat(chatId),
    'chat.draft': ({ chatId, text }) => workspace.chat(chatId).saved.saveDraft(text),
    'chat.send'({ chatId, text }) {
      const { chat, saved, home } = workspace.chat(chatId);
      if (!workspace.project(home.projectId).saved.folderExists) {
        throw new TacitError(
          'not-found',
          `${home.project.folder} is gone. Open the folder where it is now, and relink it.`,
        );
      }
      chat.send(text);
      if (saved.readDraft() === text) saved.saveDraft('');
    },
    'chat.stop': ({ chatId }) => workspace.chat(chatId).chat.stop(),
    'chat.retry': ({ chatId }) => workspace.chat(chatId).chat.retry(),
    'chat.commandOutput': ({ chatId, id }) => workspace.chat(chatId).chat.background.outputOf(id),
    'chat.stopCommand': ({ chatId, id }) => workspace.chat(chatId).chat.background.stop(id),
    'chat.dismissCommand': ({ chatId, id }) => workspace.chat(chatId).chat.background.dismiss(id),
    'chat.setMemory': ({ chatId, on }) => workspace.chat(chatId).chat.setMemory(on),
    'chat.setMode': ({ chatId, mode }) => workspace.chat(chatId).chat.setMode(mode),
    'chat.approve': ({ chatId, itemId, answer }) => workspace.chat(chatId).chat.approve(itemId, answer),
    'chat.act': ({ chatId, itemId, action }) => workspace.chat(chatId).chat.act(itemId, action),
    'chat.search'({ query }) {
      const chats = workspace.projects().flatMap((project) =>
        project.newestChats().map((chat) => ({
          id: chat.saved.id,
          title: chat.title,
          project: project.name,
          items: () => chat.items(),
        })),
      );
      return searchChats(chats, query);
    },
    async 'chat.export'({ chatId }) {
      const chat = workspace.chat(chatId);
      const file = await pickSaveFile(chat.title, 'md');
      if (file) await writeAtomic(file, chatAsMarkdown(chat.title, chat.items()));
      return file ?? null;
    },
  };
}
