// The scripted provider's strict mode: it answers as one provider does, and refuses what that one's docs forbid.
// Where a real server would only be slower, dearer or more forgetful, this one refuses too.
import { createHash } from 'node:crypto';
import type { Protocol } from '../shared/presets.ts';
import type { Reply } from './scripted-reply.ts';
import type { Block, SentRequest } from './scripted-request.ts';

/** Gives the provider's complaint, or nothing. `sign` makes the signature that it gave out with a reasoning. */
type Rule = (request: SentRequest, sign: (reasoning: string) => string) => string | false | undefined;

interface Imitation {
  /** Beside those of the protocol. */
  rules?: Rule[];
  /** The fields that it takes in a Chat Completions request and in a message, beside the standard ones. */
  fields?: string[];
  reasoningIn?: Reply['reasoningIn'] | 'nothing';
  signs?: boolean;
  callId?(count: number): string;
}

const STANDARD_FIELDS =
  'model messages tools stream stream_options response_format temperature max_tokens role content tool_calls tool_call_id id type function'.split(
    ' ',
  );

const replies = ({ body }: SentRequest) => body.messages.filter(({ role }) => role === 'assistant');
const steps = (request: SentRequest) => replies(request).filter(({ tool_calls }) => tool_calls);
const ofType = ({ blocks }: SentRequest, type: string) => blocks.filter((block) => block.type === type);
const marks = ({ blocks }: SentRequest) => blocks.filter((block) => block.cache_control).length;
const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

function paired(calls: unknown[], results: unknown[]): string | false {
  if (new Set(calls).size < calls.length) return 'Call ids must be unique.';
  return !same(calls, results) && 'Each call must be followed by its result.';
}

const PROTOCOL_RULES: Record<Protocol, Rule[]> = {
  chat: [
    (request) =>
      paired(
        steps(request).flatMap(({ tool_calls = [] }) => tool_calls.map(({ id }) => id)),
        request.body.messages.flatMap(({ tool_call_id }) => tool_call_id ?? []),
      ),
    ({ body }) =>
      body.messages.some(
        ({ role, content }) => role === 'tool' && JSON.stringify(content).includes('image_url'),
      ) && 'Only a user message can hold a picture.',
  ],
  responses: [
    ({ body }) => body.store !== false && 'This organisation may not store responses.',
    (request) =>
      paired(
        ofType(request, 'function_call').map(({ call_id }) => call_id),
        ofType(request, 'function_call_output').map(({ call_id }) => call_id),
      ),
    (request, sign) =>
      ofType(request, 'reasoning').some(
        ({ summary, encrypted_content }) => encrypted_content !== sign((summary as Block[])[0]?.text ?? ''),
      ) && 'The encrypted content for an item could not be verified.',
  ],
  anthropic: [
    ({ headers }) => !headers['anthropic-version'] && 'anthropic-version: header is required',
    ({ body }) => !body.max_tokens && 'max_tokens: Field required',
    ({ body }) =>
      body.messages.some(({ role }, at) => role !== (at % 2 ? 'assistant' : 'user')) &&
      'messages: roles must alternate',
    (request) => ofType(request, 'text').some(({ text }) => !text?.trim()) && 'text blocks must be non-empty',
    (request) =>
      request.tools.length > 0 &&
      (marks(request) < 2 || marks(request) > 4) &&
      'Mark 2 to 4 blocks for the cache.',
    (request) =>
      paired(
        ofType(request, 'tool_use').map(({ id }) => id),
        ofType(request, 'tool_result').map(({ tool_use_id }) => tool_use_id),
      ),
    (request) =>
      ofType(request, 'tool_use').some(({ id }) => !/^[\w-]+$/.test(String(id))) &&
      "tool_use.id: String should match pattern '^[a-zA-Z0-9_-]+$'",
    (request, sign) =>
      ofType(request, 'thinking').some(({ thinking, signature }) => signature !== sign(String(thinking))) &&
      'Invalid `signature` in `thinking` block. The block is bound to a different conversation.',
  ],
};

const echoesAlways: Rule = (request) =>
  request.tools.length > 0 &&
  replies(request).some((reply) => reply.reasoning_content === undefined) &&
  'The `reasoning_content` in the thinking mode must be passed back to the API.';

const zai: Imitation = {
  fields: ['reasoning_content', 'reasoning_effort', 'thinking', 'tool_stream'],
  rules: [
    ({ tools, body }) =>
      tools.length > 0 && !body.tool_stream && 'Calls would be held back until they are whole.',
  ],
};
const local: Imitation = { fields: ['reasoning_content', 'reasoning_effort'] };
const readsReasoning: Imitation = { fields: ['reasoning', 'reasoning_effort'], reasoningIn: 'reasoning' };
const withoutJsonObject: Imitation = {
  ...local,
  rules: [
    ({ body }) =>
      body.response_format !== undefined && "'response_format.type' must be 'json_schema' or 'text'",
  ],
};

