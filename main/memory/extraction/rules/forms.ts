import type { MemoryType } from '../../../../shared/memory.ts';
import { anyOf, pattern } from '../../text/patterns.ts';
import { FROM_NOW_ON, VERB } from '../../text/phrases.ts';

const HERE =
  '(?:(?:in|for|on) (?:this|our) (?:project|repo(?:sitory)?|codebase|team|company),? |(?:around )?here,? )?';
const WE = anyOf('we', '(?:our|the|my) (?:\\w+ )?(?:team|company|org)');
const THE_PROJECT = '(?:this|our|the) (?:project|repo(?:sitory)?|codebase|monorepo|stack|backend|frontend)';

const ROLE = anyOf(
  'engineer|developer|dev|programmer|scientist|designer|analyst|architect|manager|student|researcher|lead',
  'founder|maintainer|beginner|novice|expert|admin|sre|cto|pm|freelancer|contractor|consultant|intern|tester',
);
const ABOUT_THE_USER = [
  pattern`^(?:personally,? )?I(?: (?:really|strongly|much|generally|usually|always|personally|do))* (?:prefer|favou?r|dislike|can't stand)\b(?! (?:that |if )?you (?!always|never))`,
  pattern`^I(?:'d| would) (?:always )?rather (?:see|have|read|get|use|write) (?!(?:the|it|this|that|you)\b).* than `,
  pattern`^I(?:'m| am) (?:not )?(?:an? (?:big |huge )?fan of|(?:more|most) comfortable (?:with|in)) (?!(?:the|it|this|that|these|how|your)\b)`,
  pattern`^(?:personally,? )?I(?: really)? (?:like|love|hate|don't like) (?!(?:it|this|that|the|these|those|how|what|your|where|when|to (?:ask|say|bother|admit))\b)\S+ \S`,
  pattern`^I (?:always|never|usually|normally|generally|mostly|mainly|primarily|typically|only|tend to) (?:want|use|write|work|like|code|develop|run|indent|review|read)\b(?! (?:you|into)\b)`,
  pattern`^I(?: use| work (?:on|in|with)| develop (?:on|in)| code in|(?:'m| am) on)(?: an?)? (?:\w*vim|emacs|vs ?code|zsh|fish|windows|linux|mac\w*|ubuntu|wsl|arch|nixos|intellij|pycharm|screen reader)\b`,
  pattern`^I(?:'m| am) (?:an?|the) (?:[\w/+#.-]+ ){0,3}${ROLE}\b`,
  pattern`^I(?:'m| am) (?:(?:still|pretty|fairly|quite|very|completely|totally|brand) )?(?:new to (?!th)|colou?r[- ]?blind|dyslexic|based in|(?:not |un)?familiar with (?!th)|(?:not )?an? (?:non-)?native)`,
  pattern`^I know (?!th|it\b|you\b)\S+ (?:very |pretty )?well\b`,
  pattern`^I(?: work as an?|(?:'ve| have)(?: been (?:writing|using|doing|coding|programming)\b.{0,40})? (?:\w+ )?\w+\+? years)\b`,
  pattern`^(?:my (?:name|time ?zone|editor|shell|role|background|preference|(?:native|first|main) language|(?:preferred|favou?rite) \w+(?: \w+)?) is|call me (?!when|if|back))`,
  /^我(?:个人|一般|平时|通常|比较|更|还是|一直){0,3}(?:习惯|喜欢|偏好|偏爱|倾向|不喜欢|讨厌)(?!这|那|你这|了)/,
  /^我(?:(?:平时|一般|通常)都?(?:用|使用|写)|是做.{1,8}的|是.{0,14}(?:工程师|开发|程序员|设计师|新手|学生|经理|负责人|初学者)|对.{1,16}不太?熟|叫(?!你|他))/,
];

