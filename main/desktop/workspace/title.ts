// A chat's title, cut from its first message. No model is asked.
import { redactSecrets } from '../../platform/secrets.ts';

const LONGEST = 48;
/** A shorter sentence or clause, such as "Two things", would name no subject. */
const SHORTEST = 16;
const READ_CHARACTERS = 2_000;

const FENCED_CODE = /```.*?(```|$)/gs;
const LINE_MARKER = /^[ \t]*(#+|[-*>]|\d+[.)])[ \t]+/gm;
/** `@src/cart.ts` or `@"my docs/plan.md"`, with the path in one of the two groups. */
const MENTION = /(?<!\S)@(?:"([^"\n]+)"|(\S*[./]\S+))/g;
/** The host, and the last part of the path. */
const WEB_ADDRESS = /\bhttps?:\/\/(?:[^\s/@]*@)?(?:www\.)?([^\s/?#]+)(?:[^\s?#]*(\/[^\s/?#]+))?\S*/g;
/** With no comma or stop after it, such a word may be the subject: "hello world prints twice". */
const GREETING =
  /(hi|hello|hey|good (morning|afternoon|evening)|ok|okay|so|thanks|thank you|quick question|hola|hallo|bonjour|привет|你好|こんにちは)( (there|again|tacit))?\s*[,.!:，。！、\n]+|(hi|hey)( there| tacit)? /u;
const ASKING =
  /(please,?|pls|(can|could|would|will) you|i('d| would)? (like|want|need) you to|help me( to)?) /u;
const OPENING = new RegExp(`^(\\s*(${GREETING.source}|${ASKING.source}))+\\s*`, 'iu');
const CLOSING = /,?\s+(please|thanks|thank you)$/i;

const SENTENCE_END = /(?<!\b(?:e\.g|i\.e|vs))[.!?](?=\s|$)|[。！？\n]/g;
const CLAUSE_END = /[,;:](?=\s)|[，；：、]|\s(?:[-–—]\s|\(|(?:and|but|because|so|which|when)\s)/g;

function withoutNoise(message: string): string {
  return message
    .replace(FENCED_CODE, '\n')
    .replace(LINE_MARKER, '')
    .replace(MENTION, (_, quoted?: string, bare?: string) => (quoted ?? bare ?? '').replace(/.*\/(?=.)/, ''))
    .replace(WEB_ADDRESS, '$1$2')
    .replace(/`|\*\*/g, '')
    .replace(/[^\S\n]+/g, ' ')
    .trim();
}

function placesOf(boundary: RegExp, text: string): number[] {
  return [...text.matchAll(boundary)].map(({ index }) => index).filter((index) => index >= SHORTEST);
}

function shortened(sentence: string): string {
  if (sentence.length <= LONGEST) return sentence;
  const clauseEnd = placesOf(CLAUSE_END, sentence).findLast((index) => index <= LONGEST);
  if (clauseEnd) return sentence.slice(0, clauseEnd).replace(/,$/, '');
  const startAt = (granularity: 'word' | 'grapheme'): number =>
    new Intl.Segmenter(undefined, { granularity }).segment(sentence).containing(LONGEST)?.index ?? 0;
  const end = startAt('word') >= SHORTEST ? startAt('word') : startAt('grapheme');
  return `${sentence.slice(0, end).trimEnd()}…`;
}

export function titleFrom(message: string): string {
  // Before anything is cut away, since a secret is known by the words around it.
  const safe = redactSecrets(message.trim().slice(0, READ_CHARACTERS));
  const text = withoutNoise(safe) || safe;
  const request = text.replace(OPENING, '') || text;
  const sentence = request.slice(0, placesOf(SENTENCE_END, request)[0]).replace(/\s+/g, ' ').trim();
  const title = shortened(sentence.replace(/(?<=[^.])\.$/, '').replace(CLOSING, ''));
  return request === text ? title : title.replace(/^\p{Ll}(?=\p{Ll}* )/u, (first) => first.toUpperCase());
}
