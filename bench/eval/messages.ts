import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import * as z from 'zod';
import type { Complete } from '../../main/memory/extraction/types.ts';
import { sharedWords } from '../../main/memory/text/key-words.ts';
import { type Column, startTrial } from './trial.ts';

const SEED = 'tacit';
const CHAT_LENGTH = 20;
const CHATS_IN_A_PROJECT = 100;

const messageSchema = z.object({ user: z.string(), lasting: z.array(z.string()) });
type Message = z.infer<typeof messageSchema> & { chatId?: string };

export async function readMessages(): Promise<Message[]> {
  const text = await readFile(new URL('../fixtures/messy-messages.json', import.meta.url), 'utf8');
  return z.object({ cases: z.array(messageSchema) }).parse(JSON.parse(text)).cases;
}

/** The same messages on every run, and a larger sample holds each smaller one. */
export function sample(messages: Message[], size: number): Message[] {
  return messages
    .map((message) => ({
      message,
      rank: createHash('sha256')
        .update(SEED + message.user)
        .digest()
        .readUInt32BE(),
    }))
    .sort((a, b) => a.rank - b.rank)
    .slice(0, size)
    .map(({ message }) => message);
}

/** Each list is an empty project. A fact counts as found if it shares a key word with the labelled words. */
export async function scoreMessages(
  projects: Message[][],
  complete: Complete | undefined,
  log: (line: string) => void = () => {},
): Promise<Column> {
  const results: { lasts: boolean; fate: string; hasReceipt: boolean }[] = [];
  for (const messages of projects) {
    const trial = await startTrial(complete);
    for (const { user, lasting, chatId } of messages) {
      const before = await trial.held();
      const { suggested, failure, hasReceipt } = await trial.observe({ user, assistant: '', chatId });
      const { memories, proposals } = await trial.held();
      const lasts = lasting.length > 0;
      const counts = ({ content }: { content: string }): boolean =>
        !lasts || sharedWords(content, lasting.join('\n')).length > 0;
      const saved = memories.filter(({ id }) => !before.memories.some((old) => old.id === id));
      const held = proposals.filter(({ key }) => !before.proposals.some((old) => old.key === key));
      const fates = {
        failed: failure !== undefined,
        saved: saved.some(counts),
        proposed: held.some(counts),
        dropped: suggested > 0 && saved.length + held.length === 0,
      };
      const fate = Object.entries(fates).find(([, isSo]) => isSo)?.[0] ?? 'missed';
      results.push({ lasts, fate, hasReceipt });
      const kept = [
        ...saved.map(({ content }) => content),
        ...held.map(({ content, reason }) => `${content} (${reason})`),
      ];
      log(JSON.stringify({ user, lasts, fate, kept }));
    }
    await trial.end();
  }
  const [lasting = [], empty = []] = [true, false].map((kind) =>
    results.filter(({ lasts }) => lasts === kind),
  );
  const count = (among: typeof results, fate: string): number =>
    among.filter((one) => one.fate === fate).length;
  return {
    'Messages that hold something lasting': lasting.length,
    'found and saved': count(lasting, 'saved'),
    'found and proposed': count(lasting, 'proposed'),
    'suggested and dropped': count(lasting, 'dropped'),
    'Messages that hold nothing': empty.length,
    'saved from': count(empty, 'saved'),
    'proposed from': count(empty, 'proposed'),
    'given a receipt in the chat': empty.filter(({ hasReceipt }) => hasReceipt).length,
    'Failed requests or replies': count(results, 'failed'),
  };
}

/** Stands in for a model, to score the checks alone: it suggests these words of each message, as they are. */
function suggesting(wordsOf: (typed: string) => string[]): Complete {
  return async (prompt) => {
    const typed = /<user>\n(.*)\n<\/user>/s.exec(prompt)?.[1] ?? '';
    return JSON.stringify(
      wordsOf(typed).map((quote) => ({ action: 'add', type: 'project', quote, content: quote })),
    );
  };
}

const groupsOf = (all: Message[], size: number): Message[][] =>
  all.flatMap((_, row) => (row % size === 0 ? [all.slice(row, row + size)] : []));

/** The rules were written with the even rows at hand, so the odd rows are the fairer measure of them. */
export async function scoreWithoutModel(messages: Message[]): Promise<Record<string, Column>> {
  const alone = messages.map((message) => [message]);
  const labels = messages.flatMap(({ lasting }) => lasting);
  const byLabel = suggesting((typed) => labels.filter((words) => typed.includes(words)));
  const empty = messages.filter(({ lasting }) => lasting.length === 0);
  const inShortChats = (all: Message[]): Message[][] =>
    groupsOf(
      all.map((message, row) => ({ ...message, chatId: `chat-${row}` })),
      CHATS_IN_A_PROJECT,
    );
  const echo = suggesting((typed) => [typed]);
  return {
    'Rules, even rows': await scoreMessages(
      alone.filter((_, row) => row % 2 === 0),
      undefined,
    ),
    'Rules, odd rows': await scoreMessages(
      alone.filter((_, row) => row % 2 === 1),
      undefined,
    ),
    'Checks, given the labelled words': await scoreMessages(
      alone.filter(([one]) => one?.lasting.length),
      byLabel,
    ),
    'The same, among all messages in short chats': await scoreMessages(inShortChats(messages), byLabel),
    'Checks, given every empty message': await scoreMessages(groupsOf(empty, CHAT_LENGTH), echo),
    'The same, in short chats': await scoreMessages(inShortChats(empty), echo),
  };
}
