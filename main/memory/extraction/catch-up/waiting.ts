// The proposals that catching up has made. While they wait, a later message can repeat one, change it or withdraw it.
import type { Memory } from '../../../../shared/memory.ts';
import { AGENT_NAMES, agentOf } from '../../../../shared/other-agents.ts';
import { localDay } from '../../../platform/clock.ts';
import { inConflict } from '../../recall/conflicts.ts';
import { otherValues } from '../../recall/other-values.ts';
import { statementKey } from '../checks/repeats.ts';
import type { ExtractionContext } from '../context.ts';
import type { CheckedChange } from '../job.ts';
import { replacedBy } from '../rules/replacement.ts';

export type Places = NonNullable<CheckedChange['places']>;

/** A proposal in the shape of a memory, so that what compares memories and shows them to a model takes it too. */
export interface EarlierProposal extends Memory {
  change: CheckedChange & { places: Places; doubt: string; at: string };
  /** The `statementKey` of its text, and that of its quote. */
  textKey: string;
  quoteKey: string;
}

/** To whom, how often and when it was said, in front of any other doubt. It replaces an earlier count. */
export function reasonOf(places: Places, doubt = ''): string {
  const agents = new Set(places.map(({ chatId }) => agentOf(chatId)));
  const names = [...agents].map((agent) => (agent ? AGENT_NAMES[agent] : 'Tacit')).join(' and ');
  const times = places.length === 1 ? 'once, on' : `${places.length} times, last on`;
  const count = `Said to ${names} ${times} ${localDay(new Date(places.at(-1)?.at ?? 0))}.`;
  return `${count} ${doubt.replace(/^Said to [^.]+\. ?/, '')}`.trim();
}

/** `id` is the proposal's key, and `updatedAt` is when it was last said. */
export function asEarlierProposal(id: string, change: EarlierProposal['change']): EarlierProposal {
  const { action, type, content, source, places } = change;
  const updatedAt = places.at(-1)?.at ?? change.at;
  const textKey = `${action === 'delete' ? 'delete' : ''}${statementKey(content)}`;
  const noFile = { title: '', summary: '', file: '', version: '', tags: [], importance: 0, pinned: false };
  return {
    ...noFile,
    id,
    scope: 'project',
    type,
    content,
    source,
    createdAt: updatedAt,
    updatedAt,
    change,
    textKey,
    quoteKey: statementKey(change.quote ?? content),
  };
}

export async function readWaiting({ proposals }: ExtractionContext): Promise<EarlierProposal[]> {
  return (await proposals.all()).flatMap(([key, { places, ...change }]) =>
    places && agentOf(change.chatId) ? asEarlierProposal(key, { ...change, places }) : [],
  );
}

/** Those that cannot hold together with this one: its opposite, another value, or what it says that it replaces. */
export function rivalsOf<T extends Memory>(one: EarlierProposal, others: readonly T[]): T[] {
  const replaced = replacedBy(
    one.change.quote ?? one.content,
    others.filter(({ id }) => id !== one.id),
  );
  const rivals = [replaced, ...otherValues(others)(one)];
  return others.filter((other) => rivals.includes(other) || inConflict(one, other));
}
