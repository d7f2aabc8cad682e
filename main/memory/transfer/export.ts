import { stat } from 'node:fs/promises';
import { resolve, sep } from 'node:path';
import { TacitError } from '../../../shared/errors.ts';
import { MEMORY_SCOPES, type Memory } from '../../../shared/memory.ts';
import { writeAtomic } from '../../platform/files.ts';
import { realPath } from '../../platform/git.ts';
import { inSlices } from '../../platform/pacing.ts';
import { findSecret, redactSecrets } from '../../platform/secrets.ts';
import { labelsOf } from '../store/wording.ts';
import { keptFields } from './formats/fact-files.ts';
import { asJson } from './formats/tacit.ts';
import { asMarkdown } from './formats/tacit-markdown.ts';
import type { ExportContents, ExportOptions, ImportTarget } from './types.ts';

type ExportedMemory = ExportContents['memories'][number];

/** Writes one file that holds no secret and no path of this machine's store. `count` is its memories. */
export async function exportTo(
  file: string,
  source: ImportTarget,
  { format, personal }: ExportOptions,
): Promise<{ file: string; count: number }> {
  const path = resolve(file);
  await refuseUnfitPath(path, source);
  const memories: ExportedMemory[] = [];
  for (const scope of personal ? MEMORY_SCOPES : (['project'] as const)) {
    await source.collections[scope].refresh();
    await inSlices(source.collections[scope].all(), (memory) => memories.push(exported(memory)));
  }
  const contents = {
    memories,
    workLog: await source.workLog.read(),
    rules: (await source.rules.texts()).map(redactSecrets),
  };
  await writeAtomic(realPath(path), format === 'json' ? asJson(contents) : asMarkdown(contents));
  return { file: path, count: memories.length };
}

async function refuseUnfitPath(path: string, { collections }: ImportTarget): Promise<void> {
  const refusal = (cause: string): TacitError =>
    new TacitError('invalid-argument', `Could not export to ${path}: ${cause}.`);
  const stats = await stat(path).catch(() => undefined);
  if (stats && !stats.isFile()) throw refusal('it is a folder or a device. Name a file');
  const inStore = Object.values(collections).some(
    ({ dir }) => dir && realPath(path).startsWith(realPath(dir) + sep),
  );
  if (inStore) throw refusal('it is inside the memory directory. Choose another place');
}

/** A file written by hand was never checked for secrets. */
function exported(memory: Memory): ExportedMemory {
  const content = redactSecrets(memory.content);
  const clean = content === memory.content;
  // A title, a summary or a file name may hold a piece of the secret, too short to be recognised.
  const labels = clean
    ? { title: redactSecrets(memory.title), summary: redactSecrets(memory.summary) }
    : labelsOf(content);
  return {
    id: clean && !memory.note && !findSecret(memory.id) ? memory.id : undefined,
    scope: memory.scope,
    ...keptFields(memory),
    ...labels,
    content,
    tags: memory.tags.map(redactSecrets),
    quote: clean && memory.quote ? redactSecrets(memory.quote) : undefined,
  };
}
