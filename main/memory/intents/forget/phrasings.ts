// The ways to ask for something to be forgotten. Each is matched after the request's lead-in is taken off.
import { anyOf, pattern } from '../../text/patterns.ts';
import { FINITE_VERB, ONE_OFF } from '../../text/phrases.ts';
import { THIS_PROJECT } from '../courtesies.ts';

const FORGET = anyOf('forget|unlearn|stop remembering');
const ERASE = anyOf('delete|remove|erase|drop|clear|wipe|reset|purge|discard|get rid of');
const CHINESE_FORGET = anyOf('忘掉|忘记|忘了|别再?记着?|不[要用]再?记[住着]?');
const CHINESE_ERASE = anyOf('删除|删掉|删了|清除|清空|清掉|去掉|移除|重置');
export const ANY_VERB = pattern`${FORGET}|${ERASE}|${CHINESE_FORGET}|${CHINESE_ERASE}`;

const ABOUT = anyOf('about|regarding|concerning|on|of|for|re|that says|saying(?: that)?|that');
const WHAT_I_SAID = anyOf(
  "(?:what(?:ever)?|everything|anything|all|the thing)(?: that)? (?:I|we)(?:'ve| have)? (?:just )?(?:said|told you|mentioned|wrote)(?: earlier| before| yesterday)?",
  `(?:what(?:ever)?|everything|anything|all)(?: that)? you(?:'ve| have)? (?:know|remember(?:ed)?|saved|stored|learn(?:ed|t))`,
);
const KIND_OF_MEMORY = anyOf('one|memory|memories|fact|note|rule|preference|entry|thing|bit|part|stuff');

const ALL = anyOf(
  `everything|it all|all(?: of it)?|${WHAT_I_SAID}`,
  "(?:(?:all|of|your|my|the|our|this|whole|entire|saved|stored|project|project's|personal|global) ){0,5}(?:memory|memories)",
  '(?:(?:all|of|my) ){0,3}personal (?:facts|preferences)',
);
const CHINESE_ALL = `(?:(?:所有|全部|你|我|个人|全局|关于|${THIS_PROJECT})的?){0,4}记忆`;

export const EVERYTHING = {
  /** "forget everything you know about this project" */
  forgetAll: pattern`^${FORGET} (?:absolutely )?${ALL}(?: personal)?(?: (?:about|for|in|of|on) ${THIS_PROJECT}| so far)?$`,
  /** "clear your memory" */
  clearMemory: pattern`^${ERASE} (?=.*(?:memor|remember))${ALL}(?: (?:about|for|in|of|on) ${THIS_PROJECT})?$`,
  /** "清空所有记忆" */
  chineseClearMemory: pattern`^(?:${CHINESE_FORGET}|${CHINESE_ERASE})${CHINESE_ALL}$`,
  /** "忘掉一切" */
  chineseForgetAll: pattern`^${CHINESE_FORGET}(?:关于)?(?:${THIS_PROJECT}的)?(?:一切|所有|全部)的?(?:内容|东西|事情?)?$`,
  /** "把所有记忆都删掉" */
  chineseObjectFirst: pattern`^(?:把?(?:${CHINESE_ALL}|一切|所有|全部)(?:全部|全|都){0,2}${CHINESE_FORGET}|把${CHINESE_ALL}(?:全部|全|都){0,2}${CHINESE_ERASE})$`,
};

/** After "forget that", these show that it points at the chat. */
const POINTER = anyOf('(?:and|for|last|whole|first|other|approach|idea|part|one|now|then|just)\\b');

