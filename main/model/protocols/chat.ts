// Chat Completions: the request.
import { OpenAI } from 'openai';
import { type Content, type ImagePart, imagesIn, stateIn, textIn } from '../../../shared/parts.ts';
import type { Dialect } from '../dialect.ts';
import type { Message } from '../types.ts';
import type { Adapter, Ask } from './adapter.ts';
import { chatReader, chatState } from './chat-reply.ts';

type Body = OpenAI.Chat.ChatCompletionCreateParams;
type WireMessage = Body['messages'][number];

/** OpenRouter's names of the models that are cached only where a request marks it. */
const CACHED_BY_MARKS = /^~?(anthropic|qwen)\//;
/** Google's documented stand-in for the signature of a call that Gemini did not make. */
const NO_SIGNATURE = { google: { thought_signature: 'skip_thought_signature_validator' } };

export const adapter: Adapter<Body> = {
  body(ask, dialect) {
    const { model, tools, json, maxTokens } = ask;
    const messages = wireMessages(ask, dialect);
    const marked = tools.length > 0 && dialect.cacheMarks && CACHED_BY_MARKS.test(model);
    return {
      model,
      messages: marked ? withCacheMarks(messages) : messages,
      ...(tools.length > 0 && { tools: tools.map((tool) => ({ type: 'function', function: tool })) }),
      ...(tools.length > 0 && dialect.stream && dialect.streamCalls && { tool_stream: true }),
      ...effortFields(dialect),
      ...(json && dialect.jsonObject && { response_format: { type: 'json_object' } }),
      ...(json && dialect.greedy && { temperature: 0 }),
      ...(maxTokens && dialect.outputCap && { [dialect.outputCap]: maxTokens }),
      ...(dialect.stream && { stream: true }),
      ...(dialect.stream && dialect.streamUsage && { stream_options: { include_usage: true } }),
    };
  },
  send: (options, body) => new OpenAI(options).chat.completions.create(body).asResponse(),
  reader: chatReader,
};

function effortFields({ effort, effortField }: Dialect): object {
  if (!effort) return {};
  if (effortField === 'reasoning') return { reasoning: { effort } };
  if (effortField === 'enable_thinking') return { enable_thinking: effort !== 'none' };
  if (effortField === 'thinking' && effort === 'none') return { thinking: { type: 'disabled' } };
  return { reasoning_effort: effort };
}

function wireMessages({ messages, tools }: Ask, dialect: Dialect): WireMessage[] {
  const wire: WireMessage[] = [];
  const images: ImagePart[] = [];
  for (const [position, message] of messages.entries()) {
    if (message.role === 'assistant') wire.push(assistantMessage(message, dialect, tools.length > 0));
    else if (message.role === 'system') wire.push(message);
    else if (message.role === 'user') wire.push(userMessage(message.content));
    else {
      wire.push({ role: 'tool', tool_call_id: message.callId, content: textIn(message.content) });
      images.push(...imagesIn(message.content));
    }
    // A tool message holds only text, so images follow the step's last result in a message of their own.
    if (images.length === 0 || messages[position + 1]?.role === 'tool') continue;
    if (!dialect.userAfterTool) wire.push({ role: 'assistant', content: 'I will look at the images.' });
    const text = "[The images of the tool results above, not the user's words]";
    wire.push(userMessage([{ type: 'text', text }, ...images.splice(0)]));
  }
  return wire;
}

function userMessage(content: Content<ImagePart>): WireMessage {
  if (typeof content === 'string') return { role: 'user', content };
  return {
    role: 'user',
    content: content.map((part) =>
      part.type === 'text'
        ? part
        : { type: 'image_url', image_url: { url: `data:${part.mediaType};base64,${part.data}` } },
    ),
  };
}

function assistantMessage(
  { content, reasoning = '', calls = [] }: Message & { role: 'assistant' },
  dialect: Dialect,
  toolsOffered: boolean,
): WireMessage {
  const { details, field, extra, callExtras } = chatState.safeParse(stateIn(content)?.data).data ?? {};
  const echo =
    dialect.echoReasoning === 'always'
      ? toolsOffered
      : dialect.echoReasoning === 'if-any' && calls.length > 0 && reasoning !== '' && !details;
  const toolCalls = calls.map(({ id, ...call }, position) => ({
    id,
    type: 'function' as const,
    function: call,
    extra_content:
      callExtras?.[position] ?? (dialect.signsCalls && position === 0 ? NO_SIGNATURE : undefined),
  }));
  return {
    role: 'assistant',
    content: textIn(content),
    ...(echo && { [dialect.reasoningField ?? field ?? 'reasoning_content']: reasoning }),
    ...(details && { reasoning_details: details }),
    ...(extra && { extra_content: extra }),
    ...(calls.length > 0 && { tool_calls: toolCalls }),
  };
}

/** Marks the system prompt, which other chats share, and the end, which the next step starts from. */
function withCacheMarks(messages: WireMessage[]): WireMessage[] {
  return messages.map((message, position) => {
    const { role, content } = message;
    if (!content || (role !== 'system' && position < messages.length - 1)) return message;
    const parts = typeof content === 'string' ? [{ type: 'text', text: content }] : content;
    const last = parts.findLastIndex((part) => part.type === 'text');
    const marked = parts.map((part, at) =>
      at === last ? { ...part, cache_control: { type: 'ephemeral' } } : part,
    );
    return { ...message, content: marked } as WireMessage;
  });
}
