// One scripted reply in the shape of each protocol.
import { randomUUID } from 'node:crypto';
import type { Protocol } from '../shared/presets.ts';
import type { Reply } from './scripted-reply.ts';

/** A stream is `opening`, a `text` event for each piece, `calls` and `closing`. */
interface Wire {
  whole: unknown;
  opening: unknown[];
  text(piece: string): unknown;
  calls: unknown[];
  closing: unknown[];
}

export const DONE = 'data: [DONE]\n\n';

export const WIRES: Record<Protocol, (reply: Reply, request: Record<string, unknown>) => Wire> = {
  chat,
  responses,
  anthropic,
};

/** Small pieces, as tokens are, but never so many that a long text slows a test. */
export function pieces(text = ''): string[] {
  const size = Math.max(6, Math.ceil(text.length / 200));
  return text.match(new RegExp(`.{1,${size}}`, 'gsu')) ?? [];
}

function callsOf({ calls = [] }: Reply) {
  return calls.map(({ name, args, id = `call_${randomUUID().slice(0, 8)}` }) => ({
    id,
    name,
    json: typeof args === 'string' ? args : JSON.stringify(args),
  }));
}

function usageOf(reply: Reply, usual: object): object | undefined {
  return reply.usage === false ? undefined : (reply.usage ?? usual);
}

function chat(reply: Reply, request: Record<string, unknown>): Wire {
  const { signature, reasoningIn = 'reasoning_content' } = reply;
  const finish = reply.finish ?? (reply.calls?.length ? 'tool_calls' : 'stop');
  const usage = usageOf(reply, { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120 });
  const inDetails = reasoningIn === 'reasoning_details';
  const thought = (text: string | undefined): object => {
    if (inDetails)
      return { reasoning: text, reasoning_details: [{ type: 'reasoning.text', index: 0, text }] };
    if (reasoningIn === 'content')
      return { content: [{ type: 'thinking', thinking: [{ type: 'text', text }] }] };
    return { [reasoningIn]: text };
  };
  const sealed = [
    { type: 'reasoning.text', index: 0, text: '', signature },
    { type: 'reasoning.encrypted', index: 1, data: signature },
  ];
  const calls = callsOf(reply).map(({ id, name, json }, index) => ({
    id,
    type: 'function',
    function: { name, arguments: json },
    ...(signature &&
      !inDetails &&
      index === 0 && { extra_content: { google: { thought_signature: signature } } }),
  }));
  const chunk = (delta: unknown, finish_reason: string | null = null): unknown => ({
    object: 'chat.completion.chunk',
    choices: [{ index: 0, delta, finish_reason }],
  });
  const message = {
    role: 'assistant',
    ...thought(reply.reasoning),
    content: reply.text ?? null,
    tool_calls: reply.calls && calls,
  };

  return {
    whole: { object: 'chat.completion', choices: [{ index: 0, message, finish_reason: finish }], usage },
    opening: [
      chunk({ role: 'assistant', content: '' }),
      ...pieces(reply.reasoning).map((piece) => chunk(thought(piece))),
      ...(inDetails && signature ? [chunk({ reasoning_details: sealed })] : []),
    ],
    text: (content) => chunk({ content }),
    calls: calls.flatMap((call, index) => [
      chunk({ tool_calls: [{ ...call, index, function: { name: call.function.name, arguments: '' } }] }),
      ...pieces(call.function.arguments).map((piece) =>
        chunk({ tool_calls: [{ index, function: { arguments: piece } }] }),
      ),
    ]),
    closing: [chunk({}, finish), ...(usage && request.stream_options ? [{ choices: [], usage }] : []), DONE],
  };
}

