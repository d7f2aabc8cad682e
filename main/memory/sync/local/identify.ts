// Tells which memory has which identity. A fact's file holds none, since reading a fact never rewrites it.
import { groupBy } from '../../../../shared/group-by.ts';
import type { HistoryEntry } from '../../../../shared/memory.ts';
import { inSlices, mapInSlices } from '../../../platform/pacing.ts';
import { tokenOf } from '../../store/scopes.ts';
import { type Item, textHash } from '../record.ts';
import type { Entry, Ledger } from './ledger.ts';

export interface Contents {
  memories: readonly Item[];
  /** Newest first. */
  history(): Promise<HistoryEntry[]>;
}

interface Sign {
  ofEntry(entry: Entry): (string | undefined)[];
  ofMemory(found: Found): (string | undefined)[];
}

interface Found {
  memory: Item;
  file: string;
  text: string;
}

const textsOf = ({ hashes, arriving }: Entry): (string | undefined)[] => [
  hashes.text,
  arriving?.hashes?.text,
];
const isPresent = ({ removed, arriving }: Entry): boolean => !removed || arriving?.hashes !== undefined;

/** Tacit saved it anew, so it is another fact even if it has an old one's name or text. */
function isSaidAgain({ source, createdAt, updatedAt }: Item, { born }: Entry): boolean {
  return !!createdAt && source !== 'file' && createdAt === updatedAt && createdAt !== born;
}

/** The memory of each identity that has one. A forgotten identity that had left the store gets none again. */
export async function identify(
  ledger: Ledger,
  { memories, history }: Contents,
  isForgotten: (identity: string) => boolean,
): Promise<Map<string, Item>> {
  const matched = new Map<string, Item>();
  const open = new Map([...ledger].filter(([identity, entry]) => isPresent(entry) || !isForgotten(identity)));
  const unknown = new Set<Found>(
    await mapInSlices(memories, (memory) => ({
      memory,
      file: tokenOf(memory),
      text: textHash(memory.content),
    })),
  );

  async function matchBy({ ofEntry, ofMemory }: Sign): Promise<void> {
    if (unknown.size === 0) return;
    const bySign = new Map<string, { identity: string; entry: Entry }[]>();
    await inSlices(open, ([identity, entry]) => {
      for (const sign of ofEntry(entry))
        if (sign) bySign.set(sign, [...(bySign.get(sign) ?? []), { identity, entry }]);
    });
    await inSlices(unknown, (found) => {
      const fitting = ofMemory(found)
        .flatMap((sign) => bySign.get(sign ?? '') ?? [])
        .filter(({ identity, entry }) => open.has(identity) && !isSaidAgain(found.memory, entry));
      const identity = (fitting.find(({ entry }) => isPresent(entry)) ?? fitting[0])?.identity;
      if (identity === undefined) return;
      matched.set(identity, found.memory);
      open.delete(identity);
      unknown.delete(found);
    });
  }

  // Untouched.
  await matchBy({
    ofEntry: (entry) => (entry.removed ? [] : textsOf(entry).map((text) => `${entry.file} ${text}`)),
    ofMemory: ({ file, text }) => [`${file} ${text}`],
  });
  // Renamed, restored, or just arrived.
  await matchBy({ ofEntry: textsOf, ofMemory: ({ text }) => [text] });
  for (const [identity, entry] of open) if (!isPresent(entry)) open.delete(identity);
  if (open.size === 0 || unknown.size === 0) return matched;

  // Edited, and perhaps renamed too. An import can give many facts one time, which then tells nothing.
  const entriesBorn = groupBy([...ledger.values()], ({ born = '' }) => born);
  const memoriesBorn = groupBy(memories, ({ createdAt = '' }) => createdAt);
  await matchBy({
    ofEntry: ({ born = '' }) => (entriesBorn.get(born)?.length === 1 ? [born] : []),
    ofMemory: ({ memory: { createdAt = '' } }) =>
      memoriesBorn.get(createdAt)?.length === 1 ? [createdAt] : [],
  });
  // Edited.
  await matchBy({ ofEntry: ({ file }) => [file], ofMemory: ({ file }) => [file] });
  if (unknown.size === 0) return matched;
  // A note of the index that was edited in Tacit. Its id changes with its text.
  const changes = groupBy(await history(), ({ ref }) => ref.id);
  const earlier = [...changes.values()].flat();
  const textsBefore = (id: string): string[] => {
    const texts = (changes.get(id) ?? []).flatMap(({ before }) => before ?? []);
    for (const { before, after } of texts.length > 0 ? earlier : [])
      if (before && after && texts.includes(after)) texts.push(before);
    return texts.map(textHash);
  };
  await matchBy({ ofEntry: textsOf, ofMemory: ({ memory }) => textsBefore(memory.id) });
  return matched;
}
