import { TacitError } from '../../shared/errors.ts';
import { CUSTOM_PRESET, EFFORTS, PRESETS, PROTOCOLS, type Preset, presetById } from '../../shared/presets.ts';
import { DEFAULT_WINDOW, profileSchema } from '../../shared/settings.ts';
import { addressOf } from './endpoint.ts';
import type { Connection } from './types.ts';

/** Undefined while `OPENAI_MODEL` is unset. Throws for a `TACIT_…` variable whose value cannot be used. */
export function connectionFromEnv(env: NodeJS.ProcessEnv): Connection | undefined {
  const model = env.OPENAI_MODEL?.trim();
  if (!model) return undefined;
  const baseUrl = env.OPENAI_BASE_URL?.trim() || presetById('openai').baseUrl;
  const preset = presetAt(baseUrl);
  const window = windowFrom(env.TACIT_CONTEXT_WINDOW);
  return {
    preset: (preset ?? CUSTOM_PRESET).id,
    baseUrl,
    model,
    window: window ?? preset?.window ?? DEFAULT_WINDOW,
    autoWindow: window === undefined,
    protocol: oneOf(PROTOCOLS, 'TACIT_PROTOCOL', env),
    effort: oneOf(EFFORTS, 'TACIT_EFFORT', env),
    key: env.OPENAI_API_KEY?.trim() || undefined,
  };
}

function presetAt(baseUrl: string): Preset | undefined {
  const address = addressOf(baseUrl)?.replace(/\/\/(127\.0\.0\.1|\[::1\])(?=[:/]|$)/, '//localhost');
  if (!address) return undefined;
  const onHost = PRESETS.filter(
    (preset) =>
      preset.baseUrl.startsWith(`${new URL(address).origin}/`) || preset.baseUrl === new URL(address).origin,
  );
  return onHost.find((preset) => preset.baseUrl === address) ?? onHost[0];
}

function oneOf<Value extends string>(
  values: readonly Value[],
  name: string,
  env: NodeJS.ProcessEnv,
): Value | undefined {
  const setting = env[name]?.trim();
  const value = values.find((known) => known === setting?.toLowerCase());
  if (value || !setting) return value;
  throw new TacitError(
    'invalid-argument',
    `${name} is "${setting}". Set it to one of ${values.join(', ')}, or unset it.`,
  );
}

function windowFrom(setting: string | undefined): number | undefined {
  if (!setting?.trim()) return undefined;
  const tokens = Number(setting.replace(/[,_\s]/g, '').replace(/k$/i, 'e3'));
  if (profileSchema.shape.window.safeParse(tokens).success) return tokens;
  throw new TacitError(
    'invalid-argument',
    `TACIT_CONTEXT_WINDOW is "${setting}". Set it to a number of tokens from 2000 to 10000000, such as 32000.`,
  );
}
