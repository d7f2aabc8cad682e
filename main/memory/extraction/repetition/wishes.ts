// Picks the sentences of a message that say how the user wants the work done. A chore says what to do.
import { isQuestion } from '../../text/cues.ts';
import { type Named, pattern, plainApostrophes } from '../../text/patterns.ts';
import { FROM_NOW_ON, OPENERS } from '../../text/phrases.ts';
import { sentencesOf } from '../../text/sentences.ts';
import { contentWords } from '../../text/words.ts';

const MAX_WISH_LENGTH = 200;
const MAX_WISHES = 10;
/** What is longer was probably pasted. */
const MAX_PARAGRAPH_LENGTH = 700;

const OPENING = pattern`^(?:(?:[-*•]|\d{1,2}[.)])\s+)?(?!no \w)${OPENERS}(?:(?:can|could|would) you (?:please )?|(?:i (?:want|need|would like)|i'd like) you to |you (?:should|must) )?`;

// biome-ignore format: each name stays beside its example
export const WISHES: Named = {
  prohibition: ["Don't touch anything that I did not mention",
    pattern`^(?:don'?t|do not|never|no|avoid|stop \w+ing|without|only|nunca|jamais|ne|nie|keine?|não|не|никогда)\s|^(?:不要|别|不许|不用|禁止|只)|ないで|[하지] ?마`],
  standingOrder: ['Always show the whole file',
    pattern`^(?:always|siempre|toujours|immer|sempre|всегда|make sure|be sure|ensure|remember to|i prefer)\s|${FROM_NOW_ON}|^(?:一定要|务必|记得|每次)|必ず|항상`],
  mannerOfWorking: ['Keep the answer short',
    pattern`^(?:ask|be|keep|use|prefer|follow|stick|think|answer|reply|respond|speak|talk|wait for|work|respond[ea]|réponds|antworte|отвечай)\s|^\w+ (?:\w+ ){0,4}in (?:english|chinese|spanish|french|german|portuguese|russian|japanese|korean)\b|^(?:give|show|send|write) (?:me )?(?:the )?(?:full|complete|whole|entire)\b|\bstep by step\W*$|^(?:使?用|保持|说中文)|回答|回复|完整的?代码`],
  stepOfEveryTask: ['Run the tests before you commit',
    pattern`\b(?:before|after|when(?:ever)?|if|until|unless) (?:you\b|unsure|in doubt|(?:each|every|any)\b|\w+ing\b)|^(?:plan|explain|discuss|read|check|show|tell|write) (?:\w+ ){0,5}first\W*$|之?[前后](?:先|要|都)`],
};

// biome-ignore format: each name stays beside its example
export const NOT_WISHES: Named = {
  matterAtHand: ['Use the second one',
    pattern`^\w+(?: \w+)? (?:it|this|that|these|those|them)\W*$|\b(?:the (?:first|second|third|last|other|same) (?:one|option)|option \w|this time|for now|again|yet)\b|这个|那个|这次`],
  report: ['No errors are shown when I click',
    pattern`^(?:no|only|never)\b.*\b(?:is|are|was|were|found|luck|idea|problem|worries)\b|^no (?:such|it|i|that|this|change|funciona|\w+ \w+ed)\b|\b(?:i|it|they) (?:still )?(?:get|got|see|shows?|fails?|crash(?:es)?|breaks?)\b|\b(?:errors?|not working)\b|报错`],
  description: ['The list jumps after saving',
    pattern`^(?:the|an?|it|this|that|there|my|our)\b`],
  nudge: ['Keep going until you are done',
    pattern`^(?:keep (?:going|working|trying)|continue|go on|proceed|don'?t stop|never mind|make (?:sure )?it works?)\b|^继续`],
};

/** People tack a wish on to a task: "add a footer, no comments please". */
const TACKED_ON =
  /(?:[,;]| [-–—]|,? (?:and|but)) (?=(?:please )?(?:don['’]?t|do not|no|never|always|ask|make sure|give me|keep|answer|reply)\b)|[，；](?=不要|别|不许|记得|一定要)/i;

/** A timestamp, a level, a stack frame, a prompt, a place in a file, or code. */
const PROGRAM_OUTPUT =
  /\d:\d\d:\d\d|\b(?:ERROR|ERR!|WARN(?:ING)?|INFO|DEBUG|FATAL|Traceback)|^\s*(?:\w*(?:error|warning|exception)|fatal|hint|note|usage):|^\s+at |^\s*(?:[$#%]|\/\/) |^\s*\[[^\]]+\]|\.\w+:\d+|[{};]\s*$|^\s*<\/?\w/m;
const LABELLED_OUTPUT = /^\s*(?:[\w.]*(?:error|warning|exception)|fatal|hint|usage)\b[^\n:]{0,20}:/im;

/** People type before and after what they paste, so only the first and the last paragraph can be their own. */
function ownParagraphs(typed: string): string[] {
  const paragraphs = typed.trim().split(/\n\s*\n/);
  const isOutput = (text: string): boolean => PROGRAM_OUTPUT.test(text) || LABELLED_OUTPUT.test(text);
  const isOwn = (text: string): boolean => text.length <= MAX_PARAGRAPH_LENGTH && !isOutput(text);
  const announcesPaste = paragraphs.slice(0, -1).some((text) => /[:：]$/.test(text.trim()));
  if (paragraphs.every(isOwn) && !announcesPaste) return paragraphs.map(beforePaste);
  const [first = '', ...rest] = paragraphs;
  // A program's own advice ends its output in several lines, or follows a colon.
  const last = rest.slice(-1).filter((text) => !text.includes('\n') && (rest.length > 1 || !announcesPaste));
  return [first, ...last].filter(isOwn).map(beforePaste);
}

function beforePaste(paragraph: string): string {
  return paragraph.split(/[:：](?:\s*\n|\s+["“])/, 1)[0] ?? '';
}

/** Each is a piece of `typed`, word for word, less an opening such as "ok, please". */
export function wishesIn(typed: string): string[] {
  return ownParagraphs(typed)
    .flatMap(sentencesOf)
    .flatMap((sentence) => sentence.split(TACKED_ON))
    .flatMap((sentence) => {
      const opening = OPENING.exec(plainApostrophes(sentence))?.[0] ?? '';
      const wish = sentence.slice(opening.length);
      const plain = plainApostrophes(wish);
      if (wish.length > MAX_WISH_LENGTH || !contentWords(wish).some((word) => /\p{L}/u.test(word))) return [];
      if (isQuestion(wish) && !/\byou\b/i.test(opening)) return [];
      const fits = (shapes: Named): boolean => Object.values(shapes).some(([, shape]) => shape.test(plain));
      return fits(WISHES) && !fits(NOT_WISHES) ? wish.replace(/\s*[?？]+$/, '') : [];
    })
    .slice(0, MAX_WISHES);
}
