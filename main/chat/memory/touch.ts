import { relative, resolve } from 'node:path';
import { type ChatItem, FILE_TOOLS, type ToolItem } from '../../../shared/chat.ts';
import type { MemoryRef } from '../../../shared/memory.ts';
import type { Touch } from '../../memory/recall/types.ts';

const ERROR_LENGTH = 2_000;

/** What a call that ran has touched, if a memory could name it. */
export function touchOf({ name, subject, status, output }: ToolItem, folder: string): Touch | undefined {
  if (status !== 'done' && status !== 'failed') return undefined;
  if (FILE_TOOLS.has(name)) return { path: relative(folder, resolve(folder, subject)) };
  const error = status === 'failed' ? output.slice(-ERROR_LENGTH) : undefined;
  if (name === 'run_command') return { command: subject, error };
  return error && (name === 'read_command' || name.startsWith('mcp__')) ? { error } : undefined;
}

/** Every memory that went with a message or a tool's result. */
export function givenIn(items: readonly ChatItem[]): MemoryRef[] {
  return items.flatMap(
    (item) => (item.kind === 'user' ? item.given?.recalled : item.kind === 'tool' && item.memories) || [],
  );
}
