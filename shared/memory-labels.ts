import type { Memory } from './memory.ts';

/** Whether a title or an index line says something of its own, or is only cut from the content. */
export function addsTo(content: string, line: string): boolean {
  if (content.startsWith(line)) return false;
  const start = line.replace(/(…|\.\.\.)$/, '');
  return !content.startsWith(start) && !lettersOf(content).includes(lettersOf(start));
}

/** The wording of its line in MEMORY.md, if someone gave that words of its own. The model is sent both. */
export function ownIndexLine({ content, summary }: Pick<Memory, 'content' | 'summary'>): string | undefined {
  return addsTo(content, summary) ? summary : undefined;
}

function lettersOf(text: string): string {
  return text.toLowerCase().replace(/[\s`*_#>[\]().,:;-]+/g, '');
}
