import { anyOf, pattern } from '../text/patterns.ts';
import { FINITE_VERB, ONE_OFF } from '../text/phrases.ts';
import { splitRest, typedSentences } from './rest.ts';
import type { Intent } from './types.ts';
import { MAX_REQUEST_LENGTH, THIS_PROJECT, tidy, withoutClosing, withoutLeadIn } from './wording.ts';

const FORGET = anyOf('forget|unlearn|stop remembering');
const ERASE = anyOf('delete|remove|erase|drop|clear|wipe|reset|purge|discard|get rid of');
const CHINESE_FORGET = anyOf('忘掉|忘记|忘了|别再?记着?|不[要用]再?记[住着]?');
const CHINESE_ERASE = anyOf('删除|删掉|删了|清除|清空|清掉|去掉|移除|重置');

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
const EVERYTHING = [
  pattern`^${FORGET} (?:absolutely )?${ALL}(?: personal)?(?: (?:about|for|in|of|on) ${THIS_PROJECT}| so far)?$`,
  pattern`^${ERASE} (?=.*(?:memor|remember))${ALL}(?: (?:about|for|in|of|on) ${THIS_PROJECT})?$`,
  pattern`^(?:${CHINESE_FORGET}|${CHINESE_ERASE})${CHINESE_ALL}$`,
  pattern`^${CHINESE_FORGET}(?:关于)?(?:${THIS_PROJECT}的)?(?:一切|所有|全部)的?(?:内容|东西|事情?)?$`,
  pattern`^(?:把?(?:${CHINESE_ALL}|一切|所有|全部)(?:全部|全|都){0,2}${CHINESE_FORGET}|把${CHINESE_ALL}(?:全部|全|都){0,2}${CHINESE_ERASE})$`,
];

/** After "forget that", these show that it points at the chat. */
const POINTER = anyOf('(?:and|for|last|whole|first|other|approach|idea|part|one|now|then|just)\\b');

/** These name a memory in so many words. */
const EXPLICIT = [
  pattern`^${FORGET} (?:about )?(?:${WHAT_I_SAID}|everything|anything) ${ABOUT} (?<phrase>.+)$`,
  pattern`^${FORGET} (?:about )?(?:the|that|your|my|any|all) (?:saved |old )?${KIND_OF_MEMORY} ${ABOUT} (?<phrase>.+)$`,
  pattern`^${FORGET} (?:about )?(?:the|that|my|our) (?<phrase>[^,]+) (?:one|memory|fact|note|rule|preference)$`,
  pattern`^${FORGET} (?:that )?I (?:ever )?(?:said|told you|mentioned)(?: that| to)? (?<phrase>.+)$`,
  pattern`^${FORGET}(?: that|:) (?<phrase>(?:I|we|our|my|the)\b.+|[^,]+ ${FINITE_VERB}.+|(?!${POINTER})(?:[^,\s]+ ){3}[^,]+)$`,
  pattern`^${FORGET} (?<phrase>["“][^"”]+["”])$`,
  pattern`^${FORGET} (?:where|which|who) (?<phrase>[^,]+)$`,
  pattern`^${ERASE} (?:(?:the|that|your|my|any|all) ){0,2}(?:(?:saved |stored )?memor(?:y|ies)|(?:saved|stored) (?:fact|note)) (?!of |for |on |that (?:is|was|gets)\b)${ABOUT} (?<phrase>.+)$`,
  pattern`^${ERASE} (?:your memory (?:of|on)|the fact that|what you (?:remember(?:ed)?|know|saved) about) (?<phrase>.+?)(?: from (?:your )?memory)?$`,
  pattern`^(?:${ERASE}|scratch) (?:what I told you|your note) about (?<phrase>.+)$`,
  pattern`^(?:${ERASE}|${FORGET}) (?<phrase>.+) from (?:(?:your|(?:the )?project) memory|(?:your |the |my )?memories)$`,
  pattern`^${ERASE} (?<phrase>(?:${WHAT_I_SAID}|the (?:\S+ ){0,4}(?:fact|note|rule|preference|one))\b.*) from memory$`,
  pattern`^(?:delete|erase|remove) the (?!shared|unused|allocated|extra|old|cached?|gpu|virtual|in\b)(?<phrase>(?:\S+ ){1,3})memory$`,
  pattern`^(?:(?:you )?(?:don't|do not)(?: need to| have to)?|need to) remember (?:that )?(?<phrase>.+) any ?more$`,
  pattern`^${CHINESE_FORGET}[：:]? ?(?<phrase>(?:我(?:之前|刚才|以前)?(?:说|讲|提|告诉你)|关于|有关).+|.+(?:那条|这条|记忆))$`,
  pattern`^${CHINESE_ERASE}(?<phrase>.+记忆|记忆[里中：:].+)$`,
  pattern`^把(?<phrase>.+?)(?:从记忆[里中]${CHINESE_ERASE}|(?<=记忆)${CHINESE_ERASE}|给?(?:忘掉|忘了|忘记))了?$`,
  pattern`^从记忆[里中]${CHINESE_ERASE}(?<phrase>.+)$`,
  pattern`^(?<phrase>[^，,]+那条(?:记忆)?)[，,]?(?:可以|请)?(?:忘掉|忘了|不用记了?)了?$`,
];

