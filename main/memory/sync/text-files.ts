// Sync's files may have been through an editor or a checkout, and come back in another encoding or with other line ends.
import { readIfPresent } from '../../platform/files.ts';
import { decodeText } from '../../platform/text.ts';

/** Empty, and so damaged, if it is no text that Tacit can read. */
export function textOf(bytes: Buffer): string {
  const decoded = decodeText(bytes);
  return decoded && !decoded.isGarbled ? decoded.text : '';
}

export async function readText(file: string): Promise<string | undefined> {
  const bytes = await readIfPresent(file);
  return bytes && textOf(bytes);
}

/** Trimmed, and without the empty ones. */
export const linesOf = (text = ''): string[] => text.match(/\S(?:.*\S)?/g) ?? [];
