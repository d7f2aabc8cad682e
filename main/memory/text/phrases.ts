import { anyOf } from './patterns.ts';

const OPENER = anyOf(
  'ok(?:ay)?|alright|right|oh|ah|hey|hi|yes|yeah|yep|no|so|well|and|but|also|plus|now|just|actually|anyway',
  'btw|by the way|fyi|heads up|ps|p\\.s\\.|one more thing|one last thing|another thing|before I forget|important',
  'great|good|cool|nice|perfect|thanks|thank you|tacit|please|pls|plz|kindly',
  'additionally|lastly|finally|first(?:ly)?|second(?:ly)?|as a reminder|reminder|for context|for the record',
);
const CHINESE_OPENER = anyOf(
  '好的|好(?=[，,])|嗯|对了|另外|还有|顺便(?:说一下)?|那么|哦|谢谢|注意(?=[，,：:])',
);

/** Words that people open a sentence with and that add nothing to it: "ok, and please …". */
export const OPENERS = String.raw`(?:(?:${OPENER}(?:[,:!]\s*|\s+[-–—]\s+|\s+)|${CHINESE_OPENER}[，,：:！\s]*)){0,6}`;

/** Marks what holds from here on. */
export const FROM_NOW_ON = anyOf(
  String.raw`\b(?:from now on|from here on(?: out)?|from today(?: on)?|(?:going|moving) forward|in (?:the )?future|henceforth|as a (?:general )?rule)\b`,
  '以后|今后|往后|从现在(?:开始|起)|从今(?:天起|天开始|以后|往后)',
);

/** Marks what holds each time. */
const EVERY_TIME = anyOf(
  String.raw`\b(?:always|never|ever|whenever|every|each|by default|any ?time)\b`,
  String.raw`\b(?:before|after|when) (?:an? |any |\w+ing\b|you (?:commit|push|merge|deploy|release|write|add|open)\b(?! (?:this|it|that|these)\b))`,
  '每次|每个|总是|一律|永远|始终|都要|都得|都用|统一|默认',
);

/** Marks a rule, of either kind. */
export const STANDING_RULE = anyOf(EVERY_TIME, FROM_NOW_ON);

/** Marks what holds for the task at hand only. */
export const ONE_OFF = anyOf(
  String.raw`\b(?:for now|right now|for the moment|at the moment|this once|this time|today|tonight|temporarily|afterwards?)\b`,
  String.raw`\bthis (?:one|change|task|fix|pr|pull request|commit|diff|patch|ticket|bug|file|function|test|case|chat|session|refactor|run|morning|afternoon)\b`,
  String.raw`\b(?:when|after|once|before) you(?:'re| are|'ve| have)? (?:done|finish(?:ed)?)\b`,
  '这次|这一次|本次|这回|暂时|暂且|临时|今天|今晚|待会|等会|等下|一会儿?|先不|先别|(?<!每次)[改做写弄]完|这个(?:文件|函数|改动|任务|问题)',
);

/** Shows that a run of words is a statement, and not only the name of a thing. */
export const FINITE_VERB = String.raw`\b${anyOf(
  "(?:is|are|was|were|has|have|does|do|must|should|will|can)(?:n't)?|am|won't|can't|cannot|shall",
  '(?:use|need|live|run|go|take|require|deploy|ship|own|prefer|want|like|come|stay|mean|happen|listen|expire)(?:s|es)?',
  'ends|starts|calls|returns|requires|handles|holds|lags|points|depends|expects|supports|works|resets|moved|changed',
  'includes|contains|sits|belongs|serves|talks|reads|writes|builds|gets|allows|accepts|rotates|lasts|only',
)}\b`;

/** What people tell a coding assistant to do. */
export const VERB = anyOf(
  'add|adjust|analy[sz]e|annotate|answer|append|apply|ask|begin|build|bump|call|carry on|change|check|clean',
  'commit|compare|confirm|continue|convert|copy|create|debug|declare|define|delete|deploy|describe|do|document',
  'draft|drop|edit|end|ensure|explain|extract|figure out|find|finish|fix|follow|format|generate|get|give|go',
  'handle|help|implement|import|improve|include|indent|insert|install|investigate|keep|leave|let|lint|list|log',
  'look|make|mention|merge|migrate|modify|move|name|open|optimi[sz]e|pin|prefix|prepend|print|proceed|pull|push',
  'put|read|rebase|redo|refactor|regenerate|remove|rename|replace|reply|rerun|respond|restart|retry|return',
  'revert|review|rewrite|run|search|send|set|show|sign|simplify|skip|sort|split|squash|start|stick|suffix',
  'suggest|summari[sz]e|switch|tag|take|tell|test|translate|treat|try|undo|update|upgrade|use|validate|verify',
  'wait|walk|wire|work|wrap|write',
);
