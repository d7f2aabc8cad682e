import { parseForget, parseForgetCommand } from './forget/parse-forget.ts';
import { parseList } from './list-phrasings.ts';
import { parseRemember, parseRememberCommand } from './remember/parse-remember.ts';
import type { Intent } from './types.ts';
import { EXAMINED_LENGTH } from './where-request-ends.ts';

export { takesBack } from './forget/parse-forget.ts';

const COMMAND = /^\/(remember|forget|memory|memories)(?:[:：]\s*|\s+|$)/i;

/** Most messages have none of these words, and are spared the patterns behind them. */
const PARSERS = [
  { cue: /remember|recall|memor|saved|stored|noted|you learn|about me|记/i, parse: parseList },
  {
    cue: /forget|unlearn|remember|memor|fact|you (?:know|saved)|told you|(?:saved|stored|your) note|忘|记/i,
    parse: parseForget,
  },
  { cue: /rem\w{0,3}ber|memor|mind|forget|note|jot|future|save this|记|記|忘/i, parse: parseRemember },
];

/** The words of a request, before any quotation or code, whose spacing may matter. */
const OPENING_WORDS = /^[^\n`"':]{1,40}/;

function parseWords(message: string): Intent | undefined {
  const text = message.replace(OPENING_WORDS, (words) => words.replace(/(?<=\S)\s+(?=\S)/g, ' '));
  const examined = text.slice(0, EXAMINED_LENGTH);
  for (const { cue, parse } of PARSERS) {
    const intent = cue.test(examined) ? parse(text) : undefined;
    // Words that name a scope and no fact are unfinished chat. Only a command may be empty.
    if (intent && (intent.kind !== 'remember' || intent.content !== '')) return intent;
  }
  return undefined;
}

/** The memory request that a message makes, or undefined for ordinary chat. */
export function parseIntent(message: string): Intent | undefined {
  const text = message.trim();
  const command = COMMAND.exec(text);
  if (!command) return parseWords(text);

  const argument = text.slice(command[0].length);
  switch (command[1]?.toLowerCase()) {
    case 'remember':
      return parseRememberCommand(argument);
    case 'forget':
      return parseForgetCommand(argument);
    default:
      return /^(?:list|show|all)?$/i.test(argument) ? { kind: 'list' } : { kind: 'list', topic: argument };
  }
}

export function isOnlyRequest({ rest, ambiguous }: Intent): boolean {
  return !rest && !ambiguous;
}
