/** An estimate that errs high: about 3.5 ASCII characters a token, and one token for any other character. */
export function estimateTokens(text: string): number {
  let wide = 0;
  for (let i = 0; i < text.length; i++) if (text.charCodeAt(i) > 0x7f) wide++;
  return Math.ceil((text.length - wide) / 3.5) + wide;
}
