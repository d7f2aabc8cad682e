import { localDay } from '../../platform/clock.ts';
import { anyOf } from './patterns.ts';

const WEEKDAYS = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday'];
const CHINESE_WEEKDAYS = '一二三四五六日';
const WEEKDAY = anyOf(...WEEKDAYS);
const NUMBER_WORDS = ['one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine', 'ten'];
const CHINESE_NUMBERS = '一二三四五六七八九十';
const COUNT = anyOf('\\d{1,3}', 'an?', ...NUMBER_WORDS);

const DAY_OFFSETS: Record<string, number> = {
  'the day after tomorrow': 2,
  'the day before yesterday': -2,
  tomorrow: 1,
  yesterday: -1,
  today: 0,
  tonight: 0,
  大后天: 3,
  后天: 2,
  明天: 1,
  明晚: 1,
  今天: 0,
  今晚: 0,
  昨天: -1,
  前天: -2,
};

const ENGLISH = anyOf(
  'the day after tomorrow|the day before yesterday|tomorrow|yesterday|today|tonight',
  `(?:this coming|this|next|last) (?:${WEEKDAY}|week|month)`,
  `(?<=\\b(?<!day )(?:until|till|due|due on|due by) )${WEEKDAY}`,
  // "Tokens expire in 30 days" is a duration; only something that is coming up has a date.
  `(?=in )(?<=\\b(?:will|launch(?:es|ing)?|ends|starts|is|due|leaving|back)\\b[^.\\n]{0,30})in ${COUNT} (?:day|week)s?`,
  `${COUNT} (?:day|week)s? ago`,
);
const CHINESE = anyOf(
  '大后天|(?<![以之然最前])后天|(?<![说证表声])明天|明晚|(?<!如)今天|今晚|昨天|(?<![以之目提当])前天',
  '(?<![每一以线马加])[下本这上]个?(?:(?:周|星期|礼拜)(?![期边报])[一二三四五六日天]?|月)',
);
/** Not inside a name, a path or a quotation, and not when the date follows already. */
const RELATIVE = new RegExp(
  String.raw`\x60[^\x60\n]{0,300}\x60|(?<when>(?<![\w/.$"'“-]|\bthe (?=last|next))${ENGLISH}(?![\w/('’"”-]|\.\w)|${CHINESE})(?![一二三四五六日天]? ?[(（](?:week of )?\d{4}-\d\d)`,
  'gi',
);

/** Most texts have none of these, and are spared the long pattern. */
const MAY_BE_RELATIVE = /day|tomorrow|tonight|week|month|[天晚周期拜月]/i;

/** Far past the limit on a fact: such a text is refused, or is a document with no one day of writing. */
const MAX_ANCHORED_LENGTH = 20_000;

/** Adds the real date after each relative one: "tomorrow (2027-03-02)". Doing it twice changes nothing. */
export function anchorDates(text: string, now: Date): string {
  if (text.length > MAX_ANCHORED_LENGTH || !MAY_BE_RELATIVE.test(text)) return text;
  return text.replace(RELATIVE, (match, when: string | undefined) => {
    if (!when) return match;
    const date = resolve(when.toLowerCase(), now);
    if (/^[a-z\d]/i.test(when)) return `${when} (${date})`;
    return `${when}（${date.replace(/week of (.+)/, '$1 当周')}）`;
  });
}

function resolve(when: string, now: Date): string {
  const offset = DAY_OFFSETS[when];
  if (offset !== undefined) return dayAfter(now, offset);

  const span = /^(?:in )?(\w+) (day|week)s?( ago)?$/.exec(when);
  if (span && !/^(?:this|next|last)$/.test(span[1] ?? '')) {
    const days = countOf(span[1] ?? '') * (span[2] === 'week' ? 7 : 1);
    return dayAfter(now, span[3] ? -days : days);
  }

  const step = /^(?:next|下)/.test(when) ? 1 : /^(?:last|上)/.test(when) ? -1 : 0;
  if (/month|月/.test(when))
    return localDay(new Date(now.getFullYear(), now.getMonth() + step, 1, 12)).slice(0, 7);

  const today = (now.getDay() + 6) % 7;
  const weekday = weekdayOf(when);
  if (weekday < 0) return `week of ${dayAfter(now, step * 7 - today)}`;
  if (when.startsWith('last')) return dayAfter(now, -((today - weekday + 7) % 7 || 7));
  if (step === 0 && /^[a-z]/.test(when)) return dayAfter(now, (weekday - today + 7) % 7);
  return dayAfter(now, step * 7 + weekday - today);
}