/** These may as well mean "leave that aside", so they count only as the whole message. */
const BARE = [
  pattern`^${FORGET} (?:about )?(?<phrase>[^,;:]+)$`,
  pattern`^(?:忘掉|不[要用]再?记[住着])[：:]? ?(?<phrase>[^，,；]+)$`,
];
const NOT_A_MEMORY = [
  pattern`${ONE_OFF}|\b(?:is|are|was|does|should|has)(?:n't)?\b|\b(?:and|just|but|instead|then|throws|fails|broken)\b|\s[-–—]\s`,
  pattern`^(?:I|you|it|that|this|these|those|me|them|him|her|all|everything|what|how|to|(?:my )?password)\b|^\w+ing\b`,
  pattern`\b(?:above|previous|prior|last|earlier|instructions?|approach|idea|plan|attempt|question|request|button|link|page)\b`,
  /^(?:它|这|那|刚才|之前|上面|前面|密码)/,
];
const POINTS_AT_THE_CHAT = pattern`^(?:it|that|this|anything|(?:last|previous|first|second|other)(?: \w+)?|话|)$`;

const FILLER = [
  pattern`^(?:${WHAT_I_SAID}|(?:the|that) ${KIND_OF_MEMORY}) ${ABOUT} `,
  pattern`^(?:about |that )?(?:(?:the|my|our|using|how|me) ){0,2}`,
  pattern` (?:${KIND_OF_MEMORY}|earlier|before|any ?more)$`,
  /^(?:记忆[里中：:]的?)?(?:我(?:之前|刚才|以前)?(?:说|讲|提到?|告诉你)过?的?)?(?:那条)?(?:关于|有关)? ?/,
  / ?(?:相关)?的?(?:(?:那|这)一?[条个件])?(?:记忆|事情?|内容|规则|说法|了)?$/,
  /^["'“‘「]|["'”’」]$/g,
];

function withoutFiller(phrase: string): string {
  return FILLER.reduce((text, filler) => text.replace(filler, ''), phrase).trim();
}

function phraseOf(forms: RegExp[], text: string): string | undefined {
  return forms.map((form) => form.exec(text)?.groups?.phrase).find(Boolean);
}

function forgetEverything(text: string): Intent {
  return {
    kind: 'forget-everything',
    scope: /personal|global|个人|全局/i.test(text) ? 'personal' : 'project',
  };
}

const ANY_VERB = pattern`${FORGET}|${ERASE}|${CHINESE_FORGET}|${CHINESE_ERASE}`;
/** A reason or a replacement after the phrase would keep it from matching. */
const AFTERTHOUGHT = pattern`(?:[,;]| [-–—]| and| because| since) (?=(?:it|that|we|I|they|just|use|please|let's|now)\b)|[，；]`;
const ONLY_A_REASON = pattern`^(?:(?:it|that)(?:'s| is| was) (?:wrong|outdated|obsolete|old|out of date|no longer|not true)|thanks|thank you|please|谢谢|已经|过时|不对)`;

export function parseForget(message: string): Intent | undefined {
  const [first] = typedSentences(message.slice(0, MAX_REQUEST_LENGTH + 1));
  if (first?.start !== 0 || first.text.length > MAX_REQUEST_LENGTH) return undefined;
  const whole = withoutLeadIn(withoutClosing(tidy(first.text)));
  const later = message.slice(first.text.length).trim();
  const alone = later === '' || ONLY_A_REASON.test(later);
  if (EVERYTHING.some((form) => form.test(whole))) {
    const setsAside =
      /\b(?:what|thing|just)\b.*\b(?:said|wrote|mentioned)\b|\bjust said|earlier$|before$/i.test(whole);
    return alone && !setsAside ? forgetEverything(whole) : undefined;
  }

  const { head, rest: sameSentence } = splitAfterthought(first.text);
  // Alone, 忘记 is as often "I forgot". After a please it can only be a request.
  const request = withoutLeadIn(withoutClosing(tidy(head)).replace(/(?<=请|帮我)忘记/, '忘掉'));
  const explicit = phraseOf(EXPLICIT, request);
  const rest = [sameSentence, later].filter((part) => part && !ONLY_A_REASON.test(part)).join(' ');
  const bare = rest ? undefined : phraseOf(BARE, request);
  if (
    explicit ? /\b(?:for now|for the moment|for a (?:moment|second))\b|暂时/i.test(whole) : !namesMemory(bare)
  ) {
    return undefined;
  }
  const phrase = withoutFiller(explicit ?? bare ?? '');
  if (POINTS_AT_THE_CHAT.test(phrase)) return undefined;
  return rest ? { kind: 'forget', phrase, rest } : { kind: 'forget', phrase };
}

function namesMemory(phrase: string | undefined): boolean {
  return phrase !== undefined && !NOT_A_MEMORY.some((sign) => sign.test(phrase));
}

function splitAfterthought(sentence: string): ReturnType<typeof splitRest> {
  const verbAt = sentence.search(ANY_VERB);
  const joint = verbAt < 0 ? null : AFTERTHOUGHT.exec(sentence.slice(verbAt));
  if (!joint) return splitRest(sentence);
  const at = verbAt + joint.index;
  return { head: sentence.slice(0, at), rest: sentence.slice(at + joint[0].length) };
}

export function parseForgetCommand(argument: string): Intent {
  if (argument.length > MAX_REQUEST_LENGTH) return { kind: 'forget', phrase: argument };
  const text = withoutClosing(tidy(argument));
  const everything =
    /^(?:--)?all(?: (?:--)?personal)?$/i.test(text) ||
    EVERYTHING.some((form) => form.test(`forget ${text}`) || form.test(`忘掉${text}`));
  return everything ? forgetEverything(text) : { kind: 'forget', phrase: withoutFiller(text) || text };
}
