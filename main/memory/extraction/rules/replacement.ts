import type { Memory } from '../../../../shared/memory.ts';
import { pattern, plainApostrophes } from '../../text/patterns.ts';
import { FROM_NOW_ON } from '../../text/phrases.ts';
import { contentWords } from '../../text/words.ts';

const CHANGE = String.raw`\b(?:now(?! on)|instead(?: of)?|no longer|any ?more|switched|moved|migrated|changed|these days)\b|现在|改用|改成|改为|换成|不再`;
/** "We deploy from release now" */
const SAYS_CHANGED = pattern`${CHANGE}`;
const SAYS_FROM_NOW_ON = pattern`${FROM_NOW_ON}`;
/** "We now also use Playwright" replaces nothing. */
const ADDS = pattern`\b(?:also|too|as well|additionally|in addition)\b|也|还要`;
/** "We use Vitest instead of Jest" */
const NAMES_THE_OLD = pattern`(?:instead of|rather than|, not|no longer \w+|(?:switched|moved|migrated) from|(?:don't|do not) \w+(?=.* any ?more)|不再使?用) ?(?<old>[^,.;，。]+?)(?= to | for | any ?more|[,.;，。]|$)`;
const NEGATION = pattern`\b(?:never|not|don't|no|avoid|stop|refrain)\b|不|别`;
const EXCEPTION = pattern`\b(?:except|unless|but)\b|除了|除非`;

/** Words that frame a rule and say nothing of its subject. */
const FRAME = new RegExp(
  String.raw`${FROM_NOW_ON}|${CHANGE}|\b(?:always|never|don't|avoid|stop|refrain|please|want|need|(?<='d |would )like|make sure|ensure|remember|all|us(?:e|es|ing)|prefer|so|well|team|here)\b|我们|使?用`,
  'gi',
);
/** Quoted strings, numbers and code: what a rule sets, as opposed to what it is about. */
const SETTING = /(?<!\w)'[^']{1,40}'|"[^"]{1,40}"|`[^`]{1,60}`|\d+(?:\.\d+)*|(?:周|星期)[一二三四五六日天]/g;
/** What follows one of these is how or where a thing is done, and a thing is done in one way. */
const MANNER = /^(?<subject>.+?) (?<link>with|from|via|using|at|on|to) (?<value>.+)$/i;
const MAX_VALUE_WORDS = 4;

interface Reading {
  /** In the order of the sentence. */
  words: string[];
  /** Those after "for", which say where a rule applies. */
  purpose: string[];
  /** "Run migrations with make db" is about "run migrations with", and has the value "make db". */
  manner?: { about: string; value: string[] };
  settings: string;
  negated: boolean;
}

function read(sentence: string): Reading {
  const text = plainApostrophes(sentence);
  return {
    words: [...new Set(contentWords(text.replace(SETTING, ' ').replace(FRAME, ' ')))],
    purpose: contentWords(/\bfor (.+)/i.exec(text)?.[1] ?? ''),
    manner: mannerOf(text.replace(FRAME, ' ')),
    settings: (text.match(SETTING) ?? []).join(),
    negated: NEGATION.test(text),
  };
}

function mannerOf(text: string): Reading['manner'] {
  const { subject = '', link = '', value = '' } = MANNER.exec(text)?.groups ?? {};
  const words = contentWords(subject);
  if (words.length === 0 || value.trim().split(/\s+/).length > MAX_VALUE_WORDS) return undefined;
  return { about: [...words, link.toLowerCase()].join(' '), value: contentWords(value) };
}

/**
 * The one fact that a sentence replaces. Shared words alone cannot tell an update from a different
 * rule, so the sentence has to mark a change and differ from the fact in nothing but what changed.
 */
export function replacedBy(sentence: string, related: readonly Memory[]): Memory | undefined {
  if (related.length === 0) return undefined;
  const changed = SAYS_CHANGED.test(sentence);
  const named = NAMES_THE_OLD.exec(plainApostrophes(sentence));
  if (!changed && (!SAYS_FROM_NOW_ON.test(sentence) || ADDS.test(sentence.replace(/^\w+,/, ''))))
    return undefined;
  if (changed && ADDS.test(sentence)) return undefined;

  const next = read(sentence);
  const old = contentWords(named?.groups?.old?.replace(SETTING, ' ') ?? '');
  const matches = related.filter((memory) => {
    if (memory.scope !== 'project' || EXCEPTION.test(memory.content)) return false;
    const stored = read(memory.content);
    if (isNewSetting(stored, next)) return true;
    if (!changed) return false;
    if (old.length > 0) return isRetired(stored, next, old);
    return isNewValue(stored, next) || isNewManner(stored, next);
  });
  return matches.length === 1 ? matches[0] : undefined;
}

function only(words: string[], others: string[]): string[] {
  return words.filter((word) => !others.includes(word));
}

/** The same words, with another number or string, or turned into their opposite. */
function isNewSetting(stored: Reading, next: Reading): boolean {
  const sameWords = only(stored.words, next.words).length + only(next.words, stored.words).length === 0;
  if (!sameWords || stored.words.length === 0) return false;
  if (stored.settings === next.settings) return stored.negated !== next.negated;
  return stored.settings !== '' && next.settings !== '' && !stored.negated && !next.negated;
}

/** The sentence names what is given up, and the fact says little else. */
function isRetired(stored: Reading, next: Reading, old: string[]): boolean {
  const holdsOld = only(old, stored.words).length === 0;
  return holdsOld && !stored.negated && only(stored.words, next.words).length <= 1;
}

/** One word is swapped for another, and it names neither the subject nor where the rule applies. */
function isNewValue(stored: Reading, next: Reading): boolean {
  const dropped = only(stored.words, next.words);
  const added = only(next.words, stored.words);
  const shared = stored.words.length - dropped.length;
  if (stored.negated || next.negated || dropped.length !== 1 || added.length !== 1) return false;
  if (stored.settings !== next.settings || only(dropped, stored.purpose).length === 0) return false;
  const samePurpose = stored.purpose.length > 0 && stored.purpose.join() === next.purpose.join();
  return samePurpose || shared >= 2 || (shared === 1 && stored.words[0] === next.words[0]);
}

/** The same thing is done in another way, and to the same purpose. */
function isNewManner(stored: Reading, next: Reading): boolean {
  if (!stored.manner || stored.manner.about !== next.manner?.about) return false;
  if (stored.negated || next.negated || stored.purpose.join() !== next.purpose.join()) return false;
  return next.manner.value.length > 0 && only(stored.manner.value, next.manner.value).length > 0;
}
