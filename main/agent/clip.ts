// Cutting text to a number of tokens.
import { estimateTokens } from '../../shared/tokens.ts';

/** The longest start of the text that fits. */
export function headOf(text: string, tokens: number): string {
  const length = longestFit(text, tokens, (count) => text.slice(0, count));
  return text.slice(0, length).replace(/[\ud800-\udbff]$/, '');
}

/** The longest end of the text that fits. */
export function tailOf(text: string, tokens: number): string {
  const length = longestFit(text, tokens, (count) => text.slice(text.length - count));
  return text.slice(text.length - length).replace(/^[\udc00-\udfff]/, '');
}

/** Takes out the middle, since a request tends to come before or after what was pasted, and says so in place. */
export function shorten(text: string, tokens: number): string {
  if (estimateTokens(text) <= tokens) return text;
  const gap = (count: number): string => `\n[… ${count} characters left out …]\n`;
  const half = Math.floor((tokens - estimateTokens(gap(text.length))) / 2);
  const head = headOf(text, half);
  const tail = tailOf(text, half);
  return head + gap(text.length - head.length - tail.length) + tail;
}

/** The first of the lines that fit together. */
export function linesThatFit(lines: readonly string[], tokens: number): string[] {
  let used = 0;
  const over = lines.findIndex((line) => {
    used += estimateTokens(`${line}\n`);
    return used > tokens;
  });
  return lines.slice(0, over < 0 ? undefined : over);
}

/** The most tokens that each text may have for all to fit. Short texts stay whole and leave the rest more. */
export function fairShare(texts: readonly string[], tokens: number): number {
  const sizes = texts.map(estimateTokens).sort((a, b) => a - b);
  let left = tokens;
  for (const [position, size] of sizes.entries()) {
    const share = Math.floor(left / (sizes.length - position));
    if (size > share) return share;
    left -= size;
  }
  return tokens;
}

function longestFit(text: string, tokens: number, take: (count: number) => string): number {
  let low = 0;
  // No token is estimated at more than four characters, so a huge text need not be measured whole.
  let high = Math.min(text.length, Math.ceil(tokens) * 4);
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (estimateTokens(take(middle)) <= tokens) low = middle;
    else high = middle - 1;
  }
  return low;
}
