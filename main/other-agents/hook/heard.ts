// What was said in the last day, kept until its turn ends and for checking quotes. Each text is a file in the
// project's store, without secrets, where a forget reaches it.
import { HEARD_FOLDER } from '../../memory/open.ts';
import type { ProjectMemory } from '../../memory/types.ts';

export const HEARD_LIFETIME_MS = 86_400_000;
/** A longer text is a paste, and looking through it for secrets would take the hook's whole time. */
export const MAX_HEARD_LENGTH = 200_000;

export interface Heard {
  speaker: 'user' | 'assistant';
  chatId: string;
  at: string;
  text: string;
}

/** `heard/1798192800000.codex+0a1b….user` */
const NAME = /\/(\d{13})\.([\w+-]+)\.(user|assistant)$/;
const nameOf = ({ at, chatId, speaker }: Heard): string =>
  `${HEARD_FOLDER}/${Date.parse(at)}.${chatId.replace(':', '+')}.${speaker}`;

export function keepHeard({ collections }: ProjectMemory, heard: Heard): Promise<void> {
  return collections.project.state.write(nameOf(heard), heard.text, { sync: false });
}

export function dropHeard({ collections }: ProjectMemory, heard: Heard): Promise<void> {
  return collections.project.state.remove(nameOf(heard));
}

/** Oldest first. Only the texts of those that are `wanted` are read. */
export async function readHeard(
  { collections }: ProjectMemory,
  wanted: (heard: Omit<Heard, 'text'>) => boolean,
): Promise<Heard[]> {
  const { state } = collections.project;
  const found: Heard[] = [];
  for (const name of await state.list(HEARD_FOLDER)) {
    const [, time, chat = '', speaker] = NAME.exec(name) ?? [];
    if (!(Date.now() - Number(time) < HEARD_LIFETIME_MS)) continue;
    const at = new Date(Number(time)).toISOString();
    const heard = { at, chatId: chat.replace('+', ':'), speaker: speaker as Heard['speaker'] };
    if (wanted(heard)) found.push({ ...heard, text: (await state.read(name))?.toString() ?? '' });
  }
  return found;
}

export async function expireHeard(
  { collections }: ProjectMemory,
  lifetimeMs = HEARD_LIFETIME_MS,
): Promise<void> {
  const { state } = collections.project;
  for (const name of await state.list(HEARD_FOLDER)) {
    if (!(Date.now() - Number(NAME.exec(name)?.[1]) < lifetimeMs)) await state.remove(name);
  }
}