/** After "always" or "never" these begin a report or a pleasantry, and not an order. */
const NOT_AN_ORDER = anyOf(
  '\\w+(?:[^s]s|[^e]ed)|mind|seen|heard|been|had|got|gotten|thought|knew|saw|done|was|again|before|ever',
  'happy|glad|good|great|nice|here|there|the|an?|on|in|at|so|too|true|false|null|empty|zero|welcome|feel|gonna|going',
);
const ORDER = anyOf(
  `(?:always|never(?: ever| again)?|(?:don't|do not) ever|under no circumstances) (?!${NOT_AN_ORDER}\\b)[a-z][a-z-]+ \\S`,
  'always (?:address|pass|process|focus|discuss|embed) \\S',
);
const YOU_SHOULD = anyOf(
  "(?:I|we)(?: now| also)?(?: want| need| expect|'d like| would like|'d prefer) you to",
  'you (?:should|must|need to|have to)',
  '(?:make sure|be sure|ensure|remember)(?: that)? (?:to|you)',
);
const CONDITION = '(?:when(?:ever)?|before|after|if|for|in|on)\\b[^,]{3,100},';
const COMMAND = `(?:please )?(?:(?:don't|do not|no|stop|avoid|only|be|prefer|always|never|${VERB})\\b|${YOU_SHOULD})`;
const EACH_OCCASION = '(?:every|each|any) (?:commit|push|pr|pull request|merge|release|deploy|change)';
const HOW_TO_WORK = [
  pattern`^${HERE}(?:${CONDITION} )?(?:please )?(?:${YOU_SHOULD} ){0,2}${ORDER}`,
  pattern`^(?:I|we) (?:never|always|don't ever) want you to `,
  pattern`^(?:${FROM_NOW_ON}|next time,)[,:]? (?!with\b)(?!(?:we|our|the|all|it|this|I(?! (?:\w+ )?(?:want|need|expect|like) you|'d like you))\b)\S+ \S`,
  pattern`^(?:${CONDITION} )?${COMMAND}.*(?:${FROM_NOW_ON}|\bever again\W*$|, (?:ever|always|every time)\W*$)`,
  pattern`^(?:please )?(?:don't|do not|avoid|only use|use|prefer) .* in this (?:project|repo(?:sitory)?|codebase)\W*$`,
  pattern`^(?=(?:in|for) this|by default)${HERE}(?:by default,? )?(?:don't|do not|avoid|only use|use|prefer) \S`,
  pattern`^(?:whenever|every time|each time|any ?time) (?:you|I ask|I say)\b[^,]{3,100}, ${COMMAND}`,
  pattern`^${COMMAND}.* (?:(?:before|after|with|for) ${EACH_OCCASION}|whenever you)\b`,
  pattern`^(?:before|after|with|for|on) ${EACH_OCCASION}\b[^,]{0,40}, ${COMMAND}`,
  pattern`^(?:please )?(?:don't|do not) (?!worry|need|bother|care|know|think|see|have)\w+ .*(?:any ?more\W*$|without (?:asking|checking with|telling|my)\b|unless I\b)`,
  pattern`^(?:please )?(?:(?:ask|check with) (?:me )?(?:first )?before (?!you \w+ (?:it\b|th))\w+ (?!it\b|th)|only ever \w+ |prefer (?!the\b).{2,60} over )`,
  /^请?你?(?:不要|别)再(?!.*[这那它]|说|问|试|等|想|管|改了).{4,30}了/,
  pattern`^(?:stop|quit) (?:adding|writing|putting|using|apologi[sz]ing|summari[sz]ing|explaining|asking|creating)\b(?! (?:th|it\b|so\b))(?!.* in (?:the|this) (?!project|repo|code))`,
  pattern`^(?:(?:I|we) now want you to|${FROM_NOW_ON},? I(?: want| expect|'d like)) `,
  pattern`^(?:use|prefer) [^,]{2,40}, never \S`,
  /^(?:不要|别).{2,24}[，,](?:以后|今后|永远)/,
  /^(?:请你?|你)?(?:以后|今后|往后|从现在(?:开始|起)|从今(?:天起|以后|往后))[，,]?(?!的|再|有|可能|也许|我们|会|的事|就知道|要是).{3}/,
  /^(?:请你?|你)?(?:永远|绝对|千万|任何时候都?)(?:不要|别|不能|不许)|^请?(?:始终|一律|总是[用先])/,
  /^每次.{1,24}(?:都要|都得|都必须|要先|务必|记得|请)|^[^，我]{1,14}(?:[前后时])，?(?:都要|一定要|必须|务必|一律)/,
];