/** These plainly mean a memory. */
export const NAMES_A_MEMORY = {
  /** "forget what I said about caching" */
  whatISaid: pattern`^${FORGET} (?:about )?(?:${WHAT_I_SAID}|everything|anything) ${ABOUT} (?<phrase>.+)$`,
  /** "forget the note about Friday deploys" */
  theNoteAbout: pattern`^${FORGET} (?:about )?(?:the|that|your|my|any|all) (?:saved |old )?(?!bit|part|stuff)${KIND_OF_MEMORY} ${ABOUT} (?<phrase>.+)$`,
  /** "forget the VPN one" */
  theNamedOne: pattern`^${FORGET} (?:about )?(?:the|that|my|our) (?<phrase>[^,]+) (?:one|memory|fact|note|rule|preference)$`,
  /** "forget that I said we use yarn" */
  thatISaid: pattern`^${FORGET} (?:that )?I (?:ever )?(?:said|told you|mentioned)(?: that| to)? (?<phrase>.+)$`,
  /** "forget that we deploy from staging" */
  aStatement: pattern`^${FORGET}(?: that|:) (?<phrase>(?:I|we|our|my|the)\b.+|[^,]+ ${FINITE_VERB}.+|(?!${POINTER})(?:[^,\s]+ ){3}[^,]+)$`,
  /** 'forget "We deploy from staging"' */
  aQuotation: pattern`^${FORGET} (?<phrase>["“][^"”]+["”])$`,
  /** "forget where the design specs live" */
  whereOrWho: pattern`^${FORGET} (?:where|which|who) (?<phrase>[^,]+)$`,
  /** "delete the memory about the proxy" */
  deleteMemoryAbout: pattern`^${ERASE} (?:(?:the|that|your|my|any|all) ){0,2}(?:(?:saved |stored )?memor(?:y|ies)|(?:saved|stored) (?:fact|note)) (?!of |for |on |that (?:is|was|gets)\b)${ABOUT} (?<phrase>.+)$`,
  /** "erase what you know about the wiki" */
  deleteWhatYouKnow: pattern`^${ERASE} (?:your memory (?:of|on)|the fact that|what you (?:remember(?:ed)?|know|saved) about) (?<phrase>.+?)(?: from (?:your )?memory)?$`,
  /** "scratch what I told you about the API" */
  scratchWhatISaid: pattern`^(?:${ERASE}|scratch) (?:what I told you|your note) about (?<phrase>.+)$`,
  /** "drop the Safari rule from your memory" */
  fromYourMemory: pattern`^(?:${ERASE}|${FORGET}) (?<phrase>.+) from (?:(?:your|(?:the )?project) memory|(?:your |the |my )?memories)$`,
  /** "remove the Safari rule from memory". Without "rule" it could be about RAM. */
  ruleFromMemory: pattern`^${ERASE} (?<phrase>(?:${WHAT_I_SAID}|the (?:\S+ ){0,4}(?:fact|note|rule|preference|one))\b.*) from memory$`,
  /** "delete the staging memory" */
  deleteNamedMemory: pattern`^(?:delete|erase|remove) the (?!shared|unused|allocated|extra|old|cached?|gpu|virtual|in\b)(?<phrase>(?:\S+ ){1,3})memory$`,
  /** "you don't need to remember the port any more" */
  noNeedToRemember: pattern`^(?:(?:you )?(?:don't|do not)(?: need to| have to)?|need to) remember (?:that )?(?<phrase>.+) any ?more$`,
  /** "忘掉提交信息那条" */
  chineseWhatISaid: pattern`^${CHINESE_FORGET}[：:]? ?(?<phrase>(?:我(?:之前|刚才|以前)?(?:说|讲|提|告诉你)|关于|有关).+|.+(?:那条|这条|记忆))$`,
  /** "删除关于代理的记忆" */
  chineseDeleteMemory: pattern`^${CHINESE_ERASE}(?<phrase>.+记忆|记忆[里中：:].+)$`,
  /** "把关于测试的记忆删掉" */
  chineseObjectFirst: pattern`^把(?<phrase>.+?)(?:从记忆[里中]${CHINESE_ERASE}|(?<=记忆)${CHINESE_ERASE}|(?<=记忆|那条|这条)给?(?:忘掉|忘了|忘记))了?$`,
  /** "从记忆里删除代理" */
  chineseFromMemory: pattern`^从记忆[里中]${CHINESE_ERASE}(?<phrase>.+)$`,
  /** "代理那条可以忘掉了" */
  chineseTopicFirst: pattern`^(?<phrase>[^，,]+那条(?:记忆)?)[，,]?(?:可以|请)?(?:忘掉|忘了|不用记了?)了?$`,
  /** "stop remembering my editor", "不用再记着周五不发版" */
  stopRemembering: pattern`^(?:(?:unlearn|stop remembering) |不[要用]再?记[住着][：:]? ?)(?<phrase>[^,;，；]+)$`,
  /** "forget we use Biome" */
  whatWeDo: pattern`^${FORGET} (?<phrase>we [^,;]+)$`,
};

