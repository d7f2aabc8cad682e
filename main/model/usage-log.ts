import { appendFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import * as z from 'zod';
import type { TokenUsage, UsagePurpose, UsageRow } from '../../shared/usage.ts';
import { type Clock, localDay } from '../platform/clock.ts';
import { ensureDir, readIfPresent, storageError } from '../platform/files.ts';
import { parseJsonAs } from '../platform/json.ts';
import { createQueue } from '../platform/queue.ts';
import { decodeText } from '../platform/text.ts';

export interface UsageLog {
  /** No `usage` means that the server reported none. */
  record(request: {
    model: string;
    project: string;
    folder?: string;
    purpose: UsagePurpose;
    usage?: TokenUsage;
  }): Promise<void>;
  /** Oldest day first. Includes every request recorded before the call, awaited or not. */
  rows(): Promise<UsageRow[]>;
}

const tokens = z.number().nonnegative();
const entrySchema = z.object({
  day: z.iso.date(),
  model: z.string(),
  project: z.string(),
  folder: z.string().optional(),
  purpose: z.enum(['chat', 'memory']),
  usage: z.object({ input: tokens, output: tokens, cached: tokens, reasoning: tokens }).optional(),
});
type Entry = z.infer<typeof entrySchema>;

/** One JSON line a request. It is only ever appended to, so several processes can share it with no lock. */
export function openUsageLog(file: string, clock: Clock, onRecord?: () => void): UsageLog {
  const inOrder = createQueue();

  async function append(entry: Entry): Promise<void> {
    try {
      await ensureDir(dirname(file));
      // The line break comes first, so that a line cut off by a crash cannot swallow the next one.
      await appendFile(file, `\n${JSON.stringify(entry)}`, { mode: 0o600 });
    } catch (error) {
      throw storageError(file, error);
    }
  }

  return {
    record({ model, project, folder, purpose, usage }) {
      const entry = { day: localDay(clock()), model, project, folder, purpose, usage };
      const done = inOrder(() => append(entry));
      onRecord?.();
      return done;
    },

    async rows() {
      const bytes = await inOrder(() => readIfPresent(file));
      // A crash can leave a run of zero bytes, which must not make the whole log count as binary.
      const text = bytes ? (decodeText(bytes)?.text ?? bytes.toString()) : '';
      return addUp(text.split(/[\r\n]+/).flatMap((line) => parseJsonAs(line, entrySchema) ?? []));
    },
  };
}

function addUp(entries: Entry[]): UsageRow[] {
  const rows = new Map<string, UsageRow>();
  for (const { usage, ...group } of entries) {
    const key = JSON.stringify([group.day, group.model, group.project, group.folder, group.purpose]);
    const row = rows.get(key) ?? {
      ...group,
      requests: 0,
      unreported: 0,
      input: 0,
      output: 0,
      cached: 0,
      reasoning: 0,
    };
    rows.set(key, row);
    row.requests++;
    if (!usage) row.unreported++;
    for (const field of ['input', 'output', 'cached', 'reasoning'] as const)
      row[field] += usage?.[field] ?? 0;
  }
  return [...rows.values()].sort((a, b) => a.day.localeCompare(b.day));
}
