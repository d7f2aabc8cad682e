import type { MemoryScope } from '../../../../shared/memory.ts';
import { classify } from '../../text/classify.ts';
import { plainApostrophes } from '../../text/patterns.ts';
import { FOR_THE_TASK, isTask, kindOf } from '../clauses.ts';
import { isCourtesy, MAX_REQUEST_LENGTH, withoutClosing } from '../courtesies.ts';
import type { Intent, Remainder } from '../types.ts';
import { EXAMINED_LENGTH, passagesOf, splitRest } from '../where-request-ends.ts';
import { isFactToKeep, type Link } from './look-alikes.ts';
import {
  ACKNOWLEDGEMENT,
  FOR_GOOD,
  LEADING,
  NAMES_EVERYWHERE,
  ONLY_FOR_NOW,
  OPENING,
  OUTRIGHT,
  REPORTS_SPEECH,
  SCOPE_IN_FACT,
  TRAILING,
  WRAPPED,
} from './phrasings.ts';

/** A request at the end of a sentence is looked for in this much of it. */
const TRAILING_LENGTH = 200;

export function parseRemember(message: string): Intent | undefined {
  return parseLeading(message) ?? parseTrailing(message) ?? parseWrapped(message) ?? parseLater(message);
}

export function parseRememberCommand(argument: string): Intent {
  const flag = /^(?:(?<personal>--personal|--global)(?:\s+|$))?(?:that\s+)?/i.exec(argument);
  return remember(argument.slice(flag?.[0].length), flag?.groups?.personal ? 'personal' : 'project');
}

function remember(fact: string, asked: MemoryScope, remainder?: Remainder): Intent {
  const scoped = fact.length <= MAX_REQUEST_LENGTH && SCOPE_IN_FACT.test(fact);
  const content = (scoped ? fact.replace(SCOPE_IN_FACT, '') : fact).trim();
  const scope = scoped ? 'personal' : asked;
  return { kind: 'remember', content, type: classify(content), scope, ...remainder };
}

function scopeOf(request: string): MemoryScope {
  return NAMES_EVERYWHERE.test(request) ? 'personal' : 'project';
}

/** "Remember that …" */
function parseLeading(message: string): Intent | undefined {
  const match = LEADING.exec(plainApostrophes(message.slice(0, MAX_REQUEST_LENGTH)));
  if (!match) return undefined;
  const groups = match.groups ?? {};
  const { head, ...remainder } = splitRest(message.slice(match[0].length));
  const opening = passagesOf(plainApostrophes(head.slice(0, MAX_REQUEST_LENGTH))).find(({ typed }) => typed);
  const sentence = opening?.text ?? head.slice(0, MAX_REQUEST_LENGTH);
  const link: Link = (['colon', 'that', 'to', 'comma'] as const).find((name) => groups[name]) ?? 'none';
  const scope = scopeOf(match[0]);

  const question = /(?:[?？]|[吗么呢])$/.test(sentence) && !/[,，] ?(?:ok|okay|好吗)[?？]$/i.test(sentence);
  if (question && !groups.asking && !/mind remembering/i.test(match[0]) && link !== 'colon') return undefined;
  if (isTask(sentence)) return undefined;
  if (groups.weak && (FOR_THE_TASK.test(sentence) || ONLY_FOR_NOW.test(sentence))) return undefined;
  const lasting = scope === 'personal' || FOR_GOOD.test(match[0]);
  const reminder = /记得|忘[了记]/.test(groups.weak ?? '');
  if (!isFactToKeep(sentence, { link, lasting, reminder, asking: Boolean(groups.asking) })) return undefined;

  const fact =
    link === 'to'
      ? head
          .replace(/^to /i, '')
          .replace(/^not to /i, 'do not ')
          .replace(/^never to /i, 'never ')
      : head;
  const closed =
    fact.length <= MAX_REQUEST_LENGTH && /(?:[?？]|[,，] ?(?:please|thanks|谢谢)[.!。]?)$/i.test(fact);
  return remember(
    closed && link !== 'colon' ? withoutClosing(fact).replace(/ for me$/i, '') : fact,
    scope,
    remainder,
  );
}

