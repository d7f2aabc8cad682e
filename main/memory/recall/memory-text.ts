import type { Memory } from '../../../shared/memory.ts';
import { addsTo } from '../../../shared/memory-labels.ts';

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
