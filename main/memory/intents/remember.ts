import type { MemoryScope } from '../../../shared/memory.ts';
import { classify } from '../text/classify.ts';
import { anyOf, pattern, plainApostrophes } from '../text/patterns.ts';
import { FROM_NOW_ON, ONE_OFF, OPENERS } from '../text/phrases.ts';
import { splitTyped } from '../text/typed-text.ts';
import { isFactToKeep, type Link } from './look-alikes.ts';
import { EXAMINED_LENGTH, splitRest, typedSentences } from './rest.ts';
import type { Intent } from './types.ts';
import { LEAD_IN, MAX_REQUEST_LENGTH, THIS_PROJECT, withoutClosing } from './wording.ts';

const ALL_MY_PROJECTS = anyOf(
  '(?:in|for|across|on) (?:all (?:of )?my|every one of my|each of my|any of my) (?:projects|repos(?:itories)?)',
  '(?:在|对于?)?我的?(?:所有|全部|每个)的?项目[里中]?都?',
);
const EVERYWHERE = anyOf(
  ALL_MY_PROJECTS,
  '(?:in|for|across) (?:(?:all|every|any) )(?:project|repo)s?(?: I work on)?|across projects|globally|everywhere',
  '(?:在|对于?)?(?:所有|全部|每个)的?项目[里中]?都?要?|全局',
);
const LATER = anyOf(
  'for (?:later|next time|(?:the )?future(?: reference| chats| sessions)?|me)',
  `(?:for|in|about) ${THIS_PROJECT}`,
  FROM_NOW_ON,
);
const CIRCUMSTANCE = `(?:${EVERYWHERE}|${LATER})`;

const TO_MEMORY = '(?:to|in|into) (?:your |the |my )?(?:project |personal |long-term )?memor(?:y|ies)';
const THIS = '(?:that|(?:this|the following|these)(?: (?:fact|rule|one|thing)s?)?)';
/** Without this, "write to memory instead of disk" would be a request. */
const THEN_THE_FACT = `(?= that\\b| ?[:,\n]| [-–—]| ${CIRCUMSTANCE})`;
const REMEMBER = anyOf(
  '(?:always )?(?:remember|rember|remeber|rememeber)|memori[sz]e',
  `(?:save|add|store|put|commit|write|keep)(?: ${THIS})? ${TO_MEMORY}${THEN_THE_FACT}`,
  '(?:(?:would|do) you mind|worth) remembering(?= that|:)',
  `(?:(?:make|take)(?: a)?(?: mental)? note(?: of ${THIS})?|(?:note|jot)(?: this)? down)${THEN_THE_FACT}|note to self`,
  `(?:(?:a )?note|worth noting)(?= ${LATER})|save(?= this for (?:later|the future|next time))`,
  "(?:something|(?:one|another)(?: more| last)? thing|things|(?:it's |it is )?important) to remember|for future reference|for the future(?=:)",
);
/** These also introduce what matters to the task at hand only. */
const BEAR_IN_MIND = `(?:keep|bear)(?: ${THIS})? in mind|(?:don'?t|do not|never)(?: ever)? forget`;
const CHINESE_REMEMBER =
  '(?:一定|务必|千万)?要?(?:记住|記住|牢记|记一下|记下来?|记好|记着|记录一下(?=[：:，,])|(?:保存|添加|存|加|写)[到入进]记忆[里中]?)';
const CHINESE_BEAR_IN_MIND = '别忘了|别忘记|不要忘[了记]|记得';

const VERBS = `(?:(?:${REMEMBER})\\b|${CHINESE_REMEMBER}|(?<weak>(?:${BEAR_IN_MIND})\\b|${CHINESE_BEAR_IN_MIND}))`;
const COLON = String.raw`(?: ${THIS}|一下|这一?[点条个]|以下内容)?(?: ${CIRCUMSTANCE})*(?:,? please)?(?:\s*[:：]|[ ]*\n| [-–—]+ |—|(?<=this|住)[.!。！]\s?)`;
const LINK = anyOf(
  `(?<colon>${COLON})`,
  String.raw`(?: ${CIRCUMSTANCE})*(?:,? please)?(?:(?<that>,? that\b:?)|(?<to> (?=(?:not |never )?to\b))|(?<comma>(?: this)?[,，])|\s|(?<=[^ -~]))`,
);
const LEADING = pattern`^${OPENERS}(?:${CIRCUMSTANCE}[,:，：]?\s*)?${LEAD_IN}${VERBS}${LINK}\s*`;

