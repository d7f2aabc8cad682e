import { diffWordsWithSpace } from 'diff';
import { createElement, type ReactNode, useMemo } from 'react';

/** Texts that differ by more than this many words are shown whole, which is quicker and reads better. */
const MOST_EDITS = 200;

export function WordDiff({ before, after }: { before: string; after: string }): ReactNode {
  const parts = useMemo(
    () =>
      diffWordsWithSpace(before, after, { maxEditLength: MOST_EDITS }) ?? [
        { value: before, removed: true, added: false },
        { value: after, removed: false, added: true },
      ],
    [before, after],
  );
  return createElement(
    'p',
    { className: 'prose word-diff' },
    ...parts.map(({ value, added, removed }) => {
      if (added) return createElement('ins', { className: 'added' }, value);
      return removed ? createElement('del', { className: 'removed' }, value) : value;
    }),
  );
}
