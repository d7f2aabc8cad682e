import { TacitError } from '../../../shared/errors.ts';
import { readIfPresent, writeAtomic } from '../../platform/files.ts';
import { realPath } from '../../platform/git.ts';
import { type DecodedText, decodeText, encodeText } from '../../platform/text.ts';

/** A file that the user may edit, and that is written back as they saved it. */
interface MarkdownFile extends DecodedText {
  path: string;
}

/** `blank` is the text of one that does not exist yet. */
export async function readMarkdown(path: string, blank: string): Promise<MarkdownFile> {
  const bytes = await readIfPresent(path);
  const decoded = bytes?.length ? decodeText(bytes) : { text: blank, encoding: 'utf8' as const };
  if (!decoded)
    throw new TacitError('storage', `Could not read ${path}: it is not text. Mend it or delete it.`);
  return { path, ...decoded };
}

export async function saveMarkdown(file: MarkdownFile, text: string): Promise<void> {
  if (text !== file.text) await writeAtomic(realPath(file.path), encodeText(text, file.encoding));
}

export function appendLines(text: string, lines: readonly string[]): string {
  if (lines.length === 0) return text;
  const eol = /\r\n?|\n/.exec(text)?.[0] ?? '\n';
  return (/[\r\n]$/.test(text) ? text : text + eol) + lines.join(eol) + eol;
}
