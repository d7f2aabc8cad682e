// One piece of a reply, read leniently: servers put null, or nothing, in any field.
import * as z from 'zod';
import type { TokenUsage } from '../../shared/usage.ts';

function lenient<Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> {
  return schema.optional().catch(undefined);
}

const text = lenient(z.string());
const count = lenient(z.number().nonnegative());
const parts = z
  .array(z.object({ text, summary: text }))
  .transform((list) => list.map((part) => part.text ?? part.summary ?? '').join(''));

const callDelta = z.object({
  index: count,
  id: text,
  function: lenient(
    z.object({
      name: text,
      arguments: lenient(z.union([z.string(), z.looseObject({}).transform((args) => JSON.stringify(args))])),
    }),
  ),
});
export type CallDelta = z.infer<typeof callDelta>;

const delta = z.object({
  content: lenient(z.union([z.string(), parts])),
  refusal: text,
  reasoning_content: text,
  reasoning: text,
  reasoning_details: lenient(parts),
  tool_calls: lenient(z.array(callDelta)),
});

const usage = z
  .object({
    prompt_tokens: z.number().nonnegative(),
    completion_tokens: count,
    prompt_cache_hit_tokens: count,
    prompt_tokens_details: lenient(z.object({ cached_tokens: count })),
    completion_tokens_details: lenient(z.object({ reasoning_tokens: count })),
  })
  .transform(
    (sent): TokenUsage => ({
      input: sent.prompt_tokens,
      output: sent.completion_tokens ?? 0,
      cached: sent.prompt_tokens_details?.cached_tokens ?? sent.prompt_cache_hit_tokens ?? 0,
      reasoning: sent.completion_tokens_details?.reasoning_tokens ?? 0,
    }),
  );

const chunk = z.object({
  choices: lenient(
    z.array(z.object({ delta: lenient(delta), message: lenient(delta), finish_reason: text })),
  ),
  usage: lenient(usage),
});

interface Chunk {
  content: string;
  reasoning: string;
  calls: CallDelta[];
  finish?: string;
  usage?: TokenUsage;
}

/** Takes a streamed chunk or a whole completion. Undefined for anything else. */
export function readChunk(data: unknown): Chunk | undefined {
  const { choices, usage } = chunk.safeParse(data).data ?? {};
  if (!choices && !usage) return undefined;
  const [choice] = choices ?? [];
  const whole = choice?.delta ? undefined : choice?.message;
  const said = choice?.delta ?? whole;
  return {
    content: said?.content || said?.refusal || '',
    // OpenRouter sends the same text in two of these fields.
    reasoning: said?.reasoning_content || said?.reasoning || said?.reasoning_details || '',
    calls: whole?.tool_calls?.map((call, index) => ({ ...call, index })) ?? said?.tool_calls ?? [],
    finish: choice?.finish_reason || (whole && 'stop'),
    // No request has zero tokens in it, so zero is a server's way of not saying.
    usage: usage?.input ? usage : undefined,
  };
}
