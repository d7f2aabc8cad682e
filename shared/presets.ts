export const PROTOCOLS = ['chat', 'responses', 'anthropic'] as const;
export type Protocol = (typeof PROTOCOLS)[number];

export const PROTOCOL_NAMES: Record<Protocol, string> = {
  chat: 'Chat Completions',
  responses: 'Responses',
  anthropic: 'Anthropic Messages',
};

/** How hard a model reasons, from least to most. */
export const EFFORTS = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'] as const;
export type Effort = (typeof EFFORTS)[number];

export const EFFORT_NAMES: Record<Effort, string> = {
  none: 'No reasoning',
  minimal: 'Minimal',
  low: 'Low',
  medium: 'Medium',
  high: 'High',
  xhigh: 'Extra high',
  max: 'Maximum',
};

/** A kind of server, as the user chooses it. How its requests differ is in `main/model/dialect.ts`. */
export interface Preset {
  id: string;
  name: string;
  baseUrl: string;
  protocol: Protocol;
  /** A cautious value for a server that does not tell its window. */
  window: number;
  needsKey: boolean;
  /** The efforts that the server tells apart. */
  efforts: readonly Effort[];
}

const USUAL_EFFORTS = ['none', 'low', 'medium', 'high'] as const;
const ANTHROPIC_EFFORTS = ['none', 'low', 'medium', 'high', 'xhigh', 'max'] as const;

function hosted(id: string, name: string, baseUrl: string, efforts: readonly Effort[]): Preset {
  return { id, name, baseUrl, efforts, protocol: 'chat', window: 128_000, needsKey: true };
}

function local(id: string, name: string, baseUrl: string, window = 8_000): Preset {
  return { id, name, baseUrl, window, protocol: 'chat', efforts: USUAL_EFFORTS, needsKey: false };
}

export const CUSTOM_PRESET: Preset = { ...local('custom', 'Other server', '', 32_000), efforts: EFFORTS };

export const PRESETS: readonly Preset[] = [
  { ...hosted('openai', 'OpenAI', 'https://api.openai.com/v1', EFFORTS), protocol: 'responses' },
  {
    ...hosted('anthropic', 'Anthropic', 'https://api.anthropic.com/v1', ANTHROPIC_EFFORTS),
    protocol: 'anthropic',
    window: 200_000,
  },
  hosted('gemini', 'Gemini', 'https://generativelanguage.googleapis.com/v1beta/openai', USUAL_EFFORTS),
  hosted('zai', 'Z.ai', 'https://api.z.ai/api/paas/v4', ['none', 'high', 'max']),
  hosted('zai-coding', 'Z.ai Coding Plan', 'https://api.z.ai/api/coding/paas/v4', ['none', 'high', 'max']),
  hosted('deepseek', 'DeepSeek', 'https://api.deepseek.com', ['none', 'low', 'high', 'max']),
  hosted('kimi', 'Kimi', 'https://api.moonshot.ai/v1', ['none', 'low', 'high', 'max']),
  hosted('qwen', 'Qwen', 'https://dashscope-intl.aliyuncs.com/compatible-mode/v1', ['none', 'high']),
  hosted('xai', 'xAI', 'https://api.x.ai/v1', USUAL_EFFORTS),
  hosted('mistral', 'Mistral', 'https://api.mistral.ai/v1', ['none', 'high']),
  hosted('groq', 'Groq', 'https://api.groq.com/openai/v1', USUAL_EFFORTS),
  hosted('openrouter', 'OpenRouter', 'https://openrouter.ai/api/v1', EFFORTS),
  local('ollama', 'Ollama', 'http://localhost:11434/v1', 4_000),
  local('lm-studio', 'LM Studio', 'http://localhost:1234/v1'),
  local('llama-server', 'llama-server', 'http://localhost:8080/v1'),
  local('vllm', 'vLLM', 'http://localhost:8000/v1'),
  CUSTOM_PRESET,
];

export function presetById(id: string): Preset {
  return PRESETS.find((preset) => preset.id === id) ?? CUSTOM_PRESET;
}

/** A profile or a connection. */
interface ServerChoice {
  preset: string;
  protocol?: Protocol;
}

export function protocolOf({ preset, protocol }: ServerChoice): Protocol {
  return protocol ?? presetById(preset).protocol;
}

/** The efforts that a picker can offer, beside the server's own default. A single model may take fewer. */
export function effortsFor(server: ServerChoice): readonly Effort[] {
  const { efforts } = presetById(server.preset);
  return protocolOf(server) === 'anthropic' ? efforts.filter((effort) => effort !== 'minimal') : efforts;
}

/** The offered effort nearest to `wanted`, the higher one in a tie. Reasoning is never turned off unasked. */
export function nearestEffort(wanted: Effort, server: ServerChoice): Effort {
  if (wanted === 'none') return wanted;
  const distance = (effort: Effort): number => Math.abs(EFFORTS.indexOf(effort) - EFFORTS.indexOf(wanted));
  return effortsFor(server)
    .filter((effort) => effort !== 'none')
    .reduce((best, effort) => (distance(effort) <= distance(best) ? effort : best));
}
