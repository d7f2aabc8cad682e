import { createHash } from 'node:crypto';
import { appendFile, lstat, realpath, truncate } from 'node:fs/promises';
import { basename } from 'node:path';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { TacitError } from '../../../shared/errors.ts';
import { type MemoryRef, refKey, refOf, type SharePreview } from '../../../shared/memory.ts';
import { readIfPresent, storageError } from '../../platform/files.ts';
import { instructionFileIn, isProjectFile, scopeOf } from '../../platform/instructions/scope.ts';
import { findSecret } from '../../platform/secrets.ts';
import { decodeText, encodeEdit } from '../../platform/text.ts';
import type { Engine } from '../types.ts';

/** A bullet at the margin, with the indented lines that continue it. */
const LIST_ITEM = /^[-*+] .*(?:\n+ {2}.*)*/gm;

/** What moving these memories into the project's instruction file would change. */
export async function previewShare(engine: Engine, folder: string, refs: MemoryRef[]): Promise<SharePreview> {
  const { file, before, after, base, leaving, guarded } = await planShare(engine, folder, refs);
  const name = basename(file);
  const [from, to] = [withLineFeeds(before), withLineFeeds(after)];
  const diff = createTwoFilesPatch(name, name, from, to, undefined, undefined, {
    headerOptions: FILE_HEADERS_ONLY,
  });
  return {
    file,
    diff: before === after ? '' : diff,
    base,
    leaving: leaving.map(refOf),
    guarded: guarded.map(({ title }) => title),
  };
}

/** Makes the change that `previewShare` showed, and only then takes the facts out of memory. */
export function share(engine: Engine, folder: string, refs: MemoryRef[], base: string): Promise<void> {
  return engine.edits.moveOut(refs, async () => {
    const plan = await planShare(engine, folder, refs);
    if (plan.base !== base) {
      const message = `${basename(plan.file)} or a memory changed since the diff was made. Nothing was moved; look at the new diff.`;
      throw new TacitError('conflict', message);
    }
    // Appending keeps the file's bytes, mode and links, which replacing it would not.
    await appendFile(plan.file, plan.addedBytes, { flush: true }).catch(async (error) => {
      // A disk that filled up has taken some of the lines.
      await truncate(plan.file, plan.size).catch(() => undefined);
      throw storageError(plan.file, error);
    });
    return plan.leaving;
  });
}

async function planShare(engine: Engine, folder: string, refs: MemoryRef[]) {
  const memories = refs.flatMap(({ scope, id }) => engine.collections[scope].get(id) ?? []);
  if (memories.length === 0) throw new TacitError('not-found', 'What you chose is no longer in memory.');
  for (const { content, file } of memories) {
    const secret = findSecret(content);
    if (secret) throw new TacitError('secret', `Nothing is shared: ${file} looks like it holds ${secret}.`);
  }
  const file = await fileToShareIn(folder);
  const bytes = (await readIfPresent(file)) ?? Buffer.alloc(0);
  const decoded = decodeText(bytes);
  if (!decoded)
    throw new TacitError('invalid-argument', `${file} is not a text file, so nothing can be added to it.`);

  const before = decoded.text;
  // Only the text goes in: a memory's quote, source and guard are the user's own.
  const texts = memories.map(({ content }) => content);
  const after = before + listItemsAfter(before, texts);
  const encoded = encodeEdit(bytes, decoded, after);
  if (!encoded || decodeText(encoded)?.text !== after || !encoded.subarray(0, bytes.length).equals(bytes)) {
    throw new TacitError(
      'invalid-argument',
      `The encoding of ${file} cannot hold this text. Save the file as UTF-8.`,
    );
  }
  // Only a memory can have a guard, so one that has a guard is copied and stays.
  const guarded = memories.filter(({ guard, guardFault }) => guard || guardFault);
  const leaving = memories.filter((memory) => !guarded.includes(memory));
  const shown = JSON.stringify([file, before, after, leaving.map(refKey)]);
  const base = createHash('sha256').update(shown).digest('hex');
  const size = bytes.length;
  return { file, before, after, base, leaving, guarded, size, addedBytes: encoded.subarray(size) };
}

async function fileToShareIn(folder: string): Promise<string> {
  const file = instructionFileIn(folder);
  const isLink = await lstat(file).then(
    (stats) => stats.isSymbolicLink(),
    () => false,
  );
  if (!isLink) return file;
  // A cloned repository chooses its own links, and the preview names only the link.
  const target = await realpath(file).catch(() => '');
  if (target && isProjectFile(target, scopeOf(folder)) && /\.md$/i.test(target)) return file;
  throw new TacitError(
    'invalid-argument',
    `${file} is a link, but not to a Markdown file in the project. Add the text by hand.`,
  );
}

/** The texts that the file does not list yet, as items in its line endings, joining a list that it ends with. */
function listItemsAfter(original: string, contents: string[]): string {
  const text = withLineFeeds(original);
  const listed = new Set(text.match(LIST_ITEM)?.map((item) => item.slice(2).trimEnd()));
  const items = new Set(
    contents.map((content) => withLineFeeds(content.trim()).replace(/\n(?!\n)/g, '\n  ')),
  );
  const fresh = [...items].filter((item) => !listed.has(item));
  if (fresh.length === 0) return '';
  const lastLine = text.split('\n').findLast((line) => line.trim() !== '');
  const bullet = lastLine?.match(/^[-*+](?=\s)/)?.[0];
  const breaksWanted = lastLine === undefined ? 0 : bullet ? 1 : 2;
  const breaksThere = text.slice(text.trimEnd().length).split('\n').length - 1;
  const list = fresh.map((item) => `${bullet ?? '-'} ${item}\n`).join('');
  const added = '\n'.repeat(Math.max(0, breaksWanted - breaksThere)) + list;
  return added.replaceAll('\n', original.match(/\r\n?|\n/)?.[0] ?? '\n');
}

function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}
