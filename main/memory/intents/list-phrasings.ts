import { anyOf, pattern } from '../text/patterns.ts';
import { MAX_REQUEST_LENGTH, THIS_PROJECT, tidy, withoutClosing, withoutLeadIn } from './courtesies.ts';
import type { Intent } from './types.ts';

const KEPT = anyOf('remembered|memori[sz]ed|saved|stored|noted');
const YOU_REMEMBER = anyOf(
  'you (?:currently |still |already )?(?:remember|recall)',
  `you(?:'ve| have)? ${KEPT}(?: (?:in|to) (?:your )?memory)?`,
  "you(?:'ve got| have) in (?:your )?memory",
  "I(?:'ve| have)? (?:asked|told) you to remember",
);
const MEMORIES = anyOf(
  '(?:(?:all|of|your|my|the|our|saved|stored|current|project) ){0,4}memories',
  '(?:your (?:project |saved )?|(?:the )?(?:project|saved) )memory',
  'memory(?=$)',
);
const SHOW = anyOf(
  '(?:show|tell|give|remind)(?: me)?|list(?: out)?|display|print|dump|view|(?:let me|can I) see',
);

const ENGLISH = anyOf(
  // "what do you remember"
  '(?:what(?: all| else| exactly)?|(?:what|which) (?:things|facts)) (?:do|can) (?:you|u) (?:currently |still |actually )?(?:remember|recall)',
  // "what have you saved"
  `what(?: all| else| facts)? (?:(?:have you(?: got)?|do you have) ${KEPT}(?: (?:in|to) (?:your )?memory)?|did you (?:remember|memori[sz]e))`,
  // "what have you learned about me"
  `what have you learn(?:ed|t)(?= about (?:me|${THIS_PROJECT})(?: so far)?$)`,
  // "what did I ask you to remember"
  'what (?:have I (?:asked|told)|did I (?:ask|tell)) you to remember',
  // "what's in your memory"
  "what(?:'s| is|s| do you (?:currently )?have| have you got)(?: saved| stored)? in (?:your |(?:the )?project(?:'s)? |(?=memory$))memory",
  // "what memories do you have"
  `(?:what|which) memories (?:do you have|have you(?: got)?|are(?: there)?)(?: ${KEPT})?|do you have any memories|what are your memories`,
  // "what do you know about me"
  'what do you know(?= about me$|.* from memory$)|do you remember anything',
  // "tell me everything you remember"
  `${SHOW} (?:what|everything|all|(?:all )?the (?:things|facts))(?: that)? ${YOU_REMEMBER}`,
  // "list your memories"
  `${SHOW} (?:a list of )?${MEMORIES}`,
  // "show me what's in memory"
  `${SHOW} what(?:'s| is) in (?:your )?memory`,
);
const ENGLISH_LIST = pattern`^${ENGLISH}(?: so far| right now| now)?(?: (?:about|regarding|on|of|for|in) (?<topic>[^,.?!;]{1,80}?))?(?: so far| from memory)?$`;

const CHINESE_TOPIC = '(?:(?:关于|对于?|有关)(?<topic>[^，,？?]{1,30}?)的?[，, ]?)?';
const CHINESE_MEMORIES = '(?:你的?|所有的?|全部的?|已?保存的|当前的?|这个|项目的?){0,3}记忆(?:列表|内容)?';
const CHINESE_LISTS = [
  // "关于部署你记得什么"
  pattern`^${CHINESE_TOPIC}你?(?:现在|目前|都|还|已经){0,2}(?:记得|记住了?|记下了?|记了|记着)些?(?:什么|啥|哪些)(?:东西|内容|事情?|信息)?了?$`,
  // "记住了哪些关于测试的内容"
  pattern`^(?:都|还)?(?:记得|记住了)(?:哪些|什么)?关于(?<topic>[^，,？?]{1,30}?)的?(?:什么|哪些)?(?:内容|事情?|信息)?$`,
  // "列出所有记忆"
  pattern`^(?:列出|列一下|显示|展示|查看|看看|看一?下)(?:一下)?${CHINESE_TOPIC}(?:${CHINESE_MEMORIES}|你都?记[住得下了]了?些?(?:的(?:所有|全部)?(?:内容|东西|事情?)|什么|啥|哪些))$`,
  // "有哪些记忆"
  pattern`^(?:(?:现在|都){0,2}有(?:哪些|什么)记忆|把你?记[住得下]的(?:东西|内容)?都?列出来|的?记忆里都?有(?:什么|哪些|啥)(?:内容)?)$`,
];

const EVERYTHING = pattern`^(?:${THIS_PROJECT}|me|us|here|this|我)$`;
/** A topic that only the model can answer: it points at this chat, or goes on to ask for more. */
const THIS_CHAT = pattern`\b(?:conversation|chat|discussion|earlier|last time|yesterday|just|why|and|then|so)\b|^how (?!(?:we|I|our|my|to|the|this)\b)|\s[-–—]\s|刚才`;

export function parseList(message: string): Intent | undefined {
  if (message.length > MAX_REQUEST_LENGTH) return undefined;
  const text = withoutLeadIn(withoutClosing(tidy(message)));
  const match = [ENGLISH_LIST, ...CHINESE_LISTS].map((form) => form.exec(text)).find(Boolean);
  if (!match) return undefined;
  const topic = match.groups?.topic?.trim();
  if (!topic || EVERYTHING.test(topic)) return { kind: 'list' };
  return THIS_CHAT.test(topic) ? undefined : { kind: 'list', topic: topic.replace(/^(?:the|our|my) /i, '') };
}
