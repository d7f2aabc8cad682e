// Sentences that start with "remember" and ask for no memory.
import { anyOf, pattern } from '../../text/patterns.ts';
import { FINITE_VERB } from '../../text/phrases.ts';
import { FOR_THE_TASK, STANDING } from '../clauses.ts';

/** What joins "remember" to the words after it. */
export type Link = 'colon' | 'that' | 'to' | 'comma' | 'none';

interface Request {
  link: Link;
  /** The request itself says that it holds for good: "always remember …". */
  lasting: boolean;
  /** The verb is as often a nudge about the task at hand: "别忘了…". */
  reminder: boolean;
  /** Put as a question: "can you remember …?" */
  asking: boolean;
}

/** "remember to use uv instead of pip" */
const HABIT = pattern`^(?:not |never )?to (?:use|prefer|avoid|reply|answer|respond|call me)\b|\b(?:instead of|rather than)\b`;

const PAST_EVENT =
  'bug|time|issue|error|problem|thing|day|test|function|script|fix|outage|crash|conversation';
/** "remember that bug we fixed last week" */
const REMINISCES = pattern`^${anyOf(
  `(?:the |this )?(?:\\w+ ){0,2}(?:${PAST_EVENT}) (?:(?:that )?(?:we|you|I) (?:\\w+ed|had|saw|wrote|hit|found|did|made|were)|from (?:last|yesterday|earlier|before)|when|where)\\b`,
  '(?:time|day) (?:the|we|you|I|it|our)\\b',
)}`;
/** "remember how we handled pagination" */
const ASKS_TO_RECALL = pattern`^(?:(?:last|yesterday|earlier|back)\b|(?:when|if)\b(?! \w+ing\b[^,]{0,60}, |[^,]{1,80}, (?:please )?(?:always|never|use|run|don't))|(?:how|what|why|where|who|which|whether|anything|me|us|about)\b)`;
/** "Remember password option is broken" */
const NAMES_A_FEATURE = pattern`^(?:(?:my |this )?(?:password|device|login|choice|token)s? )?(?:is|isn't|does|doesn't|should|fails|throws|returns|checkbox|button|option|toggle|feature|function|method|command|tool|flag|endpoint|cookie|and forget)\b|^(?!(?:the|our|my|we|I) )\w+ (?:setting|checkbox|toggle|option)\b`;
/** "remember selected filters across reloads" */
const ORDERS_A_FEATURE = pattern`\b(?:across|between|after|on) (?:\w+ )?(?:sessions|reloads?|restarts?|visits|loads|refresh|launches)\b|\b(?:local|session) ?storage\b|\bin (?:a cookie|the url)\b|^(?:selected|chosen|scroll|recent)\b`;

/** "remember we squash every PR" */
const HAS_SUBJECT = pattern`^(?:when|I|we|you|it's|there|always|never|no|don't|do not|use|only)\b`;
/** "remember the gateway strips trailing slashes" */
const STATES = pattern`^(?:(?!\b(?:when|so|after|before|while|that|which|they|user)\b).)*?${FINITE_VERB}|[:=]|^(?:the|our|my) (?!user|last|current|selected|previous)(?:[\w-]+ ){1,3}\w+[^su']s (?!(?:of|in|for|from|to|on|when|across|between|and|we|I|you|that|so)\b)\w`;
/** "remember the scroll position" */
const NAMES_A_THING = pattern`^(?:the|this|that|these|those|an?|my|our|your|their|users?|it|all|everything)\b`;

/** "记住密码功能不生效" */
const CHINESE_LOOK_ALIKE =
  /^(?:了|的|[吗么]|我(?:$|的?(?:功能|选项|按钮|复选框)|[”"这]|勾)|(?:密码|账号|用户名?|登录|上次|滚动)(?!.{0,8}(?:是|必须|一律|要|用|不能|不许|只|可能|会))|功能|这个(?!项目|仓库)|那个|那次|之前|什么|哪)|(?:不生效|没反应|不起作用|失效了?|报错了?|怎么实现)[。！]?$/;
/** "别忘了我们还要支持 IE11" */
const CHINESE_STATEMENT = /我们|项目|团队|是|在|只|不能|必须/;

/** Whether the sentence after "remember" is a fact, and not a question, a bug report or a nudge about the task. */
export function isFactToKeep(sentence: string, { link, lasting, reminder, asking }: Request): boolean {
  if (!/[\p{L}\p{N}]/u.test(sentence) && !sentence.startsWith('```')) return false;
  if (link === 'colon') return true;
  if (link === 'to' || reminder) {
    const statement =
      reminder && CHINESE_STATEMENT.test(sentence) && !/^(?:把|在|我们?(?:之前|上次))/.test(sentence);
    const standing = lasting || statement || STANDING.test(sentence) || HABIT.test(sentence);
    return standing && !FOR_THE_TASK.test(sentence);
  }
  if (/^[^ -~]/.test(sentence))
    return sentence.length >= 3 && (link === 'comma' || !CHINESE_LOOK_ALIKE.test(sentence));
  if (!/\S\s+\S|[^ -~]/.test(sentence) || REMINISCES.test(sentence)) return false;
  if (link === 'that')
    return !/^(?:[,.;!]|and\b|for (?:later|next|the future|me)\b[^,]{0,12}$)/i.test(sentence);
  if (link === 'comma') return !FOR_THE_TASK.test(sentence);

  if (ASKS_TO_RECALL.test(sentence) || NAMES_A_FEATURE.test(sentence)) return false;
  if (HAS_SUBJECT.test(sentence) || STATES.test(sentence)) return true;
  const clause = sentence.split(/\s+/).length >= 3 || /[^ -~]/.test(sentence);
  return clause && !asking && !NAMES_A_THING.test(sentence) && !ORDERS_A_FEATURE.test(sentence);
}
