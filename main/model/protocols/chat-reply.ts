// Chat Completions: the reply, from streamed chunks or one completion.
import * as z from 'zod';
import type { TokenUsage } from '../../../shared/usage.ts';
import { isJsonObject } from '../tool-calls.ts';
import type { ToolCall } from '../types.ts';
import { count, lenient, type ReplyReader, text } from './adapter.ts';

const opaque = z.looseObject({});
const detail = z.looseObject({ type: text, text, summary: text });
type Detail = z.infer<typeof detail>;

export const chatState = z.object({
  /** The field that the reasoning came in, which is the one that the server reads. */
  field: z.enum(['reasoning', 'reasoning_content']).optional(),
  /** OpenRouter's `reasoning_details`. */
  details: z.array(opaque).optional(),
  /** Gemini's `extra_content`, of the message and of each call. */
  extra: opaque.optional(),
  callExtras: z.array(opaque.nullish()).optional(),
});

const callDelta = z.object({
  index: count,
  id: text,
  extra_content: lenient(opaque),
  function: lenient(
    z.object({
      name: text,
      arguments: lenient(z.union([z.string(), opaque.transform((args) => JSON.stringify(args))])),
    }),
  ),
});
type CallDelta = z.infer<typeof callDelta>;

const delta = z.object({
  // Mistral sends a list of parts, with its thinking among them.
  content: lenient(
    z.union([
      z.string().transform((whole) => [{ text: whole, thinking: undefined }]),
      z.array(z.object({ text, thinking: lenient(z.array(z.object({ text }))) })),
    ]),
  ),
  refusal: text,
  reasoning_content: text,
  reasoning: text,
  reasoning_details: lenient(z.array(detail)),
  extra_content: lenient(opaque),
  tool_calls: lenient(z.array(callDelta)),
});

const usage = z
  .object({
    prompt_tokens: z.number().nonnegative(),
    completion_tokens: count,
    prompt_cache_hit_tokens: count,
    cached_tokens: count,
    prompt_tokens_details: lenient(z.object({ cached_tokens: count })),
    completion_tokens_details: lenient(z.object({ reasoning_tokens: count })),
  })
  .transform(
    (sent): TokenUsage => ({
      input: sent.prompt_tokens,
      output: sent.completion_tokens ?? 0,
      cached:
        sent.prompt_tokens_details?.cached_tokens ?? sent.prompt_cache_hit_tokens ?? sent.cached_tokens ?? 0,
      reasoning: sent.completion_tokens_details?.reasoning_tokens ?? 0,
    }),
  );

const chunk = z.object({
  choices: lenient(
    z.array(z.object({ delta: lenient(delta), message: lenient(delta), finish_reason: text })),
  ),
  usage: lenient(usage),
});

export function chatReader(): ReplyReader {
  const calls = new StreamedCalls();
  const state: z.infer<typeof chatState> & { details?: Detail[] } = {};

  return {
    read(event) {
      const { choices, usage } = chunk.safeParse(event).data ?? {};
      if (!choices && !usage) return undefined;
      const [choice] = choices ?? [];
      const whole = choice?.delta ? undefined : choice?.message;
      const said = choice?.delta ?? whole ?? {};
      const { content = [], reasoning_details: details = [], tool_calls: deltas = [] } = said;

      for (const [index, call] of deltas.entries()) calls.add(whole ? { ...call, index } : call);
      if (details.length > 0) state.details = addDetails(state.details ?? [], details);
      if (said.extra_content) state.extra = said.extra_content;
      if (said.reasoning_content) state.field = 'reasoning_content';
      else if (said.reasoning) state.field ??= 'reasoning';

      const thoughts = [...details, ...content.flatMap((part) => part.thinking ?? [])];
      return {
        text: textOf(content) || said.refusal,
        // OpenRouter sends the same text in two of these fields.
        reasoning: said.reasoning_content || said.reasoning || textOf(thoughts),
        unshown: deltas.reduce((sum, call) => sum + (call.function?.arguments?.length || 1), details.length),
        finish: choice?.finish_reason || (whole && 'stop'),
        usage,
      };
    },

    end() {
      const named = calls.all.filter((call) => call.name);
      if (named.some((call) => call.extra)) state.callExtras = named.map((call) => call.extra ?? null);
      return {
        calls: named.map(({ extra: _, ...call }) => call),
        state: Object.keys(state).length > 0 ? state : undefined,
      };
    },
  };
}

function textOf(parts: { text?: string; summary?: string }[]): string {
  return parts.map((part) => part.text ?? part.summary ?? '').join('');
}

/** A signed text is streamed in fragments, with the signature in the last, and must go back as one item. */
function addDetails(details: Detail[], fragments: Detail[]): Detail[] {
  for (const fragment of fragments) {
    const last = details.at(-1);
    const field = fragment.type === 'reasoning.summary' ? 'summary' : 'text';
    const open = last && last.type !== 'reasoning.encrypted' && !last.signature;
    if (open && last.type === fragment.type && last.index === fragment.index) {
      const given = Object.entries(fragment).filter(([, value]) => value != null && value !== '');
      Object.assign(last, Object.fromEntries(given), {
        [field]: (last[field] ?? '') + (fragment[field] ?? ''),
      });
    } else {
      details.push(fragment);
    }
  }
  return details;
}

type Call = ToolCall & { extra?: CallDelta['extra_content'] };

/** Puts streamed fragments together. Servers leave out `index` and `id`, repeat them, or change them midway. */
class StreamedCalls {
  readonly all: Call[] = [];
  readonly #atIndex = new Map<number, Call>();

  add(delta: CallDelta): void {
    let call = delta.index === undefined ? this.all.at(-1) : this.#atIndex.get(delta.index);
    if (!call || opensAnother(delta, call)) {
      call = { id: '', name: '', arguments: '' };
      this.all.push(call);
      if (delta.index !== undefined) this.#atIndex.set(delta.index, call);
    }
    call.id ||= delta.id ?? '';
    call.name ||= delta.function?.name ?? '';
    call.arguments += delta.function?.arguments ?? '';
    call.extra ??= delta.extra_content;
  }
}

function opensAnother({ id, function: sent }: CallDelta, current: ToolCall): boolean {
  if (!sent?.name || !current.name) return false;
  if (id) return id !== current.id;
  // Parsing the arguments so far for every fragment would take quadratic time.
  return /^\s*(\{|$)/.test(sent.arguments ?? '') && isJsonObject(current.arguments);
}
