const OPEN = '<think>';
const CLOSE = '</think>';

/**
 * Separates reasoning that a server left in the content. Some chat templates put the opening tag in the prompt,
 * so only the closing one arrives. Until the content is `complete`, half a tag at its end is held back.
 */
export function splitThinking(content: string, complete: boolean): { text: string; reasoning: string } {
  const start = content.trimStart();
  if (!complete && OPEN.startsWith(start)) return { text: '', reasoning: '' };

  const opened = start.startsWith(OPEN);
  const rest = opened ? start.slice(OPEN.length) : content;
  const end = rest.indexOf(CLOSE);
  if (end >= 0 && (opened || !isQuoted(rest.slice(0, end)))) {
    return { reasoning: rest.slice(0, end).trim(), text: rest.slice(end + CLOSE.length).trimStart() };
  }
  const shown = complete ? rest : withoutHalfTag(rest);
  return opened ? { text: '', reasoning: shown.trim() } : { text: shown, reasoning: '' };
}

/** A reply about code may well mention the tag: in quotes, in a code span or block, or after its opening tag. */
function isQuoted(before: string): boolean {
  const insideCode = before.split('`').length % 2 === 0;
  return insideCode || /['"]$/.test(before) || before.includes(OPEN);
}

function withoutHalfTag(text: string): string {
  for (let length = CLOSE.length - 1; length > 0; length--) {
    if (text.endsWith(CLOSE.slice(0, length))) return text.slice(0, -length);
  }
  return text;
}
