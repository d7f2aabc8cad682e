import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { callTool, type SentRequest } from '../../../e2e/scripted-provider.ts';
import type { Activity } from '../../../shared/activity.ts';
import type { ChatItem, ToolItem, UserItem } from '../../../shared/chat.ts';
import type { ApprovalMode } from '../../../shared/settings.ts';
import { ChatTranscript } from '../../chat/transcript.ts';
import { connected } from '../../model/testing/connected.ts';
import type { Model } from '../../model/types.ts';
import { systemClock } from '../../platform/clock.ts';
import { tempFolder } from '../../platform/testing/folders.ts';
import { createAgent } from '../agent.ts';
import { BackgroundCommands } from '../background.ts';
import { ChatImages } from '../images.ts';
import { buildSystemPrompt } from '../system-prompt.ts';
import type { AgentHost, MemoryAccess } from '../types.ts';

/** An agent in a real project on a scripted provider. The test is its host, and changes `user` as it goes. */
export async function chatIn(
  files: Parameters<typeof tempFolder>[0] = {},
  { window = 32_000, mcp = undefined as AgentHost['mcp'] } = {},
) {
  const { provider, model } = await connected({ window });
  const folder = tempFolder(files);
  const home = tempFolder();
  const transcript = new ChatTranscript([], systemClock, () => {});
  const items = transcript.items() as ChatItem[];
  const asked: ToolItem[] = [];
  const activities: Activity[] = [];
  const contexts: { used: number; window: number }[] = [];
  const allowed = new Map<string, string>();
  const protectedDirs = [join(home, '.zcode')];
  const user: { mode: ApprovalMode; answer: AgentHost['approve']; memory?: MemoryAccess; model: Model } = {
    model,
    mode: 'ask',
    answer: async () => ({ choice: 'allow' }),
  };

  const background = new BackgroundCommands();
  onTestFinished(() => background.stopAll());

  const images = new ChatImages();
  const agent = createAgent({
    images,
    background,
    mcp,
    folder,
    home,
    protectedDirs,
    transcript,
    allowances: { has: (key) => allowed.has(key), add: (key, text) => allowed.set(key, text) },
    mode: () => user.mode,
    setup: async () => ({
      system: await buildSystemPrompt({ folder, home, settingsText: '', window, blocks: [] }),
      memory: user.memory,
    }),
    approve(item, signal) {
      asked.push(item);
      return user.answer(item, signal);
    },
    onActivity: (activity) => activities.push(activity),
    onContext: (context) => contexts.push(context),
  });

  let running = new AbortController();
  const retry = () => {
    running = new AbortController();
    return agent.runTurn(user.model, running.signal);
  };
  const send = (text: string, fields: Partial<UserItem> = {}) => {
    items.push({ ...transcript.stamp(), kind: 'user', text, ...fields });
    return retry();
  };
  const ofKind = <Kind extends ChatItem['kind']>(kind: Kind) =>
    items.filter((item): item is Extract<ChatItem, { kind: Kind }> => item.kind === kind);

  return {
    ...{ provider, folder, home, items, asked, activities, contexts, allowed, protectedDirs, user },
    ...{ send, retry, ofKind, background, images, transcript },
    stop: () => running.abort(),
    compact: () => agent.compact(user.model, new AbortController().signal),
    read: (path: string) => readFileSync(join(folder, path), 'utf8'),
    /** A turn in which the model makes this one call. */
    async call(name: string, args: unknown = {}) {
      provider.chat.reply(callTool(name, args));
      expect(await send('Go on.')).toBe('completed');
      return ofKind('tool').at(-1) as ToolItem;
    },
  };
}

/** A memory of one fact, which is recalled for every message. */
export function memoryOf(fact: { text: string }, calls: unknown[] = []): MemoryAccess {
  const answer = (output: string) => async (call: unknown) => {
    calls.push(call);
    return { output, memories: [{ scope: 'project' as const, id: 'fact' }] };
  };
  return {
    recalledFor: () => `<recalled>${fact.text}</recalled>`,
    textOf: () => fact.text,
    remember: answer('Saved:'),
    forget: answer('Erased.'),
    recall: answer('Found:'),
  };
}

/** What the strictest servers ask of a history. */
export function expectValidHistory({ body }: SentRequest) {
  const shape = body.messages.map(({ role, tool_calls }) => (tool_calls ? 'c' : role[0])).join('');
  expect(shape).toMatch(/^su(ct+)*(au(ct+)*)*$/);
  const called = body.messages.flatMap(({ tool_calls = [] }) => tool_calls.map(({ id }) => id));
  expect(body.messages.flatMap(({ tool_call_id }) => tool_call_id ?? [])).toEqual(called);
  expect(body.messages.filter(({ content, tool_calls }) => !tool_calls && !content?.trim())).toEqual([]);
}