const TRAILING = pattern`(?:[.!,;。！，；\n]|\s[-–—])\s*${LEAD_IN}${anyOf(
  `(?:remember|memori[sz]e|don'?t forget|do not forget|make a note of) (?:that|this|it)`,
  `(?:keep|bear) (?:that|this|it) in mind|(?:save|add|commit) (?:that|this|it) ${TO_MEMORY}|remember(?=$| please)`,
  `(?:这一?[点条个])?(?:${CHINESE_REMEMBER}|别忘了)(?:这一?[点条个]|了|它)?`,
)}(?:,? ${CIRCUMSTANCE})*$`;
const WRAPPED = pattern`^${LEAD_IN}(?:(?:save|add|store) (?:that )?(?<fact>["“].+["”]|(?<=that ).+) ${TO_MEMORY}|把(?<chineseFact>.{4,}?)(?:记住|记下来|记一下|(?:保存|添加|存|加|记)[到入进]记忆[里中]?))$`;

const NAMES_EVERYWHERE = pattern`${EVERYWHERE}|personal memor`;
const SCOPE_IN_FACT = pattern`^(?:${ALL_MY_PROJECTS}[,，]?|${EVERYWHERE}[,:，：])\s*|(?:,? ${ALL_MY_PROJECTS}|, ${EVERYWHERE})(?=[.!]?$)`;
const FOR_THE_TASK = pattern`${ONE_OFF}`;
const GIVES_A_REASON = pattern`^(?:this|it)(?: is|'s) (?:just|only)\b|, so (?:just )?\w+ (?:it|this)\b`;
const FOR_GOOD = pattern`${FROM_NOW_ON}|always|never|future`;
const OPENING = pattern`^${OPENERS}(?=\S+ \S+ \S)`;

export function parseRemember(message: string): Intent | undefined {
  return parseLeading(message) ?? parseTrailing(message) ?? parseWrapped(message) ?? parseLater(message);
}

export function parseRememberCommand(argument: string): Intent {
  const flag = /^(?:(?<personal>--personal|--global)(?:\s+|$))?(?:that\s+)?/i.exec(argument);
  return remember(argument.slice(flag?.[0].length), flag?.groups?.personal ? 'personal' : 'project');
}

function remember(fact: string, asked: MemoryScope, rest?: string): Intent {
  const scoped = fact.length <= MAX_REQUEST_LENGTH && SCOPE_IN_FACT.test(fact);
  const content = (scoped ? fact.replace(SCOPE_IN_FACT, '') : fact).trim();
  const scope = scoped ? 'personal' : asked;
  return { kind: 'remember', content, type: classify(content), scope, ...(rest ? { rest } : {}) };
}

function scopeOf(request: string): MemoryScope {
  return NAMES_EVERYWHERE.test(request) ? 'personal' : 'project';
}

/** "Remember that …" */
function parseLeading(message: string): Intent | undefined {
  const match = LEADING.exec(plainApostrophes(message.slice(0, MAX_REQUEST_LENGTH)));
  if (!match) return undefined;
  const groups = match.groups ?? {};
  const { head, rest } = splitRest(message.slice(match[0].length));
  const [opening] = typedSentences(plainApostrophes(head.slice(0, MAX_REQUEST_LENGTH)));
  const sentence = opening?.text ?? head.slice(0, MAX_REQUEST_LENGTH);
  const link: Link = (['colon', 'that', 'to', 'comma'] as const).find((name) => groups[name]) ?? 'none';
  const scope = scopeOf(match[0]);

  const question = /(?:[?？]|[吗么呢])$/.test(sentence) && !/[,，] ?(?:ok|okay|好吗)[?？]$/i.test(sentence);
  if (question && !groups.asking && !/mind remembering/i.test(match[0]) && link !== 'colon') return undefined;
  if (groups.weak && (FOR_THE_TASK.test(sentence) || GIVES_A_REASON.test(sentence))) return undefined;
  const lasting = scope === 'personal' || FOR_GOOD.test(match[0]);
  const reminder = /记得|忘[了记]/.test(groups.weak ?? '');
  if (!isFactToKeep(sentence, { link, lasting, reminder, asking: Boolean(groups.asking) })) return undefined;

  const fact =
    link === 'to'
      ? head
          .replace(/^to /i, '')
          .replace(/^not to /i, 'do not ')
          .replace(/^never to /i, 'never ')
      : head;
  const closed =
    fact.length <= MAX_REQUEST_LENGTH && /(?:[?？]|[,，] ?(?:please|thanks|谢谢)[.!。]?)$/i.test(fact);
  return remember(
    closed && link !== 'colon' ? withoutClosing(fact).replace(/ for me$/i, '') : fact,
    scope,
    rest,
  );
}

/** "…. Remember that." */
function parseTrailing(message: string): Intent | undefined {
  const { head, rest } = splitRest(message);
  if (head.length > EXAMINED_LENGTH) return undefined;
  const from = Math.max(0, head.length - 200);
  const match = TRAILING.exec(withoutClosing(plainApostrophes(head.slice(from))));
  if (!match || (/[?？]$/.test(head) && !match.groups?.asking)) return undefined;
  if (!splitTyped(head).at(-1)?.typed) return undefined;
  const fullStop = /^[.!。！]/.test(match[0]) ? 1 : 0;
  const fact = head
    .slice(0, from + match.index + fullStop)
    .replace(OPENING, (opening) => (/[,:，]\s*$/.test(opening) ? '' : opening));
  const opening = fact.slice(0, MAX_REQUEST_LENGTH);
  const statement = /\S\s+\S+\s+\S|[^ -~]{4}/.test(opening) && !/[?？](?:\s|$)/.test(opening);
  return statement && !FOR_THE_TASK.test(opening) ? remember(fact, scopeOf(match[0]), rest) : undefined;
}

/** 'Add "…" to your memory' */
function parseWrapped(message: string): Intent | undefined {
  if (message.length > MAX_REQUEST_LENGTH) return undefined;
  const { fact, chineseFact } = WRAPPED.exec(withoutClosing(message))?.groups ?? {};
  const content = (fact ?? chineseFact)?.trim().replace(/^["“「](.+)["”」]$/, '$1');
  if (!content || /^(?:这|那|用户|上面|刚才)/.test(content)) return undefined;
  return remember(content, /personal memor/i.test(message) ? 'personal' : 'project');
}

const ACKNOWLEDGEMENT = pattern`^${OPENERS}(?:(?:that|it) work(?:s|ed)|looks good|got it|(?:nice|good|great) (?:work|job))?[.!。！\s]*$`;
const OUTRIGHT = pattern`^[^"“]{0,40}?(?:remember(?: that\b|:)|记住)`;
const REPORTS_SPEECH = pattern`[:："“\n]|\b(?:says?|said|reads|wrote|translate|proofread|rephrase)\b|翻译`;

/** "Fix the cart test. And remember that …". Only in one short paragraph: a longer one may be pasted. */
function parseLater(message: string): Intent | undefined {
  if (message.length > MAX_REQUEST_LENGTH) return undefined;
  const sentence = typedSentences(message).find(({ text, start }) => start > 0 && OUTRIGHT.test(text));
  const before = message.slice(0, sentence?.start ?? 0);
  if (!sentence || REPORTS_SPEECH.test(before)) return undefined;
  const intent = parseLeading(message.slice(sentence.start));
  if (intent?.kind !== 'remember' || FOR_THE_TASK.test(intent.content)) return undefined;
  if (ACKNOWLEDGEMENT.test(before.replace(/[.!。！]/g, ',').replace(/,\s*$/, ' '))) return intent;
  return { ...intent, rest: [before.trim(), intent.rest].filter(Boolean).join(' ') };
}
