import type { ChatItem, UserItem } from '../../shared/chat.ts';
import { TacitError } from '../../shared/errors.ts';
import type { Rule } from '../../shared/learning.ts';
import type { ChangesCommand } from './changes/commands.ts';
import type { Chat } from './chat.ts';
import { initRequest } from './instruction-commands.ts';

/** The slash commands that are not memory requests. */
export type Command =
  | { name: 'memory'; on: boolean }
  | { name: 'learn'; words: string[] }
  | { name: 'compact'; focus: string }
  | { name: 'instructions' }
  | ChangesCommand;

export function parseCommand(text: string): Command | undefined {
  const [name, ...words] = text.trim().toLowerCase().split(/\s+/, 100);
  const argument = text.trim().slice(name?.length).trim();
  if (name === '/learn') return { name: 'learn', words };
  if (name === '/instructions') return { name: 'instructions' };
  if (name === '/compact') return { name: 'compact', focus: argument };
  if (name === '/diff' || name === '/undo' || name === '/redo') {
    return { name: name.slice(1) as ChangesCommand['name'], argument };
  }
  const state = words.join(' ');
  return name === '/memory' && (state === 'on' || state === 'off')
    ? { name: 'memory', on: state === 'on' }
    : undefined;
}

/** The other commands act on a finished turn, so one that is sent during a turn waits for its end. */
export function fitsInsideTurn(text: string): boolean {
  if (initRequest(text)) return false;
  const name = parseCommand(text)?.name;
  return name === undefined || name === 'memory' || name === 'learn' || name === 'instructions';
}

export async function switchMemory(chat: Chat, on: boolean): Promise<void> {
  await chat.setMemory(on);
  chat.transcript.addNotice('info', `Memory is ${chat.memoryState()} in this chat.`);
}

/** A number means what it meant in the list that the user last saw, though candidates have come and gone since. */
function chosenRules([verb, ...numbers]: string[], candidates: Rule[], items: readonly ChatItem[]): Rule[] {
  if (verb === 'all' && numbers.length === 0) return candidates;
  if ((verb !== 'accept' && verb !== 'reject') || numbers.length === 0) {
    throw new TacitError(
      'invalid-argument',
      'Use /learn, /learn accept <n>, /learn all or /learn reject <n>.',
    );
  }
  const lists = items.flatMap((item) =>
    item.kind === 'receipt' && item.receipt.type === 'learn' ? [item.receipt.candidates] : [],
  );
  const shown = lists.at(-1) ?? candidates.map(({ text }) => text);
  return numbers.map((number) => {
    const rule = candidates.find(({ text }) => text === shown[Number(number) - 1]);
    if (!rule) throw new TacitError('not-found', `There is no candidate ${number}. /learn lists them.`);
    return rule;
  });
}

export async function learn(chat: Chat, words: string[], message: UserItem): Promise<void> {
  const { project, transcript } = chat;
  if (!project.host.settings().learning) {
    transcript.addNotice('info', 'Learning is off.', ['open-general']);
    return;
  }
  const learning = await project.learning();
  if (words.length > 0) {
    const keys = chosenRules(words, (await learning.view()).candidates, transcript.items()).map(
      (rule) => rule.key,
    );
    await (words[0] === 'reject' ? learning.reject(keys) : learning.accept(keys));
  }
  const { candidates, accepted } = await learning.view();
  await learning.markSeen();
  const texts = (rules: Rule[]): string[] => rules.map((rule) => rule.text);
  transcript.addReceipt(message.id, {
    type: 'learn',
    candidates: texts(candidates),
    accepted: texts(accepted),
  });
}
