// What the Test button and the model picker ask of a server.
import * as z from 'zod';
import { connectModel } from './client.ts';
import { wrongAddress } from './diagnosis.ts';
import { endpointOf } from './endpoint.ts';
import { ModelError } from './errors.ts';
import type { Connection, ModelHost, ToolSpec } from './types.ts';

/** Long enough for a local server to load its model. */
const TEST_SECONDS = 120;
const LIST_SECONDS = 15;

/** Offered only to find out whether the server takes tools. */
const PROBE_TOOL: ToolSpec = {
  name: 'get_time',
  description: 'Tell the time.',
  parameters: { type: 'object', properties: { zone: { type: 'string' } } },
};

const models = z.array(z.object({ id: z.string() }));
const modelList = z.union([
  z.object({ data: models.nullable() }).transform(({ data }) => data ?? []),
  models,
]);

/** Sends one small chat request, and resolves to a sentence about the result. Throws what a chat would show. */
export async function testConnection(connection: Connection, host: ModelHost = {}): Promise<string> {
  const notices: string[] = [];
  await within(TEST_SECONDS, (signal) =>
    connectModel(connection, host).step({
      messages: [{ role: 'user', content: 'Reply with the one word OK.' }],
      tools: [PROBE_TOOL],
      signal,
      onProgress: () => {},
      onNotice: (text) => notices.push(text),
    }),
  );
  return [`Connected: ${connection.model} answered.`, ...notices].join(' ');
}

export async function listModels(
  server: Pick<Connection, 'baseUrl' | 'key'>,
  host: ModelHost = {},
): Promise<string[]> {
  const endpoint = endpointOf(server);
  const { requestModels } = await import('./transport.ts');
  const unlisted = `${endpoint.address} does not list its models. Type the model's name, or check the base URL.`;
  const body = await within(LIST_SECONDS, (signal) =>
    requestModels({ endpoint, fetch: host.fetch, signal }),
  ).catch((error: unknown) => {
    const status = error instanceof ModelError ? error.refusal?.status : undefined;
    throw status === 404 || status === 405 ? new ModelError('setup', unlisted) : error;
  });
  const listed = modelList.safeParse(body).data;
  if (!listed) throw new ModelError('setup', wrongAddress(endpoint.address));
  return [...new Set(listed.map((model) => model.id))].sort();
}

async function within<T>(seconds: number, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const signal = AbortSignal.timeout(seconds * 1000);
  try {
    return await work(signal);
  } catch (error) {
    if (!signal.aborted) throw error;
    throw new ModelError(
      'busy',
      `The server did not answer in ${seconds} seconds. Check the base URL, and that the server runs.`,
    );
  }
}
