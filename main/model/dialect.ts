import type { Preset } from '../../shared/presets.ts';
import type { Refusal } from './errors.ts';
import type { RequestBody } from './transport.ts';

/** What one server takes. It starts from the preset, and each refusal that names a cause corrects it. */
export interface Dialect {
  tools: boolean;
  /** Tools work only with `reasoning_effort: 'none'`. */
  reasoningOff: boolean;
  /** When `reasoning_content` goes back with a reply that called tools. */
  echoReasoning: 'always' | 'if-any' | 'never';
  stream: boolean;
  streamUsage: boolean;
  jsonObject: boolean;
  /** Takes `temperature: 0`. Left to sample, a small model embellishes the facts that it extracts. */
  greedy: boolean;
  outputCap: 'max_tokens' | 'max_completion_tokens' | undefined;
}

interface Correction {
  change: Partial<Dialect>;
  notice?: string;
}

const NO_TOOLS =
  /(not|n't) (support|allow|accept).{0,40}(tool|function)|(tool|function).{0,60}(not (currently )?(supported|enabled|allowed|permitted|available)|unsupported|requires? --)|(unsupported|unknown|unrecognized|unexpected).{0,40}\btools\b|no endpoints .{0,30}tool/i;

/** A rate limit or an outage says nothing about what the server takes. 500 may: llama-server refuses tools with it. */
const PASSING = new Set([408, 429, 502, 503, 504]);

export function dialectOf(preset: Preset): Dialect {
  return {
    tools: true,
    reasoningOff: false,
    echoReasoning: preset.id === 'deepseek' ? 'always' : 'if-any',
    stream: true,
    streamUsage: true,
    jsonObject: !['lm-studio', 'vllm'].includes(preset.id),
    greedy: true,
    outputCap: preset.id === 'openai' ? 'max_completion_tokens' : 'max_tokens',
  };
}

/** What to leave out or add so that the server takes this request, if its refusal shows that. */
export function correctionFor(refusal: Refusal, sent: RequestBody): Correction | undefined {
  if (PASSING.has(refusal.status ?? 0)) return undefined;
  const said = `${refusal.code} ${refusal.message}`;
  if (sent.tools && !sent.reasoning_effort && said.includes('reasoning_effort')) {
    return {
      change: { reasoningOff: true },
      notice: `${sent.model} cannot use tools while it reasons, so its reasoning is turned off.`,
    };
  }
  if (sent.tools && said.includes('reasoning_content')) {
    return { change: { echoReasoning: /missing|passed back|required/i.test(said) ? 'always' : 'never' } };
  }
  if (sent.tools && NO_TOOLS.test(said)) {
    return {
      change: { tools: false },
      notice: `${sent.model} cannot use tools on this server. It can chat, but not read files, edit them or run commands.`,
    };
  }
  if (sent.stream_options && /stream_options|include_usage/.test(said))
    return { change: { streamUsage: false } };

  if (refusal.status !== 400 && refusal.status !== 422) return undefined;
  if (sent.stream && /\bstream(ing)?\b/i.test(said)) return { change: { stream: false } };
  if ((sent.max_tokens || sent.max_completion_tokens) && /max_(completion_)?tokens/.test(said)) {
    const renamed = sent.max_tokens && said.includes('max_completion_tokens');
    return { change: { outputCap: renamed ? 'max_completion_tokens' : undefined } };
  }
  if (sent.temperature === 0 && /temperature/i.test(said)) return { change: { greedy: false } };
  // Servers word this refusal in too many ways to match, so any other 400 is tried without JSON mode.
  return sent.response_format ? { change: { jsonObject: false } } : undefined;
}
