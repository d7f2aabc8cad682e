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