const PRACTICE = anyOf(
  '(?:use|deploy|release|ship|follow|target|support|host|store|track|squash|rebase|prefer|pin|version)s?',
);
const HABIT = anyOf(
  PRACTICE,
  '(?:run|write|keep|name|merge|branch|build|test|format|manage|review|publish|put|allow|commit|require)s?',
);
const LASTING_DUTY = anyOf(
  '(?:stay|remain|keep working|support|work (?:on|in|with|offline|without)|run on|comply|always|never|not (?:exceed|break|depend|have breaking)|(?:handle|serve) (?:at least |up to )?\\d\\w*|\\w+ (?:in )?(?:under|within|below))\\b',
  'be (?:backwards?[- ])?(?:compatible|compliant|accessible)',
);
const CALENDAR_DATE = anyOf(
  '\\b(?:january|february|march|april|may|june|july|august|september|october|november|december|q[1-4])\\b',
  '\\d{4}-\\d\\d-\\d\\d',
);
const ABOUT_THE_PROJECT = [
  pattern`^${HERE}${WE} (?:(?:now|only|also|still|all|mostly|usually|generally|no longer|don't|do not|doesn't|can't(?= use (?!the))) )*${PRACTICE} \S`,
  pattern`^${HERE}${WE} (?:always|never) (?!${NOT_AN_ORDER}\b|(?:get|see|strive|end up|reach|call|hit|enter|receive|close|free|await|return|set)\b)\w+ \S`,
  pattern`^${HERE}${WE} (?:(?:now|only|always|never|don't|do not) )?${HABIT} (?!into\b|out\b|\w+ing\b|not\b|have\b|need\b).*\b(?:with|in|on|every|under|via|through|before|from|using)\b`,
  pattern`^${WE}(?:'ve| have| has)? (?:(?:switched|moved|migrated) (?:\S+ ){0,4}?(?:from \S+ )?to|standardi[sz]ed on|(?:decided|agreed) (?:to (?:use|drop|adopt|keep|stop|stay|stick|go with|move|switch)|on|against))\b`,
  pattern`^${WE}(?:'re| are| is) (?:migrating|moving|switching) (?:\S+ ){0,3}?(?:(?:away )?from \S+ |off )`,
  pattern`^(?:the |our )?(?:\w+ ){0,2}(?:deadline|freeze|launch|release date|go-live)(?: for (?:\w+ ){0,2}\w+)? (?:is|starts|begins|ends|lasts) .{0,20}${CALENDAR_DATE}`,
  pattern`^${WE}(?:'re| are| is) (?:now )?using .*(?:, not| (?:for (?:all|our|every\w*)|everywhere|across|throughout|as our|in (?:production|this (?:project|repo))))\b`,
  pattern`^(?:production|prod|staging|ci|the (?:app|site|api|service|server)) (?:runs on|is (?:hosted|deployed) (?:on|to|in)|is written in) (?!my |your |local|.*\bbut\b)`,
  pattern`^${FROM_NOW_ON},? (?:we|our|the|all)\b`,
  pattern`^${WE}(?: \w+){1,8} ${FROM_NOW_ON}`,
  pattern`^we(?:'re| are) (?:still |now )?on (?!(?:step|line|page|ticket|day|sprint|branch|issue)\b)[a-z.]+ v?\d`,
  pattern`^we have a (?:\w+ )?(?:policy|rule|convention)\b.{10}`,
  pattern`^${HERE}${THE_PROJECT} (?:now |only )?(?:uses|targets|requires(?! some| an? | more)|supports|follows|runs on|deploys|is (?:written in|built (?:on|with)|deployed|hosted|licensed|an? (?:[\w.+#-]+ ){0,3}(?:monorepo|monolith|library|app|service|cli|plugin|api|tool)))\b`,
  pattern`^our (?:[\w-]+ ){1,3}(?:uses?|runs? on|deploys?|(?:is|are) (?:hosted|deployed|written in|versioned|built (?:on|with)))\b`,
  pattern`^our (?:[\w-]+ ){0,2}(?:convention|policy|rule|standard|stack|database|branch|version|style) is (?!\w+ing\b|down|slow|broken|behind|out\b)`,
  pattern`^(?!(?:it|this|that|you|I|there|they|the (?:function|method|button|loop|test|variable|field|modal))\b)(?:[\w./-]+ ){1,5}(?:must|has to|have to|needs? to|should(?= always| never)) ${LASTING_DUTY}`,
  pattern`^(?:all|every) (?!the\b|of\b|I\b|you\b|we\b)(?:[\w./-]+ ){1,4}(?:must|should|ha(?:s|ve) to|needs?(?! \w+ing\b| to be)|requires?|(?:is|are) (?:stored|written|named)|go(?:es)? through) (?!(?:be )?(?:pass|green|fine|fixed|done|work)\w*(?: now| again)?\W*$)`,
  pattern`^(?:[\w-]+ ){0,2}(?:releases|deploys|deployments|prs|pull requests|commits|commit messages|branches|branch names) (?:must|need (?:\w+ )?(?:approval|review)|requires?|go out|happen|follow|are (?:cut|named|squashed))`,
  /^(?:(?:以后|今后|现在)，?)?(?:我们(?:团队|公司|的?项目)?|(?:这个|本)(?:项目|仓库)|项目|团队)(?:里|中|的?[前后]端)?(?:现在|统一|一直|都|只|一律|不|已经|全部){0,3}(?:使用|采用|用(?!户|了|不|这|那)|改用|基于|从.{1,16}(?:部署|发布)|每.{1,8}(?:发版|发布|部署|上线)|部署在|在.{1,10}(?:发版|发布|部署)|遵循)/,
  /^我们的(?:(?:数据库|[前后]端|技术栈|框架|主分支|默认分支)(?:用的)?是|[^，。]{1,8}(?:部署在|托管在|运行在|基于|采用))/,
  /^(?:这个项目|我们的?[^，。]{0,10}|[^，。我你这]{1,14})(?:必须(?:兼容|支持|保持|经过|通过|能在)|一律|统一使?用)/,
];

