import { type Effort, nearestEffort, type Protocol, protocolOf } from '../../shared/presets.ts';
import type { Connection } from './types.ts';

/** What one server takes. It starts from the preset, and each refusal that names a cause corrects it. */
export interface Dialect {
  protocol: Protocol;
  /** Whether the server has the Responses API. `required` when the user chose it, so that nothing replaces it. */
  responses: 'required' | 'maybe' | 'absent';
  tools: boolean;
  effort: Effort | undefined;
  stream: boolean;
  jsonObject: boolean;
  /** Takes `temperature: 0`. Left to sample, a small model embellishes the facts that it extracts. */
  greedy: boolean;
  outputCap: 'max_tokens' | 'max_completion_tokens' | undefined;
  cacheMarks: boolean;
  /** Call ids must be nine letters or digits. */
  shortCallIds: boolean;

  // Chat Completions
  /** `thinking` turns reasoning off with that field, and sets any other effort with `reasoning_effort`. */
  effortField: 'reasoning_effort' | 'reasoning' | 'thinking' | 'enable_thinking';
  /** Which replies go back with their reasoning: all, those that called tools and had any, or none. */
  echoReasoning: 'always' | 'if-any' | 'never';
  /** Absent for the field that the reasoning came in. */
  reasoningField: 'reasoning' | 'reasoning_content' | undefined;
  /** The first call of each step needs a thought signature. */
  signsCalls: boolean;
  /** Holds a call back until it is whole, unless asked with `tool_stream`. */
  streamCalls: boolean;
  streamUsage: boolean;
  /** A user's message may follow a tool's. */
  userAfterTool: boolean;

  // Responses
  encryptedReasoning: boolean;
  reasoningSummary: boolean;

  // Anthropic Messages
  maxOutput: number;
  /** An older model, which takes a number of thinking tokens in place of an effort. */
  thinkingBudget: boolean;
}

const USUAL: Omit<Dialect, 'protocol' | 'responses' | 'effort'> = {
  tools: true,
  stream: true,
  jsonObject: true,
  greedy: true,
  outputCap: 'max_tokens',
  cacheMarks: true,
  shortCallIds: false,
  effortField: 'reasoning_effort',
  echoReasoning: 'if-any',
  reasoningField: undefined,
  signsCalls: false,
  streamCalls: false,
  streamUsage: true,
  userAfterTool: true,
  encryptedReasoning: true,
  reasoningSummary: true,
  maxOutput: 32_000,
  thinkingBudget: false,
};

export const ALWAYS_ECHO = { echoReasoning: 'always', reasoningField: 'reasoning_content' } as const;

/** By preset. */
const DIFFERENCES: Record<string, Partial<Dialect>> = {
  openai: { outputCap: 'max_completion_tokens', echoReasoning: 'never' },
  gemini: { signsCalls: true, echoReasoning: 'never' },
  zai: { effortField: 'thinking', streamCalls: true },
  'zai-coding': { effortField: 'thinking', streamCalls: true },
  deepseek: { ...ALWAYS_ECHO, effortField: 'thinking' },
  kimi: { ...ALWAYS_ECHO, effortField: 'thinking', greedy: false },
  qwen: { effortField: 'enable_thinking' },
  mistral: { shortCallIds: true, userAfterTool: false, echoReasoning: 'never' },
  groq: { reasoningField: 'reasoning' },
  openrouter: { effortField: 'reasoning', reasoningField: 'reasoning' },
  ollama: { reasoningField: 'reasoning' },
  'lm-studio': { jsonObject: false },
  vllm: { jsonObject: false },
};

export function dialectOf(connection: Connection): Dialect {
  return {
    ...USUAL,
    ...DIFFERENCES[connection.preset],
    protocol: protocolOf(connection),
    responses: connection.protocol === 'responses' ? 'required' : 'maybe',
    effort: connection.effort && nearestEffort(connection.effort, connection),
  };
}
