import type { ChatItem, ToolItem } from '../../../shared/chat.ts';
import { isMemoryTool } from '../../agent/tools/memory.ts';
import { redactSecrets } from '../../platform/secrets.ts';

const MAX_LENGTH = 200;

const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();
const shown = (text: string): string => oneLine(redactSecrets(text)).slice(0, MAX_LENGTH);

/** What the agent's own finding rests on, for the user. The app looks the cited words up, and takes none on trust. */
export function evidenceFor(cited: string, items: readonly ChatItem[]): string {
  const calls = items.filter(
    (item): item is ToolItem =>
      item.kind === 'tool' &&
      !isMemoryTool(item.name) &&
      (item.status === 'done' || item.status === 'failed'),
  );
  const words = oneLine(cited);
  const source = words && calls.findLast(({ output }) => oneLine(output).includes(words));
  if (source) return `${shown(source.subject)} showed “${shown(cited)}”`;
  const last = calls.at(-1);
  const claim = words ? 'What it cites is in no tool result of its turn.' : 'It cites nothing.';
  return last ? `${claim} Its last step was ${shown(last.subject)}.` : claim;
}
