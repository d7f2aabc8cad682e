import type { StateFiles } from './collection.ts';

/** Reads a JSON object of strings. What is missing or damaged is an empty map: no memory depends on it. */
export async function readStateMap(state: StateFiles, name: string): Promise<Map<string, string>> {
  const bytes = await state.read(name);
  if (!bytes) return new Map();
  try {
    const entries = Object.entries(JSON.parse(bytes.toString('utf8')));
    return new Map(entries.filter((entry): entry is [string, string] => typeof entry[1] === 'string'));
  } catch {
    return new Map();
  }
}

export function formatStateMap(map: ReadonlyMap<string, string>): string {
  return JSON.stringify(Object.fromEntries(map));
}