/** These may as well mean "set that aside". */
export const MAY_NAME_A_MEMORY = {
  /** "forget the migrations", "forget about the VPN" */
  english: pattern`^${FORGET} (?:about )?(?<phrase>[^,;:]+)$`,
  /** "忘掉部署分支" */
  chinese: pattern`^忘掉[：:]? ?(?<phrase>[^，,；]+)$`,
  /** "把部署分支忘了" */
  chineseObjectFirst: pattern`^把(?<phrase>.+?)给?(?:忘掉|忘了|忘记)了?$`,
};

/** Signs that such a phrase is no memory at all. */
export const NOT_A_MEMORY = {
  /** "forget the tests for now" */
  forThisTask: pattern`${ONE_OFF}`,
  /** "forget password link is broken", "forget the VPN and just run it" */
  saysMore: pattern`\b(?:is|are|was|does|should|has)(?:n't)?\b|\b(?:and|just|but|instead|then|throws|fails|broken)\b|\s[-–—]\s`,
  /** "forget it", "forget trying" */
  namesNothing: pattern`^(?:I|you|it|that|this|these|those|me|them|him|her|all|everything|what|how|to|(?:my )?password)\b|^\w+ing\b|^(?:它|这|那|密码)`,
  /** "forget the previous approach" */
  inThisChat: pattern`\b(?:above|previous|prior|last|earlier|instructions?|approach|idea|plan|attempt|question|request|button|link|page)\b|^(?:刚才|之前|上面|前面)`,
};

/** What is left of "forget the last one". */
export const POINTS_AT_THE_CHAT = pattern`^(?:it|that|this|anything|(?:last|previous|first|second|other)(?: \w+)?|话|)$`;

/** "forget that", "don't remember that", "忘掉刚才那条" */
export const TAKES_BACK = pattern`^(?:(?:wait|never ?mind|nah|sorry|oops|no|actually|算了)[,，.!]? ?){0,3}(?:please )?${anyOf(
  `(?:${FORGET}|scratch|(?:don't|do not) (?:remember|save)) (?:about )?(?:it|(?:that|this|th(?:e|at) last)(?: ${KIND_OF_MEMORY})?|what I just (?:said|told you))`,
  `${ERASE} (?:that|this|the last) memory`,
  `${CHINESE_FORGET}(?:它|(?:刚才)?[这那][条个]|刚才说的)`,
)}$`;

/** Taken off a phrase in this order, to leave the words that describe the memory. */
export const FILLER = [
  // "what I said about …"
  pattern`^(?:${WHAT_I_SAID}|(?:the|that) ${KIND_OF_MEMORY}) ${ABOUT} `,
  // "about the …"
  pattern`^(?:about |that )?(?:(?:the|my|our|using|how|me) ){0,2}`,
  // "… one"
  pattern` (?:${KIND_OF_MEMORY}|earlier|before|any ?more)$`,
  // "我之前说的…"
  /^(?:记忆[里中：:]的?)?(?:我(?:之前|刚才|以前)?(?:说|讲|提到?|告诉你)过?的?)?(?:那条)?(?:关于|有关)? ?/,
  // "…那条记忆"
  / ?(?:相关)?的?(?:(?:那|这)一?[条个件])?(?:记忆|事情?|内容|规则|说法|了)?$/,
  /^["'“‘「]|["'”’」]$/g,
];
