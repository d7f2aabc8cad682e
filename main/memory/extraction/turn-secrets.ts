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

/** A value that one sentence shows to be a secret is one in every other, where nothing may mark it. */
export function withoutSecrets({ user, assistant, previous }: Speakers): Speakers {
  const values = new Set(answeredSecrets(previous, user));
  const redact = (text: string): string => {
    const redacted = redactSecrets(text);
    for (const value of valuesTaken(text, redacted)) if (values.size < MAX_VALUES) values.add(value);
    return redacted;
  };
  const turn = { user: redact(user), assistant: redact(assistant), previous: redact(previous) };
  const longestFirst = [...values]
    .filter((value) => value.length >= MIN_VALUE_LENGTH && !REDACTED.includes(value))
    .sort((a, b) => b.length - a.length);
  const strike = (text: string): string =>
    longestFirst.reduce((rest, value) => rest.replaceAll(value, REDACTED), text);
  return { user: strike(turn.user), assistant: strike(turn.assistant), previous: strike(turn.previous) };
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
function answeredSecrets(previous: string, user: string): string[] {
  const question = previous.slice(-ANSWER_LENGTH);
  if (user.length > ANSWER_LENGTH || !ASKS_FOR_SECRET.test(question) || !ASKS.test(question)) return [];
  const words = (user.match(/[!-~]+/g) ?? []).map((word) => word.replace(/^["'`]|["'`]?[.,;]?$/g, ''));
  return words.filter((word) => findSecret(`password ${word}`));
}
