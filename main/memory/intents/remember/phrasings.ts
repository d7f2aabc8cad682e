// The ways to ask for something to be remembered.
import { anyOf, pattern } from '../../text/patterns.ts';
import { FROM_NOW_ON, OPENERS } from '../../text/phrases.ts';
import { LEAD_IN, THIS_PROJECT } from '../courtesies.ts';

/** "in all my projects" */
const ALL_MY_PROJECTS = anyOf(
  '(?:in|for|across|on) (?:all (?:of )?my|every one of my|each of my|any of my) (?:projects|repos(?:itories)?)',
  '(?:在|对于?)?我的?(?:所有|全部|每个)的?项目[里中]?都?',
);
/** "globally". Inside a fact these may mean the projects of a monorepo, so they count only beside the request. */
const EVERYWHERE = anyOf(
  ALL_MY_PROJECTS,
  '(?:in|for|across) (?:(?:all|every|any) )(?:project|repo)s?(?: I work on)?|across projects|globally|everywhere',
  '(?:在|对于?)?(?:所有|全部|每个)的?项目[里中]?都?要?|全局',
);
/** "for next time" */
const LATER = anyOf(
  'for (?:later|next time|(?:the )?future(?: reference| chats| sessions)?|me)',
  `(?:for|in|about) ${THIS_PROJECT}`,
  FROM_NOW_ON,
);
const CIRCUMSTANCE = `(?:${EVERYWHERE}|${LATER})`;

/** "to your memory" */
const TO_MEMORY = '(?:to|in|into) (?:your |the |my )?(?:project |personal |long-term )?memor(?:y|ies)';
const THIS = '(?:that|(?:this|the following|these)(?: (?:fact|rule|one|thing)s?)?)';
/** Without this, "write to memory instead of disk" would be a request. */
const THEN_THE_FACT = `(?= that\\b| ?[:,\n]| [-–—]| ${CIRCUMSTANCE})`;
const REMEMBER = anyOf(
  // "remember", and its common typos
  '(?:always )?(?:remember|rember|remeber|rememeber)|memori[sz]e',
  // "save this to memory: …"
  `(?:save|add|store|put|commit|write|keep)(?: ${THIS})? ${TO_MEMORY}${THEN_THE_FACT}`,
  // "worth remembering: …"
  '(?:(?:would|do) you mind|worth) remembering(?= that|:)',
  // "make a note that …"
  `(?:(?:make|take)(?: a)?(?: mental)? note(?: of ${THIS})?|(?:note|jot)(?: this)? down)${THEN_THE_FACT}|note to self`,
  // "note for later: …"
  `(?:(?:a )?note|worth noting)(?= ${LATER})|save(?= this for (?:later|the future|next time))`,
  // "one more thing to remember: …"
  "(?:something|(?:one|another)(?: more| last)? thing|things|(?:it's |it is )?important) to remember",
  // "for future reference, …"
  'for future reference|for the future(?=:)',
);
/** These also introduce what matters to the task at hand only. */
const BEAR_IN_MIND = `(?:keep|bear)(?: ${THIS})? in mind|(?:don'?t|do not|never)(?: ever)? forget`;
const CHINESE_REMEMBER =
  '(?:一定|务必|千万)?要?(?:记住|記住|牢记|记一下|记下来?|记好|记着|记录一下(?=[：:，,])|(?:保存|添加|存|加|写)[到入进]记忆[里中]?)';
const CHINESE_BEAR_IN_MIND = '别忘了|别忘记|不要忘[了记]|记得';

const VERBS = `(?:(?:${REMEMBER})\\b|${CHINESE_REMEMBER}|(?<weak>(?:${BEAR_IN_MIND})\\b|${CHINESE_BEAR_IN_MIND}))`;
/** "remember this for later: …" */
const COLON = String.raw`(?: ${THIS}|一下|这一?[点条个]|以下内容)?(?: ${CIRCUMSTANCE})*(?:,? please)?(?:\s*[:：]|[ ]*\n| [-–—]+ |—|(?<=this|住)[.!。！]\s?)`;
/** What stands between the verb and the fact. The group that matches is its `Link`. */
const LINK = anyOf(
  `(?<colon>${COLON})`,
  String.raw`(?: ${CIRCUMSTANCE})*(?:,? please)?(?:(?<that>,? that\b:?)|(?<to> (?=(?:not |never )?to\b))|(?<comma>(?: this)?[,，])|\s|(?<=[^ -~]))`,
);
/** "ok, and please remember that …" */
export const LEADING = pattern`^${OPENERS}(?:${CIRCUMSTANCE}[,:，：]?\s*)?${LEAD_IN}${VERBS}${LINK}\s*`;

/** "…. Keep that in mind." */
export const TRAILING = pattern`(?:[.!,;。！，；\n]|\s[-–—])\s*${LEAD_IN}${anyOf(
  `(?:remember|memori[sz]e|don'?t forget|do not forget|make a note of) (?:that|this|it)`,
  `(?:keep|bear) (?:that|this|it) in mind|(?:save|add|commit) (?:that|this|it) ${TO_MEMORY}|remember(?=$| please)`,
  `(?:这一?[点条个])?(?:${CHINESE_REMEMBER}|别忘了)(?:这一?[点条个]|了|它)?`,
)}(?:,? ${CIRCUMSTANCE})*$`;
/** 'Add "…" to your memory' */
export const WRAPPED = pattern`^${LEAD_IN}(?:(?:save|add|store) (?:that )?(?<fact>["“].+["”]|(?<=that ).+) ${TO_MEMORY}|把(?<chineseFact>.{4,}?)(?:记住|记下来|记一下|(?:保存|添加|存|加|记)[到入进]记忆[里中]?))$`;

export const NAMES_EVERYWHERE = pattern`${EVERYWHERE}|personal memor`;
/** "I use vim in all my projects" */
export const SCOPE_IN_FACT = pattern`^(?:${ALL_MY_PROJECTS}[,，]?|${EVERYWHERE}[,:，：])\s*|(?:,? ${ALL_MY_PROJECTS}|, ${EVERYWHERE})(?=[.!]?$)`;
/** "keep in mind this is just a prototype", "keep in mind I haven't run it yet" */
export const ONLY_FOR_NOW = pattern`^(?:this|it)(?: is|'s) (?:just|only)\b|, so (?:just )?\w+ (?:it|this)\b|\byet\b`;
export const FOR_GOOD = pattern`${FROM_NOW_ON}|always|never|future`;
/** The "ok, so" before a fact of three words or more. */
export const OPENING = pattern`^${OPENERS}(?=\S+ \S+ \S)`;

/** "Great, that worked." */
export const ACKNOWLEDGEMENT = pattern`^${OPENERS}(?:(?:that|it) work(?:s|ed)|looks good|got it|(?:nice|good|great) (?:work|job))?[.!。！\s]*$`;
/** "Also remember that …". Later in a message, only the plainest wording counts. */
export const OUTRIGHT = pattern`^[^"“]{0,40}?(?:remember(?: that\b|:)|记住)`;
/** "The README says …" */
export const REPORTS_SPEECH = pattern`[:："“\n]|\b(?:says?|said|reads|wrote|translate|proofread|rephrase)\b|翻译`;
