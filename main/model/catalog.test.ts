import { expect, test } from 'vitest';
import { connected } from './testing/connected.ts';

const signal = new AbortController().signal;
const listing = (fields: object) => ({
  '/v1/models': {
    data: [
      { id: 'other', context_length: 9_999 },
      { id: 'scripted', ...fields },
    ],
  },
});
const ollama = { '/api/ps': { models: [{ name: 'scripted:latest', context_length: 50_000 }] } };

test.each([
  ['openrouter', listing({ context_length: 50_000 })],
  ['groq', listing({ context_window: 50_000 })],
  ['mistral', listing({ max_context_length: 50_000 })],
  ['vllm', listing({ max_model_len: 50_000 })],
  ['anthropic', listing({ max_input_tokens: 50_000, max_tokens: 8_000 })],
  ['llama-server', listing({ meta: { n_ctx: 50_000, n_ctx_train: 99_000 } })],
  ['llama-server', { '/props': { default_generation_settings: { n_ctx: 50_000 } } }],
  [
    'lm-studio',
    {
      '/api/v0/models': {
        data: [{ id: 'scripted', loaded_context_length: 50_000, max_context_length: 99_000 }],
      },
    },
  ],
  ['ollama', ollama],
  ['custom', ollama],
])('the window comes from %s', async (preset, pages) => {
  const { model } = await connected({ preset, autoWindow: true }, { pages });
  await model.learnWindow(signal);
  expect(model.window).toBe(50_000);
});

test("Ollama's window is found for a model whose name was typed in another case", async () => {
  const { model } = await connected(
    { preset: 'ollama', model: 'Scripted', autoWindow: true },
    { pages: ollama },
  );
  await model.learnWindow(signal);
  expect(model.window).toBe(50_000);
});

test("the user's own figure wins", async () => {
  const { model } = await connected({ window: 16_000 }, { pages: ollama });
  await model.learnWindow(signal);
  expect(model.window).toBe(16_000);
});

test.each([null, 0, 12, 'large'])('a window of %j is not believed', async (context_length) => {
  const { model } = await connected({ autoWindow: true }, { pages: listing({ context_length }) });
  await model.learnWindow(signal);
  expect(model.window).toBe(32_000);
});

test('Ollama is asked again, since it tells only once the model is loaded', async () => {
  const pages = { '/api/ps': { models: [] as unknown[] } };
  const { model } = await connected({ preset: 'ollama', autoWindow: true }, { pages });
  await model.learnWindow(signal);
  Object.assign(pages, ollama);
  await model.learnWindow(signal);
  expect(model.window).toBe(50_000);
});
