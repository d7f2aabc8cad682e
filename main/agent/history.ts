// The transcript as the model reads it. A pure function of the items, so earlier messages stay byte-identical.

import type { AssistantItem, ChatItem, SummaryItem, ToolItem, UserItem } from '../../shared/chat.ts';
import { imagesOfMessage } from '../../shared/images.ts';
import { refKey } from '../../shared/memory.ts';
import { type Content, contentOf, type ImagePart, imagesIn, textIn } from '../../shared/parts.ts';
import { estimateTokens } from '../../shared/tokens.ts';
import type { Message } from '../model/types.ts';
import { type Budget, messageCap, summaryCap, withImagesThatFit } from './budget.ts';
import { fairShare, shorten } from './clip.ts';
import type { ChatImages } from './images.ts';
import { isMemoryTool, MEMORY_IS_OFF } from './tools/memory.ts';
import type { MemoryAccess } from './types.ts';

/** Some servers refuse a user's message right after a tool's result. */
const PAUSED_FOR_MESSAGE = '[The user has sent a message. I will read it, then go on.]';

/** A user's message, or one step with its calls: the units that are never split. */
export type Entry = { lastId: string } & ({ user: UserItem } | { reply: AssistantItem; calls: ToolItem[] });

export interface View {
  budget: Budget;
  memory?: MemoryAccess;
  images: ChatImages;
}

export function entriesOf(items: readonly ChatItem[]): Entry[] {
  const entries: Entry[] = [];
  for (const item of items) {
    const last = entries.at(-1);
    if (item.kind === 'user' && item.forModel !== '') entries.push({ lastId: item.id, user: item });
    else if (item.kind === 'assistant' && last) entries.push({ lastId: item.id, reply: item, calls: [] });
    else if (item.kind === 'tool' && last && 'calls' in last) {
      last.calls.push(item);
      last.lastId = item.id;
    }
  }
  return entries;
}

/** The latest summary, and how many entries it stands in for. */
export function summaryOf(items: readonly ChatItem[]): { summary?: SummaryItem; covered: number } {
  const summary = items.findLast((item) => item.kind === 'summary');
  const through = summary ? items.findIndex((item) => item.id === summary.throughId) : -1;
  return through < 0 ? { covered: 0 } : { summary, covered: entriesOf(items.slice(0, through + 1)).length };
}

export function historyOf(items: readonly ChatItem[], view: View): Message[] {
  const { summary, covered } = summaryOf(items);
  const messages = messagesOf(entriesAfter(entriesOf(items), covered), view);
  if (!summary) return alternating(messages);
  const text = shorten(summary.text, summaryCap(view.budget));
  return alternating([
    { role: 'user', content: `<summary of="this chat so far">\n${text}\n</summary>` },
    ...messages,
  ]);
}

/** A summary that ends inside a turn does not take that turn's messages with it: the task stays, with its recall. */
export function entriesAfter(entries: readonly Entry[], covered: number): Entry[] {
  const kept = entries.slice(covered);
  if (kept[0] && 'user' in kept[0] && !kept[0].user.steering) return kept;
  const messages = entries.slice(0, covered).filter((entry) => 'user' in entry);
  const task = messages.findLastIndex(({ user }) => !user.steering);
  return [...messages.slice(Math.max(task, 0)), ...kept];
}

export function messagesOf(entries: readonly Entry[], view: View): Message[] {
  const carried = new Set<string>();
  const messages = entries.flatMap((entry, position): Message[] => {
    if ('user' in entry) {
      const words = userMessage(withoutRepeats(entry.user, carried), view).content;
      const message: Message = {
        role: 'user',
        content: withImages(words, imagesOfMessage(entry.user), view),
      };
      const before = entries[position - 1];
      const interrupts = entry.user.steering && before && 'calls' in before && before.calls.length > 0;
      return interrupts ? [{ role: 'assistant', content: PAUSED_FOR_MESSAGE }, message] : [message];
    }

    const { text, reasoning, state } = entry.reply;
    const reply = { role: 'assistant' as const, content: contentOf(text, state && [state]), reasoning };
    // A call that was refused because memory is off is sent, or the model would make it again.
    const calls = entry.calls.filter(
      (call) => view.memory || !isMemoryTool(call.name) || call.output === MEMORY_IS_OFF,
    );
    if (calls.length === 0) {
      // With no message from the user after it, the reply is being, or was, asked for again.
      const next = entries[position + 1];
      return next && 'user' in next && text.trim() ? [reply] : [];
    }
    return [
      {
        ...reply,
        calls: calls.map((call) => ({ id: call.callId, name: call.name, arguments: call.arguments })),
      },
      ...calls.map(
        (call): Message => ({
          role: 'tool',
          callId: call.callId,
          content: withImages(
            resultOf(call, view.memory),
            call.fromStore && !view.memory ? [] : call.images,
            view,
          ),
        }),
      ),
    ];
  });
  return withImagesThatFit(messages, view.budget);
}

