// What the terminal says of guards, where the window has a row or a button.
import type { ChatItem } from '../../../shared/chat.ts';
import { describeRule } from '../../../shared/guard.ts';
import type { MemoryRef } from '../../../shared/memory.ts';
import type { Chat } from '../../chat/chat.ts';
import { guardOffers } from '../../chat/memory/guard-offers.ts';
import { withoutSecrets } from '../../memory/open.ts';
import { quoteForBash } from '../../platform/bash-line.ts';
import { oneLine } from '../../platform/command-text.ts';
import { idOf } from '../output.ts';

export async function guardHints(chat: Chat, item: ChatItem): Promise<string> {
  const engine = chat.project.openedMemory;
  const textsOf = (refs: MemoryRef[] = []): string[] =>
    refs
      .flatMap((ref) => engine?.get(ref) ?? [])
      .map((memory) => oneLine(withoutSecrets(memory).content, 300));
  if (item.kind === 'tool' && item.status === 'denied')
    return textsOf(item.guard?.by)
      .map((text) => `  Stopped by the guard on: ${text}`)
      .join('\n');
  if (item.kind === 'changes' && !item.undoneAt)
    return item.files
      .flatMap(({ path, breaks }) =>
        textsOf(breaks).map((text) => `  ${path} was changed in spite of the guard on: ${text}`),
      )
      .join('\n');
  if (item.kind !== 'receipt') return '';
  const offers = await guardOffers(chat, item);
  const denied = chat.transcript.get(item.turnId);
  return offers
    .map(({ ref, rule }) => {
      const flags = Object.entries(rule).flatMap(([field, value]) => [`--guard-${field}`, value]);
      const words = ref
        ? ['guards', 'set', idOf(ref)]
        : ['remember', denied?.kind === 'tool' ? (denied.denialReason ?? '') : ''];
      return `To stop ${describeRule(rule)}: tacit ${[...words, ...flags].map(quoteForBash).join(' ')}`;
    })
    .join('\n');
}
