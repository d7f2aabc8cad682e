import { textIn } from '../../shared/parts.ts';
import type { Dialect } from './dialect.ts';
import { isJsonObject } from './tool-calls.ts';
import type { RequestBody } from './transport.ts';
import type { Message, ToolSpec } from './types.ts';

type WireMessage = RequestBody['messages'][number] & { reasoning_content?: string };

export interface Ask {
  messages: Message[];
  tools?: ToolSpec[];
  json?: boolean;
  maxTokens?: number;
}

const NO_TOOLS_NOTE =
  'No tools are available with this model. Do not pretend to read, edit or run anything: ask the user for what you need to see, and show changes as code.';

export function requestBody(model: string, ask: Ask, dialect: Dialect): RequestBody {
  const { tools = [], json, maxTokens } = ask;
  const toolsRefused = tools.length > 0 && !dialect.tools;
  const messages = toolsRefused ? flatten(ask.messages) : ask.messages;
  return {
    model,
    messages: messages.map((message) => toWire(message, dialect)),
    ...(tools.length > 0 &&
      dialect.tools && {
        tools: tools.map((tool) => ({ type: 'function', function: tool })),
        ...(dialect.reasoningOff && { reasoning_effort: 'none' }),
      }),
    ...(json && dialect.jsonObject && { response_format: { type: 'json_object' } }),
    ...(json && dialect.greedy && { temperature: 0 }),
    ...(maxTokens && dialect.outputCap && { [dialect.outputCap]: maxTokens }),
    ...(dialect.stream && { stream: true }),
    ...(dialect.stream && dialect.streamUsage && { stream_options: { include_usage: true } }),
  };
}

/** Text is made well formed, since strict servers refuse JSON that holds half a surrogate pair. */
function toWire(message: Message, { echoReasoning }: Dialect): WireMessage {
  const content = textIn(message.content).toWellFormed();
  if (message.role === 'tool') return { role: 'tool', tool_call_id: message.callId, content };
  if (message.role !== 'assistant' || !message.calls?.length) return { role: message.role, content };

  const echo = echoReasoning === 'always' || (echoReasoning === 'if-any' && message.reasoning);
  return {
    role: 'assistant',
    content,
    ...(echo && { reasoning_content: message.reasoning ?? '' }),
    tool_calls: message.calls.map(({ id, name, arguments: args }) => ({
      id,
      type: 'function',
      // A server that parses the history would refuse every later request over one malformed call.
      function: { name, arguments: isJsonObject(args) ? args : '{}' },
    })),
  };
}

/** A server that refuses tools refuses their traces too, so earlier calls and results become plain text. */
function flatten(messages: Message[]): Message[] {
  const flat: Message[] = [];
  for (const message of messages) {
    const plain = asPlainText(message);
    const previous = flat.at(-1);
    if (previous?.role === plain.role) previous.content += `\n\n${plain.content}`;
    else flat.push(plain);
  }
  return flat;
}

function asPlainText(message: Message): Message {
  switch (message.role) {
    case 'system':
      return { role: 'system', content: `${message.content}\n\n${NO_TOOLS_NOTE}` };
    case 'user':
      return { role: 'user', content: textIn(message.content) };
    case 'tool':
      return { role: 'user', content: `[Tool result, not the user's words]\n${textIn(message.content)}` };
    case 'assistant': {
      const calls = (message.calls ?? []).map((call) => `[Called ${call.name} with ${call.arguments}]`);
      return { role: 'assistant', content: [textIn(message.content), ...calls].filter(Boolean).join('\n') };
    }
  }
}
