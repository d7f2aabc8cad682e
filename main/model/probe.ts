// What the Test button and the model picker ask of a server.
import { contentOf } from '../../shared/parts.ts';
import { modelsOf, windowOf } from './catalog.ts';
import { connectModel } from './client.ts';
import { endpointOf, type Server } from './endpoint.ts';
import { ModelError } from './errors.ts';
import type { Connection, Message, Model, ModelHost, StepReply, ToolSpec } from './types.ts';

/** Long enough for a local server to load its model and answer three times. */
const TEST_SECONDS = 300;
const LIST_SECONDS = 15;

const TIME_TOOL: ToolSpec = {
  name: 'get_time',
  description: 'Tell the time.',
  parameters: { type: 'object', properties: { zone: { type: 'string' } } },
};

/**
 * Holds a small chat, and resolves to a sentence about the result and the window that the server tells.
 * Throws what a chat would show.
 */
export async function testConnection(
  connection: Connection,
  host: ModelHost = {},
): Promise<{ message: string; window?: number }> {
  const notices: string[] = [];
  const model = connectModel(connection, host);
  const called = await within(TEST_SECONDS, (signal) => roundTrip(model, signal, notices));
  const result = called ? 'called a tool and read its result' : 'answered';
  if (!called && !notices.some((notice) => notice.includes('cannot use tools on'))) {
    notices.push(
      'It did not call the tool that it was asked to, so it may not manage to read or edit files.',
    );
  }
  const message = [`Connected: ${model.name} ${result}.`, ...notices].join(' ');
  return { message, window: await windowOf(connection, host) };
}

/** A call, its result and a second message: servers refuse a history at each of these points. True if it called. */
async function roundTrip(model: Model, signal: AbortSignal, notices: string[]): Promise<boolean> {
  const messages: Message[] = [{ role: 'user', content: 'Call get_time for UTC, then tell me the time.' }];
  async function step(): Promise<StepReply> {
    const onNotice = (text: string): void => void notices.push(text);
    const reply = await model.step({ messages, tools: [TIME_TOOL], signal, onProgress: () => {}, onNotice });
    const { text, reasoning, calls, state } = reply;
    if (!text.trim() && calls.length === 0) {
      throw new ModelError('reply', `${model.name} sent an empty reply. Try again, or choose another model.`);
    }
    messages.push({ role: 'assistant', content: contentOf(text, state && [state]), reasoning, calls });
    for (const { id } of calls) messages.push({ role: 'tool', callId: id, content: '12:00' });
    return reply;
  }

  if ((await step()).calls.length === 0) return false;
  if ((await step()).calls.length === 0)
    messages.push({ role: 'user', content: 'Reply with the one word OK.' });
  await step();
  return true;
}

export async function listModels(server: Server, host: ModelHost = {}): Promise<string[]> {
  const unlisted = `${endpointOf(server).address} does not list its models. Type the model's name, or check the base URL.`;
  const models = await within(LIST_SECONDS, (signal) => modelsOf(server, host, signal)).catch(
    (error: unknown) => {
      throw error instanceof ModelError && error.refusal?.cause === 'address'
        ? new ModelError('setup', unlisted)
        : error;
    },
  );
  return [...new Set(models.map((model) => model.id))].sort();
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
