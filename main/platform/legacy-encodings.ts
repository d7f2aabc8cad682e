// Text that is not Unicode does not name its encoding. So it is read in each one, and the reading that looks
// most like its language wins. Statistical detectors need paragraphs, and a memory is often one short line.
import { createRequire } from 'node:module';
import type Iconv from 'iconv-lite';

interface Alphabet {
  /** Matches each character that stands where its language would put it. Made on demand, to spare every start. */
  plausible(): RegExp;
  /** Its commonest letters. Without them, every plausible character counts as common. */
  frequent?: RegExp;
  /** The letters of each language that it serves. Read in the wrong encoding, a text mixes those of several. */
  languages?: string[];
}

interface Ideographs {
  /** The commonest characters of running text. */
  frequent: RegExp;
  /** The first bytes that the standard gives to everyday characters, and the lowest second byte of those. */
  everyday: [firstFrom: number, firstTo: number, secondFrom: number];
}

const PUNCTUATION = '(?<![^\\0-\\x7f]{2})[“”„‘’–—…•€£°§«»©®™·×ªº\\xa0](?![^\\0-\\x7f]{2})';

/** Accented letters come one or two at a time, in words that have plain letters too. */
function latin(alphabets: string, more: string): Alphabet {
  const languages = alphabets.split(' ');
  const letters = languages.join('');
  const inWord = `(?<=[a-z][${letters}]?)[${letters}]|[${letters}](?=[${letters}]?[a-z])`;
  return { plausible: () => new RegExp(`${inWord}|${more}|${PUNCTUATION}`, 'giu'), languages };
}

/** Words of two or more of these letters alone, with a capital only at the start or throughout. */
function script(lower: string, upper: string, frequent: RegExp, ending = ''): Alphabet {
  const word = `(?<!\\p{L})(?:[${upper}${lower}][${lower}]+|[${upper}]{2,})${ending}(?!\\p{L})`;
  return { plausible: () => new RegExp(`${word}|${PUNCTUATION}`, 'gu'), frequent };
}

const CYRILLIC = script('а-яёіїєґў', 'А-ЯЁІЇЄҐЎ', /[оеаинтсрвлкі]/);
/** Thai has no spaces between words. A vowel or a tone mark needs a consonant to stand by. */
const THAI: Alphabet = {
  plausible: () => /(?:[เ-ไ]?[ก-ฮ][\u0e31\u0e34-\u0e39\u0e47]?[\u0e48-\u0e4c]?[าำ]?ะ?ๆ?){5,}/g,
  frequent: /[กขคงจชดตถทนบปผพมยรลวสหอะาำเ-ไ\u0e31\u0e34-\u0e39\u0e47-\u0e49\u0e4c]/,
};
const JAPANESE = /[ぁ-んァ-ヶー、。「」日本人年大中出行時用作定設使必要確認実更新開発環境番前後]/;

/** A later one has to beat an earlier one by `MARGIN`, so the likelier come first among those that look alike. */
const ENCODINGS = {
  // French, Spanish and Catalan, Portuguese, Italian, German and Nordic, Dutch, Estonian, Icelandic.
  // Icelandic has þ only at a word's start, and ý seldom. The same bytes are Turkish ş and ı.
  'windows-1252': {
    ...latin(
      'àâæçèéêëîïôùûüÿœ áéíñóúü àçèéíïòóúü àáâãçéêíóôú àèéìòù äåéöüß åæéø èéëïöü äõöü áæðéíóöúý',
      "(?<![^\\s'])(?:þ|[àèéåíóáø](?![^\\0-\\x7f])|[¿¡](?=[a-z]))",
    ),
    frequent: /[^ý]/i,
  },
  'windows-1254': latin('âçğıİîöşûü', '(?<=[çğıöşü])[çğıöşü]|[çğıöşü](?=[çğıöşü])'),
  // Czech, Slovak, Polish, Hungarian, Croatian and Slovene, Romanian
  'windows-1250': latin('áčďéěíňóřšťúůýž áäčďéíĺľňóôŕšťúýž ąćęłńóśźż áéíóöőúüű čćđšž ăâîşţ', '(?<!\\S)[îş]'),
  // Lithuanian, Latvian, Estonian
  'windows-1257': latin('ąčęėįšųūž āčēģīķļņšūž äõöüšž', '(?<!\\S)[įš]'),
  'windows-1251': CYRILLIC,
  'koi8-u': CYRILLIC,
  'windows-1253': script('ά-ώΐ', 'ΆΈ-Ϋ', /[αοτιενρσπηάέίό]/, '(?<![βγδζθκλμξπρστφχψ])'),
  'windows-1255': script('א-ת', 'א-ת', /[יוהלרתמאבש]/, '(?<![כמנצ]|[ךםןףץ]\\p{L}+)'),
  gbk: {
    frequent:
      /[，。、：的一是不了在人有我他这个们中来上大为和到以时要就出会可也你对生能而子那得于下自之年过发后作里用行所然事成方多经么去法如都同现当没动面起看定分还进好小部其些主理心本前开但因只从实使数据文件目项试测务码库须请先无型类名]/,
    everyday: [0xb0, 0xd7, 0xa1],
  },
  big5: {
    frequent:
      /[，。、：的一是不了在人有我他這個們中來上大為和到以時要就出會可也你對生能而子那得於下自之年過發後作裡用行所然事成方多經麼去法如都同現當沒動面起看定分還進好小部其些主理心本前開但因只從實使數資料檔案目試測務碼庫須請先無型類名]/,
    everyday: [0xa4, 0xc6, 0x40],
  },
  'euc-kr': {
    frequent:
      /[이다는의에을를가하고지서한로기은도사리자니수대시어인있으나정스해일아게그들요것합전부라만과제적상주우보여장면구문소용습없않할트입했세때터드모행데파와야된됩경배포항금테버성설개코실]/,
    everyday: [0xb0, 0xc8, 0xa1],
  },
  shift_jis: { frequent: JAPANESE, everyday: [0x88, 0x98, 0x40] },
  'euc-jp': { frequent: JAPANESE, everyday: [0xb0, 0xcf, 0xa1] },
  'windows-874': THAI,
} satisfies Record<string, Alphabet | Ideographs>;

