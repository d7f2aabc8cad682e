// OpenAI's Responses API. The server stores nothing, so its reasoning comes back to it encrypted.
import { OpenAI } from 'openai';
import * as z from 'zod';
import { type Content, type ImagePart, stateIn, textIn } from '../../../shared/parts.ts';
import type { Message } from '../types.ts';
import { type Adapter, count, lenient, type Piece, type ReplyReader, text, withCalls } from './adapter.ts';

type Body = OpenAI.Responses.ResponseCreateParams;
type InputItem = OpenAI.Responses.ResponseInputItem;

const texts = lenient(z.array(z.looseObject({ text, refusal: text })));
const item = z.looseObject({
  type: z.string(),
  call_id: text,
  name: text,
  arguments: text,
  content: texts,
  summary: texts,
});
type Item = z.infer<typeof item>;
const items = z.array(item);

const response = z.object({
  status: text,
  output: lenient(items),
  incomplete_details: lenient(z.object({ reason: text })),
  usage: lenient(
    z.object({
      input_tokens: z.number().nonnegative(),
      output_tokens: count,
      input_tokens_details: lenient(z.object({ cached_tokens: count })),
      output_tokens_details: lenient(z.object({ reasoning_tokens: count })),
    }),
  ),
});
const wholeResponse = response.extend({ output: items });
const event = z.object({
  type: z.string().startsWith('response.'),
  delta: text,
  summary_index: count,
  item: lenient(item),
  response: lenient(response),
});

export const adapter: Adapter<Body> = {
  body({ model, messages, tools, json, maxTokens }, dialect) {
    const { effort } = dialect;
    const summary = dialect.reasoningSummary && effort !== 'none' ? 'auto' : undefined;
    return {
      model,
      store: false,
      instructions: messages.find((message) => message.role === 'system')?.content,
      input: messages.flatMap(inputItems),
      ...(dialect.encryptedReasoning && { include: ['reasoning.encrypted_content'] }),
      // Strict schemas, which are the default here, allow no optional argument.
      ...(tools.length > 0 && { tools: tools.map((tool) => ({ type: 'function', strict: false, ...tool })) }),
      ...(effort && { reasoning: { effort, summary } }),
      ...(json && dialect.jsonObject && { text: { format: { type: 'json_object' } } }),
      ...(json && dialect.greedy && { temperature: 0 }),
      ...(maxTokens && dialect.outputCap && { max_output_tokens: maxTokens }),
      ...(dialect.stream && { stream: true }),
    };
  },
  send: (options, body) => new OpenAI(options).responses.create(body).asResponse(),
  reader,
};

function inputItems(message: Message): InputItem[] {
  switch (message.role) {
    case 'system':
      return [];
    case 'user':
      return [{ type: 'message', role: 'user', content: inputContent(message.content) }];
    case 'tool':
      return [
        { type: 'function_call_output', call_id: message.callId, output: inputContent(message.content) },
      ];
    case 'assistant': {
      const content = textIn(message.content);
      const plain = content ? [{ type: 'message', role: 'assistant', content }] : [];
      const stored = items.safeParse(stateIn(message.content)?.data).data;
      const calls = (message.calls ?? []).map(({ id, ...call }) => ({
        type: 'function_call',
        call_id: id,
        ...call,
      }));
      return withCalls<{ type: string }>(stored ?? plain, calls, 'function_call') as InputItem[];
    }
  }
}

function inputContent(content: Content<ImagePart>): string | OpenAI.Responses.ResponseInputContent[] {
  if (typeof content === 'string') return content;
  return content.map((part) =>
    part.type === 'text'
      ? { type: 'input_text', text: part.text }
      : { type: 'input_image', detail: 'auto', image_url: `data:${part.mediaType};base64,${part.data}` },
  );
}

function reader(): ReplyReader {
  let output: Item[] = [];
  const streamed = { text: false, reasoning: false };

  function finish({ status, output: all, incomplete_details, usage }: z.infer<typeof response>): Piece {
    if (all && all.length > output.length) output = all;
    return {
      text: streamed.text ? '' : textOf(output, 'message'),
      reasoning: streamed.reasoning ? '' : textOf(output, 'reasoning'),
      finish: incomplete_details?.reason ?? (status === 'incomplete' ? 'length' : (status ?? 'completed')),
      usage: usage && {
        input: usage.input_tokens,
        output: usage.output_tokens ?? 0,
        cached: usage.input_tokens_details?.cached_tokens ?? 0,
        reasoning: usage.output_tokens_details?.reasoning_tokens ?? 0,
      },
      last: true,
    };
  }

  return {
    read(data) {
      const sent = event.safeParse(data).data;
      if (!sent) {
        const whole = wholeResponse.safeParse(data).data;
        return whole && finish(whole);
      }
      switch (sent.type) {
        case 'response.output_text.delta':
        case 'response.refusal.delta':
          streamed.text = true;
          return { text: sent.delta };
        case 'response.reasoning_summary_text.delta':
        case 'response.reasoning_text.delta':
          streamed.reasoning = true;
          return { reasoning: sent.delta };
        case 'response.reasoning_summary_part.added':
          return { reasoning: sent.summary_index ? '\n\n' : '' };
        case 'response.output_item.done':
          if (sent.item) output.push(sent.item);
          return { unshown: 1 };
        case 'response.completed':
        case 'response.incomplete':
        case 'response.failed':
          return finish({
            ...sent.response,
            status: sent.response?.status ?? sent.type.slice('response.'.length),
          });
        default:
          return { unshown: sent.delta?.length };
      }
    },

    end() {
      const calls = output
        .filter(({ type, name }) => type === 'function_call' && name)
        .map((call) => ({ id: call.call_id ?? '', name: call.name ?? '', arguments: call.arguments ?? '' }));
      // Reasoning that holds only an id would be looked up on the server, which has stored nothing.
      const kept = output.filter(
        (one) => one.type !== 'reasoning' || one.encrypted_content || one.content?.length,
      );
      const needed = kept.some((one) => one.type === 'reasoning' || one.phase);
      const state = kept.map((one) => (one.type === 'function_call' ? { type: one.type, id: one.id } : one));
      return { calls, state: needed ? state : undefined };
    },
  };
}

function textOf(output: Item[], type: string): string {
  return output
    .filter((one) => one.type === type)
    .flatMap((one) => (one.summary?.length ? one.summary : (one.content ?? [])))
    .map((part) => part.text ?? part.refusal ?? '')
    .join('');
}
