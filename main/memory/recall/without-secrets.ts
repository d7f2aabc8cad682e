import type { Memory } from '../../../shared/memory.ts';
import { addsTo } from '../../../shared/memory-labels.ts';
import { redactSecrets } from '../../platform/secrets.ts';
import { labelsOf } from '../store/wording.ts';

type Worded = Pick<Memory, 'content' | 'title' | 'tags' | 'quote'> & { summary?: string };

/** A memory as any model may see it. Saving refuses secrets, but a file written by hand was never checked. */
export function withoutSecrets<T extends Worded>(memory: T): T {
  const { title, summary, tags, quote } = memory;
  const content = redactSecrets(memory.content);
  // A label that was cut from the text may end in half a secret, which is no longer recognised as one.
  const label = (text: string, kind: 'title' | 'summary'): string =>
    content === memory.content || addsTo(memory.content, text)
      ? redactSecrets(text)
      : labelsOf(content)[kind];
  return {
    ...memory,
    content,
    title: label(title, 'title'),
    tags: tags.map(redactSecrets),
    ...(summary !== undefined && { summary: label(summary, 'summary') }),
    ...(quote !== undefined && { quote: redactSecrets(quote) }),
  };
}
