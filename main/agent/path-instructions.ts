// The instructions of a subfolder, and rules for certain files, which the model gets when it first works there.

import { dirname, relative, resolve, sep } from 'node:path';
import picomatch from 'picomatch';
import * as z from 'zod';
import type { ChatItem, ToolItem } from '../../shared/chat.ts';
import { realPath } from '../platform/git.ts';
import { type InstructionFile, readInstructionFiles } from '../platform/instructions/files.ts';
import { isProjectFile, scopeOf } from '../platform/instructions/scope.ts';
import { parseJson } from '../platform/json.ts';
import { textOf } from './instructions.ts';
import { statIfPresent } from './text-file.ts';
import type { ToolContext } from './tools/tool.ts';

const TOOLS_WITH_A_PATH = new Set(['read_file', 'write_file', 'edit_file', 'list_files', 'search_files']);
const MAX_GLOB_LENGTH = 500;
const argumentsSchema = z.object({ path: z.string() });

/**
 * What applies to a path that a tool has worked on, and that the model does not have yet. It goes with that
 * tool's result, because a change to the system prompt would spoil the provider's cache of the whole chat.
 */
export async function instructionsForCall(
  call: Pick<ToolItem, 'name' | 'arguments'>,
  { folder, transcript, cap }: ToolContext,
): Promise<ToolItem['instructions']> {
  const path =
    TOOLS_WITH_A_PATH.has(call.name) && argumentsSchema.safeParse(parseJson(call.arguments)).data?.path;
  if (!path) return undefined;
  const scope = scopeOf(folder);
  const real = realPath(resolve(folder, path));
  if (!isProjectFile(real, scope)) return undefined;
  const isFolder = (await statIfPresent(real).catch(() => undefined))?.isDirectory();
  const [inPrompt, here] = await Promise.all([
    readInstructionFiles(scope),
    readInstructionFiles(scope, isFolder ? real : dirname(real)),
  ]);
  const known = new Set([
    ...inPrompt.filter(({ only }) => !only).map(({ name }) => name),
    ...givenWithResults(afterLastSummary(transcript.items())),
  ]);
  const fresh = here.filter(({ name, only }) => !known.has(name) && (!only || matches(only, real)));
  if (fresh.length === 0) return undefined;
  const text = `<instructions>\n${textOf(fresh, cap)}\n</instructions>`;
  return { names: fresh.map(({ name }) => name), text };
}

/** The names of the files that went with these items' tool results. */
export function givenWithResults(items: readonly ChatItem[]): string[] {
  return items.flatMap((item) => (item.kind === 'tool' && item.instructions?.names) || []);
}

/** A summary drops the results before it, and with them their instructions. */
function afterLastSummary(items: readonly ChatItem[]): readonly ChatItem[] {
  const summary = items.findLast((item) => item.kind === 'summary');
  return items.slice(items.findIndex(({ id }) => id === summary?.throughId) + 1);
}

function matches({ base, globs }: NonNullable<InstructionFile['only']>, file: string): boolean {
  const path = relative(base, file).split(sep).join('/');
  // `src/api` and `/src/api/` are written for all that is in that folder.
  const patterns = globs
    .filter((glob) => glob.length <= MAX_GLOB_LENGTH)
    .map((glob) => glob.replace(/^\.?\/|\/$/g, ''))
    .flatMap((glob) => [glob, `${glob}/**`]);
  const ignore = patterns.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1));
  const wanted = patterns.filter((glob) => glob !== '' && !glob.startsWith('!'));
  return picomatch(wanted, { dot: true, ignore: ignore.filter(Boolean) })(path);
}
