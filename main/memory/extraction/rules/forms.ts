// The ways in which people state a lasting fact outright. A form that also fits a task or a feature request
// ("the button should always…") does not belong here, however many facts it would find.
import type { MemoryType } from '../../../../shared/memory.ts';
import { anyOf, type Named, pattern } from '../../text/patterns.ts';
import { FROM_NOW_ON, VERB } from '../../text/phrases.ts';

const HERE = '(?:in|for|on) (?:this|our) (?:project|repo(?:sitory)?|codebase|team|company)';
const WE = `^(?:${HERE},? |here,? )?(?:we|(?:our|the|my) (?:team|company))(?: (?:now|only|also|still|all|usually|always|never|no longer|don'?t|do not|can'?t))*`;
/** What follows is one thing in the chat, and not a kind of thing. */
const NOT_ONE_THING = String.raw`(?!(?:the|it|this|that|these|those|how|what|where|your?)\b)`;
const ROLE =
  'engineer|developer|dev|programmer|scientist|designer|analyst|architect|manager|student|researcher|lead|founder|beginner|sre';
const SYSTEM = String.raw`\w*vim|emacs|vs ?code|zsh|fish|windows|linux|mac\w*|ubuntu|wsl|arch|nixos|intellij|pycharm`;
/** After "always" or "never" these begin a report, a pleasantry or a screen's behaviour, and not an order. */
const NOT_AN_ORDER = String.raw`\w+[^su]s|\w{3,}[^e]ed|used|tried|mind|seen|heard|been|had|got|thought|knew|saw|was|again|happy|good|the|an?|on|in|at|show(?! me)|display`;
const ORDER = String.raw`(?:always|never(?: ever| again)?|(?:don'?t|do not) ever) (?!(?:${NOT_AN_ORDER})\b)[a-z][a-z-]+ \S`;
const YOU_SHOULD =
  "(?:(?:I|we)(?: now| also)?(?: want| need| expect|'?d like| would like) you to|you (?:should|must|need to|have to)|(?:make sure|be sure|ensure|remember)(?: that)? (?:to|you))";
const CONDITION = String.raw`(?:(?:when(?:ever)?|before|after|if|for|in|on)\b[^,]{3,100}, )?`;
const COMMAND = String.raw`(?:please )?(?:(?:don'?t|do not|no|stop|avoid|only|be|prefer|always|never|${VERB})\b|${YOU_SHOULD})`;
const EACH_OCCASION =
  '(?:before|after|with|for|in) (?:every|each|any) (?:commit|push|pr|pull request|merge|release|deploy|change)';
const RESOURCE =
  'docs?|documentation|specs?|designs?|mockups?|runbooks?|dashboards?|wiki|roadmap|guides?|bugs|issues|tickets|incidents|schedule|decisions|diagrams?';
const PLACE = anyOf(
  String.raw`https?://(?!localhost|127\.)|[\w-]\.(?:com|org|net|io|dev|internal|cn)\b|#[a-z][\w-]+|飞书|语雀|禅道`,
  String.raw`\b(?:jira|linear|notion|confluence|figma|slack|grafana|trello|pagerduty|wiki)\b`,
);

