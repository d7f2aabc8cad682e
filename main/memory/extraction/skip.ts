import { agrees, isQuestion, soundsLasting } from '../text/cues.ts';
import { sentencesOf } from '../text/sentences.ts';
import type { Exchange } from './exchange.ts';

const PLEASANTRIES = new Set(
  `ok okay k kk yes yeah yep yup y no nope n sure fine good great nice cool perfect awesome excellent right alright
  thanks thank thx ty cheers you so very much a lot many please pls lgtm done got it that that's thats this looks
  sounds works worked makes sense go on ahead continue proceed next keep going carry do try again retry hi hello hey
  bye morning night lol haha hmm oh ah wow well all now job stop wait gracias merci danke`.split(/\s+/),
);

const UNSPACED_PLEASANTRIES =
  /好的?|谢谢|多谢|感谢|收到|明白|知道|可以|继续|没问题|不错|辛苦|再见|是的?|对的?|[嗯哦行了啦吧啊呀你您请很太棒]|ありがとう(?:ございます)?|はい|了解|감사합니다|고마워|네/g;

/** The assistant's closing question, if the user's message opens by agreeing to it. */
export function confirmedQuestion({ typed, previous }: Exchange): string | undefined {
  const [opening = ''] = sentencesOf(typed);
  return agrees(opening) ? sentencesOf(previous).slice(-3).findLast(isQuestion) : undefined;
}

/** A bare "yes" counts only as the answer to a question about a lasting rule, not to "Shall I go on?". */
export function hasSomethingToLearn(exchange: Exchange): boolean {
  const words = exchange.typed
    .toLowerCase()
    .replaceAll('’', "'")
    .replace(UNSPACED_PLEASANTRIES, ' ')
    .match(/\p{L}[\p{L}']*/gu);
  if (words?.some((word) => !PLEASANTRIES.has(word))) return true;
  return soundsLasting(confirmedQuestion(exchange) ?? '');
}
