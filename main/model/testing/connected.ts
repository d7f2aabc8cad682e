import { onTestFinished } from 'vitest';
import { type ProviderOptions, startProvider } from '../../../e2e/scripted-provider.ts';
import type { TokenUsage, UsagePurpose } from '../../../shared/usage.ts';
import { connectModel } from '../client.ts';
import type { ModelError } from '../errors.ts';
import type { Connection, StepRequest } from '../types.ts';

const TOOL = { name: 'read_file', description: 'Read a file.', parameters: { type: 'object' } };

/** A model on a scripted provider, with what it reported on the way. */
export async function connected(settings: Partial<Connection> = {}, options?: ProviderOptions) {
  const provider = await startProvider(options);
  onTestFinished(provider.close);
  const connection = {
    preset: 'custom',
    baseUrl: provider.baseUrl,
    model: 'scripted',
    window: 32_000,
    ...settings,
  };
  const usage: [UsagePurpose, TokenUsage | undefined][] = [];
  const model = connectModel(connection, { onUsage: (...report) => usage.push(report) });
  const progress: { text: string; reasoning: string }[] = [];
  const notices: string[] = [];

  const step = (request: Partial<StepRequest> = {}) =>
    model.step({
      messages: [{ role: 'user', content: 'Hello' }],
      tools: [TOOL],
      signal: new AbortController().signal,
      onProgress: (reply) => progress.push(reply),
      onNotice: (text) => notices.push(text),
      ...request,
    });
  const complete = (signal = new AbortController().signal) =>
    model.complete('List the memory_changes as JSON.', { signal, purpose: 'memory', json: true });

  return { provider, connection, model, step, complete, usage, progress, notices };
}

export function failureOf(work: Promise<unknown>): Promise<ModelError> {
  return work.then(
    () => Promise.reject(new Error('It did not fail.')),
    (error) => error,
  );
}

export function delta(fields: Record<string, unknown>, finish?: string) {
  return { choices: [{ index: 0, delta: fields, finish_reason: finish ?? null }] };
}
