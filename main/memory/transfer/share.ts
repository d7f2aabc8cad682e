import { createHash } from 'node:crypto';
import { appendFile, lstat, realpath } from 'node:fs/promises';
import { basename } from 'node:path';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { TacitError } from '../../../shared/errors.ts';
import type { Memory, MemoryRef } from '../../../shared/memory.ts';
import { readIfPresent, storageError } from '../../platform/files.ts';
import { instructionFileIn, isProjectFile, scopeOf } from '../../platform/instructions/scope.ts';
import { findSecret } from '../../platform/secrets.ts';
import { decodeText, encodeEdit } from '../../platform/text.ts';
import { requireMemory } from '../store/scopes.ts';
import type { Engine } from '../types.ts';

interface SharePreview {
  file: string;
  diff: string;
  /** A hash of the file and the fact as they were shown, to notice a change before writing. */
  base: string;
}

/** What moving a memory into the project's instruction file would change. */
export async function previewShare(folder: string, memory: Memory): Promise<SharePreview> {
  const { file, before, after, base } = await planShare(folder, memory);
  const name = basename(file);
  const [from, to] = [withLineFeeds(before), withLineFeeds(after)];
  const diff = createTwoFilesPatch(name, name, from, to, undefined, undefined, {
    headerOptions: FILE_HEADERS_ONLY,
  });
  return { file, diff, base };
}

/** Makes the change that `previewShare` showed, and only then takes the fact out of memory. */
export async function share(engine: Engine, folder: string, ref: MemoryRef, base: string): Promise<void> {
  await engine.refresh();
  const plan = await planShare(folder, requireMemory(engine.collections[ref.scope], ref.id));
  if (plan.base !== base) {
    const message = `${plan.file} or the memory changed since the preview. Nothing was written; preview it again.`;
    throw new TacitError('conflict', message);
  }
  // Appending keeps the file's bytes, mode and links, which replacing it would not.
  await appendFile(plan.file, plan.addedBytes, { flush: true }).catch((error) => {
    throw storageError(plan.file, error);
  });
  await engine.edits.forget([ref]);
}

async function planShare(folder: string, memory: Memory) {
  const secret = findSecret(memory.content);
  if (secret) throw new TacitError('secret', `Not shared: this memory looks like it holds ${secret}.`);
  const file = await fileToShareIn(folder);
  const bytes = (await readIfPresent(file)) ?? Buffer.alloc(0);
  const decoded = decodeText(bytes);
  if (!decoded)
    throw new TacitError('invalid-argument', `${file} is not a text file, so nothing can be added to it.`);

  const before = decoded.text;
  const after = before + listItemAfter(before, memory.content);
  const encoded = encodeEdit(bytes, decoded, after);
  if (!encoded || decodeText(encoded)?.text !== after || !encoded.subarray(0, bytes.length).equals(bytes)) {
    throw new TacitError(
      'invalid-argument',
      `The encoding of ${file} cannot hold this memory. Save the file as UTF-8.`,
    );
  }
  const base = createHash('sha256').update(file).update(encoded).digest('hex');
  return { file, before, after, base, addedBytes: encoded.subarray(bytes.length) };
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
    `${file} is a link, but not to a Markdown file in the project. Add the fact by hand.`,
  );
}

/** The fact as a list item in the file's line endings, joining a list that the file ends with. */
function listItemAfter(original: string, content: string): string {
  const text = withLineFeeds(original);
  const lastLine = text.split('\n').findLast((line) => line.trim() !== '');
  const bullet = lastLine?.match(/^[-*+](?=\s)/)?.[0];
  const breaksWanted = lastLine === undefined ? 0 : bullet ? 1 : 2;
  const breaksThere = text.slice(text.trimEnd().length).split('\n').length - 1;
  const item = withLineFeeds(content.trim()).replace(/\n(?!\n)/g, '\n  ');
  const added = `${'\n'.repeat(Math.max(0, breaksWanted - breaksThere))}${bullet ?? '-'} ${item}\n`;
  return added.replaceAll('\n', original.match(/\r\n?|\n/)?.[0] ?? '\n');
}

function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}
