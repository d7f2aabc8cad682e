// How well one memory answers a phrase. Only an exact answer may be erased without a question.
import type { Memory } from '../../../../shared/memory.ts';
import { addsTo } from '../../../../shared/memory-labels.ts';
import { NEGATION } from '../../text/cues.ts';
import { plainApostrophes } from '../../text/patterns.ts';
import { codeIn } from '../../text/same-text.ts';
import { sentencesOf } from '../../text/sentences.ts';
import { stanceOf } from '../../text/stance.ts';
import { holdsAllOf } from '../../text/whole-words.ts';
import { contentWords, plainWords } from '../../text/words.ts';
import { type Point, pointAsMemory, pointsOf, soleStatementOf } from '../points.ts';

/** "We deploy on Fridays" and "usamos Jest" claim something. "The Friday deploys" only names a subject. */
const CLAIM =
  /^(?:that )?(?:I|we|you|they|always)\b|\b(?:is|are|was|were|has|have|does|do|must|should|can|will|\w{2,}[aei]mos)\b|^我/i;
/** Small words that search passes over, though swapping them reverses a fact. */
const CONTRARIES = ['before after', 'on off', 'with without', 'above below', 'up down', 'over under'].map(
  (pair) => pair.split(' '),
);
const DIRECTIONS = ['from', 'to', 'into', 'than', 'before', 'after'];

/** Denials that `stanceOf` cannot place: they follow what they deny, only weaken it, or are in another language. */
const OTHER_DENIAL =
  /(?<!\p{L})(?:forbidden|banned|prohibited|deprecated|discouraged|rarely|seldom|hardly|nicht|keine?n?|nie|niet|pas|jamais|nunca|não|не|никогда)(?!\p{L})|ない|ません/iu;
