import { pattern } from '../../text/patterns.ts';
import { FROM_NOW_ON, ONE_OFF } from '../../text/phrases.ts';

const QUESTION = pattern`[?？]\W*$|[吗呢么][。！]?$|哪|是不是|要不要|怎么|为什么|, right\W*$`;
const HEDGE = pattern`\b(?:maybe|perhaps|probably|might|may(?= (?:want|need|split|move|switch|add|use|have|be))|could|not sure|I (?:think|guess|wonder|suppose)|supposedly|apparently|hypothetically|in theory|kidding|lol|jk|used to)\b|也许|可能|好像|大概|不确定`;
const HEARSAY = pattern`\b(?:said|says|thinks?|claims?|suggest(?:s|ed)|told (?:me|us)|according to)\b(?<!\b(?:I said|(?:I|you) think))|听说|据说|(?:[他她]们?|有人|同事)说|觉得`;
/** An account of what some code does, step by step. */
const NARRATION = pattern`^we\b.*\b(?:and then|then we|the (?:result|value|response|variable|output))\b`;
const COMPLAINT = pattern`\b(?:but|and|yet) (?:it|now|they|this|that|the \w+)\b.{0,30}\b(?:fail|crash|break|broke|throw|hang|doesn't|isn't|won't|keeps)|\b(?:is|are) (?:down|broken|failing|wrong|red|missing)\b|\bthe wrong\b|报错|失败|打不开|崩溃`;
const UNFINISHED = pattern`[:：]$|^\S*[{};]|[{};]$`;
const FOR_THE_TASK = pattern`${ONE_OFF}|\b(?:in (?:here|there)|tomorrow|yesterday|this week|in (?:an hour|\w+ minutes))\b|明天|昨天|\bline \d|\b(?:for|on|in) this (?!project|repo|codebase|team|machine|app\b|company)`;

/** Out of its chat, "always do that" or "I prefer the second one" says nothing. */
const POINTS_ELSEWHERE = [
  pattern`^(?:${FROM_NOW_ON},? )?(?:(?:I|we|you|please|always|never|don't|ever|to|just|want|need|like|I'd|make sure|ensure|that|consistently) )*(?:\w+ )(?:it|that|this|them|these|those)\b(?<![^s]s that(?= \w+ \w))(?! (?:project|repo|codebase|you|every|all|the|an?)\b)`,
  pattern`\b(?:the (?:first|second|third|last|other|former|latter|old|new|previous) (?:one|option|version|approach|way)|the (?:former|latter)|option \w\b|your (?:version|approach|suggestion|idea)|like (?:this|that)\W*$|(?:this|that) way)`,
  /这样|那样|这么|第[一二三][个种]|这种/,
];

/** Whether a sentence with the shape of a lasting fact is something else after all. */
export function isDoubtful(sentence: string): boolean {
  const words = sentence.replace(/`[^`]*`|https?:\/\/\S*[^\s?]/g, 'code').replace(/from today/i, 'from now');
  return [QUESTION, HEDGE, HEARSAY, NARRATION, COMPLAINT, UNFINISHED, FOR_THE_TASK, ...POINTS_ELSEWHERE].some(
    (sign) => sign.test(words),
  );
}
