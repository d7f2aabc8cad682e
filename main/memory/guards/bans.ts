// The parts of a rule that say what not to do, and those that say what to do.
import { plainApostrophes } from '../text/patterns.ts';

/** "Never use os.path", "uv, not pip", "instead of npm", "nunca uses pip", "不要用 pip". */
const BAN =
  /\b(?:never|not|don'?t|cannot|can't|\w+n't|avoid|stop|no(?! ?[,.!-])(?: more| longer)?|instead of|rather than|over|ban|forbid|nunca|jamais|nie|niemals)\b|никогда|不要|不能|不许|不用|不得|禁止|避免|别/i;
/** "pip is banned", "`os.path` must not be used". */
const BAN_AFTER =
  /\b(?:(?:is|are) (?:banned|forbidden|off[- ]limits|read-only|not allowed)|(?:must|should) (?:not|never) be)\b/i;
const CLAUSE_END =
  /[,;:!?，。；：！\n]|(?<!\s)\.(?=\s|$)|\s[-–—]\s|\s(?=(?:but|because|since|so|as it|and (?:use|run|prefer))\b)|(?<!\b(?:not|never|ever|t|to))\s(?=(?:use|prefer)\b)/i;
/** "Don't forget to run `make`" asks for it. With a condition, words alone cannot tell when the rule applies. */
const NO_PLAIN_BAN =
  /\b(?:forget|skip|hesitate|sure|before|after|until|when|while|if|yet|outside)\b|\bwithout\b(?! (?:ask|my|perm))|忘/i;
/** "The site is not on example.com" forbids nothing. */
const DESCRIBES = /\b(?:is|are|was|were|does|did|has|have)(?: not| no|n't)\b/i;

export interface Sides {
  banned: string[];
  wanted: string[];
}

export function sidesOf(text: string): Sides {
  const rule = plainApostrophes(text);
  const sides: Sides = { banned: [], wanted: [] };
  const spans = rule.match(/`[^`\n]+`/g) ?? [];
  // Code may hold a comma or a "not" of its own, so it is set aside while the sentence is taken apart.
  const withCode = (part: string): string => part.replace(/`(\d+)`/g, (_, at) => spans[Number(at)] ?? '');
  let count = 0;
  for (const clause of rule.replace(/`[^`\n]+`/g, () => `\`${count++}\``).split(CLAUSE_END)) {
    const at = BAN_AFTER.test(clause) ? 0 : clause.search(new RegExp(`(?<![\\w-])(?:${BAN.source})`, 'i'));
    if (at >= 0 && (NO_PLAIN_BAN.test(clause) || (DESCRIBES.test(clause) && !BAN_AFTER.test(clause))))
      continue;
    sides.wanted.push(withCode(at < 0 ? clause : clause.slice(0, at)));
    if (at >= 0) sides.banned.push(withCode(clause.slice(at)));
  }
  return sides;
}

/** The words of a text, with paths, options and dotted names kept whole. */
export function termsOf(text: string): string[] {
  return text.match(/[\w./*@+-]+(?:\(\)?)?/g) ?? [];
}
