import { createHash, randomUUID } from 'node:crypto';
import { parseJson } from '../platform/json.ts';
import type { ToolCall } from './types.ts';

/** Nine letters and digits is the one form that every server accepts. The same seed gives the same id. */
export function portableId(seed: string): string {
  return createHash('sha256').update(seed).digest('hex').slice(0, 9);
}

/** Some servers give a reply's calls no id, or all the same one. */
export function withDistinctIds(calls: ToolCall[]): ToolCall[] {
  const taken = new Set(['']);
  return calls.map((call) => {
    const id = taken.has(call.id) ? portableId(randomUUID()) : call.id;
    taken.add(id);
    return { ...call, id };
  });
}

export function isJsonObject(text: string): boolean {
  const value = parseJson(text);
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
