// What the wording and the line breaks of a paragraph say about it.

const SENTENCE_END = /[.!?。！？]["')”*_]{0,3}$/;
const COLON = /[:：][*_]{0,2}$/;
const EMPHASISED = /^[^\p{L}\p{N}*_]{0,4}(\*\*|__)([^*]+)\1$/u;
const POINTS_AHEAD = /\b(?:these|the following|as follows|below|listed|any of this)\b|以下|如下|下列/i;
const EXPLANATION = /^[*_]{0,2}(?:why|reason|how to apply|except|exception)s?[*_]{0,2}[:：]/i;
const WIDE_CHARACTER = /[\u2e80-\u9fff\uff00-\uffef]/g;
const BREAK_IN_UNSPACED_TEXT = /(?<=[\u2e80-\u9fff\uff00-\uffef])\n(?=[\u2e80-\u9fff\uff00-\uffef])/g;
const LONGEST_LABEL = 60;
/** Nobody wraps prose narrower than this. */
const NARROWEST_WRAP = 50;
/** How far short of the widest line someone who wraps by hand may stop. */
const WRAP_SLACK = 12;

/** Words of a title that says only "these are notes". */
const EMPTY_WORDS = new Set(
  `a about agent agents ai and auto claude code conventions export facts feedback for general guidelines important index
  instructions list local md memories memory misc my note notes of other our preferences project reference
  references remember repo repository rules tacit team the things this to user 笔记 项目笔记 记忆 备忘 备忘录 清单 约定 项目约定`.split(
    /\s+/,
  ),
);

function isSentence(text: string): boolean {
  return SENTENCE_END.test(text);
}

/** "Never:" or "**Never**": it says nothing alone, and belongs to what follows. */
export function isLabel(text: string): boolean {
  return COLON.test(text) || (EMPHASISED.test(text) && !isSentence(text));
}

/** Whether a paragraph above a list introduces it, where any other stands for itself. */
export function introducesList(text: string): boolean {
  return (!isSentence(text) && text.length <= LONGEST_LABEL) || POINTS_AHEAD.test(text);
}

/** "**Why:** …" belongs to the note above it. */
export function isExplanation(text: string): boolean {
  return EXPLANATION.test(text) && !isLabel(text);
}

export function namesNothing(title: string): boolean {
  return (title.toLowerCase().match(/\p{L}+/gu) ?? ['?']).every((word) => EMPTY_WORDS.has(word));
}

/** "Notes from Tuesday" on a file's first line, where nothing marks it as a title. */
export function isUnmarkedTitle(text: string): boolean {
  const [start = ''] = text.split(/ (?:about|for|from|on|of|[-–—(])/, 1);
  return (
    !isSentence(text) &&
    text.length <= LONGEST_LABEL &&
    namesNothing(start) &&
    !(start !== text && isLabel(text))
  );
}

/** A heading or a lead-in as it is put in front of a note: "**Never:**" becomes "Never:". */
export function asPrefix(text: string): string {
  const plain = text.replace(EMPHASISED, '$2').trim();
  return COLON.test(plain) || isSentence(plain) ? plain : `${plain}:`;
}

/**
 * People both wrap prose and write one note a line. In wrapped prose every line but the last is full,
 * and a sentence runs over a break, here or (`fileIsWrapped`) in another paragraph.
 */
export function isWrapped(lines: readonly string[], fileIsWrapped: boolean): boolean {
  const widthOf = (text: string): number => text.replace(WIDE_CHARACTER, '..').length;
  const breaks = lines.slice(1).map((next, at) => ({ line: lines[at] ?? '', next }));
  const open = breaks.filter(({ line }) => !isSentence(line) && !isLabel(line));
  const startsLikeProse = !/^\p{Ll}/u.test(lines[0] ?? '');
  const endsLikeProse = isSentence(lines.at(-1) ?? '') || isLabel(lines.at(-1) ?? '');
  const runsOn = ({ line, next }: { line: string; next: string }): boolean =>
    /^\p{Ll}/u.test(next) && widthOf(line) >= NARROWEST_WRAP - WRAP_SLACK;
  if (endsLikeProse && open.length > 0 && open.every(runsOn)) return true;

  // A long address can make one line overshoot, so the margin is taken to be at most 80.
  const margin = Math.min(
    80,
    lines.reduce((most, line) => Math.max(most, widthOf(line)), NARROWEST_WRAP),
  );
  const areFull = breaks.every(
    ({ line, next }) => widthOf(`${line} ${/^[!-~]*/.exec(next)?.[0]}`) >= margin - WRAP_SLACK,
  );
  if (breaks.length === 0 || !areFull) return false;
  if (open.length === 0) return fileIsWrapped;
  return endsLikeProse || (startsLikeProse && open.some(runsOn));
}

export function unwrapped(lines: readonly string[]): string {
  return lines.join('\n').replace(BREAK_IN_UNSPACED_TEXT, '').replaceAll('\n', ' ');
}
