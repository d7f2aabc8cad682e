// What a sentence or clause after a memory request does: add to the fact, or speak to the model.
// Verbs cannot all be listed, so words stay in the fact only if they look like a rule or a statement.
import { STOP_WORDS } from '../text/lexicon.ts';
import { anyOf, pattern } from '../text/patterns.ts';
import { FINITE_VERB, ONE_OFF, OPENERS, STANDING_RULE, VERB } from '../text/phrases.ts';

/** A `rule` is surely part of the fact, and a `statement` probably. All else is `chat`. */
export type ClauseKind = 'rule' | 'statement' | 'chat';

/** Verbs that start a piece of work. "Use", "run" and "keep" more often carry on a fact. */
const WORK_VERB = anyOf(
  'fix|implement|refactor|debug|investigate|explain|show|tell|help|find|figure out|look (?:at|into)|continue',
  'add|write|create|update|rename|remove|delete|convert|rewrite|review|summari[sz]e|generate|finish|change|list',
  'install|set up|migrate|upgrade|move|replace|make(?! sure)|build|start|open|check|handle|adjust|revert',
);
const CHINESE_WORK =
  '(?:帮我|帮忙|给我|修复|修改|看看|继续|实现|解释|[^，。]{1,4}一下|[改修看查跑]下|安装|写一?个|加一?个|把.{1,30}[改修删加换])';
/** What follows a verb that gives an order: "the test", "it", "total()", "src/cart.ts". */
const OBJECT = String.raw`(?:(?:the|this|that|these|those|my|our|an?|it|them|me|us)\b|\x60|\S+(?:\(\)|[./_]\w))`;

const OPENING = pattern`^(?:(?:[-*•]|\d+[.)])\s+)?${OPENERS}(?:then,? |所以|然后|顺便|接下来|再)?`;