/** By preset. */
export const IMITATIONS: Record<string, Imitation> = {
  openai: {
    fields: ['max_completion_tokens', 'reasoning_effort'],
    rules: [
      ({ protocol, tools }) =>
        protocol === 'chat' &&
        tools.length > 0 &&
        'Function tools with reasoning_effort are not supported in /v1/chat/completions. Use /v1/responses.',
    ],
  },
  anthropic: {},
  gemini: {
    fields: ['extra_content', 'reasoning_effort'],
    reasoningIn: 'nothing',
    signs: true,
    rules: [
      (request, sign) => {
        const known = [sign(''), 'skip_thought_signature_validator'].map((thought_signature) => ({
          google: { thought_signature },
        }));
        const sent = steps(request).map(({ tool_calls }) => tool_calls?.[0]?.extra_content);
        if (sent.includes(undefined))
          return 'Function call is missing a thought_signature in functionCall parts.';
        return sent.some((extra) => !known.some((one) => same(one, extra))) && 'Corrupted thought signature.';
      },
    ],
  },
  zai,
  'zai-coding': zai,
  deepseek: { fields: ['reasoning_content', 'reasoning_effort', 'thinking'], rules: [echoesAlways] },
  kimi: {
    fields: ['reasoning_content', 'reasoning_effort', 'thinking'],
    callId: (count) => `functions.call:${count}`,
    rules: [
      echoesAlways,
      ({ body }) => body.temperature === 0 && 'invalid temperature: only 1 is allowed for this model',
    ],
  },
  qwen: { fields: ['reasoning_content', 'enable_thinking'] },
  xai: local,
  mistral: {
    fields: ['reasoning_effort'],
    reasoningIn: 'content',
    callId: (count) => `M${count}`.padEnd(9, 'x'),
    rules: [
      ({ body }) => {
        const id = body.messages.find(
          ({ tool_call_id }) => !/^[a-z\d]{9}$/i.test(tool_call_id ?? '123456789'),
        );
        return id && `Tool call id was ${id.tool_call_id} but must be a-z, A-Z, 0-9, with a length of 9.`;
      },
      ({ body }) =>
        /tool user/.test(body.messages.map(({ role }) => role).join(' ')) &&
        "Unexpected role 'user' after role 'tool'",
    ],
  },
  groq: readsReasoning,
  openrouter: {
    fields: ['reasoning', 'reasoning_details'],
    reasoningIn: 'reasoning_details',
    signs: true,
    rules: [
      (request, sign) =>
        replies(request).some(({ reasoning_details }) => {
          const [thought, sealed] = (reasoning_details ?? []) as Block[];
          return (
            thought && (thought.signature !== sign(thought.text ?? '') || sealed?.data !== thought.signature)
          );
        }) && 'Invalid `signature` in `thinking` block',
      (request) =>
        /^(anthropic|qwen)\//.test(String(request.body.model)) &&
        request.tools.length > 0 &&
        marks(request) === 0 &&
        'Nothing would be cached.',
    ],
  },
  ollama: readsReasoning,
  'lm-studio': withoutJsonObject,
  'llama-server': local,
  vllm: withoutJsonObject,
  custom: local,
};

export class StrictMode {
  readonly #imitation: Imitation;
  readonly #secret = Math.random();
  #calls = 0;

  constructor(preset: string) {
    const imitation = IMITATIONS[preset];
    if (!imitation) throw new Error(`The scripted provider knows no rules for ${preset}.`);
    this.#imitation = imitation;
  }

  complaintAbout(request: SentRequest): string | undefined {
    const { rules = [], fields = [] } = this.#imitation;
    const sign = (reasoning: string): string => this.#sign(request, reasoning);
    const broken = [...PROTOCOL_RULES[request.protocol], ...rules]
      .map((rule) => rule(request, sign))
      .find(Boolean);
    if (broken || request.protocol !== 'chat') return broken || undefined;
    const { body } = request;
    const sent = [
      body,
      ...body.messages,
      ...body.messages.flatMap(({ tool_calls = [] }) => tool_calls),
    ].flatMap(Object.keys);
    const unknown = sent.find((field) => ![...STANDARD_FIELDS, ...fields].includes(field));
    return unknown && `property '${unknown}' is unsupported`;
  }

  /** The reply as this provider would send it. */
  imitate(reply: Reply, request: SentRequest): Reply {
    const { reasoningIn, signs, callId } = this.#imitation;
    const reasoning = reasoningIn === 'nothing' ? undefined : reply.reasoning;
    return {
      ...reply,
      reasoning,
      reasoningIn: reasoningIn === 'nothing' ? undefined : reasoningIn,
      signature: signs || request.protocol !== 'chat' ? this.#sign(request, reasoning ?? '') : undefined,
      calls: reply.calls?.map((call) => ({ id: callId?.(this.#calls++), ...call })),
    };
  }

  /** Anthropic's signatures also cover the system prompt. */
  #sign({ protocol, system, body }: SentRequest, reasoning: string): string {
    const signed = [this.#secret, body.model, protocol === 'anthropic' && system, reasoning];
    return `signed-${createHash('sha256').update(JSON.stringify(signed)).digest('hex').slice(0, 16)}`;
  }
}
