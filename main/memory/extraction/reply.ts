import * as z from 'zod';
import { TacitError } from '../../../shared/errors.ts';
import { MEMORY_TYPES } from '../../../shared/memory.ts';
import { parseJson } from '../../platform/json.ts';
import type { SuggestedChange } from './types.ts';

/** Each opening costs a scan, so these two bound the time that any reply can take. */
const MAX_SCANNED_LENGTH = 100_000;
const MAX_OPENINGS = 50;

const keyword = z.string().trim().toLowerCase();
const optionalText = z
  .string()
  .trim()
  .nullish()
  .transform((text) => text || undefined);

const changeSchema = z
  .object({
    action: keyword.pipe(z.enum(['add', 'update', 'delete'])),
    type: keyword.pipe(z.enum(MEMORY_TYPES)).nullish(),
    title: optionalText,
    content: optionalText,
    quote: optionalText,
    id: optionalText,
  })
  // An update that names nothing can replace nothing, but its fact may still be worth keeping.
  .transform((change) =>
    change.action === 'update' && !change.id ? { ...change, action: 'add' as const } : change,
  )
  .refine(({ action, type, content, id }) =>
    action === 'delete' ? id : content && (type || action === 'update'),
  )
  .transform(
    ({ type, content, quote, ...rest }): SuggestedChange => ({
      ...rest,
      type: type ?? 'project',
      content: content?.replace(/^"([^"]+)"$/, '$1') ?? '',
      // A small model copies the prompt's tags along with the words between them.
      quote: quote?.replace(/<\/?user>/g, '') ?? '',
    }),
  );

const wrapperSchema = z.object({ memory_changes: z.array(z.unknown()) });
const anyChange = z.looseObject({ action: z.string() });
const bareSchema = z.array(z.looseObject({ action: z.unknown() })).min(1);

/** Some servers leave out the opening tag. Thinking that never closes used up the whole reply. */
function withoutThinking(reply: string): string {
  const answer = reply.split(/<\/think(?:ing)?>/i).at(-1) ?? '';
  return answer.split(/<think(?:ing)?>/i)[0] ?? '';
}

/** The index just past the bracket that closes the one at `start`. */
function endOfValue(text: string, start: number): number | undefined {
  let depth = 0;
  let inString = false;
  for (let at = start; at < text.length; at++) {
    const char = text[at];
    if (char === '"') inString = !inString;
    else if (inString) at += char === '\\' ? 1 : 0;
    else if (char === '{' || char === '[') depth++;
    else if ((char === '}' || char === ']') && --depth === 0) return at + 1;
  }
  return undefined;
}

function valuesIn(text: string): unknown[] {
  const values: unknown[] = [];
  const opening = /\{\s{0,99}"|\[\s{0,99}\{/g;
  for (let tried = 0; tried < MAX_OPENINGS; tried++) {
    const start = opening.exec(text)?.index;
    if (start === undefined) break;
    const end = endOfValue(text, start);
    const value = end && parseJson(text.slice(start, end));
    if (!end || !value) continue;
    values.push(value);
    opening.lastIndex = end;
  }
  return values;
}

function listIn(reply: string): unknown[] | undefined {
  const whole = parseJson(reply);
  const answer = (whole ? reply : withoutThinking(reply)).slice(-MAX_SCANNED_LENGTH);
  // Prose can hold a pair of brackets by chance, so an empty array counts only when it stands alone.
  if (/^(?:```(?:json)?)?\[\](?:```)?$/i.test(answer.replace(/\s/g, ''))) return [];
  // Only when it stands alone, for a list that was cut off holds whole changes too.
  const single = anyChange.safeParse(parseJson(answer.trim().replace(/^```(?:json)?|```$/gi, ''))).data;
  if (single) return [single];
  const lists = valuesIn(answer)
    .map((value) => wrapperSchema.safeParse(value).data?.memory_changes ?? bareSchema.safeParse(value).data)
    .filter((list) => list !== undefined);
  return lists.findLast((list) => list.length > 0) ?? lists[0];
}

/** Finds the changes in whatever surrounds them. Only an explicit empty list means "nothing to keep". */
export function parseReply(reply: string): SuggestedChange[] {
  const list = listIn(reply);
  if (!list) {
    const fault = withoutThinking(reply).trim() ? 'held no complete list of changes' : 'was empty';
    throw new TacitError('model', `The model's reply ${fault}.`);
  }
  const changes = list.flatMap((item) => changeSchema.safeParse(item).data ?? []);
  if (list.length > 0 && changes.length === 0) {
    throw new TacitError('model', "The model's reply did not have the shape that was asked for.");
  }
  return changes;
}
