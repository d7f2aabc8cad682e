import { inSlices } from '../../../platform/pacing.ts';
import type { Block } from './index-blocks.ts';

export type Span = Pick<Block, 'start' | 'end'>;

/** MEMORY.md around an erasure. Both lists have the same length: a line that went is empty in `after`. */
export interface IndexChange {
  before: readonly string[];
  after: readonly string[];
}

/**
 * The index as it is now, with the lines that were `removed` or `struck` as they were before. Each goes after
 * the nearest line that stood above it and is still there, so that what was edited meanwhile stays.
 */
export async function restoreLines(
  current: readonly string[],
  { before, after }: IndexChange,
  { removed, struck }: { removed: Span[]; struck: Span[] },
): Promise<string[]> {
  const places = new Map<string, number>();
  await inSlices(current.entries(), ([at, line]) => line.trim() && places.set(line.trimEnd(), at));
  const isAsLeft = ({ start, end }: Span): boolean =>
    after.slice(start, end).every((line) => !line.trim() || places.has(line.trimEnd()));
  const returning = new Set<number>();
  for (const { start, end } of removed.concat(struck.filter(isAsLeft))) {
    for (let at = start; at < end; at++) returning.add(at);
  }
  const lines = [...current];
  const insertions = new Map<number, string[]>();
  let anchor = -1;

  const placeOf = (line = ''): number | undefined => {
    if (!line) return undefined;
    return current[anchor + 1]?.trimEnd() === line.trimEnd() ? anchor + 1 : places.get(line.trimEnd());
  };
  await inSlices(before.entries(), ([at, line]) => {
    const isReturning = returning.has(at);
    // What was left of a line, such as its comment, gives way to the whole.
    const place = placeOf(after[at]) ?? (isReturning ? undefined : placeOf(line));
    if (place !== undefined) anchor = place;
    if (!isReturning) return;
    if (place !== undefined) lines[place] = line;
    else if (!insertions.get(anchor)?.push(line)) insertions.set(anchor, [line]);
  });
  return (insertions.get(-1) ?? []).concat(
    lines.flatMap((line, at) => [line].concat(insertions.get(at) ?? [])),
  );
}
