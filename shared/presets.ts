/** A kind of server, and how it differs from the others. */
export interface Preset {
  id: string;
  name: string;
  baseUrl: string;
  /** A cautious starting value; the real window depends on the model. */
  window: number;
  needsKey: boolean;
  outputCap: 'max_tokens' | 'max_completion_tokens';
  /** Whether it takes `response_format: { type: 'json_object' }`. */
  jsonObject: boolean;
}

const hosted = { window: 128_000, needsKey: true, outputCap: 'max_tokens', jsonObject: true } as const;
const local = { window: 8_000, needsKey: false, outputCap: 'max_tokens', jsonObject: true } as const;

export const CUSTOM_PRESET: Preset = {
  ...local,
  id: 'custom',
  name: 'Other server',
  baseUrl: '',
  window: 32_000,
};

export const PRESETS: readonly Preset[] = [
  {
    ...hosted,
    id: 'openai',
    name: 'OpenAI',
    baseUrl: 'https://api.openai.com/v1',
    outputCap: 'max_completion_tokens',
  },
  { ...hosted, id: 'zai', name: 'Z.ai', baseUrl: 'https://api.z.ai/api/paas/v4' },
  { ...hosted, id: 'zai-coding', name: 'Z.ai Coding Plan', baseUrl: 'https://api.z.ai/api/coding/paas/v4' },
  { ...hosted, id: 'deepseek', name: 'DeepSeek', baseUrl: 'https://api.deepseek.com' },
  { ...hosted, id: 'openrouter', name: 'OpenRouter', baseUrl: 'https://openrouter.ai/api/v1' },
  { ...local, id: 'ollama', name: 'Ollama', baseUrl: 'http://localhost:11434/v1', window: 4_000 },
  { ...local, id: 'lm-studio', name: 'LM Studio', baseUrl: 'http://localhost:1234/v1', jsonObject: false },
  { ...local, id: 'llama-server', name: 'llama-server', baseUrl: 'http://localhost:8080/v1' },
  { ...local, id: 'vllm', name: 'vLLM', baseUrl: 'http://localhost:8000/v1', jsonObject: false },
  CUSTOM_PRESET,
];

export function presetById(id: string): Preset {
  return PRESETS.find((preset) => preset.id === id) ?? CUSTOM_PRESET;
}
