import { type Named, pattern } from '../../text/patterns.ts';
import { FROM_NOW_ON, ONE_OFF } from '../../text/phrases.ts';

/** Signs that a sentence with the form of a lasting fact is something else, each with an example. */
// biome-ignore format: each name stays beside its example
export const DOUBTS: Named = {
  question: ['We use pnpm?', pattern`[?？]\W*$|[吗呢么][。！]?$|哪|是不是|要不要|怎么|为什么|, right\W*$`],
  hedge: ['We use Redis, I think',
    pattern`\b(?:maybe|perhaps|probably|might|could|not sure|I (?:think|guess|wonder)|suppose|lol|used to)\b|也许|可能|好像|大概|不确定`],
  hearsay: ['Never use enums, the blog said',
    pattern`\b(?:said|says|thinks?|claims?|suggest(?:s|ed)|according to)\b(?<!\b(?:I said|you think))|听说|据说|(?:[他她]们?|有人|同事)说|觉得`],
  narration: ['We store the result and then return it',
    pattern`^we\b.*\b(?:and then|then we|the (?:result|value|response|variable|output))\b`],
  complaint: ['We use lodash but it fails',
    pattern`\b(?:but|and|yet) (?:it|now|they|this|that|the \w+)\b.{0,30}\b(?:fail|crash|break|broke|throw|hang|doesn'?t|isn'?t|won'?t|keeps)|\b(?:is|are) (?:down|broken|failing|wrong|missing)\b|报错|失败|崩溃`],
  unfinished: ['Always run these:', pattern`[:：]$|^\S*[{};]|[{};]$`],
  forTheTask: ['Never retry in this function',
    pattern`${ONE_OFF}|\b(?:in (?:here|there)|tomorrow|yesterday|this week|in \w+ minutes)\b|明天|昨天|\bline \d|\b(?:for|on|in) this (?!project|repo|codebase|team|machine|app\b|company)`],
  pronoun: ['Always do that',
    pattern`^(?:${FROM_NOW_ON},? )?(?:(?:I|we|you|please|always|never|don'?t|ever|to|just|want|make sure) )*\w+ (?:it|that|this|them|these|those)\b(?<![^s]s that(?= \w+ \w))(?! (?:project|repo|codebase|you|every|all|the|an?)\b)`],
  choice: ['I prefer option B',
    pattern`\b(?:(?:one|version|approach) (?:better|more)|option \w\b|your (?:version|approach|idea)|like (?:this|that)\W*$|(?:this|that) way)|这样|那样|这么|第[一二三][个种]|这种`],
};

export function isDoubtful(sentence: string): boolean {
  const words = sentence.replace(/`[^`]*`|https?:\/\/\S*[^\s?]/g, 'code').replace(/from today/i, 'from now');
  return Object.values(DOUBTS).some(([, sign]) => sign.test(words));
}
