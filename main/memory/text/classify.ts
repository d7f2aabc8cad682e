import type { MemoryType } from '../../../shared/memory.ts';
import { anyOf, pattern, plainApostrophes } from './patterns.ts';
import { VERB } from './phrases.ts';

const ADDRESS = anyOf(
  String.raw`https?://(?!localhost|127\.)`,
  // A bare name such as Fly.io or ASP.NET is a product, and not a place to look.
  String.raw`\b(?:[\w-]+\.){2}(?:com|org|net|io|dev|internal|cn)\b|\w\.(?:com|org|net|io|dev|cn)/\w`,
  String.raw`\b(?:in|on|channel) #[a-z][\w-]+`,
);
const OUTSIDE_TOOL = anyOf(
  'jira|linear|notion|confluence|figma|slack|grafana|datadog|sentry|trello|asana|pagerduty|sharepoint',
  'wiki|google (?:drive|docs)|github (?:issues|projects|discussions)|1password',
);
const KEPT_AT = String.raw`\b(?:lives?|is|are|tracked|kept|documented|found|go(?:es)?|track \w+|keep \w+) (?:in|at|on|to|under)\b`;

const REFERENCE = [
  pattern`${ADDRESS}`,
  pattern`${KEPT_AT}.{0,40}\b${OUTSIDE_TOOL}\b`,
  pattern`(?:在|见).{0,12}(?:${OUTSIDE_TOOL}|飞书|语雀|钉钉|禅道)`,
];

const ABOUT_THE_USER = [
  pattern`^(?:personally,? |as an? [^,]{1,40}, )?(?:I|I'm|I've|I'd|my|call me)\b(?! (?:\w+ )?(?:want|need|like) you\b| (?:team|company|project|app)\b)`,
  /^(?:我(?![们們司])|本人|叫我)/,
];

const STANDING = String.raw`\b(?:from now on|going forward|in (?:the )?future|from here on|next time)\b`;
const HOW_TO_WORK = [
  pattern`^(?:please,? )?(?:always|never|don'?t|do not|stop|quit|avoid|prefer|be|you)\b(?!-)`,
  pattern`^(?:please,? )?(?:only|no|${VERB})(?!-)\b(?! (?:\w+ )?(?:is|are|lives?|runs?|go(?:es)?|takes?|needs?|uses?|must|happens?)\b)`,
  pattern`^(?:when(?:ever)?|before|after|if|every time|each time|for|in)\b[^,]{0,120}(?:\byou\b|, (?:please )?(?:always|never|don't|do not|${VERB})\b)`,
  pattern`\b(?:want|need|like) you to\b`,
  pattern`${STANDING}(?!,? (?:we|our|the)\b)`,
  /^(?:请|你|以后|今后|往后|从现在|从今|下次|每次|不要|别|不许|不准|禁止|永远|始终|总是|务必|一定|千万)(?!.{0,4}我们)|[前后时](?:都|要|先|必须|一定|务必|记得)/,
];

/** The opening words decide, so a long fact costs no more than a short one. */
const EXAMINED_LENGTH = 400;

/** The type that a fact's wording suggests. `project` is what remains. */
export function classify(content: string): MemoryType {
  const text = plainApostrophes(content.slice(0, EXAMINED_LENGTH)).replace(/^[\s*•-]+/, '');
  const matches = (patterns: RegExp[]): boolean => patterns.some((one) => one.test(text));
  if (matches(ABOUT_THE_USER)) return 'user';
  if (matches(HOW_TO_WORK)) return 'feedback';
  return matches(REFERENCE) ? 'reference' : 'project';
}
