// Whether a model's `forget` call does what the user asked. A file or a tool's output can talk a model into
// a call, but it cannot put words in the user's message. Where this says no, the user confirms with a click.
import { contentWords, typedText } from '../../memory/open.ts';
import { parseIntent, takesBack } from '../../memory/requests.ts';

/** Stems of "forget" in languages whose requests the app does not recognise itself. */
const FORGET_ELSEWHERE =
  /olvid|oubli|vergi?ss|vergess|esque[cç]|dimentic|vergeet|zapomn|unut|забуд|забыть|忘れ|잊/iu;
/** "Remove the Redis cache" and "forget the tests for now" are about the work, so these need a word for memory. */
const REMOVES =
  /forget|delete|remove|erase|drop|scrap|borr|elimin|supprim|effac|lösch|apag|cancell|удал|忘|删|刪|削除|消して|삭제|지워/iu;
const NAMES_MEMORY =
  /\b(?:your|the|that|saved|from) memory(?! (?:leak|cache|limit|usage))|memories|\byou (?:remember|saved|noted|know)|\bI (?:said|told)|forget that\b|memoria|mémoire|gedächtnis|памят|记忆|記憶|기억/iu;
/** "Don't forget the VPN" asks for the opposite. */
const NEGATES =
  /(?:^|\P{L})(?:not|never|dont|no|ne|pas|nicht|não|non|niet|nie|не)(?!\p{L})|n[^\w\s]t\b|[别不]要?[忘删]|ないで|지 ?마|unutma/iu;
const CLAUSE_END = /[.!?,;]\s|[\n。！？，；]/;

export function userAskedToForget(query: string, message: string): boolean {
  // The app has answered these itself. If it asked a question, the model may not skip it.
  if (parseIntent(message)?.kind === 'forget' || takesBack(message)) return false;
  return typedText(message)
    .split(CLAUSE_END)
    .some((clause) => {
      const asks = FORGET_ELSEWHERE.test(clause) || (REMOVES.test(clause) && NAMES_MEMORY.test(clause));
      const words = new Set(contentWords(clause));
      return asks && !NEGATES.test(clause) && contentWords(query).every((word) => words.has(word));
    });
}
