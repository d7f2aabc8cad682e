import { NEGATION } from '../../text/cues.ts';
import { codeIn } from '../../text/same-text.ts';
import { sentencesOf } from '../../text/sentences.ts';
import { contentWords, plainWords } from '../../text/words.ts';
import { splitException } from './exceptions.ts';

const FILLER =
  /\b(?:from now on|going forward|the|an?|we|i|you|our|my|this|is|are|be|do|does|user|team|project|here|always|please|should|must|uses?|prefers?)\b(?![_+#])|我们|用户|项目|以后|总是|使用|[我用的都要]/gi;

/**
 * A statement's words in order, less those that only dress it. Order and small words stay, because
 * "tabs over spaces" and "lint after commit" each have an opposite with the same key words.
 */
function essentialWords(text: string): string[] {
  const words = plainWords(
    text.replace(/\b(?:never|don['’]t|doesn['’]t|no)\b/gi, 'not').replace(FILLER, ' '),
  );
  return words.map((word) => (/^[a-z]+$/.test(word) ? (contentWords(word)[0] ?? word) : word));
}

/** Words alone cannot tell "==" from "===", or "-d" from "-D". */
function codeOf(text: string): string {
  return codeIn(text).join(' ');
}

/** The same for two wordings of one thing, and different for its opposite or another value. */
export function statementKey(text: string): string {
  return `${essentialWords(text).join(' ') || text}\n${codeOf(text)}`;
}

/** The text says what the fact, or one of its sentences, says already, perhaps short of an exception. */
export function repeats(text: string, fact: string): boolean {
  const said = essentialWords(text).join(' ');
  const statements = [fact, ...sentencesOf(fact)].flatMap((whole) => [whole, splitException(whole).rule]);
  return (
    said !== '' &&
    statements.some(
      (statement) => essentialWords(statement).join(' ') === said && codeOf(statement) === codeOf(text),
    )
  );
}

/** Instruction files say more around a rule than a fact does, so a clause that opens with the text is enough. */
export function repeatsInstructions(text: string, instructions: string): boolean {
  const said = essentialWords(text).join(' ');
  if (said === '') return false;
  return sentencesOf(instructions.replace(/^[ \t]*(?:\d+[.)]|[#>+]+) /gm, ''))
    .flatMap((sentence) => [sentence, ...sentence.split(/[,;，；]/)])
    .some(
      (clause) =>
        NEGATION.test(clause) === NEGATION.test(text) &&
        `${codeOf(clause)} `.startsWith(`${codeOf(text)} `.trimStart()) &&
        `${essentialWords(clause).join(' ')} `.startsWith(`${said} `),
    );
}
