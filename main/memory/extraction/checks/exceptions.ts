import { keyWords, sharedWords } from '../../text/key-words.ts';

const EXCEPTION =
  /\b(?:except|unless|apart from|other than|excluding|but not)\b|除了|除非|[^，,\s]{1,20} ?(?:除外|例外)/i;
const NO_EXCEPTION =
  /\b(?:no (?:more )?exceptions?|without exception|anywhere|everywhere|at all)\b|没有例外|一律/i;

export function splitException(text: string): { rule: string; exception: string } {
  const at = text.search(EXCEPTION);
  return at <= 0 ? { rule: text, exception: '' } : { rule: text.slice(0, at), exception: text.slice(at) };
}

/** The fact, with the exception that the user attached to it if the extractor left that out. */
export function withException(fact: string, sentence: string): string {
  const { rule, exception } = splitException(sentence);
  const subject = keyWords(rule).at(-1);
  if (!exception || !subject || !keyWords(fact).includes(subject)) return fact;
  if (EXCEPTION.test(fact) || sharedWords(exception, fact).some((word) => !keyWords(rule).includes(word)))
    return fact;
  return `${fact.replace(/[.。]$/, '')}, ${exception}`;
}

/** The older fact has an exception that neither its replacement nor the user's words deal with. */
export function losesException(older: string, replacement: string, said: string): boolean {
  const { rule, exception } = splitException(older);
  if (!exception || EXCEPTION.test(replacement) || NO_EXCEPTION.test(said)) return false;
  return sharedWords(exception, `${replacement}\n${said}`).every((word) => keyWords(rule).includes(word));
}
