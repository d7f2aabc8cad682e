// How forgetting compares texts: by whole words to find a memory, and in bulk to find what is left of it.
import { isUnspaced, piecesOf, runsOf, wordsOfRun } from '../text/words.ts';

const LONGEST_OPENING = 8;

/**
 * A test for texts that hold every content word of a phrase, or undefined if it has none.
 * What passes may be erased without a question, so only whole words count: "script" is not in "TypeScript".
 */
export function holdsAllOf(phrase: string): ((text: string) => boolean) | undefined {
  const pieces = runsOf(phrase).filter(isUnspaced).flatMap(piecesOf);
  const wanted = spacedWords(phrase);
  if (pieces.length + wanted.length === 0) return undefined;
  const named = new Set(wanted.flatMap(({ whole, parts }) => [whole, ...parts]));

  return (text) => {
    // 测试环境数据库 names the same thing as 测试环境的数据库.
    const normal = text.normalize('NFKC');
    const joined = normal.replace(/[的の]/g, '');
    if (!pieces.every((piece) => normal.includes(piece) || joined.includes(piece))) return false;
    const held = new Set(
      spacedWords(text).flatMap(({ whole, parts }) =>
        parts.every((part) => named.has(part)) ? [whole, ...parts] : [whole],
      ),
    );
    return wanted.every(
      ({ whole, parts }) => held.has(whole) || (parts.length > 1 && parts.every((part) => held.has(part))),
    );
  };
}

function spacedWords(text: string): { whole: string; parts: string[] }[] {
  return runsOf(text).flatMap((run) => {
    const [whole, ...parts] = isUnspaced(run) ? [] : wordsOfRun(run);
    return whole === undefined ? [] : [{ whole, parts }];
  });
}

/**
 * Indexes lists of words. The result tells, for other words, which lists hold any of them and how many,
 * without visiting the lists that hold none.
 */
export function indexWords<Word>(lists: readonly Word[][]): (words: Iterable<Word>) => Map<Word[], number> {
  const listsByWord = new Map<Word, Word[][]>();
  for (const list of lists) {
    for (const word of list) if (!listsByWord.get(word)?.push(list)) listsByWord.set(word, [list]);
  }
  return (words) => {
    const counts = new Map<Word[], number>();
    for (const word of words) {
      for (const list of listsByWord.get(word) ?? []) counts.set(list, (counts.get(list) ?? 0) + 1);
    }
    return counts;
  };
}

/** A test for texts that contain any of the needles. It costs about the same for ten as for ten thousand. */
export function containsAnyOf(needles: readonly string[]): (text: string) => boolean {
  // Once no needle begins with another, only the last one that sorts before a text can be how it begins.
  const sorted: string[] = [];
  for (const needle of needles.toSorted()) if (!needle.startsWith(sorted.at(-1) ?? '\0')) sorted.push(needle);
  const shortest = sorted.reduce((least, { length }) => Math.min(least, length), LONGEST_OPENING);
  const openings = new Set(sorted.map((needle) => needle.slice(0, shortest)));

  const beginsWithNeedle = (text: string): boolean => {
    let [low, high] = [0, sorted.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((sorted[middle] ?? '') <= text) low = middle;
      else high = middle;
    }
    return text.startsWith(sorted[low] ?? '');
  };
  return (text) => {
    for (let at = 0; at + shortest <= text.length; at++) {
      if (openings.has(text.slice(at, at + shortest)) && beginsWithNeedle(text.slice(at))) return true;
    }
    return false;
  };
}
