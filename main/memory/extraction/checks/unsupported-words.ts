// Finds what a fact holds that the user did not type. Rewording is free. Names, numbers and commands are not.
import { topicsOf } from '../../recall/keyword/topics.ts';
import { keyWords, sharedWords } from '../../text/key-words.ts';
import { sentencesOf } from '../../text/sentences.ts';
import { isUnspaced, piecesOf, plainWords, runsOf, UNSPACED } from '../../text/words.ts';
import { holdsLiteral, isSlipOf, NUMBER_WORDS, withSpellings } from './spellings.ts';

/** `own` is what the user typed or agreed to in this turn, and `earlier` what they typed before it. */
type TextBySpeaker = Record<'own' | 'earlier' | 'assistant' | 'pasted', string>;

/** These only spell out what the user implied, as in "pnpm as the package manager". */
const PLAIN_WORDS = new Set(
  keyWords(
    `package manager tool library framework runner language editor branch file directory folder command script
    style format version service platform link url address database indentation formatting response app
    reply answer explanation include provide write add check put set run running create machine system environment type
    error issue task change feature access name text message output input result step approach example content
    代码 运行 执行 进行 每次 工具 文件 分支 所有 样式 格式 方式 内容 功能 相关 时候`,
  ),
);
/** Most languages' articles and prepositions are shorter. */
const MIN_WORD_LENGTH = 4;
/** To stand alone, a fact may take one ordinary word from the assistant, and one more for each of these. */
const WORDS_PER_BORROWED_WORD = 8;

