import { MAX_MEMORY_LENGTH, type Memory } from '../../../../shared/memory.ts';
import { findSecret, REDACTED } from '../../../platform/secrets.ts';
import { assertsNothing, marksChange, partsOf, soundsLasting, soundsOneOff } from '../../text/cues.ts';
import { anchorDates } from '../../text/dates.ts';
import { keyWords, sameSubject, sharedWords } from '../../text/key-words.ts';
import { holdsPhrase } from '../../text/words.ts';
import type { Exchange } from '../exchange.ts';
import type { SuggestedChange } from '../types.ts';
import { confirmedQuestion } from '../worth-reading.ts';
import { losesException, withException } from './exceptions.ts';
import { sourceSentences } from './quote.ts';
import { repeats, repeatsInstructions } from './repeats.ts';
import { reverses, unsupportedIn } from './substance.ts';

const MAX_QUOTE_LENGTH = 500;
const MAX_TITLE_LENGTH = 60;

/** What one change is judged against. */
interface Evidence {
  exchange: Exchange;
  /** When the user said it. */
  day: Date;
  instructions: string;
  /** The stored facts nearest to the change, of both scopes. */
  known: readonly Memory[];
  /** Those among them that were written after the user said it. */
  newer: readonly Memory[];
  /** What an update or a deletion names, unless that has changed since. */
  target?: Memory;
  /** The fact that this turn's "remember…" has saved already. */
  saved?: string;
}

export type Refusal = 'secret' | 'too-long' | 'unquoted' | 'passing' | 'instruction' | 'stale';

export type Verdict =
  /** With a `doubt`, which is a sentence for the user, the change waits for approval. */
  | { kind: 'keep'; change: SuggestedChange; doubt?: string }
  | { kind: 'repeat'; of?: Memory }
  | { kind: 'drop'; why: Refusal };

const holdsSecret = (text: string): boolean => text.includes(REDACTED) || findSecret(text) !== undefined;

/** Judged on the parts of the user's sentences that the fact comes from. */
function isPassing({ content, quote }: SuggestedChange, sentences: string[]): boolean {
  const parts = sentences.flatMap(partsOf).filter((part) => sharedWords(part, content).length > 0);
  const sources = parts.length > 0 ? parts : sentences;
  if (soundsOneOff(content) || sources.every(assertsNothing)) return true;
  if (sources.some(soundsLasting)) return soundsOneOff(quote) && !soundsLasting(quote);
  // "Just this once, please sign it" limits all that follows.
  const isLimited = (sentence: string): boolean => soundsOneOff(partsOf(sentence)[0] ?? '');
  return sources.every(soundsOneOff) || sentences.every(isLimited);
}

function doubtAboutTarget(change: SuggestedChange, target: Memory, said: string): string | undefined {
  const isUpdate = change.action === 'update';
  if (target.pinned) return 'It changes a pinned memory.';
  if (sharedWords(target.content, isUpdate ? `${said}\n${change.content}` : said).length === 0) {
    return 'Your message does not mention the memory that it changes.';
  }
  if (!isUpdate) return marksChange(said) ? undefined : 'Your message does not withdraw this memory.';
  return losesException(target.content, change.content, said) ? 'It drops an exception.' : undefined;
}

function doubtAboutContent(content: string, said: string, evidence: Evidence): string | undefined {
  const { exchange, day, target, newer } = evidence;
  const own = `${anchorDates(exchange.typed, day)}\n${exchange.typed}\n${confirmedQuestion(exchange) ?? ''}`;
  const hearsay = `${exchange.previous}\n${exchange.pasted}\n${exchange.assistant}`;
  const unsupported = unsupportedIn(content, `${own}\n${target?.content ?? ''}`, hearsay);
  if (unsupported.length > 0) return `You did not say “${unsupported.slice(0, 3).join('”, “')}”.`;
  if (sharedWords(content, own).length === 0 && !holdsPhrase(own, content)) return 'You did not say this.';
  if (reverses(content, said)) return 'It may say the opposite of what you said.';
  if (newer.some((memory) => sameSubject(memory.content, content)))
    return 'A newer memory covers the same subject.';
  return undefined;
}

