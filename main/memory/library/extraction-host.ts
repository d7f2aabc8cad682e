import type { ExtractionOutcome } from '../../../shared/memory.ts';
import { DEFAULT_SETTINGS } from '../../../shared/settings.ts';
import { scopeOf } from '../../platform/instructions/scope.ts';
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
  // Loaded on first use, since its Markdown and YAML parsers would slow the start of every command.
  const { readInstructionFiles } = await import('../../platform/instructions/files.ts');
  const files = await readInstructionFiles(scopeOf(folder));
  return files.flatMap(({ text, only }) => (only ? [] : text)).join('\n');
}