function countOf(word: string): number {
  return /^\d/.test(word) ? Number(word) : Math.max(1, NUMBER_WORDS.indexOf(word) + 1);
}

function weekdayOf(when: string): number {
  const english = WEEKDAYS.findIndex((name) => when.endsWith(name));
  return english >= 0 ? english : CHINESE_WEEKDAYS.indexOf(when.slice(-1).replace('天', '日'));
}

function dayAfter(date: Date, days: number): string {
  return localDay(new Date(date.getFullYear(), date.getMonth(), date.getDate() + days, 12));
}

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const MONTH =
  '(?<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|(?:octo|novem|decem)ber|oct|nov|dec)';
const DAY = String.raw`(?<day>\d{1,2})(?:st|nd|rd|th)?`;
const YEAR = String.raw`(?<year>20\d\d)`;
const WRITTEN_DATES = [
  String.raw`(?<week>week of )?(?<![\w/=.-])${YEAR}[-/](?<month>\d\d?)[-/](?<day>\d\d?)(?![\w/-]|\.\w)(?<chineseWeek> 当周)?`,
  String.raw`(?<=[(（])${YEAR}-(?<month>\d\d)(?=[)）])`,
  String.raw`\b${MONTH}\.? ${DAY}\b(?:,? ${YEAR})?`,
  String.raw`(?<![\w.])${DAY} (?:of )?${MONTH}\b(?! (?:be|not|have|fail|need|break)\b)(?:,? ${YEAR})?`,
  String.raw`(?<!\d(?:st|nd|rd|th)? (?:of )?)\b${MONTH} ${YEAR}\b`,
  String.raw`(?:${YEAR} ?年 ?)?(?<month>\d\d?|十[一二]|[${CHINESE_NUMBERS}]) ?月 ?(?<day>\d\d?) ?[日号]`,
].map((source) => new RegExp(source, 'gi'));

/** A date that opens a state of affairs, comes round again or names a version does not run out. */
const LASTING = /(?:\b(?:since|as of|every|each|version|effective)\b|每年|自从?|版本)[^.,;\n]{0,16}$/i;
const PAST_TENSE = /\b(?:(?:we|I) (?:\w+ed|left|made|took|wrote|began)|was|were)\b|已经|了/i;
const DEADLINE = /\b(?:until|till|due|deadline|ends|expires|by|before|will)\b|截止|之前|到期/i;

/**
 * The last day that a fact looked ahead to, once that is over. A date that was already past when
 * the fact was saved is history, unless the words make it a deadline.
 */
export function passedDate(text: string, savedAt: Date, now: Date): string | undefined {
  if (Number.isNaN(savedAt.getTime())) return undefined;
  const anchored = anchorDates(text, savedAt);
  if (!/\d/.test(anchored)) return undefined;
  const saved = localDay(savedAt);
  const isAhead = (day: string): boolean => day > saved || (day === saved && !PAST_TENSE.test(text));
  const days: string[] = [];
  for (const match of WRITTEN_DATES.flatMap((form) => [...anchored.matchAll(form)])) {
    const before = anchored.slice(Math.max(0, match.index - 30), match.index);
    const day = lastDayOf(match.groups ?? {}, savedAt);
    if (day && !LASTING.test(before) && (isAhead(day) || DEADLINE.test(before))) days.push(day);
  }
  const last = days.sort().at(-1);
  return last !== undefined && last < localDay(now) ? last : undefined;
}

const HALF_A_YEAR_MS = 183 * 86_400_000;

function lastDayOf(parts: Record<string, string | undefined>, savedAt: Date): string | undefined {
  const month = monthOf(parts.month ?? '');
  const inYear = (year: number): Date =>
    parts.day ? new Date(year, month, Number(parts.day), 12) : new Date(year, month + 1, 0, 12);
  let date = inYear(Number(parts.year ?? savedAt.getFullYear()));
  if (!parts.year && savedAt.getTime() - date.getTime() > HALF_A_YEAR_MS)
    date = inYear(savedAt.getFullYear() + 1);
  if (date.getMonth() !== month) return undefined;
  return dayAfter(date, parts.week || parts.chineseWeek ? 6 : 0);
}

function monthOf(name: string): number {
  if (/^\d/.test(name)) return Number(name) - 1;
  if (/^[a-z]/i.test(name)) return MONTHS.indexOf(name.slice(0, 3).toLowerCase());
  return CHINESE_NUMBERS.indexOf(name.slice(-1)) + (name.length - 1) * 10;
}
