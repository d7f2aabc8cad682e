import { findSecret, REDACTED, redactSecrets } from '../../platform/secrets.ts';

/** A shorter value turns up by chance, and each value costs a pass over the turn. */
const MIN_VALUE_LENGTH = 4;
const MAX_VALUES = 50;
const ANSWER_LENGTH = 300;
const ASKS_FOR_SECRET = /\b(?:pass(?:word|phrase|code)|token|secret|api key|credentials)\b|密码|密钥|口令/i;
const ASKS = /[?？]|\b(?:paste|enter|provide|send|give|need)\b|请/i;

interface Speakers {
  user: string;
  assistant: string;
  previous: string;
}

export function withoutTurnSecrets(turn: Speakers): Speakers {
  const [user = '', assistant = '', previous = ''] = redactTogether(
    [turn.user, turn.assistant, turn.previous],
    answeredSecrets(turn.previous, turn.user),
  );
  return { user, assistant, previous };
}

/** A value that one sentence shows to be a secret is one in every other, where nothing may mark it. */
export function redactTogether(texts: readonly string[], knownValues: readonly string[]): string[] {
  const values = new Set(knownValues);
  const redact = (text: string): string => {
    const redacted = redactSecrets(text);
    for (const value of valuesTaken(text, redacted)) if (values.size < MAX_VALUES) values.add(value);
    return redacted;
  };
  const redacted = texts.map(redact);
  const longestFirst = [...values]
    .filter((value) => value.length >= MIN_VALUE_LENGTH && !REDACTED.includes(value))
    .sort((a, b) => b.length - a.length);
  return redacted.map((text) => longestFirst.reduce((rest, value) => rest.replaceAll(value, REDACTED), text));
}

function* valuesTaken(text: string, redacted: string): Generator<string> {
  const [first = '', ...kept] = redacted.split(REDACTED);
  let from = first.length;
  for (const [nth, piece] of kept.entries()) {
    const to = nth === kept.length - 1 ? text.length - piece.length : text.indexOf(piece, from);
    if (to < from) return;
    yield text.slice(from, to);
    from = to + piece.length;
  }
}

/** "hunter2", after "What is the password?" */
export function answeredSecrets(previous: string, user: string): string[] {
  const question = previous.slice(-ANSWER_LENGTH);
  if (user.length > ANSWER_LENGTH || !ASKS_FOR_SECRET.test(question) || !ASKS.test(question)) return [];
  const words = (user.match(/[!-~]+/g) ?? []).map((word) => word.replace(/^["'`]|["'`]?[.,;]?$/g, ''));
  return words.filter((word) => findSecret(`password ${word}`));
}
