import { MAX_MEMORY_LENGTH, type Memory } from '../../../../shared/memory.ts';
import { findSecret, REDACTED } from '../../../platform/secrets.ts';
import {
  assertsNothing,
  citedIn,
  marksChange,
  partsOf,
  soundsLasting,
  soundsOneOff,
} from '../../text/cues.ts';
import { anchorDates } from '../../text/dates.ts';
import { keyWords, sameSubject, sharedWords } from '../../text/key-words.ts';
import { holdsPhrase } from '../../text/words.ts';
import type { Exchange } from '../exchange.ts';
import { confirmedQuestion } from '../exchange.ts';
import type { SuggestedChange } from '../types.ts';
import { losesException, withException } from './exceptions.ts';
import { findQuote, MAX_QUOTE_LENGTH } from './quote.ts';
import { repeats, repeatsInstructions } from './repeats.ts';
import { reverses } from './reversal.ts';
import { withSpellings } from './spellings.ts';
import { unsupportedIn } from './unsupported-words.ts';

const MAX_TITLE_LENGTH = 60;
const PASSING_REMARK = 'Your words did not sound like something to keep.';

/** What one change is judged against. */
interface Evidence {
  exchange: Exchange;
  /** What the user typed earlier in the chat. */
  earlier?: string;
  /** The agent made the change with its `remember` tool. It has read files or pages, which the checks cannot see. */
  isFromAgent?: boolean;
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

export type Refusal = 'secret' | 'too-long' | 'unquoted' | 'instruction' | 'stale' | 'forgotten';

export type Verdict<Kept = { change: SuggestedChange; doubt?: string }> =
  /** With a `doubt`, which is a sentence for the user, the change waits for approval. */
  ({ kind: 'keep' } & Kept) | { kind: 'repeat'; of?: Memory } | { kind: 'drop'; why: Refusal };

const holdsSecret = (text: string): boolean => text.includes(REDACTED) || findSecret(text) !== undefined;

/** Whether the clause that most of the fact comes from is a question, a guess, a one-off or a citation. */
function isPassingRemark(content: string, sentences: string[], typed: string): boolean {
  const parts = sentences.flatMap((sentence) =>
    partsOf(sentence).map((text, _, [opening = '']) => ({
      shared: sharedWords(text, content).length,
      // "Just this once, please sign it" limits all that follows.
      isFleeting: assertsNothing(text) || ([text, opening].some(soundsOneOff) && !soundsLasting(text)),
    })),
  );
  const most = Math.max(...parts.map(({ shared }) => shared));
  const isCited = sharedWords(citedIn(typed), content).length >= Math.max(1, most);
  return isCited || parts.every(({ shared, isFleeting }) => shared < most || isFleeting);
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
  const { exchange, earlier = '', isFromAgent, day, target, newer } = evidence;
  const own = `${anchorDates(exchange.typed, day)}\n${exchange.typed}\n${confirmedQuestion(exchange) ?? ''}`;
  const unsupported = unsupportedIn(content, {
    own: `${own}\n${target?.content ?? ''}`,
    earlier,
    assistant: `${exchange.previous}\n${exchange.assistant}`,
    // Any word that the agent adds may be from a file.
    pasted: isFromAgent ? content : exchange.pasted,
  });
  if (unsupported.length > 0) return `You did not say “${unsupported.slice(0, 3).join('”, “')}”.`;
  if (sharedWords(content, withSpellings(own)).length === 0 && !holdsPhrase(own, content))
    return 'You did not say this.';
  if (reverses(content, said)) return 'It may say the opposite of what you said.';
  if (newer.some((memory) => sameSubject(memory.content, content)))
    return 'A newer memory covers the same subject.';
  return undefined;
}

/** A title reaches the prompt too, so one that adds to the fact is dropped, and the store makes its own. */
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
  const { action } = suggested;
  if (suggested.content.length > MAX_MEMORY_LENGTH) return { kind: 'drop', why: 'too-long' };
  const { sources, quote } = findQuote(suggested.quote, exchange.typed);
  if ([suggested.content, suggested.title ?? '', suggested.quote, ...sources].some(holdsSecret)) {
    return { kind: 'drop', why: 'secret' };
  }
  if (action !== 'add' && !target) return { kind: 'drop', why: 'stale' };
  if (sources.length === 0) {
    if (!evidence.isFromAgent) return { kind: 'drop', why: 'unquoted' };
    // The agent asked on purpose, so what extraction would drop without a word is put to the user.
    const change = {
      ...suggested,
      content: anchorDates(suggested.content, day),
      title: undefined,
      quote: '',
    };
    return { kind: 'keep', change, doubt: 'It does not quote anything that you typed.' };
  }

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
  const passing = isPassingRemark(change.content, sources, exchange.typed) ? PASSING_REMARK : undefined;
  if (action === 'delete' && target)
    return { kind: 'keep', change, doubt: passing ?? doubtAboutTarget(change, target, said) };

  const repeated = repeatedFact(change, said, evidence);
  const doubt = doubtAboutContent(stated, said, evidence) ?? passing;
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