function withImages(text: string, ids: string[] | undefined, { images }: View): Content<ImagePart> {
  const parts = (ids ?? []).flatMap((id) => images.part(id) ?? []);
  const lost = parts.length < (ids?.length ?? 0);
  return contentOf(lost ? `${text}\n\n[An image that was here is no longer available.]`.trim() : text, parts);
}

/** A memory goes with the first message that needs it. When a summary takes that one away, the next carries it. */
function withoutRepeats(item: UserItem, carried: Set<string>): UserItem {
  if (!item.given) return item;
  const recalled = item.given.recalled.filter((ref) => !carried.has(refKey(ref)));
  for (const ref of recalled) carried.add(refKey(ref));
  return { ...item, given: { ...item.given, recalled } };
}

/** The recall block, then the attachments, then the user's own words, which are the last to be shortened. */
export function userMessage(
  item: UserItem,
  { budget, memory }: View,
): { content: string; shortened: boolean } {
  const text = item.forModel ?? item.text;
  const recalled = memory?.recalledFor(item) ?? '';
  const files = (item.attachments ?? []).map(
    ({ path, text }) => `<file path=${JSON.stringify(path)}>\n${text}\n</file>`,
  );
  if (item.situation?.changed) files.unshift(`<note>As of this message: ${item.situation.text}</note>`);
  if (item.undoNote) files.unshift(`<note>${item.undoNote}</note>`);
  const join = (parts: string[]): string => parts.filter(Boolean).join('\n\n');
  const whole = join([recalled, ...files, text]);
  const { fits, cutTo } = messageCap(budget);
  if (estimateTokens(whole) <= fits) return { content: whole, shortened: false };

  const notes = shorten(recalled, Math.floor(cutTo / 2));
  const left = cutTo - estimateTokens(notes);
  const words = shorten(text, files.length > 0 ? Math.floor(left * 0.7) : left);
  const forFiles = left - estimateTokens(words);
  const share = fairShare(files, forFiles);
  const attached = shorten(join(files.map((file) => shorten(file, share))), forFiles);
  return { content: join([notes, attached, words]), shortened: true };
}

function resultOf(call: ToolItem, memory: MemoryAccess | undefined): string {
  // The first release stored a call that a crash cut off as stopped, with no word of why.
  if (call.status === 'waiting' || call.status === 'running' || (call.status === 'stopped' && !call.output)) {
    return 'The app closed during this call, so it may not have been done.';
  }
  if (call.fromStore && !memory) return 'This result is no longer available.';
  const facts = memory && call.memories?.length ? memory.textOf(call.memories) : '';
  const excerpts = call.passages?.length ? memory?.excerptsFor?.(call) : '';
  const reasons = call.guard && call.status === 'denied' ? memory?.reasonsOf?.(call.guard.by) : '';
  return (
    [call.output, reasons, facts, excerpts, call.instructions?.text].filter(Boolean).join('\n') ||
    'No output.'
  );
}

/** Strict chat templates want the user and the assistant to take turns, also around a turn that broke off. */
function alternating(messages: Message[]): Message[] {
  const result: Message[] = [];
  for (const message of messages) {
    const previous = result.at(-1);
    if (message.role === 'user' && previous?.role === 'user') {
      const images = [...imagesIn(previous.content), ...imagesIn(message.content)];
      previous.content = contentOf(
        [previous.content, message.content].map(textIn).filter(Boolean).join('\n\n'),
        images,
      );
      continue;
    }
    if (message.role === 'user' && previous?.role === 'tool') {
      result.push({ role: 'assistant', content: '[This turn ended before I could answer.]' });
    }
    result.push({ ...message });
  }
  return result;
}
