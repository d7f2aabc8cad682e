import type { ChatItem } from '../../../shared/chat.ts';
import { redactSecrets } from '../../platform/secrets.ts';

function fenced(text: string, language = ''): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}

function blocksOf(item: ChatItem): string[] {
  switch (item.kind) {
    case 'user':
      return ['## You', `${'[Image] '.repeat(item.images?.length ?? 0)}${item.text}`];
    case 'assistant':
      return item.text ? ['## Assistant', item.text] : [];
    case 'tool':
      if (item.plan)
        return [
          item.plan.map(({ step, status }) => `- [${status === 'completed' ? 'x' : ' '}] ${step}`).join('\n'),
        ];
      return [
        `**${item.name}** (${item.status}${item.denialReason ? `: ${item.denialReason}` : ''})`,
        fenced(`${item.subject}\n\n${item.diff ?? item.output}`, item.diff && 'diff'),
      ];
    case 'notice':
      return [`> ${item.text}`];
    case 'changes':
      return [
        `> Changed: ${item.files.map(({ path, undone }) => (undone ? `${path} (undone)` : path)).join(', ')}`,
      ];
    default:
      return [];
  }
}

/** A chat to read or pass on. It holds no memory text, and secrets are taken out. */
export function chatAsMarkdown(title: string, items: readonly ChatItem[]): string {
  return `${[`# ${title}`, ...items.flatMap(blocksOf)].map((block) => redactSecrets(block)).join('\n\n')}\n`;
}
