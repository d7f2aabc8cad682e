// Texts that only the history still holds, and which memory replaced which, so that a forget reaches them too.
import { groupBy } from '../../../shared/group-by.ts';
import { type Memory, type MemoryRef, refKey } from '../../../shared/memory.ts';
import { inSlices } from '../../platform/pacing.ts';
import type { Collection } from '../store/collection.ts';
import { tokenOf } from '../store/scopes.ts';
import { formatStateMap, readStateMap } from '../store/state-map.ts';

/** Maps the history key of a removal to the memory that took its place. */
const REPLACEMENTS = 'replacements.json';
/** No file has such a name, since a colon is not valid on Windows. */
const EARLIER_TEXT_PREFIX = 'history:';

/** A text that only the history still holds, in the shape of a memory so that it can be offered and forgotten. */
export interface EarlierText {
  memory: Memory;
  /** The id that its history is kept under. */
  ownerId: string;
}

/** One for each earlier text of each memory, newest first. */
export async function earlierTexts(collection: Collection): Promise<EarlierText[]> {
  const facts = new Map<string, EarlierText>();
  await inSlices(await collection.history(), (entry) => {
    // A file deleted or edited by hand leaves its text only as the `after` of its last entry.
    for (const side of ['before', 'after'] as const) {
      const text = entry[side];
      if (!text || text === collection.get(entry.ref.id)?.content) continue;
      const identity = `${entry.ref.id}\n${text}`;
      if (facts.has(identity)) continue;
      const ref = { scope: entry.ref.scope, id: `${EARLIER_TEXT_PREFIX}${entry.key}:${side}` };
      facts.set(identity, { memory: textAsMemory(ref, text, entry.at), ownerId: entry.ref.id });
    }
  });
  return [...facts.values()];
}

/**
 * For each id that has a history, the memory in use that the history is of. A file that was renamed by hand has left
 * one under its old name, which shares a text with the next. Newest first, so several renames are followed in one pass.
 */
export function presentNames(collection: Collection, earlier: readonly EarlierText[]): Map<string, string> {
  const byText = new Map(collection.all().map(({ content, id }) => [content, id]));
  const names = new Map<string, string>();
  for (const [id, history] of groupBy(earlier, ({ ownerId }) => ownerId)) {
    const name =
      collection.get(id)?.id ?? history.map(({ memory }) => byText.get(memory.content)).find(Boolean);
    if (!name) continue;
    names.set(id, name);
    for (const { memory } of history) byText.set(memory.content, name);
  }
  return names;
}

export function isEarlierText({ id }: MemoryRef): boolean {
  return id.startsWith(EARLIER_TEXT_PREFIX);
}

/** A text that is no memory, in the shape that offering and purging take. */
export function textAsMemory(ref: MemoryRef, content: string, at: string): Memory {
  const words = { title: content, content, summary: content, tags: [] };
  const times = { createdAt: at, updatedAt: at, version: at };
  return {
    ...ref,
    ...words,
    ...times,
    type: 'project',
    importance: 0,
    pinned: false,
    file: '',
    source: 'user',
  };
}

/** Call it inside the `write` that made the removal. */
export async function recordReplacement(collection: Collection, key: string, by: Memory): Promise<void> {
  const links = await readStateMap(collection.state, REPLACEMENTS);
  const token = tokenOf({ id: by.scope === collection.scope ? by.id : refKey(by) });
  await collection.state.write(REPLACEMENTS, formatStateMap(links.set(key, token)));
}

/** Before a reset. Resolves to a way to bring the links back. */
export async function keepReplacements({ state }: Collection): Promise<() => Promise<void>> {
  const links = await readStateMap(state, REPLACEMENTS);
  return async () => {
    const since = await readStateMap(state, REPLACEMENTS);
    if (links.size > 0) await state.write(REPLACEMENTS, formatStateMap(new Map([...links, ...since])));
  };
}

/** The ids of the removed facts that these memories replaced, and of those that they replaced in turn. */
export async function factsReplacedBy(collection: Collection, refs: readonly MemoryRef[]): Promise<string[]> {
  const links = await readStateMap(collection.state, REPLACEMENTS);
  if (links.size === 0) return [];
  const history = await collection.history();
  const ownIds = new Set([...collection.all(), ...history.map(({ ref }) => ref)].map(({ id }) => id));
  // A link without a scope means this store's memory. If it has none with that id, the memory is in the other.
  const names = refs.flatMap((ref) =>
    ref.scope !== collection.scope && ownIds.has(ref.id) ? refKey(ref) : [ref.id, refKey(ref)],
  );
  const tokens = new Set(names.map((id) => tokenOf({ id })));
  const seen = new Set<string>();
  const replaced: string[] = [];
  // Newest first, so a chain is followed in one pass. Only a fact's last entry counts: it may have been restored.
  for (const { ref, key } of history) {
    if (seen.has(ref.id)) continue;
    seen.add(ref.id);
    if (!tokens.has(links.get(key) ?? '') || collection.get(ref.id)) continue;
    tokens.add(tokenOf(ref));
    replaced.push(ref.id);
  }
  return replaced;
}
