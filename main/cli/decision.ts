import { UsageError } from './invocation.ts';

/** What `tacit learn` and `tacit proposals` are asked to do with the entries that they number. */
export interface Decision {
  verb: 'accept' | 'reject';
  numbers: number[] | 'all';
}

export function parseDecision(
  command: string,
  words: string[],
  { rejectsAll = false } = {},
): Decision | undefined {
  const [verb, ...rest] = words;
  if (verb === undefined) return undefined;
  if (/^(accept )?all$/.test(words.join(' '))) return { verb: 'accept', numbers: 'all' };
  if (rejectsAll && words.join(' ') === 'reject all') return { verb: 'reject', numbers: 'all' };
  if (
    (verb === 'accept' || verb === 'reject') &&
    rest.length > 0 &&
    rest.every((word) => /^\d+$/.test(word))
  ) {
    return { verb, numbers: [...new Set(rest.map(Number))] };
  }
  const name = `tacit ${command}`;
  throw new UsageError(`Use ${name}, ${name} accept <n>, ${name} all or ${name} reject <n>.`);
}