/** Each entry is an example and its pattern. The first that fits gives the type. */
// biome-ignore format: each name stays beside its example
export const FORMS: Record<MemoryType, Named> = {
  reference: {
    resourceIsAt: ['The runbook is at https://wiki.example.com',
      pattern`^(?:[\w'-]+ ){0,4}(?:${RESOURCE})\b(?: [\w'-]+){0,4}? (?:can be found|is|are) (?:\w+ )?(?:at|in|on|here)\b.{0,60}${PLACE}`],
    livesAt: ['Feature requests are tracked in Linear',
      pattern`^(?:[\w'-]+ ){1,5}(?:lives?|(?:is|are) (?:tracked|documented)|(?<=s )go) (?:at|in|on|to) .{0,40}${PLACE}|^our \w+ is at ${PLACE}`],
    weTrack: ['We track bugs in Linear',
      pattern`^(?:you can find|we (?:track|keep)) (?:[\w'-]+ ){0,3}(?:${RESOURCE})\b.{0,40}${PLACE}`],
    resourceInChinese: ['设计稿都在 Figma 上',
      pattern`^[^，。这]{0,12}(?:文档|设计稿|看板|面板|需求|规范|手册) ?都?(?:放在|记录?在|在|见).{0,20}${PLACE}`],
  },
  user: {
    taste: ['I prefer small commits',
      pattern`^(?:personally,? )?I(?: (?:really|strongly|generally|usually|always))*(?: (?:prefer|favou?r|dislike|hate(?! to)|like|don'?t like)|'?d rather (?:see|have)(?=.* than )|(?:'?m| am) not a fan of) ${NOT_ONE_THING}\S`],
    habit: ['I always want type hints',
      pattern`^I (?:always|never|usually|normally|mostly|mainly|only) (?:want|use|write|work|code|review) (?!you\b)`],
    system: ["I'm on Windows",
      pattern`^I(?: use| work (?:on|in|with)|(?:'?m| am) (?:on|using))(?: an?(?: \w+)?)? (?:${SYSTEM})\b`],
    role: ["I'm a data engineer",
      pattern`^I(?:'?m| am| work as)(?: not)? (?:an?|the) (?:[\w/+#.-]+ ){0,3}(?:${ROLE})\b`],
    background: ['I am new to Kubernetes',
      pattern`^I(?:'?m| am) (?:[\w-]+ ){0,2}(?:(?:new to|not familiar with) ${NOT_ONE_THING}|colou?r[- ]?blind|dyslexic|(?:a |non-)native)`],
    experience: ["I've been writing Rust for five years",
      pattern`^I(?:'?ve| have)(?: been \w+ing\b.{0,40})? \w+\+? years\b|^I know ${NOT_ONE_THING}\S+ well\b`],
    mine: ['My shell is fish',
      pattern`^my (?:name|time ?zone|editor|shell|os|role|background|preference|(?:native|first) language) is `],
    tasteInChinese: ['我习惯用四个空格缩进',
      /^我(?:个人|一般|平时|通常|比较|更|一直){0,3}(?:习惯|喜欢|偏好|倾向|不喜欢|讨厌|(?<=一般|平时|通常)都?[用写])(?!这|那|你这|了)/],
    roleInChinese: ['我是前端工程师',
      /^我是(?:做.{1,8}的|.{0,14}(?:工程师|开发|程序员|设计师|新手|学生|经理|初学者))/],
  },
  feedback: {
    alwaysOrNever: ['Never embed SQL in handlers',
      pattern`^${CONDITION}(?:please )?(?:${YOU_SHOULD} ){0,2}${ORDER}|^(?:use|prefer) [^,]{2,40}, never \S|^prefer ${NOT_ONE_THING}.{2,60} over |^(?:I|we) (?:always|never) want you to `],
    fromNowOn: ['From now on, use named exports',
      pattern`^(?:${FROM_NOW_ON}|next time)[,:]? ${CONDITION}(?:${COMMAND}|I(?: want|'?d like) (?!to\b)|(?<!future,? )\w+ (?:the|every|all|an?|your) )`],
    forGood: ['Use single quotes from now on',
      pattern`^${CONDITION}${COMMAND}.*(?:${FROM_NOW_ON}(?<!future)|\b(?:ever again|(?<!(?:bother|need|worry|care).*)any ?more)\W*$|, (?:ever|always|every time)\W*$)`],
    inThisProject: ["Don't use default exports in this project",
      pattern`^(?:please )?(?:don'?t|do not|avoid|no|only|use|prefer) [^,]*\b${HERE}\W*(?:$|,)|^${HERE},? (?:don'?t|do not|avoid|only|use|prefer) `],
    whenever: ['Whenever you add an endpoint, add a test',
      pattern`^(?:whenever|every time|each time|any ?time|when(?= I ask)) (?:you|I ask|I say)\b[^,]{3,100}(?:,| just) ${COMMAND}`],
    eachOccasion: ['Run the linter before every commit',
      pattern`^${COMMAND}.* (?:${EACH_OCCASION}|whenever you)\b|^${EACH_OCCASION}\b[^,]{0,40}, ${COMMAND}`],
    notUnasked: ["Don't push without asking",
      pattern`^(?:please )?(?:don'?t|do not) \w+ .*(?:without (?:asking|checking with|telling)\b|unless I\b)`],
    stopDoing: ['Stop adding comments to every line',
      pattern`^(?:stop|quit) (?:adding|writing|putting|using|saying|apologi[sz]ing|summari[sz]ing|explaining|asking|creating) (?!so\b)${NOT_ONE_THING}(?!.*\bin (?:the|this) (?!project|repo|code))`],
    fromNowOnInChinese: ['以后回答都用中文',
      /^(?:请你?|你)?(?:以后|今后|往后|从现在(?:开始|起))[，,]?(?!的|再|有|我们|会|就知道|要是).{3}|^(?:不要|别).{2,24}[，,](?:以后|今后|永远)|^不要再(?!.*[这那它]|说|问|试).{4,30}了/],
    alwaysInChinese: ['每次改完代码都要跑测试',
      /^(?:请你?|你)?(?:永远|绝对|千万)(?:不要|别|不能|不许)|^每次.{1,24}(?:都要|都得|必须|务必|记得)|^[^，我]{1,14}前，?(?:都要|一定要|必须|务必)/],
  },
  project: {
    practice: ['We deploy on Tuesdays',
      pattern`${WE} (?:use(?!s? (?:an?|the) )|deploy|release|ship|follow|target|support|host|store|track|squash|prefer)s? \S`],
    way: ['We format with Biome',
      pattern`${WE} (?:write|keep(?! \w+ing\b)|run(?! into| out)|name|prefix|(?<=always )start|merge|build|test|format|manage|review)s? ${NOT_ONE_THING}.*\b(?:with|in|every|through)\b`],
    decision: ['We switched from Webpack to Vite',
      pattern`${WE}(?:'?ve| have| has|'re| are)? (?:(?:switched|mov(?:ed|ing)|migrat(?:ed|ing)) from \S+ to|(?:switched|migrated) to|decided to (?:use|drop|adopt|keep|stay|stick|go with))\b`],
    stack: ["We're on React 18",
      pattern`^we(?:'?re| are) (?:\w+ )?(?:on (?!step|line|page|ticket|day|sprint|issue)[a-z.]+ v?\d|using .*(?:, not|for all|everywhere)\b)`],
    weFromNowOn: ['From now on we deploy from main',
      pattern`^${FROM_NOW_ON}(?<!future),? (?:we|our|all)\b|${WE}(?: \w+){1,8} from now on`],
    mustFromNowOn: ['From now on, prices must be in cents',
      pattern`^${FROM_NOW_ON}(?<!future),? (?:\S+ ){1,5}(?:must|always|never) `],
    builtWith: ['This project uses Poetry',
      pattern`^(?:(?:this|the) (?:project|repo(?:sitory)?|codebase|backend|frontend)|our(?: [\w-]+){1,3}|production) (?:now |only )?(?:uses|targets|follows|runs on|is (?:written in|built (?:on|with)|hosted on|versioned|an? (?:\w+ )?(?:monorepo|library)))\b`],
    convention: ['Our default branch is develop',
      pattern`^our (?:[\w-]+ ){0,2}(?:convention|policy|stack|database|branch) is (?!\w+ing\b|down|slow|broken|behind|out\b)|^we have a (?:policy|rule) .{10}|^(?:our )?releases go out `],
    deadline: ['Code freeze starts on 10 January',
      pattern`^(?:\w+ ){0,3}(?:deadline|freeze|release date)(?: for(?: \w+){1,3})? (?:is|starts|ends) .{0,20}\d`],
    constraint: ['The site must stay compatible with Node 20',
      pattern`^(?!(?:it|this|that)\b)(?:[\w./-]+ ){1,5}(?:must|has to|have to|needs? to) (?:(?:stay|remain|be) (?:\w+[- ])?(?:compatible|compliant|under)|support|comply|not (?:exceed|have breaking)|(?<!^the .*)never|handle \d+|(?:keep working|work|run) (?:on|offline)|load in under)\b`],
    everyOne: ['All timestamps are stored in UTC',
      pattern`^(?:all|every) (?!of\b)${NOT_ONE_THING}(?:[\w./-]+ ){1,4}(?:must(?! pass)|(?:is|are) (?:stored|written|named)|go(?:es)? through|needs \w+ approval)`],
    practiceInChinese: ['我们团队每周三发版',
      /^(?:(?:以后|今后|现在)，?)?(?:我们(?:团队|公司|的?项目)?|(?:这个|本)(?:项目|仓库)|项目|团队)(?:里|中|的?[前后]端)?(?:现在|统一|一直|都|只|一律|不){0,3}(?:使用|采用|用(?!户|了|不|这|那)|改用|基于|[从每].{1,16}(?:发版|发布|部署))/],
    stackInChinese: ['我们的数据库是 PostgreSQL',
      /^我们的(?:(?:数据库|[前后]端|技术栈|框架|主分支)(?:用的)?是|[^，。]{1,8}(?:部署在|托管在|基于))/],
    constraintInChinese: ['项目必须兼容 IE11',
      /^(?:这个项目|[^，。我你这]{1,14})(?:必须(?:兼容|支持)|一律|统一使?用)/],
  },
};