const RESOURCE = anyOf(
  'docs?|documentation|specs?|designs?|mockups?|runbooks?|playbooks?|dashboards?|wiki|roadmap|handbook|guides?|guidelines',
  'bugs|issues|tickets|tasks|incidents|alerts|logs|metrics|errors|board|tracker|backlog|reference|schedule|rota|notes',
  'decisions|adrs|rfcs|postmortems|requests|storybook|status page|staging|changelog|checklist|diagrams?|questions',
);
const PLACE = anyOf(
  'https?://(?!localhost|127\\.)|[\\w-]+\\.[\\w.-]*(?:com|org|net|io|dev|internal|cn)\\b|#[a-z][\\w-]+',
  '\\b(?:jira|linear|notion|confluence|figma|slack|grafana|datadog|sentry|trello|asana|pagerduty|wiki|google drive|github issues)\\b(?! (?:integration|notifier|client|plugin|module|sdk|api|handler|code|adapter))',
  '飞书|语雀|禅道',
);
const WHERE_THINGS_ARE = [
  pattern`^(?:[\w'-]+ ){0,4}${RESOURCE}\b(?: [\w'-]+){0,4}? (?:lives?|go(?:es)? (?:to|in(?:to)?)|can be found|(?:is|are)(?: all)?(?: (?:tracked|kept|stored|documented|hosted|filed|available|published|posted|reported))?(?= (?:at|in|on|under|here|https?)\b)).{0,60}${PLACE}`,
  pattern`^(?:[\w'-]+ ){1,5}(?:lives?|(?:is|are) (?:tracked|documented)) (?:at|in|on) .{0,40}${PLACE}`,
  pattern`^(?:\w+ ){0,2}(?:docs|documentation|runbooks?|wiki|roadmap|handbook|designs|dashboard|tracker): https?://\S+$`,
  pattern`^for (?!th(?:e|is|at)\b|details|context|more|example)(?:[\w'-]+,? ){1,4}(?:see|check|go to) ${PLACE}`,
  pattern`^our (?:[\w-]+ ){1,3}(?:is|are) (?:at|here:) https?://(?!localhost|127\.)`,
  pattern`^(?:you can|you'll) find (?:[\w'-]+ ){0,4}${RESOURCE}\b.{0,40}${PLACE}`,
  pattern`^${WE} (?:tracks?|keeps?|files?|documents?) (?:[\w'-]+ ){0,3}${RESOURCE}\b.{0,40}${PLACE}`,
  pattern`^[^，。这]{0,12}(?:文档|设计稿|看板|监控|面板|需求|规范|手册|缺陷|bug) ?(?:都|统一)?(?:放在|记录?在|在|见|地址[是：:]).{0,20}${PLACE}`,
];

/** The ways in which people state a lasting fact outright. The first that fits gives the type. */
export const FORMS: readonly { type: MemoryType; shape: RegExp }[] = [
  ...WHERE_THINGS_ARE.map((shape) => ({ type: 'reference' as const, shape })),
  ...ABOUT_THE_USER.map((shape) => ({ type: 'user' as const, shape })),
  ...HOW_TO_WORK.map((shape) => ({ type: 'feedback' as const, shape })),
  ...ABOUT_THE_PROJECT.map((shape) => ({ type: 'project' as const, shape })),
];
