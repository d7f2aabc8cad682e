import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { startProvider } from '../../../e2e/scripted-provider.ts';
import { DEFAULT_SETTINGS } from '../../../shared/settings.ts';
import { openChatIndex } from '../../memory/open.ts';
import { systemClock } from '../../platform/clock.ts';
import { tempFolder } from '../../platform/testing/folders.ts';
import { Snapshots } from '../changes/snapshots.ts';
import { Chat } from '../chat.ts';
import { Project } from '../project.ts';
import { SavedChat } from '../saved/saved-chat.ts';
import { chatsIn } from '../saved/search.ts';

export const connectionTo = (provider, window = 32_000) => ({
  preset: 'custom',
  baseUrl: provider.baseUrl,
  model: provider.model,
  window,
});

export async function openProvider() {
  const provider = await startProvider();
  onTestFinished(() => provider.close());
  return provider;
}

/** A project with Memory on, a scripted model, and a first chat. */
export async function scene({
  facts = [],
  files = {},
  model = true,
  window = 32_000,
  place = undefined,
  ...chosen
} = {}) {
  const { home, folder } = place ?? { home: tempFolder(), folder: tempFolder(files) };
  const provider = await openProvider();
  const settings = { ...DEFAULT_SETTINGS, memory: true, ...chosen };
  const connection = connectionTo(provider, window);
  const connections = model ? { chat: connection, all: [connection] } : { all: [] };
  const chats = new Map();
  const chatsDir = tempFolder();
  const chatIndex = await openChatIndex(chatsIn(chatsDir));
  const project = new Project(folder, {
    home,
    root: join(home, '.zcode', 'cli', 'memories'),
    clock: systemClock,
    settings: () => settings,
    chats: async () => chatIndex,
    connections: () => connections,
    onExtraction: ({ chatId, turnId }, outcome) =>
      chats.get(chatId).transcript.showExtraction(turnId, outcome),
  });
  onTestFinished(async () => {
    for (const chat of chats.values()) await Promise.all([chat.stop(), chat.notes.surveyed()]);
    await project.close(0);
  });

  const snapshots = new Snapshots(join(home, 'snapshots'), folder);
  function newChat(options = {}) {
    const chat = new Chat({
      id: randomUUID(),
      project,
      items: [],
      choices: { paused: false, mode: 'ask' },
      allowances: { has: () => true, add() {} },
      turnMemoryOn: () => Object.assign(settings, { memory: true }),
      // With a real hold, a turn that happens to be slow cuts off a running extraction, which then asks again.
      holdExtraction: () => () => {},
      onItem() {},
      onStatus() {},
      snapshots,
      ...options,
    });
    chats.set(chat.id, chat);
    const last = (kind) => chat.transcript.items().findLast((item) => item.kind === kind);
    return Object.assign(chat, {
      last,
      click: (action) => chat.act(last('receipt').id, action),
      async say(text, images) {
        chat.send(text, images);
        await chat.idle();
      },
    });
  }

  /** A chat that is stored as the window stores it, so that search finds it. */
  function storedChat(options = {}) {
    const saved = SavedChat.create(chatsDir, 'ask', new Date(), () => {});
    const chat = newChat({
      id: saved.id,
      choices: saved.details,
      allowances: { has: () => false, add() {} },
      onItem: (item, beforeId) => saved.append(item, beforeId),
      onStatus: () => saved.saveDetails(),
      ...options,
    });
    return Object.assign(chat, { saved });
  }

  async function contents() {
    const engine = await project.memory();
    await engine.refresh();
    return engine.all().map((memory) => memory.content);
  }

  if (facts.length > 0) {
    await (await project.memory()).collections.project.write(async (writer) => {
      for (const content of facts) await writer.add({ content, type: 'project', source: 'user' });
    });
  }
  const extracted = async () => (await project.memory()).extraction.idle();
  return {
    home,
    folder,
    provider,
    settings,
    connections,
    project,
    chat: newChat(),
    newChat,
    storedChat,
    chatIndex,
    snapshots,
    contents,
    extracted,
  };
}

export const add = (content, quote) => ({ action: 'add', type: 'project', title: content, content, quote });