export type LegacyEncoding = keyof typeof ENCODINGS;

export interface Guess {
  encoding: LegacyEncoding;
  /** Up to 1, for text in which every character is likely. */
  score: number;
  /** Its text is long runs of high bytes, which can form valid UTF-8 by chance. */
  mimicsUtf8: boolean;
}

const SAMPLE_WORDS = 300;
const MARGIN = 0.04;
const NOT_ASCII = /[^\0-\x7f]/gu;
/** What a character scores that is possible, and no more than that. */
const ORDINARY = 0.6;
/** What is left of the score of a text in several languages. Most, since a file may well hold two. */
const MIXED = 0.9;
/** Such a byte is far likelier a Western symbol than half of an Asian character. */
const LONE_BYTE = /(?<![\x80-\xff].?)[\x80-\xff](?!.?[\x80-\xff])/g;

let library: typeof Iconv | undefined;

/** Its tables would slow every start, so it is left out of the bundle and loaded at its first use. */
function iconv(): typeof Iconv {
  library ??= createRequire(import.meta.url)('iconv-lite') as typeof Iconv;
  return library;
}

export function decodeLegacy(bytes: Buffer, encoding: LegacyEncoding): string {
  return iconv().decode(bytes, encoding);
}

/** Undefined if the encoding lacks one of the characters. */
export function encodeLegacy(text: string, encoding: LegacyEncoding): Buffer | undefined {
  const bytes = iconv().encode(text, encoding);
  return decodeLegacy(bytes, encoding) === text ? bytes : undefined;
}

export function guessEncoding(bytes: Buffer): Guess {
  const words =
    bytes.toString('latin1').match(/(?:\b[A-Z][a-z]{1,20}|[!-~]{0,2})[\x80-\xff][!-\xff]{0,200}/g) ?? [];
  const sample = words.slice(0, SAMPLE_WORDS).join('  ');
  const loneShare = (sample.match(LONE_BYTE)?.length ?? 0) / (sample.match(NOT_ASCII)?.length ?? 1);
  let best: Guess = { encoding: 'windows-1252', score: ORDINARY * loneShare, mimicsUtf8: false };
  for (const encoding of Object.keys(ENCODINGS) as LegacyEncoding[]) {
    const score = scoreOf(decodeLegacy(Buffer.from(sample, 'latin1'), encoding), encoding);
    if (score > best.score + MARGIN)
      best = { encoding, score, mimicsUtf8: 'everyday' in ENCODINGS[encoding] || encoding === 'windows-874' };
  }
  return best;
}

function scoreOf(text: string, encoding: LegacyEncoding): number {
  const language: Alphabet | Ideographs = ENCODINGS[encoding];
  const characters = text.match(NOT_ASCII) ?? [];
  let points = -characters.filter((character) => character === '\ufffd').length;
  if ('plausible' in language) {
    for (const character of text.match(language.plausible())?.join('') ?? '')
      points += (language.frequent?.test(character) ?? true) ? 1 : ORDINARY;
    if (language.languages && !isOneLanguage(text, language.languages)) points *= MIXED;
  } else {
    const [firstFrom, firstTo, secondFrom] = language.everyday;
    for (const character of characters) {
      const [first = 0, second = 0] = iconv().encode(character, encoding);
      if (language.frequent.test(character)) points += 1;
      else if (first >= firstFrom && first <= firstTo && second >= secondFrom) points += ORDINARY;
    }
  }
  return points / characters.length;
}

/**
 * Whether one language has all of its letters. A name may come from anywhere, and is left out.
 * So is "õe", the only õ of Portuguese: any other beside an á is a Hungarian ő.
 */
function isOneLanguage(text: string, languages: readonly string[]): boolean {
  const letters = text.replace(/\p{Lu}\p{L}*|õe/gu, '').match(/(?![a-z])\p{Ll}/gu) ?? [];
  return languages.some((own) => letters.every((letter) => own.includes(letter)));
}