/** Where a word, here written as "§", is a name or an order. */
const POSITIONS = {
  /** "in Redis", "API", "PageCursor" */
  capitalised: /[^\s.!?:*•-] ["“'(]?(?=\p{Lu})§|(?=\p{L}+\p{Lu})§/u,
  /** "use memcached to cache", but not "use short names" */
  chosen:
    /\b(?:use[sd]?|using|prefers?|runs?|installs?|via|from) (?:the )?§(?<!ing|ly|ion)(?! (?!(?:to|for|as|in|and|instead|over|before|after)\b)\w)/i,
  /** "in redis", "a redis cache", "部署到阿里云" */
  named: /(?:\b(?:use[sd]?|using|prefers?|with|without|in|on|to|at|from|an?) |[`用在到选])§(?<!ing|ly|ion)/i,
  /** "Skip the tests", "always force push" */
  ordered: /(?:^|[.,;:] |\b(?:always|never|not|must|should|and|then|also) )(?=[a-z])§(?<!ing|ed|ly)/i,
};
/** A sentence in which the assistant puts forward an idea, its own or a file's, and does not echo the user. */
const OFFERS =
  /\b(?:could|would|might|can|should|suggest|recommend|consider|try|says?|mentions?|puedes|podrías)\b|[?？]|建议|推荐|可以/i;
const CLAUSE_END = /[,:]\s|[，：(]|(?=[.;!?]\s|[。；\n])|\s(?=(?:and|but|then)\s)/i;
const JOINED_ON = /^\W*(?:and|but|then|also|并且?|然后|同时)(?![a-z])/i;
const STANDS_ALONE = /^[.;!?。；\n]|^(?:never|do not|don't)\b/i;

/** A text's words as written, less those that any sentence has. */
function wordsIn(text: string): string[] {
  // The dictionary cuts a word that it lacks into single characters, so those stay together.
  const segmentsOf = (piece: string): string[] =>
    [...new Intl.Segmenter('zh', { granularity: 'word' }).segment(piece)]
      .map(({ segment }) => (segment.length > 1 ? ` ${segment} ` : segment))
      .join('')
      .split(' ');
  return runsOf(text.replace(/\.js\b/g, ''))
    .flatMap((run) => (isUnspaced(run) ? piecesOf(run).flatMap(segmentsOf) : run.replace(/['’].*/, '')))
    .filter((word) => word.length > 1 && !/^\d/.test(word) && keyWords(word).length > 0);
}

function standsAs(positions: (keyof typeof POSITIONS)[], word: string, text: string): boolean {
  const whole = isUnspaced(word) ? word : `(?<![a-zA-Z])${word.replaceAll('+', '\\+')}(?![a-zA-Z])`;
  return positions.some((position) =>
    new RegExp(POSITIONS[position].source.replaceAll('§', whole), POSITIONS[position].flags).test(text),
  );
}

/** Numbers, addresses, paths, flags and identifiers. "UI/UX" is two words. */
function literalsIn(text: string): string[] {
  const tokens = text.replace(new RegExp(UNSPACED, 'gu'), ' ').split(/,(?!\d{3})|[\s;()"“”`，。；：、（）]+/);
  const spans = [...text.matchAll(/`([^`]+)`/g)].map(([, span = '']) => span);
  const numbers = plainWords(text).filter(
    (word) => NUMBER_WORDS.indexOf(word) > 1 || /[二三四五六七八九]/.test(word),
  );
  return tokens
    .map((token) => token.replace(/^['‘]|(?:['’]s?|(?<=\d)(?:-[a-z]+|st|nd|rd|th))?[.:!?]{0,3}$/g, ''))
    .filter((token) => /\d|\w[./:@=]+\w|[_|$]|^--?\w/.test(token))
    .filter((token) => !/^(?:e\.g|i\.e|and\/or|[A-Z]\w*\/[A-Z]\w*)$/.test(token))
    .concat(spans, numbers);
}

/** Tells whether a text has a word: in any form, mistyped, written apart ("page cursor") or in full ("PR"). */
function hasWord(text: string): (word: string) => boolean {
  const stems = new Set(keyWords(text));
  const words = plainWords(text);
  const pairs = words.map((word, at) => [word, words[at + 1] ?? '']);
  const spellings = [...new Set([...words, ...pairs.map((pair) => pair.join(''))])];
  const initials = new Set(
    pairs
      .filter((pair) => pair.every(isLong))
      .map(([one = '', two = '']) => `${one[0]}${two[0]}`.toUpperCase()),
  );
  return (word) => {
    if (isUnspaced(word)) return [...word].filter((char) => text.includes(char)).length * 2 >= word.length;
    const [lower, [stem = '', ...parts]] = [word.toLowerCase(), keyWords(word)];
    if (stems.has(stem) || stems.has(stem + stem.at(-1)) || initials.has(word.replace(/s$/, ''))) return true;
    // Stems miss "summarise" for "summary", and "integration" for "integ". A name has no such other forms.
    const opening = parts.length === 0 && word.length > 6 && lower.slice(0, word === lower ? 5 : 6);
    if (opening && words.some((one) => one.startsWith(opening))) return true;
    return spellings.some((one) => one === lower || isSlipOf(lower, one));
  };
}

const isLong = (word: string): boolean => isUnspaced(word) || word.length >= MIN_WORD_LENGTH;
const isPlain = (word: string): boolean => keyWords(word).every((stem) => PLAIN_WORDS.has(stem));
/** Such as "redis", which neither a capital nor its place may give away. */
const isSoftwareTerm = (word: string): boolean => topicsOf(word.toLowerCase(), 'memory').length > 0;

/** The names, numbers and commands in a fact that the user did not type. Empty if it only rewords them. */
export function unsupportedIn(fact: string, { own, earlier, assistant, pasted }: TextBySpeaker): string[] {
  const typed = withSpellings(`${own}\n${earlier}`);
  const [isOwn, isTyped] = [hasWord(withSpellings(own)), hasWord(typed)];
  const words = wordsIn(fact).filter((word) => isOwn(word) || !isPlain(word));
  const added = words.filter((word) => !isTyped(word));
  const borrowed = added.filter((word) => sharedWords(word, assistant).length > 0);
  const notOwn = words.filter((word) => isLong(word) && !isOwn(word));
  // A clause says something more if it joins on the assistant's words, or has none of the user's and some length.
  const clauses = fact.split(CLAUSE_END).flatMap((clause) => {
    const its = wordsIn(clause).filter((word) => added.includes(word) && isLong(word));
    if (JOINED_ON.test(clause) && its.some((word) => borrowed.includes(word))) return its;
    return its.length > (JOINED_ON.test(clause) || STANDS_ALONE.test(clause) ? 1 : 2) &&
      !wordsIn(clause).some(isOwn)
      ? its
      : [];
  });
  const offers = sentencesOf(assistant)
    .filter((sentence) => OFFERS.test(sentence))
    .join('\n');
  const isName = (word: string): boolean =>
    standsAs(['capitalised', 'chosen'], word, fact) || (UNSPACED.test(fact) && !isUnspaced(word));
  const isAssistantsIdea = (word: string): boolean =>
    standsAs(['named', 'ordered'], word, fact) ||
    standsAs(['capitalised'], word, assistant) ||
    isSoftwareTerm(word) ||
    sharedWords(word, offers).length > 0;
  const findings = [
    literalsIn(fact).filter((literal) => !holdsLiteral(typed, literal)),
    added.filter((word) => isName(word) || sharedWords(word, pasted).length > 0),
    borrowed.filter(isAssistantsIdea),
    new Set(borrowed).size > 1 + words.length / WORDS_PER_BORROWED_WORD ? borrowed : [],
    clauses,
    notOwn.length > Math.max(2, words.length / 2) ? notOwn : [],
  ];
  return [...new Set(findings.find((found) => found.length > 0))];
}
