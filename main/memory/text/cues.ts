/** Wording that tells how a sentence was meant, in English and Chinese. */

const LASTING =
  /\b(?:from now on|going forward|in (?:the )?future|henceforth|always|never|ever|every time|each time|whenever|by default|as a rule|remember|keep in mind|prefer)\b|以后|今后|从现在|总是|永远|每次|一律|默认|记住|习惯/i;

const ONE_OFF =
  /\b(?:(?:just|only) (?:for )?(?:this )?once|this (?:one )?time(?! ?zone| format)|(?:just|only) for this one|as a one-off|for the time being|for now|right now|for the moment|for today|today only|temporarily|(?:in|for) this (?:one )?(?:change|commit|pr|pull request|task|chat|session|run|reply|answer|message))\b|这一?次|本次|暂时|临时(?!文件|目录|表|变量)|先不|先别|先跳过|今天先|今回だけ|이번만/i;

const UNSURE =
  /\b(?:not sure|unsure|maybe|perhaps|what if|suppose|hypothetically|i wonder|(?:thinks|suggests|claims|argues) (?:that )?(?:we|i|you)|(?:have not|haven['’]t) decided)\b|不确定|也许|或许|假如|假设/i;

/** A world that the user only imagines. */
const IMAGINED = /^if (?:we|i) (?:\w+ed|were|had|went)\b.{0,200}\bwould\b/i;

/** 'The README says: "…"', up to the closing quotation mark or the next blank line. After "Here is the email:", all the rest. */
const CITATION =
  /\b(?:readme|file|page|site|comment|article|post|output|log|email)(?:\.md)? (?:says|said|reads)(?:[:,]? ["“][^"”]*|:\s*(?:.+\n?)+)|\b(?:here(?:['’]?s| is)|this is|read|summari[sz]e) (?:the|an?|this|their) (?:\w+ )?(?:readme|web ?page|article|post|e-?mail)\b[^\n:]{0,40}:[ \t]*\n[\s\S]*/gi;

const TASK =
  /^(?:(?:please|now|then|also),? )*(?:rename|fix|summari[sz]e|convert|implement|refactor|investigate|debug|revert|translate)\b/i;

/** With these it is a rule ("Fix lint before a commit") or a statement ("Debug logs are in Loki"). */
const GENERAL =
  /\b(?:when|before|after|every|each|any|only|first|instead|unless|is|are|must|should|lives?|go(?:es)?)\b/i;

/** Where a statement ends and something else begins, as in "We use pnpm, can you fix the lockfile?" */
const JOINT =
  /[;；]|\s[-–—]\s|[,，]\s?(?=(?:but|so|can you|could you|would you|will you|please|ok|okay|right)\b|但|所以|你能|能不能|请|帮我|好吗)|(?<!^please)\s(?=(?:can|could) (?:you|u)\b)|[,，]\s?(?=(?:why|how|what|where)\b|为什么|怎么)|，(?=[^，]{1,40}[吗呢]？?$)/i;

/** What follows is stated as true, whatever came before: "Can you set up CI, given that we deploy from staging?" */
const PREMISE =
  /\b(?:(?:note|noting|given|(?:keep|keeping|bear|bearing) in mind|(?:tell|told) you) that|worth knowing:|I thought(?= we ))\s|注意[，：]/i;

const POLITE_REQUEST = /^(?:please,? )?(?:can|could|would|will) you\b|^(?:请|能不能|可以|你能)/i;

/** "Could you ask me before you install anything?" asks for a habit. */
const HABIT = /\b(?:ask|tell|warn|check with) me (?:first|before|when)\b/i;

const AGREEMENT =
  /^(?:(?:yes|yeah|yep|yup|sure|ok|okay|correct|right|exactly|absolutely|definitely|agreed|perfect|please do|do that|go ahead|sounds good|that['’]s (?:right|correct|it)|sí|oui|ja|sim)(?!\p{L})|是|对|好|没错|可以|行|嗯|はい|네|да)/iu;

const RESERVATION = /\b(?:but|no|not|don['’]t|never mind|instead)\b|但|不/i;

export const NEGATION =
  /\b(?:no|not|never|cannot|(?:do|does|did|ca|wo|[cw]ould|should|must|is|are|was|were|has|have)nt|nunca|não|nicht|keine?|jamais|avoid\w*|stop\w*|quit|ban(?:ned)?|forbid\w*|dislikes?|hates?|refrain|instead of|rather than)\b|n['’‘´ʼ′＇`]t\b|不|(?<![特分区识级类性个])别(?![人的名])|没|禁止|避免|勿|ない|ません|않/i;

const CHANGE =
  /\b(?:now|instead|any ?more|forget|drop\w*|remov\w*|scrap\w*|cancel\w*|mov(?:ed|ing)|switch\w*|chang\w*|replac\w*|retired|over|done|finished|ended|lifted|gone|wrong|obsolete|outdated|actually)\b|现在|改|换|取消|忘|结束/i;

/** The parts of a sentence that can be meant differently. What a question takes for granted is no question. */
export function partsOf(sentence: string): string[] {
  const [opening = '', ...premises] = sentence.split(PREMISE);
  const asked = isQuestion(sentence) && premises.length > 0 ? `${opening}?` : opening;
  return [asked, ...premises.map((premise) => premise.replace(/[?？]\s*$/, ''))]
    .flatMap((text) => text.split(JOINT))
    .map((part) => part.trim());
}

/** What the text only cites from elsewhere. */
export const citedIn = (text: string): string => text.match(CITATION)?.join('\n') ?? '';

export const soundsLasting = (text: string): boolean => LASTING.test(text);

export const soundsOneOff = (text: string): boolean => ONE_OFF.test(text);

export const isQuestion = (sentence: string): boolean =>
  /[?？][\s"'”’)*_]*$|[吗呢]$/.test(sentence.slice(-20));

/** A question, a guess or a piece of work: it asserts nothing that a later chat could rely on. */
export function assertsNothing(sentence: string): boolean {
  if (isQuestion(sentence))
    return !(POLITE_REQUEST.test(sentence) && [LASTING, NEGATION, HABIT].some((cue) => cue.test(sentence)));
  if (UNSURE.test(sentence) || IMAGINED.test(sentence)) return true;
  return TASK.test(sentence) && !soundsLasting(sentence) && !GENERAL.test(sentence);
}

export const agrees = (sentence: string): boolean => AGREEMENT.test(sentence) && !RESERVATION.test(sentence);

export const marksChange = (text: string): boolean => CHANGE.test(text) || NEGATION.test(text);