/** A clause with one of these has a claim's words and takes it back: "Jest is not allowed", "we used Jest until May". */
const DISOWNS =
  /\b(?:(?:is|are|was|were)(?:n't| not| no longer| never)|neither|nobody|no one|none|until|formerly|previously|originally)\b/i;
/** "We use Jest": a verb, and the word after it. */
const VERB_AND_NEXT = /^(?:that )?(?:I|we|you|they) (?:always |only )?(\S+ \S+)/i;
/** All that may stand between "we" and the verb of a plain claim: "we are now using", "we have to use". */
const HELPER =
  /^(?:re|m|ve|ll|are|am|do|have|need|decided|agreed|prefer|to|must|should|will|all|also|always|just|now|still|\w+ly)$/;
/** "It is unsafe to deploy", "❌ Deploy", "~~Deploy": the verb is spoken of, and not asserted. */
const MENTIONS_VERB = /\b(?:is|are) \w+ to $|[❌🚫⛔✗✘]|~~/u;
/** "…on Fridays is a bad idea", "…on Fridays: no", "jest-dom": what follows changes what the words say. */
const TURNS_AFTER = /^(?:-\w| ?[:=?→] | (?:is|are|was|were) )/;
const LONGEST_LEAD = 200;
/** Where a text turns from its statement to a reason, an aside or a comparison. */
const ASIDE =
  /[(;（；，]|[,–—]\s|\s(?:-|because|since|but|although|while|whereas|over|unlike|versus|vs\.?)\s|因为|但是/i;

export interface Candidate {
  /** A memory, or one of its points. */
  memory: Memory;
  /**
   * `exact`: it states one thing, and that is what the phrase says. `close`: it may well be meant.
   * `scattered`: the words are in it, but not together.
   */
  fit: 'exact' | 'close' | 'scattered';
}

/** What to offer of a memory that holds all of the phrase's words. `holdsAll` is the test for that. */
export function candidatesIn(
  memory: Memory,
  phrase: string,
  holdsAll: (text: string) => boolean,
): Candidate[] {
  const { content, title, summary, tags } = memory;
  const points = pointsOf(content);
  if (points.length === 0) {
    const statement = soleStatementOf(content);
    const labels = [title, summary].filter((label) => addsTo(content, label));
    const subject = [statement, ...labels, ...tags].join('\n');
    const isExact =
      statement !== undefined &&
      holdsAll(subject) &&
      !maySayOtherwise(phrase, holdsAll(statement) ? statement : subject);
    return [{ memory, fit: isExact ? 'exact' : 'close' }];
  }

  const inContext = ({ context, text }: Point): string => `${context}\n${text}`;
  const holding = points.filter((point) => holdsAll(inContext(point)) && !holdsAll(point.context));
  const innermost = holding.filter((point, at) => (holding[at + 1]?.start ?? point.end) >= point.end);
  const candidates = innermost.map((point): Candidate => {
    const isExact = !point.hasInnerPoints && !maySayOtherwise(phrase, inContext(point));
    const isNamed = !point.hasInnerPoints || holdsAll(`${point.context}\n${point.text.split('\n')[0]}`);
    return { memory: pointAsMemory(memory, point), fit: isExact ? 'exact' : isNamed ? 'close' : 'scattered' };
  });
  const introduction = content.split('\n', points[0]?.start).join('\n');
  if (holdsAll(introduction)) return [...candidates, { memory, fit: 'close' }];
  return candidates.length > 0 ? candidates : [{ memory, fit: 'scattered' }];
}

/** Search ignores "not", word order and symbols, so a text can hold all of a phrase's words and say something else. */
function maySayOtherwise(phrase: string, text: string): boolean {
  return [
    saysOpposite,
    scattersClaim,
    framesClaim,
    differsInObject,
    shortensName,
    swapsRoles,
    differsInCode,
  ].some((differs) => differs(plainApostrophes(phrase), plainApostrophes(text)));
}

function saysOpposite(phrase: string, text: string): boolean {
  if (OTHER_DENIAL.test(text) !== OTHER_DENIAL.test(phrase)) return true;
  const [asked, said] = [stanceOf(phrase), stanceOf(text)];
  const isNegated = (word: string): boolean => said.denied.has(word) || said.rejected.has(word);
  const onlyAffirmed = (word: string): boolean => said.affirmed.has(word) && !isNegated(word);
  if ([...asked.denied, ...asked.rejected].some(onlyAffirmed) || swapsContraries(phrase, text)) return true;

  const contradicted = [...asked.affirmed].filter((word) => isNegated(word) && !said.affirmed.has(word));
  if (contradicted.some((word) => said.rejected.has(word))) return true;
  // "Fridays" is a fair name for "we never deploy on Fridays". A phrase that reads as a claim is not.
  const spansNegation = contradicted.length < asked.affirmed.size;
  return (
    contradicted.length > 0 && (CLAIM.test(phrase) || spansNegation || opensWithDeniedVerb(phrase, text))
  );
}

/** "deploy on Fridays" against "never deploy on Fridays". After "no" stands a noun, which names a subject. */
function opensWithDeniedVerb(phrase: string, text: string): boolean {
  const [first, second] = contentWords(phrase);
  if (second === undefined || /^(?:the|my|our)\b/i.test(phrase)) return false;
  return text.split(/\b(?:never|not)\b|n't\b/i).some((part, at) => at > 0 && contentWords(part)[0] === first);
}

/** "We use Vitest because Jest is slow" has the words of "we use Jest", but in no one clause. */
function scattersClaim(phrase: string, text: string): boolean {
  const holdsAll = holdsAllOf(phrase);
  if (!holdsAll || !CLAIM.test(phrase) || ASIDE.test(phrase) || sentencesOf(phrase).length > 1) return false;
  const makesClaim = (clause: string): boolean =>
    holdsAll(clause) && (!DISOWNS.test(clause) || DISOWNS.test(phrase));
  return !sentencesOf(text).some((sentence) => sentence.split(ASIDE).some(makesClaim));
}

/** The ways to deny a claim cannot be listed ("we refuse to…", "we might…"), so it must stand plainly. */
function framesClaim(phrase: string, text: string): boolean {
  if (!VERB_AND_NEXT.test(phrase) || NEGATION.test(phrase)) return false;
  const asked = plainWords(phrase);
  const words = contentWords(asked.filter((word) => !HELPER.test(word)).join(' '));
  /** What stands before and after each mention of a word. */
  const around = (word: string | undefined): { before: string; after: string }[] =>
    [...text.matchAll(/[\p{L}\p{N}]+/gu)]
      .filter(([run]) => word !== undefined && contentWords(run)[0] === word)
      .map(({ 0: run, index }) => ({
        before: text.slice(Math.max(0, index - LONGEST_LEAD), index),
        after: text.slice(index + run.length),
      }));
  const isFramed = ({ before }: { before: string }): boolean => {
    const lead = before.split(/[.,;:]\s|\n|\band\b/).at(-1) ?? '';
    const [, afterSubject = ''] = lead.split(/^.*\b(?:I|we|you|they)\b/i);
    const isForeign = (word: string): boolean => !HELPER.test(word) && !asked.includes(word);
    return MENTIONS_VERB.test(lead) || plainWords(afterSubject).some(isForeign);
  };
  const atVerb = around(words[0]).map(isFramed);
  const atEnd = around(words.at(-1)).map(({ after }) => TURNS_AFTER.test(after));
  return [atVerb, atEnd].some((mentions) => mentions.length > 0 && mentions.every(Boolean));
}

/** "We use Vitest as the successor to Jest" uses something else, whatever it goes on to say of Jest. */
function differsInObject(phrase: string, text: string): boolean {
  const [verb, object] = contentWords(VERB_AND_NEXT.exec(phrase)?.[1] ?? '');
  const said = contentWords(text);
  const objects = said.filter((_, at) => said[at - 1] === verb);
  return object !== undefined && objects.length > 0 && !objects.includes(object);
}

/** "We use React" against "We use React Native": the claim ends in a name, and the text has only a longer one. */
function shortensName(phrase: string, text: string): boolean {
  const last = /\w+(?=\W*$)/.exec(phrase)?.[0];
  if (!last || !CLAIM.test(phrase)) return false;
  const mentions = text.match(new RegExp(`\\b${last}\\b(?: \\w\\w)?`, 'gi')) ?? [];
  return mentions.length > 0 && mentions.every((mention) => /^\p{Lu}\w* \p{Lu}/u.test(mention));
}

/** "From MySQL to Postgres" against "from Postgres to MySQL": one word of direction leads to two of the phrase's words. */
function swapsRoles(phrase: string, text: string): boolean {
  const asked = new Set(contentWords(phrase));
  const after = (direction: string, words: string): string[] =>
    words
      .split(new RegExp(`\\b${direction}\\b`, 'i'))
      .slice(1)
      .flatMap((part) => contentWords(part).find((word) => asked.has(word)) ?? []);
  return DIRECTIONS.some((direction) => {
    const said = after(direction, text);
    return said.length > 0 && after(direction, phrase).some((word) => !said.includes(word));
  });
}

/** "==" against "===", "-d" against "-D", or "3.1" against "1.3". Words ignore symbols, capitals and order. */
function differsInCode(phrase: string, text: string): boolean {
  const written = new Set(codeIn(text));
  return codeIn(phrase).some((code) => /^-|^\W+$|^[\^~]|^\d+(?:\.\d+)+$/.test(code) && !written.has(code));
}

function swapsContraries(phrase: string, text: string): boolean {
  const [asked, said] = [new Set(plainWords(phrase)), new Set(plainWords(text))];
  return CONTRARIES.some(
    (pair) =>
      pair.some((word) => asked.has(word) && !said.has(word)) &&
      pair.some((word) => said.has(word) && !asked.has(word)),
  );
}
