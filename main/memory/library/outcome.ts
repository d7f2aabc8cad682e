import { stripVTControlCharacters } from 'node:util';
import { findSecret, REDACTED, redactSecrets } from '../../platform/secrets.ts';
import type { NewMemory } from '../store/collection.ts';

/** Together they leave room under the limit of a memory for the labels and for dates that get spelled out. */
const LONGEST = { task: 600, tools: 300, detail: 2_400 };

const KINDS = {
  success: { heading: 'Success', detailLabel: 'Result', importance: 0.8 },
  failure: { heading: 'Failure', detailLabel: 'Error', importance: 0.9 },
};

interface Outcome {
  kind: keyof typeof KINDS;
  task: string;
  tools: readonly string[];
  detail: string;
}

/** Outcomes are recorded by programs, from raw output and often in a `catch`, so they are mended, not refused. */
export function outcomeDraft({ kind, task, tools, detail }: Outcome): Omit<NewMemory, 'source'> {
  const { heading, detailLabel, importance } = KINDS[kind];
  const names = [...new Set(tools.filter((tool) => !findSecret(tool)))];
  const lines = [
    [heading, storable(task, LONGEST.task)],
    ['Tools', storable(names.join(', '), LONGEST.tools)],
    [detailLabel, storable(detail, LONGEST.detail)],
  ];
  const content = lines.flatMap(([label, text]) => (text ? `${label}: ${text}` : [])).join('\n');
  return { content: redactSecrets(content), type: 'project', importance, tags: [kind, ...names] };
}

/** Redacts before it cuts, since half a key is no longer recognised as one. */
function storable(text: string, longest: number): string {
  const safe = shorten(redactSecrets(stripVTControlCharacters(text)).trim(), longest);
  return findSecret(redactSecrets(safe)) ? REDACTED : safe;
}

/** A log says what went wrong at its start or at its end. */
function shorten(text: string, longest: number): string {
  if (text.length <= longest) return text;
  return `${text.slice(0, longest / 2)} […] ${text.slice(-longest / 2)}`.toWellFormed();
}
