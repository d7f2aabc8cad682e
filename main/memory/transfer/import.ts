import { resolve } from 'node:path';
import { TacitError } from '../../../shared/errors.ts';
import {
  type ImportFormat,
  type ImportReport,
  MAX_MEMORY_LENGTH,
  MEMORY_SCOPES,
} from '../../../shared/memory.ts';
import { findSecret, redactSecrets } from '../../platform/secrets.ts';
import { addFacts } from './add-facts.ts';
import { readSource } from './read-source.ts';
import { Unreadable } from './source.ts';
import type { ImportOptions, ImportTarget, Source } from './types.ts';

/** More than the work log keeps of either kind. */
const MAX_LOG_ENTRIES = 500;

/** Takes in a file or a folder, which is only read. What is here already is never overwritten. */
export async function importFrom(
  path: string,
  target: ImportTarget,
  { dryRun, onProgress }: ImportOptions,
): Promise<ImportReport & { format: ImportFormat }> {
  const source = await readSource(resolve(path)).catch((error: unknown) => {
    if (!(error instanceof Unreadable)) throw error;
    throw new TacitError(error.code, `Could not import ${resolve(path)}. ${error.message}`);
  });
  const report: ImportReport = {
    added: [],
    merged: [],
    skipped: source.skipped,
    conflicts: [],
    candidates: [],
    ...(source.warnings?.length ? { warnings: source.warnings } : {}),
  };

  let done = 0;
  const advance = (records: number): void => {
    done += records;
    onProgress?.(done, source.facts.length);
  };
  for (const scope of MEMORY_SCOPES) {
    const facts = source.facts.filter((fact) => (fact.scope ?? 'project') === scope);
    await addFacts(target.collections[scope], facts, { report, dryRun, advance });
  }
  await addRulesAndWorkLog(source, target, report, dryRun);

  const skipped = report.skipped.map(({ record, reason }) => ({ record: redactSecrets(record), reason }));
  return { format: source.format, ...report, skipped };
}

async function addRulesAndWorkLog(
  source: Source,
  target: ImportTarget,
  report: ImportReport,
  dryRun: boolean,
): Promise<void> {
  const admit = (record: string, text: string): boolean => {
    const reason = faultIn(text);
    if (reason) report.skipped.push({ record, reason });
    return !reason;
  };
  const rules = source.rules.filter(({ record, text }) => admit(record, text)).map(({ text }) => text.trim());
  if (rules.length > 0) report.candidates = await target.rules.addCandidates([...new Set(rules)], { dryRun });

  for (const [section, noun] of Object.entries({ commands: 'command', files: 'file' })) {
    const entries = source.workLog
      .filter((counts) => counts.section === section)
      .filter(({ name }, at) => admit(`work log, ${noun} ${at + 1}`, name));
    if (entries.length > MAX_LOG_ENTRIES) entries.sort((a, b) => b.ok + b.failed - a.ok - a.failed);
    if (!dryRun) await target.workLog.merge(entries.slice(0, MAX_LOG_ENTRIES));
  }
}

function faultIn(text: string): string | undefined {
  if (text.trim() === '') return 'It has no text.';
  if (text.length > MAX_MEMORY_LENGTH)
    return `It is longer than ${MAX_MEMORY_LENGTH.toLocaleString('en')} characters.`;
  const secret = findSecret(text);
  return secret && `Not saved, because it holds ${secret}.`;
}
