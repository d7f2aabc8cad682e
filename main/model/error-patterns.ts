// What servers mean by their errors, where the status alone would mislead.

export type Cause =
  | 'overflow'
  /** The request is longer than the account may send in a minute. */
  | 'account-size'
  | 'rate-limit'
  | 'plan-limit'
  | 'balance'
  | 'key'
  | 'access'
  | 'model'
  | 'address'
  /** The model wants the Responses API. */
  | 'responses'
  | 'filter'
  /** The model wrote a tool call that its server could not read. */
  | 'bad-call'
  /** A gateway knows the model, but has nobody to serve it. */
  | 'unserved'
  | 'server-memory'
  | 'outage';

interface ErrorPattern {
  provider: string;
  /** Matched against the error's code and type, and then its message. */
  pattern: RegExp;
  cause: Cause;
  example: { status?: number; code?: string; message: string };
}

function row(
  provider: string,
  cause: Cause,
  pattern: RegExp,
  example: ErrorPattern['example'],
): ErrorPattern {
  return { provider, cause, pattern, example };
}

const said = (status: number | undefined, message: string, code?: string): ErrorPattern['example'] => ({
  status,
  message,
  code,
});

/** The first match wins. */
// biome-ignore format: a table, with a pattern and its example in each row
export const ERROR_PATTERNS: readonly ErrorPattern[] = [
  // First, because these quote the model's own words, which could match any other row.
  row('Groq', 'bad-call', /^tool_use_failed/,
    said(400, 'Failed to call a function. Please adjust your prompt.', 'tool_use_failed')),
  row('Ollama', 'bad-call', /error parsing tool call/,
    said(500, `error parsing tool call: raw='{"content":"function not supported"', err=unexpected end of JSON input`)),

  row('OpenAI, Groq', 'account-size', /request too large.{0,200}(per min|TPM)/i,
    said(429, 'Request too large for gpt-4o on tokens per min (TPM): Limit 30000, Requested 41200.')),
  row('Gemini', 'rate-limit', /exceeded your current quota.*retry in [\d.]+m?s/i,
    said(429, 'You exceeded your current quota, please check your plan. Please retry in 0.01s.')),
  row('Qwen', 'rate-limit', /^(Throttling|limit_requests)|allocated quota exceeded/i,
    said(429, 'Allocated quota exceeded, please increase your quota limit.', 'insufficient_quota')),

  row('OpenAI', 'overflow', /context_length_exceeded|context (length|window|size) (is |was |has been )?exceeded/i,
    said(400, 'Please reduce the length of the messages.', 'context_length_exceeded')),
  row('DeepSeek, Mistral, OpenRouter, vLLM', 'overflow', /maximum context length/i,
    said(400, "This model's maximum context length is 65536 tokens.")),
  row('vLLM', 'overflow', /(greater|longer|larger) than .{0,30}(context|maximum model) length/i,
    said(400, 'The decoder prompt (length 5000) is longer than the maximum model length of 4096.')),
  row('llama-server, Ollama', 'overflow', /exceed_context_size|exceeds? .{0,40}context/i,
    said(400, 'the request exceeds the available context size, try increasing it')),
  row('Anthropic', 'overflow', /(prompt|input) (is )?too long/i,
    said(400, 'prompt is too long: 213462 tokens > 200000 maximum')),
  row('Gemini', 'overflow', /input token count.{0,40}exceeds the maximum/i,
    said(400, 'The input token count (1196265) exceeds the maximum number of tokens allowed (1048576).')),
  row('Kimi', 'overflow', /exceeded model token limit/i,
    said(400, 'Invalid request: Your request exceeded model token limit: 262144')),
  row('xAI', 'overflow', /maximum prompt length is/i,
    said(400, "This model's maximum prompt length is 131072 but the request contains 140000 tokens.")),
  row('Qwen', 'overflow', /range of input length should be/i,
    said(400, 'InternalError.Algo.InvalidParameter: Range of input length should be [1, 129024]')),
  row('LM Studio', 'overflow', /n_keep.{0,20}>= n_ctx|context the overflows/i,
    said(400, 'Cannot truncate prompt with n_keep (5210) >= n_ctx (4096)')),
  row('Z.ai', 'overflow', /^1261\b|prompt exceeds max/i,
    said(400, 'Prompt 超长', '1261')),

  row('Z.ai', 'plan-limit', /^(1308|1310)\b|(weekly|monthly) limit/i,
    said(429, 'Weekly/Monthly Limit Exhausted. Your limit will reset at 2027-01-04 00:00:00', '1310')),
  row('Anthropic', 'plan-limit', /usage limit/i,
    said(400, 'You have reached your specified API usage limits.')),
  row('Groq, OpenAI, OpenRouter', 'plan-limit', /rate limit.{0,200}per[ -]day/i,
    said(429, 'Rate limit exceeded: free-models-per-day. Add 10 credits to unlock 1000 free model requests per day')),
  row('OpenAI', 'balance', /insufficient_quota|exceeded your current quota|billing_/i,
    said(429, 'You exceeded your current quota, please check your plan.', 'insufficient_quota')),
  row('DeepSeek, Kimi, OpenRouter, Z.ai', 'balance', /^1113\b|insufficient[_ ](balance|credits?|funds)/i,
    said(429, 'Insufficient balance or no resource package. Please recharge.', '1113')),
  row('Anthropic, xAI', 'balance', /credit balance|out of credits|used all available credits/i,
    said(400, 'Your credit balance is too low to access the Anthropic API.')),
  row('Qwen', 'balance', /^Arrearage/,
    said(400, 'Access denied, please make sure your account is in good standing.', 'Arrearage')),

  row('OpenAI, xAI', 'key', /invalid[_ ]api[_ ]key|(incorrect|missing) api key/i,
    said(400, 'Incorrect API key provided.')),
  row('Gemini', 'key', /api key (is )?(not valid|invalid)|pass a valid api key/i,
    said(400, 'API key not valid. Please pass a valid API key.')),
  row('OpenAI', 'responses', /\b(only|use|requires?)\b.{0,40}(v1\/responses|responses (api|endpoint))/i,
    said(404, 'This model is only supported in v1/responses and not in v1/chat/completions.')),
  row('OpenAI, Ollama', 'model', /model_not_found|\bmodel\b.{0,120}(not found|not exist)/i,
    said(404, 'model "qwen" not found, try pulling it first')),
  row('Mistral, OpenRouter', 'model', /(unknown|invalid|no such|not a valid) model/i,
    said(400, 'qwen is not a valid model ID')),
  row('Anthropic', 'model', /not_found_error model:/,
    said(404, 'model: claude', 'not_found_error')),
  row('Gemini', 'model', /models\/\S{1,200} is not found/,
    said(404, 'models/gemini is not found for API version v1main')),
  row('OpenRouter', 'unserved', /no endpoints (found|available) (for|matching)/i,
    said(404, 'No endpoints found matching your data policy (Free model publication).')),
  row('Ollama', 'server-memory', /requires more system memory/,
    said(500, 'model requires more system memory (12.0 GiB) than is available (7.6 GiB)')),
  row('Qwen, Z.ai', 'filter', /^1301\b|data_?inspection_?failed/i,
    said(400, 'Input data may contain inappropriate content.', 'data_inspection_failed')),
  row('Anthropic, OpenAI, inside a stream', 'outage', /^(overloaded_error|server_error|server_is_overloaded)/,
    said(undefined, 'Overloaded', 'overloaded_error')),
  row('Anthropic, OpenAI, inside a stream', 'rate-limit', /^rate_limit_(error|exceeded)/,
    said(undefined, 'Rate limit reached. Please try again in 10ms.', 'rate_limit_exceeded')),
];
