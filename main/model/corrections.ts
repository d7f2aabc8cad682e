// What to change in a request that a server has refused, where the refusal shows that.
import { ALWAYS_ECHO, type Dialect } from './dialect.ts';
import type { Refusal } from './errors.ts';

export interface Correction {
  /** Kept for as long as the connection is. */
  change?: Partial<Dialect>;
  /** The request's parts of this type are never sent again. Later ones are. */
  leaveOut?: 'image' | 'state';
  /** What the user is told, after the model's name. */
  notice?: string;
}

interface Rule {
  /** Absent where any words will do. */
  said?: RegExp;
  /** The server found fault with the request itself. Without this, the words count under other statuses too. */
  onlyBadRequest?: true;
  correct(dialect: Dialect, refusal: Refusal): Correction | false;
}

const NO_TOOLS =
  /(not|n't) (support|allow|accept).{0,40}(tool|function)|(tool|function).{0,60}(not (currently )?(supported|enabled|allowed|permitted|available)|unsupported|requires? --)|(unsupported|unknown|unrecognized|unexpected).{0,40}\btools\b|no endpoints .{0,30}tool/i;
const UNKNOWN_FIELD = /unsupported|unknown|unrecognized|not permitted/i;

/** A rate limit or an outage says nothing about what the server takes. 500 may: llama-server refuses tools with it. */
const PASSING = new Set([408, 429, 502, 503, 504, 529]);

const to = (change: Partial<Dialect>, notice?: string) => (): Correction => ({ change, notice });

/** In order: a refusal of one field often names another, so the narrower words come first. */
const RULES: Rule[] = [
  {
    correct: ({ protocol, responses }, { cause }) =>
      cause === 'responses' &&
      protocol === 'chat' &&
      responses !== 'absent' && { change: { protocol: 'responses' } },
  },
  {
    said: /\bimage|\bvision\b|multi-?modal|content must be a string|content\.type/i,
    correct: (_, { quote }) => ({
      leaveOut: 'image',
      notice: `cannot take the images in this chat, so it answers without them. Choose a model that reads images, or describe them in words. The server said: ${quote}`,
    }),
  },
  { said: /missing.{0,20}thought.signature/i, correct: to({ signsCalls: true }) },
  { said: /encrypted.content.{0,20}not supported|\binclude\b/i, correct: to({ encryptedReasoning: false }) },
  {
    // A signature covers all that came before it, which a forgotten memory or a summary changes.
    said: /signature|encrypted.content|thinking.{0,80}cannot be modified|item.{0,20}\brs_/i,
    correct: () => ({ leaveOut: 'state' }),
  },
  { said: /tool call id.{0,120}length of 9/i, correct: to({ shortCallIds: true, userAfterTool: false }) },
  { said: /role 'user' after role 'tool'/i, correct: to({ userAfterTool: false }) },
  {
    said: /reasoning_content/,
    correct: (_, { message }) => ({
      change: /missing|passed back|required/i.test(message) ? ALWAYS_ECHO : { echoReasoning: 'never' },
    }),
  },
  {
    said: /messages.{0,60}\breasoning\b/,
    correct: (_, { message }) => UNKNOWN_FIELD.test(message) && { change: { echoReasoning: 'never' } },
  },
  {
    said: /(tool|function).{0,80}reasoning_effort|reasoning_effort.{0,80}(tool|function)/i,
    correct: to({ effort: 'none' }, 'cannot use tools while it reasons, so its reasoning is turned off.'),
  },
  { said: /reasoning.summar/i, correct: to({ reasoningSummary: false }) },
  { said: /adaptive|output_config|effort parameter/i, correct: to({ thinkingBudget: true }) },
  {
    said: /effort|reasoning|think/i,
    onlyBadRequest: true,
    correct: ({ effort }) => ({
      change: { effort: undefined },
      notice: `does not take the reasoning effort "${effort}", so it uses its own.`,
    }),
  },
  { said: /tool_stream/, correct: to({ streamCalls: false }) },
  { said: /cache_control/, correct: to({ cacheMarks: false }) },
  {
    said: NO_TOOLS,
    correct: to(
      { tools: false },
      'cannot use tools on this server. It can chat, but not read files, edit them or run commands.',
    ),
  },
  { said: /stream_options|include_usage/, correct: to({ streamUsage: false }) },
  { said: /\bstream(ing)?\b/i, onlyBadRequest: true, correct: to({ stream: false }) },
  { said: /max_(completion_|output_)?tokens/, onlyBadRequest: true, correct: lowerCap },
  { said: /temperature/i, onlyBadRequest: true, correct: to({ greedy: false }) },
  {
    // A gateway that was saved under OpenAI's preset may have only Chat Completions.
    correct: ({ protocol, responses }, { cause }) =>
      protocol === 'responses' &&
      responses === 'maybe' &&
      cause === 'address' && { change: { protocol: 'chat', responses: 'absent' } },
  },
  // Servers word this refusal in too many ways to match, so any other one is tried without JSON mode.
  { onlyBadRequest: true, correct: to({ jsonObject: false }) },
];

function lowerCap({ protocol, outputCap, maxOutput }: Dialect, { message }: Refusal): Correction {
  if (protocol === 'anthropic') {
    const limit = Number(/> (\d+)/.exec(message)?.[1] ?? 4_096);
    return { change: { maxOutput: Math.min(limit, maxOutput) } };
  }
  const renamed = outputCap === 'max_tokens' && message.includes('max_completion_tokens');
  return { change: { outputCap: renamed ? 'max_completion_tokens' : undefined } };
}

/** The likeliest first. One that would leave the request as it is does not apply. */
export function correctionsFor(refusal: Refusal, dialect: Dialect): Correction[] {
  const { status = 0, code, message, cause } = refusal;
  if (PASSING.has(status) || (cause && cause !== 'address' && cause !== 'responses')) return [];
  const badRequest = status === 400 || status === 422;
  return RULES.filter(
    (rule) => (badRequest || !rule.onlyBadRequest) && (rule.said?.test(`${code} ${message}`) ?? true),
  )
    .map((rule) => rule.correct(dialect, refusal))
    .filter((correction) => correction !== false);
}
