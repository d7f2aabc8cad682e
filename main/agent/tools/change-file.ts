// write_file and edit_file.
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import * as z from 'zod';
import { FILE_TOOLS } from '../../../shared/chat.ts';
import { messageOf, TacitError } from '../../../shared/errors.ts';
import { encodeEdit } from '../../platform/text.ts';
import type { Place } from '../paths.ts';
import { readTextFile, saveFile, type TextFile, withUnixLines } from '../text-file.ts';
import { hashOf, placeToWrite, refuseIfMoved } from './access.ts';
import { linesOf, numbered } from './lines.ts';
import { missingPath } from './missing-path.ts';
import { replaceEvery, replaceOnce, withLinesOf } from './replace.ts';
import { defineTool, type ToolContext, type ToolResult } from './tool.ts';

/** Comparing costs the square of the changed lines, and runs on the thread that serves the window. */
const MAX_COMPARED_CHANGES = 1_000;
const INCOMPLETE_EDIT =
  'Wrong arguments for edit_file. Give old_text and new_text, or edits. To fill an empty file, use write_file.';

export const writeFileTool = defineTool({
  name: 'write_file',
  description: 'Create a file, or replace all of one.',
  schema: z.object({ path: z.string().min(1), content: z.string() }),
  subject: ({ path }) => path,
  run: ({ path, content }, context) =>
    changeFile(path, context, (before = '') => withLinesOf(before, content)),
});

const edit = z.object({ old_text: z.string(), new_text: z.string(), replace_all: z.boolean().optional() });

export const editFileTool = defineTool({
  name: 'edit_file',
  description:
    'Replace old_text with new_text. It must occur exactly once, unless replace_all. Or give edits: several, made in order, all or none.',
  schema: z.object({ path: z.string().min(1), ...edit.partial().shape, edits: z.array(edit).optional() }),
  subject: ({ path }) => path,
  async run({ path, edits = [], ...single }, context) {
    // Some models fill in every argument, with empty text for those that they do not mean.
    const given = single.old_text || single.new_text ? [single, ...edits] : edits;
    const all = z.array(edit).min(1).safeParse(given).data;
    if (!all?.every(({ old_text }) => old_text)) throw new TacitError('invalid-argument', INCOMPLETE_EDIT);
    return changeFile(path, context, async (before, place) => {
      if (before === undefined) throw await missingPath(place, 'Create it with write_file.');
      return withEdits(before, all);
    });
  },
});

function withEdits(before: string, edits: z.infer<typeof edit>[]): string {
  return edits.reduce((text, { old_text, new_text, replace_all }, at) => {
    try {
      return (replace_all ? replaceEvery : replaceOnce)(text, old_text, new_text);
    } catch (error) {
      if (edits.length === 1) throw error;
      throw new TacitError(
        'invalid-argument',
        `Edit ${at + 1} of ${edits.length} failed, so none was made. ${messageOf(error)}`,
      );
    }
  }, before);
}

async function changeFile(
  path: string,
  context: ToolContext,
  change: (before: string | undefined, place: Place) => string | Promise<string>,
): Promise<ToolResult> {
  const place = await placeToWrite(path, context);
  const { real, shown } = place;
  const file = await readTextFile(place);
  if (file) refuseIfStale(file, place, context);

  const before = file?.text;
  const after = await change(before, place);
  if (after === before) return { output: `${shown} already has this text. Nothing was changed.` };
  const bytes = file ? encodeLike(file, after, shown) : Buffer.from(after);
  context.show({ diff: diffOf(shown, before, after) });
  await context.permit({ kind: 'edit', place });

  await refuseIfMoved(path, place, context);
  const now = await readTextFile(place);
  if (now && file ? !now.bytes.equals(file.bytes) : now !== file) {
    throw new TacitError(
      'conflict',
      `${shown} changed while the edit waited. Read it again, then redo the change.`,
    );
  }
  context.signal.throwIfAborted();
  await saveFile(real, bytes);
  context.workbench.seen.set(real, hashOf(bytes));
  if (!place.warning) context.onActivity({ kind: 'edit', path: shown, before, after });
  return { output: `${file ? 'Changed' : 'Created'} ${shown}.` };
}

/** An attachment leaves no hash, nor does a call from before the chat was reopened: there the transcript decides. */
function refuseIfStale(file: TextFile, { real, shown }: Place, context: ToolContext): void {
  const refuse = (what: string): never => {
    throw new TacitError(
      'conflict',
      `${shown} ${what} since it was read. Read it again, then redo the change.`,
    );
  };
  const hash = context.workbench.seen.get(real);
  if (hash) {
    if (hash !== hashOf(file.bytes)) refuse('has changed');
    return;
  }
  const lastShown = context.transcript
    .items()
    .flatMap((item) => {
      if (item.kind === 'user') return item.attachments ?? [];
      const metFile = item.kind === 'tool' && item.status === 'done' && FILE_TOOLS.has(item.name);
      return metFile ? [{ path: item.subject, text: item.output }] : [];
    })
    .findLast(({ path }) => path === shown);
  const text = withUnixLines(file.text);
  if (lastShown && lastShown.text !== text && lastShown.text !== numbered(text)) refuse('may have changed');
}

/** Refuses where saving would damage the old text or the new. */
function encodeLike(file: TextFile, after: string, shown: string): Buffer {
  const encoded = encodeEdit(file.bytes, file, after);
  if (encoded) return encoded;
  throw new TacitError(
    'invalid-argument',
    `${shown} cannot hold this text as ${file.encoding}. Nothing was changed. Convert the file to UTF-8 first.`,
  );
}

function diffOf(path: string, before: string | undefined, after: string): string {
  const oldName = before === undefined ? '/dev/null' : path;
  const [old, next] = [withUnixLines(before ?? ''), withUnixLines(after)];
  const options = { context: 3, maxEditLength: MAX_COMPARED_CHANGES, headerOptions: FILE_HEADERS_ONLY };
  const patch = createTwoFilesPatch(oldName, path, old, next, undefined, undefined, options);
  if (patch !== undefined) return patch;

  const marked = (mark: string, text: string): string[] =>
    (text ? linesOf(text) : []).map((line) => mark + line);
  const [removed, added] = [marked('-', old), marked('+', next)];
  const range = (lines: string[]): string => `${Math.min(1, lines.length)},${lines.length}`;
  const header = [`--- ${oldName}`, `+++ ${path}`, `@@ -${range(removed)} +${range(added)} @@`];
  return `${[header, removed, added].flat().join('\n')}\n`;
}
