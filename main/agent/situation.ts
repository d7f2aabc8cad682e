// The date, the branch and the mode. They change during a chat, and the start of a request must not.
import type { ChatItem, UserItem } from '../../shared/chat.ts';
import type { ApprovalMode } from '../../shared/settings.ts';
import { localDay } from '../platform/clock.ts';

const MODES: Record<ApprovalMode, string> = {
  'read-only': 'read-only (you cannot edit files or run other than reading commands)',
  ask: 'ask first (the user approves edits and commands)',
  'accept-edits': 'accept edits (edits are made at once; the user approves commands)',
  auto: 'auto (nothing waits for approval, so take care)',
};

/** What the system prompt says for the whole chat: how things stood at its first message. */
export function firstSituation(items: readonly ChatItem[]): string | undefined {
  return situationsIn(items)[0];
}

/** For a message that is about to be sent after `items`. */
export function situationAfter(
  items: readonly ChatItem[],
  { now, branch, mode }: { now: Date; branch: string | undefined; mode: ApprovalMode },
): UserItem['situation'] {
  const text = `Date: ${localDay(now)}. ${branch ? `Git branch: ${branch}. ` : ''}Mode: ${MODES[mode]}.`;
  const earlier = situationsIn(items);
  // Against the first too, since a summary may take away the message that told of the change.
  return { text, changed: [earlier[0], earlier.at(-1)].some((told) => told !== undefined && told !== text) };
}

function situationsIn(items: readonly ChatItem[]): string[] {
  return items.flatMap((item) => (item.kind === 'user' && item.situation ? [item.situation.text] : []));
}