/** A title reaches the prompt too. One that says more than a label would is left for the store to make. */
function plainTitle({ title, content }: SuggestedChange, { exchange, target }: Evidence): string | undefined {
  if (!title || title.length > MAX_TITLE_LENGTH) return undefined;
  const own = new Set(keyWords(content));
  const added = keyWords(title).filter((word) => !own.has(word));
  const heard = keyWords(`${exchange.pasted}\n${exchange.assistant}\n${target?.content ?? ''}`);
  return added.length > 2 || added.some((word) => heard.includes(word) || /\d/.test(word))
    ? undefined
    : title;
}

/** The stored fact that makes the change needless: by its text, or by the words that both came from. */
function repeatedFact(
  change: SuggestedChange,
  said: string,
  { known, newer, target }: Evidence,
): Memory | undefined {
  const restates = ({ content }: Memory): boolean =>
    repeats(change.content, content) || (change.action === 'add' && repeats(said, content));
  const sameOrigin = ({ quote, content }: Memory): boolean =>
    holdsPhrase(said, quote ?? '') && sameSubject(content, change.content);
  if (
    target &&
    restates(target) &&
    (losesException(target.content, change.content, said) || repeats(target.content, change.content))
  ) {
    return target;
  }
  return known.find((memory) => memory !== target && restates(memory)) ?? newer.find(sameOrigin);
}

/** Decides one change. Pure: it trusts nothing that the extractor says about itself. */
export function checkChange(suggested: SuggestedChange, evidence: Evidence): Verdict {
  const { exchange, day, target, saved } = evidence;
  const { action, quote } = suggested;
  if (suggested.content.length > MAX_MEMORY_LENGTH) return { kind: 'drop', why: 'too-long' };
  const sources = sourceSentences(quote, exchange.typed);
  if ([suggested.content, suggested.title ?? '', quote, ...sources].some(holdsSecret)) {
    return { kind: 'drop', why: 'secret' };
  }
  if (action !== 'add' && !target) return { kind: 'drop', why: 'stale' };
  if (sources.length === 0) return { kind: 'drop', why: 'unquoted' };

  const said = [...sources, confirmedQuestion(exchange) ?? ''].join('\n').trim();
  const stated = action === 'delete' ? '' : sources.reduce(withException, suggested.content);
  const change = { ...suggested, content: anchorDates(stated, day), quote: quote.slice(0, MAX_QUOTE_LENGTH) };
  /** The newer text is stored already, so all that is left of an update is to retire the older. */
  const retire = (older: Memory, replacement: string): Verdict => ({
    kind: 'keep',
    change: { ...change, action: 'delete', content: '' },
    doubt: doubtAboutTarget({ ...change, action: 'update', content: replacement }, older, said),
  });

  if (saved && sharedWords(saved, said).length * 2 > keyWords(saved).length) {
    return target && !repeats(saved, target.content) ? retire(target, saved) : { kind: 'repeat' };
  }
  if (isPassing(change, sources)) return { kind: 'drop', why: 'passing' };
  if (action === 'delete' && target)
    return { kind: 'keep', change, doubt: doubtAboutTarget(change, target, said) };

  const repeated = repeatedFact(change, said, evidence);
  const doubt = doubtAboutContent(stated, said, evidence);
  if (repeated && target && repeated !== target && !doubt) return retire(target, repeated.content);
  if (repeated) return { kind: 'repeat', of: repeated };
  if (!target && [change.content, said].some((text) => repeatsInstructions(text, evidence.instructions))) {
    return { kind: 'drop', why: 'instruction' };
  }
  return {
    kind: 'keep',
    change: { ...change, title: plainTitle(change, evidence) },
    doubt: doubt ?? (target && doubtAboutTarget(change, target, said)),
  };
}