/** Each shows that the words are addressed to the model, whatever else they hold. */
export const PLAIN_REQUEST = pattern`${anyOf(
  // "Why is the total stale?"
  '[?？]$',
  // "why is the total stale", with no question mark
  "^(?:why|how|what'?s?|(?:is|are|does|did|can|should) (?:there|it|this|that|the|we|I|you))\\b",
  // "Now fix the cart test"
  `^(?:(?:ok(?:ay)?|and|so),? )?(?:now|next|anyway|meanwhile|with that(?: in mind)?),? (?:please |let's |go )?${VERB}\\b`,
  // "Next up is the checkout page"
  '^(?:next up|now for|on to)\\b',
  // "can you add a test", "go ahead"
  "\\b(?:(?:can|could|would|will) (?:you|u)|let's|go ahead|never mind)\\b",
  // "现在帮我修一下"
  `^(?:现在|接下来)[，,]?请?${CHINESE_WORK}|帮我(?!记)|帮忙(?!记)`,
)}`;

const RULES = {
  /** "Never deploy on a Friday." */
  opensAsRule: pattern`^(?:always|never|from now on,?|永远|一律)[^,，]*$`,
  /** "Also remember that the logo is an SVG." */
  anotherRequest: pattern`^(?:(?:remember|memori[sz]e|(?:keep|bear) in mind|(?:don't|do not) forget)(?: that| we|:)|(?:记住|记一下|记下)[：:，])`,
};

/** "for now", "in this function" */
export const FOR_THE_TASK = pattern`${ONE_OFF}`;

const ABOUT_THE_WORK = {
  thisTask: FOR_THE_TASK,
  /** "The rest of your list looks right", "the error below" */
  thisChat: pattern`\b(?:your|you (?:just|\w+ed)|here|above|below|again|still|yet|currently|looks?|seems?|sounds?)\b|^(?:this|these)\b|这里|上面|下面|刚才|现在`,
  /** "I clicked deploy", "my screen goes white". Not "I prefer tabs". */
  ownDoings: pattern`^(?:I\b(?!'m (?:an?|in|on)\b| (?:am|prefer|use|work|like|hate|live)\b)|my (?!name)|it(?:'s|s| is| was)? (?:not|just)\b)|^我(?!们)`,
  /** "The cart page crashes" */
  trouble: pattern`\b(?:bugs?|broken?|fail(?:s|ed|ing)|crash\w*|throws?|wrong|missing|errors?|(?:doesn't|isn't|not) work\w*|doesnt|isnt|won'?t|(?:keeps|is|are) \w+ing)\b|报错|不对|失败|有问题|崩`,
  /** "I need a migration", "total() should skip those" */
  wish: pattern`\b(?:I(?: want| need|'d like| would like)|needs?(?= to| an? | \w+ing)|should|time to|todo)\b|需要|应该`,
};

export const STANDING = pattern`${STANDING_RULE}`;
/** "Run them only on CI" */
const CONDITIONAL = pattern`${STANDING_RULE}|\b(?:if|when|unless|only|otherwise)\b|如果|的时候|[之以]?前先`;
/** "Errors should always be logged" speaks of trouble, and is a rule all the same. */
const STATES_A_RULE = pattern`\b(?:(?:we|should|must) (?:always|never)|whenever|by default|from now on)\b`;
const OPENS_WITH_WORK = pattern`^(?:${WORK_VERB}\b|请?${CHINESE_WORK})`;
/** "Use pnpm add", "Don't use npm". Not "Use that to fix the cart". */
const HABIT = pattern`^(?:don't |do not )?(?:use|prefer|avoid)\b(?! (?:that|this|it)\b|.* (?:to ${VERB}\b|in ${OBJECT}))|^(?:不要|别)?用`;
/** "Run the tests", but not "Test data lives in S3". */
const OPENS_WITH_VERB = pattern`^(?:don'?t|${VERB})\b(?![-(.]| (?:(?!${OBJECT})\S+ )?${FINITE_VERB})`;
const WORD_AND_OBJECT = pattern`^(?<word>[a-z]+)(?<![^s]s|ed|ing|ly) ${OBJECT}`;
/** "Postgres holds orders", "订单在 Postgres" */
const HAS_PREDICATE = pattern`${FINITE_VERB}|^\S+ [a-z]+[^\Wsu]s (?!(?:in|for|from|to|on|of|with|and)\b)\S|^[^在把].*(?:[是在都用有]|负责|必须|不能)`;

/** Words that lean on what came before: "except in pages/", "not npm", or the rest of a wrapped line. */
const CARRIES_ON = pattern`^(?:except|unless|because|not|never|always|or|which|with|without|from|in|on|at|to|of|for|by|as|e\.g|i\.e|we|our|no)\b|^(?:不|除了|因为|比如)`;

/** An order with its object, in any verb: "guard the division". */
export function isOrder(clause: string): boolean {
  const text = clause.replace(OPENING, '');
  const word = WORD_AND_OBJECT.exec(text)?.groups?.word;
  return (
    (word !== undefined && !STOP_WORDS.has(word.toLowerCase())) ||
    (/^[^ -~]/.test(text) && OPENS_WITH_WORK.test(text))
  );
}

export function kindOf(clause: string): ClauseKind {
  const text = clause.replace(OPENING, '');
  if (PLAIN_REQUEST.test(clause)) return 'chat';
  if (Object.values(RULES).some((sign) => sign.test(text))) return 'rule';
  if (Object.values(ABOUT_THE_WORK).some((sign) => sign.test(text))) {
    return STATES_A_RULE.test(text) && !FOR_THE_TASK.test(text) ? 'statement' : 'chat';
  }
  if (opensWithVerb(clause)) {
    return HABIT.test(text) || (CONDITIONAL.test(text) && !OPENS_WITH_WORK.test(text)) ? 'statement' : 'chat';
  }
  return HAS_PREDICATE.test(text) || CARRIES_ON.test(text) || STATES_A_RULE.test(text) ? 'statement' : 'chat';
}

/** "fix the cart test" */
const ONE_JOB = `(?:fix|implement|refactor|debug|investigate|finish|revert|rename) ${OBJECT}`;
const OPENS_WITH_JOB = pattern`^(?:(?:you|we) (?:still )?(?:need|have) to )?${ONE_JOB}|^(?:帮我|修复|修一下)`;
const HOLDS_JOB = pattern`(?<!\b(?:we|I|they|must) )\b${ONE_JOB}|(?:^|\byou )${WORK_VERB} ${OBJECT}|\b(?:please|(?:can|could) you)\b`;

/** "Remember: fix the cart test" holds nothing to remember. */
export function isTask(sentence: string): boolean {
  return OPENS_WITH_JOB.test(sentence.replace(OPENING, '')) && !STANDING.test(sentence);
}

/** A task may hide in a sentence with nothing to mark its start: "qty can be zero fix total()". */
export function mayHoldTask(sentence: string): boolean {
  return HOLDS_JOB.test(sentence) && !STANDING.test(sentence);
}

/** "total()", "src/cart.ts", "this" */
const NAMES_THE_WORK = pattern`\w\(\)|\w\.[a-z]{1,4}$|\b(?:this|that|these|those|here|now|above|below)\b`;
/** "give me commands, not scripts", "keep them out of any copy" */
export const SPEAKS_IN_GENERAL = pattern`${STANDING_RULE}|\b(?:any|anything|not|instead|rather than|first|when|before)\b`;

/** What follows from a fact is often its whole point: "I'm on Windows, so give me PowerShell". This is not. */
export function isAboutTheTask(clause: string): boolean {
  const text = clause.replace(OPENING, '');
  return [NAMES_THE_WORK, FOR_THE_TASK, OPENS_WITH_WORK, ABOUT_THE_WORK.trouble].some((sign) =>
    sign.test(text),
  );
}

/** How the work is going: "the rest looks good", "the build is still failing", "your change is wrong". */
export function isVerdict(clause: string): boolean {
  const judges = ABOUT_THE_WORK.trouble.test(clause) || /\b(?:good|great|fine|right|better)$/i.test(clause);
  return judges && ABOUT_THE_WORK.thisChat.test(clause) && !CONDITIONAL.test(clause);
}

/** Neither can be part of a fact, since each means something only at this point of the chat. */
const STEERS_THE_CHAT = {
  /** "carry on", "try again with staging". Not "retry with backoff", which tells how things are done. */
  resumes: pattern`^(?:(?:carry on|go on|keep going|continue|proceed|start over|retry|redo)(?:$| (?:it|that|this|with (?:the|that|step))\b)|(?:try|redo|retry)(?: \w+)? again\b|继续吧?$|重试$|再试)`,
  /** "I told you twice", "you keep forgetting" */
  reproaches: pattern`^(?:I(?:'ve)?(?: already)? (?:told you|said)|you(?: just)? (?:keep \w+ing|forgot|missed|got (?:it|that|this)))\b`,
};

export function steersTheChat(clause: string): boolean {
  const text = clause.replace(OPENING, '');
  return Object.values(STEERS_THE_CHAT).some((sign) => sign.test(text)) && !CONDITIONAL.test(text);
}

export function opensWithVerb(clause: string): boolean {
  return OPENS_WITH_VERB.test(clause.replace(OPENING, '')) || isOrder(clause);
}

/** "update the date helper", "install lodash". Not "migrate with Flyway", which tells how things are done. */
const PIECE_OF_WORK = pattern`^(?:${WORK_VERB} (?:${OBJECT}|one\b)|(?:install|fix|implement|refactor|debug) \S+$)`;

export function opensWithWork(clause: string): boolean {
  return PIECE_OF_WORK.test(clause.replace(OPENING, '')) && !STANDING.test(clause);
}
