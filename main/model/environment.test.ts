import { expect, test } from 'vitest';
import { connectionFromEnv } from './environment.ts';

test('no model is connected without OPENAI_MODEL', () => {
  expect(connectionFromEnv({ OPENAI_API_KEY: 'key', OPENAI_MODEL: ' ' })).toBeUndefined();
});

test.each([
  [undefined, 'openai', 128_000],
  ['https://api.deepseek.com/v1', 'deepseek', 128_000],
  ['https://api.z.ai/api/coding/paas/v4/', 'zai-coding', 128_000],
  ['http://127.0.0.1:11434/v1', 'ollama', 4_000],
  ['http://localhost:123/v1', 'custom', 32_000],
  ['not a URL', 'custom', 32_000],
])('%s is the preset %s', (OPENAI_BASE_URL, preset, window) => {
  expect(connectionFromEnv({ OPENAI_MODEL: 'm', OPENAI_BASE_URL })).toMatchObject({
    preset,
    window,
    key: undefined,
  });
});

test.each(['16000', '16,000', '16k'])('TACIT_CONTEXT_WINDOW=%s sets the window', (TACIT_CONTEXT_WINDOW) => {
  expect(connectionFromEnv({ OPENAI_MODEL: 'm', TACIT_CONTEXT_WINDOW })?.window).toBe(16_000);
});

test.each(['big', '0', '-1', '16.5'])(
  'TACIT_CONTEXT_WINDOW=%s is refused by name',
  (TACIT_CONTEXT_WINDOW) => {
    expect(() => connectionFromEnv({ OPENAI_MODEL: 'm', TACIT_CONTEXT_WINDOW })).toThrow(
      /TACIT_CONTEXT_WINDOW is/,
    );
  },
);

test('the protocol and the effort are read, and the window is left to the server unless it is set', () => {
  const env = { OPENAI_MODEL: 'm', TACIT_PROTOCOL: 'Anthropic', TACIT_EFFORT: ' high' };
  expect(connectionFromEnv(env)).toMatchObject({ protocol: 'anthropic', effort: 'high', autoWindow: true });
  expect(connectionFromEnv({ ...env, TACIT_CONTEXT_WINDOW: '16k' })?.autoWindow).toBe(false);
});

test.each(['TACIT_PROTOCOL', 'TACIT_EFFORT'])(
  'a wrong %s is refused with the values that it takes',
  (name) => {
    expect(() => connectionFromEnv({ OPENAI_MODEL: 'm', [name]: 'best' })).toThrow(
      `${name} is "best". Set it to one of`,
    );
  },
);