/** "…. Remember that." */
function parseTrailing(message: string): Intent | undefined {
  if (message.length > EXAMINED_LENGTH) return undefined;
  for (const { text, start, typed } of passagesOf(message)) {
    const end = start + text.length;
    const from = Math.max(0, end - TRAILING_LENGTH);
    const match = typed && TRAILING.exec(withoutClosing(plainApostrophes(message.slice(from, end))));
    if (!match || (/[?？]$/.test(text) && !match.groups?.asking)) continue;
    const fullStop = /^[.!。！]/.test(match[0]) ? 1 : 0;
    return rememberLast(
      message.slice(0, from + match.index + fullStop),
      scopeOf(match[0]),
      message.slice(end),
    );
  }
  return undefined;
}

/** Saves all that came before the request if it reads as one fact, and otherwise its last sentence. */
function rememberLast(before: string, scope: MemoryScope, after: string): Intent | undefined {
  const passages = passagesOf(before);
  const last = passages.at(-1);
  if (!last) return undefined;
  const isOneFact =
    !/\n\s*\n/.test(before.trim()) && passages.slice(0, -1).every(({ text }) => kindOf(text) !== 'chat');
  const start = isOneFact || !last.typed ? 0 : last.start;
  const said = before.slice(start).replace(OPENING, (opening) => (/[,:，]\s*$/.test(opening) ? '' : opening));
  const opening = said.slice(0, MAX_REQUEST_LENGTH);
  const isStatement = /\S\s+\S+\s+\S|[^ -~]{4}/.test(opening) && !/[?？](?:\s|$)/.test(opening);
  if (!isStatement || FOR_THE_TASK.test(opening) || isTask(opening)) return undefined;
  const { head, rest, ambiguous } = splitRest(said);
  return remember(head, scope, { ambiguous, rest: restOf(before.slice(0, start), rest, after) });
}

/** The words around a request, unless they only thank or agree. */
function restOf(...parts: (string | undefined)[]): string | undefined {
  const saysMore = (part: string): boolean =>
    !isCourtesy(part) && !ACKNOWLEDGEMENT.test(part.replace(/[.!。！]/g, ',').replace(/,?$/, ' '));
  return (
    parts
      .map((part = '') => part.trim())
      .filter(saysMore)
      .join(' ') || undefined
  );
}

/** 'Add "…" to your memory' */
function parseWrapped(message: string): Intent | undefined {
  if (message.length > MAX_REQUEST_LENGTH) return undefined;
  const { fact, chineseFact } = WRAPPED.exec(withoutClosing(message))?.groups ?? {};
  const content = (fact ?? chineseFact)?.trim().replace(/^["“「](.+)["”」]$/, '$1');
  if (!content || /^(?:这|那|用户|上面|刚才)/.test(content)) return undefined;
  return remember(content, /personal memor/i.test(message) ? 'personal' : 'project');
}

/** "Fix the cart test. And remember that …". Only in one short paragraph: a longer one may be pasted. */
function parseLater(message: string): Intent | undefined {
  if (message.length > MAX_REQUEST_LENGTH) return undefined;
  const sentence = passagesOf(message).find(
    ({ text, start, typed }) => typed && start > 0 && OUTRIGHT.test(text),
  );
  const before = message.slice(0, sentence?.start ?? 0);
  if (!sentence || REPORTS_SPEECH.test(before)) return undefined;
  const intent = parseLeading(message.slice(sentence.start));
  if (intent?.kind !== 'remember' || FOR_THE_TASK.test(intent.content)) return undefined;
  return { ...intent, rest: restOf(before, intent.rest) };
}
