import * as z from 'zod';
import { TacitError } from '../../../shared/errors.ts';
import { linesThatFit, shorten } from '../clip.ts';
import { readTextFile, withUnixLines } from '../text-file.ts';
import { hashOf, placeToRead } from './access.ts';
import { defineTool } from './tool.ts';

const FOOTER_TOKENS = 30;

export const readFileTool = defineTool({
  name: 'read_file',
  description: 'Read a text file. offset is the first line; limit is a number of lines.',
  schema: z.object({
    path: z.string().min(1),
    offset: z.coerce.number().int().min(0).optional(),
    limit: z.coerce.number().int().min(0).optional(),
  }),
  subject: ({ path }) => path,
  async run({ path, offset, limit }, context) {
    const place = await placeToRead(path, context);
    const file = await readTextFile(place);
    if (!file)
      throw new TacitError('not-found', `${place.shown} does not exist. Find the path with list_files.`);

    context.workbench.seen.set(place.real, hashOf(file.bytes));
    if (!place.warning) context.report({ kind: 'read', path: place.shown, text: file.text });
    return { output: page(withUnixLines(file.text), offset || 1, limit || undefined, context.cap) };
  },
});

/** Lines carry no numbers: they cost tokens, and small models copy them into edits. */
function page(text: string, first: number, limit: number | undefined, cap: number): string {
  if (!text) return '[The file is empty.]';
  const lines = text.replace(/\n$/, '').split('\n');
  const wanted = lines.slice(first - 1, limit && first - 1 + limit);
  if (wanted[0] === undefined) {
    throw new TacitError(
      'invalid-argument',
      `offset ${first} is past the end: the file has ${lines.length} lines.`,
    );
  }

  const fitting = linesThatFit(wanted, cap - FOOTER_TOKENS);
  if (fitting.length === lines.length) return text;
  const shown = fitting.length > 0 ? fitting : [shorten(wanted[0], cap - FOOTER_TOKENS)];
  const last = first - 1 + shown.length;
  const next = last < lines.length ? ` Read on with offset ${last + 1}.` : '';
  return `${shown.join('\n')}\n[Lines ${first} to ${last} of ${lines.length}.${next}]`;
}
