// What a server tells about its models: their names, and their context windows.
import * as z from 'zod';
import { profileSchema } from '../../shared/settings.ts';
import { endpointOf, type Server } from './endpoint.ts';
import { lenient } from './protocols/adapter.ts';
import { getJson, notThisProtocol, type Route } from './transport.ts';
import type { Connection, ModelHost } from './types.ts';

/** A turn waits for the answer. */
const WINDOW_TIMEOUT_MS = 4_000;

const tokens = lenient(z.int().positive());
const listed = z
  .object({
    id: z.string(),
    /** OpenRouter, Kimi. */
    context_length: tokens,
    /** Groq. */
    context_window: tokens,
    /** Mistral. */
    max_context_length: tokens,
    /** vLLM. */
    max_model_len: tokens,
    /** Anthropic. */
    max_input_tokens: tokens,
    /** llama-server. */
    meta: lenient(z.object({ n_ctx: tokens })),
  })
  .transform(({ id, meta, ...windows }) => ({
    id,
    window: meta?.n_ctx ?? Object.values(windows).find(Boolean),
  }));
type Listed = z.infer<typeof listed>;

const modelList = z.union([
  z.object({ data: z.array(listed).nullable() }).transform(({ data }) => data ?? []),
  z.array(listed),
]);

const ollamaLoaded = z.object({ models: z.array(z.object({ name: z.string(), context_length: tokens })) });
const lmStudioModels = z.object({
  data: z.array(z.object({ id: z.string(), loaded_context_length: tokens })),
});
const llamaProps = z.object({ default_generation_settings: z.object({ n_ctx: tokens }) });

/** Ollama takes a model's name in any case, and without its default tag. */
const ollamaName = (name: string): string => name.toLowerCase().replace(/:latest$/, '');

/** By preset: where a local server tells the window that it runs with, which is often less than the model allows. */
const OWN_ROUTES: Record<string, { path: string; read(body: unknown, model: string): number | undefined }> = {
  ollama: {
    path: '/api/ps',
    read: (body, model) =>
      ollamaLoaded.parse(body).models.find(({ name }) => ollamaName(name) === ollamaName(model))
        ?.context_length,
  },
  'lm-studio': {
    path: '/api/v0/models',
    read: (body, model) =>
      lmStudioModels.parse(body).data.find(({ id }) => id === model)?.loaded_context_length,
  },
  'llama-server': {
    path: '/props',
    read: (body) => llamaProps.parse(body).default_generation_settings.n_ctx,
  },
};

export async function modelsOf(server: Server, host: ModelHost, signal: AbortSignal): Promise<Listed[]> {
  const endpoint = endpointOf(server);
  const route = { endpoint, fetch: host.fetch, signal };
  const body = await (endpoint.protocol === 'anthropic'
    ? getJson(route, `${rootOf(route)}/v1/models`, { limit: '1000' })
    : getJson(route, `${endpoint.address}/models`));
  const models = modelList.safeParse(body).data;
  if (!models) throw notThisProtocol(endpoint);
  // Gemini lists "models/gemini-…".
  return server.preset === 'gemini'
    ? models.map((one) => ({ ...one, id: one.id.replace(/^models\//, '') }))
    : models;
}

/** Undefined where the server does not tell, or cannot be asked: a chat's own request will show why. */
export async function windowOf(
  connection: Connection,
  host: ModelHost,
  stop?: AbortSignal,
): Promise<number | undefined> {
  const { preset, model } = connection;
  const signal = AbortSignal.any([AbortSignal.timeout(WINDOW_TIMEOUT_MS), ...(stop ? [stop] : [])]);
  const fromList = async (): Promise<number | undefined> =>
    (await modelsOf(connection, host, signal)).find(({ id }) => id === model)?.window;
  // "Other server" is often one of the local ones on another port.
  const fromOwnRoutes = Object.entries(OWN_ROUTES)
    .filter(([id]) => preset === id || preset === 'custom')
    .map(([, { path, read }]) => async () => {
      const route = { endpoint: endpointOf(connection), fetch: host.fetch, signal };
      return read(await getJson(route, rootOf(route) + path), model);
    });

  const answers = await Promise.all([...fromOwnRoutes, fromList].map((ask) => ask().catch(() => undefined)));
  return answers.find((told) => profileSchema.shape.window.safeParse(told).success);
}

function rootOf({ endpoint }: Route): string {
  return endpoint.address.replace(/\/v1$/, '');
}
