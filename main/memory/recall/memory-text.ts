import type { Memory } from '../../../shared/memory.ts';

/** Whether a title or an index line says something of its own, or is only cut from the content. */
export function addsTo(content: string, line: string): boolean {
  if (content.startsWith(line)) return false;
  const start = line.replace(/(…|\.\.\.)$/, '');
  return !content.startsWith(start) && !lettersOf(content).includes(lettersOf(start));
}

/** All that a memory can be found by. */
export function searchableText({ content, title, summary, tags }: Memory): string {
  let text = content;
  if (addsTo(content, summary)) text += `\n${summary}`;
  if (addsTo(text, title)) text += `\n${title}`;
  return tags.length > 0 ? `${text}\n${tags.join(' ')}` : text;
}

/** Newest first, and the same order for the same memories however they were loaded. */
export function byRecency(a: Memory, b: Memory): number {
  if (a.updatedAt !== b.updatedAt) return a.updatedAt < b.updatedAt ? 1 : -1;
  if (a.scope !== b.scope) return a.scope === 'project' ? -1 : 1;
  return a.id < b.id ? -1 : Number(a.id > b.id);
}

function lettersOf(text: string): string {
  return text.toLowerCase().replace(/[\s`*_#>[\]().,:;-]+/g, '');
}
