import { groupBy } from '../../../shared/group-by.ts';
import type { Evidence } from '../../../shared/learning.ts';
import type { Observation, Observed } from '../observation.ts';

/** A rule that a miner has something to say about. Its text never holds a count, because the text is its identity. */
export interface Finding {
  text: string;
  /** `refuted`: the evidence now speaks against it. */
  verdict: 'supported' | 'refuted';
  evidence: Evidence[];
  /** When it differs from the number of lines of evidence. */
  sightings?: number;
}

export type Miner = (observations: readonly Observation[]) => Finding[];

export function ofKind<Kind extends Observation['kind']>(
  observations: readonly Observation[],
  kind: Kind,
): Observed<Kind>[] {
  return observations.filter((each): each is Observed<Kind> => each.kind === kind);
}

/** The first item for each key, so that repeating a thing is not fresh evidence of it. */
export function firstOfEach<T>(items: readonly T[], keyOf: (item: T) => string): T[] {
  return [...groupBy(items, keyOf).values()].flatMap((group) => group.slice(0, 1));
}