function responses(reply: Reply, request: Record<string, unknown>): Wire {
  const { text, reasoning, signature, finish } = reply;
  const id = randomUUID().slice(0, 8);
  const encrypted_content = request.include ? signature : undefined;
  const summary = reasoning ? [{ type: 'summary_text', text: reasoning }] : [];
  const thought =
    reasoning || signature ? [{ type: 'reasoning', id: `rs_${id}`, summary, encrypted_content }] : [];
  const content = [{ type: 'output_text', text, annotations: [] }];
  const said = text
    ? [{ type: 'message', id: `msg_${id}`, role: 'assistant', status: 'completed', content }]
    : [];
  const calls = callsOf(reply).map((call) => ({
    type: 'function_call',
    id: `fc_${call.id}`,
    call_id: call.id,
    name: call.name,
    arguments: call.json,
  }));
  const whole = {
    id: `resp_${id}`,
    object: 'response',
    status: finish ? 'incomplete' : 'completed',
    incomplete_details: finish ? { reason: finish === 'length' ? 'max_output_tokens' : finish } : null,
    error: null,
    output: [...thought, ...said, ...calls],
    usage: usageOf(reply, { input_tokens: 100, output_tokens: 20, total_tokens: 120 }),
  };
  const done = (item: unknown): unknown => ({ type: 'response.output_item.done', item });

  return {
    whole,
    opening: [
      { type: 'response.created', response: { status: 'in_progress', output: [] } },
      ...pieces(reasoning).map((delta) => ({ type: 'response.reasoning_summary_text.delta', delta })),
      ...thought.map(done),
      ...said.map((item) => ({ type: 'response.output_item.added', item: { ...item, content: [] } })),
    ],
    text: (delta) => ({ type: 'response.output_text.delta', delta }),
    calls: [
      ...said.map(done),
      ...calls.flatMap((call) => [
        ...pieces(call.arguments).map((delta) => ({ type: 'response.function_call_arguments.delta', delta })),
        done(call),
      ]),
    ],
    closing: [{ type: `response.${whole.status}`, response: whole }],
  };
}

function anthropic(reply: Reply): Wire {
  const { text, reasoning, signature = 'unsigned' } = reply;
  const finish = reply.finish === 'length' ? 'max_tokens' : reply.finish;
  const stop_reason = finish ?? (reply.calls?.length ? 'tool_use' : 'end_turn');
  const usage = usageOf(reply, { input_tokens: 100, output_tokens: 20 });
  const calls = callsOf(reply);
  const textAt = reasoning ? 1 : 0;
  const start = (index: number, content_block: unknown): unknown => ({
    type: 'content_block_start',
    index,
    content_block,
  });
  const add = (index: number, delta: unknown): unknown => ({ type: 'content_block_delta', index, delta });
  const stop = (index: number): unknown => ({ type: 'content_block_stop', index });
  const thinking = [
    start(0, { type: 'thinking', thinking: '', signature: '' }),
    ...pieces(reasoning).map((piece) => add(0, { type: 'thinking_delta', thinking: piece })),
    add(0, { type: 'signature_delta', signature }),
    stop(0),
  ];

  return {
    get whole() {
      const content = [
        ...(reasoning ? [{ type: 'thinking', thinking: reasoning, signature }] : []),
        ...(text ? [{ type: 'text', text }] : []),
        ...calls.map(({ id, name, json }) => ({ type: 'tool_use', id, name, input: JSON.parse(json) })),
      ];
      return { type: 'message', role: 'assistant', content, stop_reason, usage };
    },
    opening: [
      { type: 'message_start', message: { content: [], usage: usage && { ...usage, output_tokens: 1 } } },
      ...(reasoning ? thinking : []),
      { type: 'ping' },
      start(textAt, { type: 'text', text: '' }),
    ],
    text: (piece) => add(textAt, { type: 'text_delta', text: piece }),
    calls: [
      stop(textAt),
      ...calls.flatMap(({ id, name, json }, position) => {
        const index = textAt + 1 + position;
        const input = pieces(json).map((piece) =>
          add(index, { type: 'input_json_delta', partial_json: piece }),
        );
        return [start(index, { type: 'tool_use', id, name, input: {} }), ...input, stop(index)];
      }),
    ],
    closing: [{ type: 'message_delta', delta: { stop_reason }, usage }, { type: 'message_stop' }],
  };
}
