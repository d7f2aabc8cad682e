// Anthropic's Messages API: the request.
import { Anthropic } from '@anthropic-ai/sdk';
import { type Content, type ImagePart, partsOf, stateIn, textIn } from '../../../shared/parts.ts';
import type { Effort } from '../../../shared/presets.ts';
import type { Dialect } from '../dialect.ts';
import type { Message } from '../types.ts';
import { type Adapter, withCalls } from './adapter.ts';
import { anthropicReader, blocks } from './anthropic-reply.ts';

type Body = Anthropic.MessageCreateParams;
type Block = Anthropic.ContentBlockParam;
interface Turn {
  role: 'user' | 'assistant';
  content: Block[];
}

const CACHE_MARK = { cache_control: { type: 'ephemeral' } } as const;
const MIN_THINKING_TOKENS = 1_024;
/** For models that take a budget in place of an effort: the share of the reply that may go to thinking. */
const THINKING_SHARE: Partial<Record<Effort, number>> = { minimal: 0.1, low: 0.1, medium: 0.25, high: 0.5 };

export const adapter: Adapter<Body> = {
  body({ model, window, messages, tools, json, maxTokens }, dialect) {
    const system = messages.find((message) => message.role === 'system')?.content;
    const cached = tools.length > 0 && dialect.cacheMarks;
    const turns = turnsOf(messages);
    // The API has no default. A fifth of the window is what a request leaves free for the reply.
    const cap = Math.min(maxTokens ?? Math.floor(window / 5), dialect.maxOutput);
    const thinking = thinkingFor(dialect, cap, messages);
    const { effort } = dialect;
    return {
      model,
      max_tokens: cap,
      ...(system && { system: [{ type: 'text', text: system, ...(cached && CACHE_MARK) }] }),
      messages: cached ? withCacheMarks(turns) : turns,
      ...(tools.length > 0 && {
        tools: tools.map(({ parameters, ...tool }) => ({
          ...tool,
          input_schema: { ...parameters, type: 'object' },
        })),
      }),
      ...(thinking && { thinking }),
      ...(effort &&
        effort !== 'none' &&
        !dialect.thinkingBudget && {
          output_config: { effort: effort === 'minimal' ? 'low' : effort },
        }),
      ...(json && dialect.greedy && (!thinking || thinking.type === 'disabled') && { temperature: 0 }),
      ...(dialect.stream && { stream: true }),
    };
  },
  send(options, body) {
    // The SDK adds /v1 itself.
    const baseURL = options.baseURL.replace(/\/v1$/, '');
    const client = new Anthropic({ ...options, baseURL, streamIdleTimeout: null, openTelemetry: false });
    return client.messages.create(body).asResponse();
  },
  reader: anthropicReader,
};

function thinkingFor(
  { effort, thinkingBudget }: Dialect,
  cap: number,
  messages: Message[],
): Body['thinking'] {
  if (!effort) return undefined;
  if (effort === 'none') return { type: 'disabled' };
  // Thinking cannot be turned on in the middle of a turn, such as one that another model began.
  const firstStep = messages[messages.findLastIndex((message) => message.role === 'user') + 1];
  if (firstStep && !stateIn(firstStep.content)) return undefined;
  if (!thinkingBudget) return { type: 'adaptive', display: 'summarized' };
  const budget = Math.max(MIN_THINKING_TOKENS, Math.floor(cap * (THINKING_SHARE[effort] ?? 0.75)));
  return budget < cap ? { type: 'enabled', budget_tokens: budget } : undefined;
}

/** The results of one step go in one user message. */
function turnsOf(messages: Message[]): Turn[] {
  const turns: Turn[] = [];
  for (const message of messages) {
    if (message.role === 'system') continue;
    const role = message.role === 'assistant' ? 'assistant' : 'user';
    const last = turns.at(-1);
    if (last?.role === role) last.content.push(...blocksOf(message));
    else turns.push({ role, content: blocksOf(message) });
  }
  return turns;
}

function blocksOf(message: Message): Block[] {
  if (message.role === 'tool') {
    return [{ type: 'tool_result', tool_use_id: message.callId, content: inputBlocks(message.content) }];
  }
  if (message.role !== 'assistant') return inputBlocks(message.content);
  const stored = blocks.safeParse(stateIn(message.content)?.data).data as Block[] | undefined;
  const calls = (message.calls ?? []).map(
    ({ id, name, arguments: args }): Block => ({ type: 'tool_use', id, name, input: JSON.parse(args) }),
  );
  return withCalls(stored ?? inputBlocks(textIn(message.content)), calls, 'tool_use');
}

/** The API refuses a text block that is blank. */
function inputBlocks(content: Content<ImagePart>): (Anthropic.TextBlockParam | Anthropic.ImageBlockParam)[] {
  return partsOf(content)
    .filter((part) => part.type !== 'text' || part.text.trim())
    .map((part) =>
      part.type === 'text'
        ? part
        : { type: 'image', source: { type: 'base64', media_type: part.mediaType, data: part.data } },
    );
}

/** Marks the end, and where the last request ended: the server looks only 20 blocks back from a mark. */
function withCacheMarks(turns: Turn[]): Turn[] {
  const marked = turns.filter((turn) => turn.role === 'user').slice(-2);
  return turns.map((turn) => {
    const last = turn.content.at(-1);
    if (!last || !marked.includes(turn)) return turn;
    return { ...turn, content: turn.content.with(-1, { ...last, ...CACHE_MARK } as Block) };
  });
}
