import { join } from 'node:path';
import type { ExtractionOutcome } from '../../../shared/memory.ts';
import { DEFAULT_SETTINGS } from '../../../shared/settings.ts';
import { readIfPresent } from '../../platform/files.ts';
import { decodeText } from '../../platform/text.ts';
import type { Complete, ExtractionHost } from '../extraction/types.ts';
import type { OpenOptions } from './types.ts';

export function providerOf({ complete, provider = 'default' }: OpenOptions): string | undefined {
  return complete && `library:${provider}`;
}

export function extractionHost(
  folder: string,
  options: OpenOptions,
  report: (outcome: ExtractionOutcome) => void,
): ExtractionHost {
  const { complete } = options;
  const model: Complete | undefined = complete && (async (prompt, request) => complete(prompt, request));
  return {
    model: (provider) => (provider === providerOf(options) ? model : undefined),
    instructions: () => instructionsIn(folder),
    askFirst: () => false,
    timeoutMs: () => DEFAULT_SETTINGS.extractionTimeoutSeconds * 1_000,
    report: (_turn, outcome) => report(outcome),
  };
}

async function instructionsIn(folder: string): Promise<string> {
  const texts = ['AGENTS.md', 'CLAUDE.md'].map(async (name) => {
    const bytes = await readIfPresent(join(folder, name)).catch(() => undefined);
    return (bytes && decodeText(bytes)?.text) ?? '';
  });
  return (await Promise.all(texts)).join('\n');
}
