// What a guard does to the ruling on a call: it stops the first try, and leaves a second one to the user.
import type { ChatItem, ToolItem } from '../../../shared/chat.ts';
import { addedByPatch, type GuardedCall, STOPPED_BY_GUARD } from '../../../shared/guard.ts';
import type { AgentHost } from '../types.ts';
import type { Ruling } from './ruling.ts';

const TRIED_AGAIN = 'A guard stopped this, and the agent is trying it again.';

/** A command or an edit as a guard sees it. Undefined for any other call. */
export function guardedCallOf({ name, subject, diff }: ToolItem): GuardedCall | undefined {
  if (name === 'run_command') return { command: subject };
  // A diff begins with the two lines that name its file.
  return diff === undefined ? undefined : { path: subject, added: addedByPatch(diff.split('\n').slice(2)) };
}

/** `usual` is what the mode and the allowances say. A guard can make that stricter, and only the user can lift it. */
export async function ruleWithGuards(
  item: ToolItem,
  usual: Ruling,
  { guards, transcript }: Pick<AgentHost, 'guards' | 'transcript'>,
): Promise<{ ruling: Ruling; guard?: ToolItem['guard'] }> {
  const call = guardedCallOf(item);
  const by = (call && (await guards?.stopping(call))) ?? [];
  if (by.length === 0) return { ruling: usual };

  const items = transcript.items();
  const earlier = items
    .filter((other) => other.kind === 'tool')
    .filter(({ guard, subject, diff }) => guard && subject === item.subject && diff === item.diff);
  const warning = usual.verdict === 'ask' ? usual.request.warning : undefined;
  const allowed = usual.verdict === 'deny' ? undefined : earlier.find((tried) => holdsPass(tried, items));
  if (allowed?.guard) {
    transcript.put({ ...allowed, guard: { by: allowed.guard.by, passed: true } });
    return { ruling: warning ? usual : { verdict: 'allow' }, guard: { by } };
  }

  await guards?.noteCaught(by);
  const ruling: Ruling =
    earlier.length === 0 || usual.verdict === 'deny'
      ? { verdict: 'deny', reason: STOPPED_BY_GUARD }
      : { verdict: 'ask', request: { warning: [TRIED_AGAIN, warning].join(' ').trim() } };
  return { ruling, guard: { by } };
}

/** "Allow once" comes with a message, and lapses at the user's next one. */
function holdsPass({ guard }: ToolItem, items: readonly ChatItem[]): boolean {
  const from = guard?.passFrom;
  return from !== undefined && items.filter(({ kind, at }) => kind === 'user' && at >= from).length <= 1;
}
