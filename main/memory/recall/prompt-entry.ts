import type { Memory } from '../../../shared/memory.ts';
import { addsTo } from '../../../shared/memory-labels.ts';
import { localDay } from '../../platform/clock.ts';
import { oncePer } from '../../platform/on-first-use.ts';
import { labelsOf } from '../store/wording.ts';
import type { OutdatedCheck } from './types.ts';
import { withoutSecrets } from './without-secrets.ts';

/** In a code span a comment is an example, which Markdown shows. One that never closes is text. */
const CODE_SPAN_OR_COMMENT = /(`[^`\n]+`)|<!--(?:(?!<!--)[\s\S])*?-->/g;
/** What a reader of the file would not see: controls, direction overrides and Unicode tags. */
const INVISIBLE = /(?![\n\t])[\p{Cc}\u200b\u202a-\u202e\u2060-\u2069\ufeff\u{e0000}-\u{e007f}]/gu;
/** Printable ASCII without `<`, as most facts are. */
const PLAIN = /^[ -;=-~]*$/;
const BLOCK_TAG = /<(?=[\s/]*(?:(?:recalled-)?memory|earlier-chats)\b)/gi;

/** A memory's text as the model may see it: nothing hidden, and nothing that opens or closes a block. */
export function visibleText(text: string): string {
  if (PLAIN.test(text)) return text.trim();
  return text
    .replace(/\r\n?|[\u2028\u2029]/g, '\n')
    .replace(INVISIBLE, '')
    .replace(CODE_SPAN_OR_COMMENT, (_, code?: string) => code ?? ' ')
    .replace(BLOCK_TAG, '&lt;')
    .trim();
}

/** Looking for secrets is the costly part of a prompt. */
const shown = oncePer((memory: Memory): Pick<Memory, 'content' | 'title' | 'summary'> => {
  const content = visibleText(memory.content);
  // A label that was cut from the text may end inside a comment, and would then show the start of it.
  const label = (kind: 'title' | 'summary'): string =>
    memory[kind].includes('<!--') && !addsTo(memory.content, memory[kind])
      ? labelsOf(content)[kind]
      : visibleText(memory[kind]);
  return withoutSecrets({ content, title: label('title'), summary: label('summary'), tags: [] });
});

/** The fact, and the user's own wording of its index line. Later lines are indented to stay in their entry. */
export function fullText(memory: Memory): string {
  const { content, summary } = shown(memory);
  return (addsTo(content, summary) ? `${content}\nIndex line: ${summary}` : content).replace(/\n+/g, '\n  ');
}

export function lineText(memory: Memory): string {
  const { title, summary } = shown(memory);
  return (addsTo(summary, title) ? `${title} — ${summary}` : summary).replaceAll('\n', ' ');
}

/** What goes before a memory's text: `- [2027-01-12, project] `, with a warning if it may be outdated or in conflict. */
export function labelOf(memory: Memory, outdated: OutdatedCheck, conflict: string | undefined): string {
  const date = new Date(memory.updatedAt);
  const reason = outdated(memory);
  const marks = [
    Number.isNaN(date.getTime()) ? 'undated' : localDay(date),
    memory.type,
    ...(memory.scope === 'personal' ? ['all projects'] : []),
    ...(reason ? [`possibly outdated: ${visibleText(reason)}`] : []),
    ...(conflict ? [conflict] : []),
  ];
  return `- [${marks.join(', ')}] `;
}
