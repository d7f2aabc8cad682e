// Commands and paths come from a repository or a model, and end up in Markdown files and in the prompt.

/** It stays on its line, hides nothing, and can open or close no tag or comment around it. */
export function isQuotable(text: string): boolean {
  return text.trim() !== '' && !/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Cs}]|<[/!|]|<[a-z][^<>]*>|-->/iu.test(text);
}

/** A Markdown code span that no backtick in the text can end. */
export function codeSpan(text: string): string {
  const longest = Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length));
  const fence = '`'.repeat(longest + 1);
  return longest === 0 ? `\`${text}\`` : `${fence} ${text} ${fence}`;
}

/** Any text as one visible line of at most `limit` characters. Remove secrets first: a cut one is not recognised. */
export function oneLine(text: string, limit: number): string {
  const line = text
    .replace(/\p{Cf}/gu, (mark) => (/[\u200c\u200d]/.test(mark) ? mark : ''))
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
  return line.length <= limit ? line : `${line.slice(0, limit - 1).replace(/\p{Cs}$/u, '')}…`;
}

/** A path inside the project, as activities give them. */
export function isProjectPath(path: string): boolean {
  return (
    path.length <= 300 && isQuotable(path) && !/^([\\/~]|[a-z]:)|(^|[\\/])(\.\.|\.git)([\\/]|$)/i.test(path)
  );
}
