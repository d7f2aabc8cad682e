import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { isRecord, parseJson } from '../../../platform/json.ts';
import { classify } from '../../text/classify.ts';
import {
  emptySource,
  NOT_JSON,
  readEach,
  readSourceText,
  refuseIfTooMany,
  refuseUnreadable,
} from '../source.ts';
import type { Source } from '../types.ts';

const itemSchema = z.object({
  content: z.string(),
  timestamp: z.string().optional().catch(undefined),
  importance: z
    .union([z.number(), z.string().min(1).transform(Number).pipe(z.number())])
    .optional()
    .catch(undefined),
  tags: z.array(z.string()).optional().catch(undefined),
  metadata: z.object({ 'a3s.memory.status': z.string().optional() }).optional().catch(undefined),
});

export function isA3sItem(value: unknown): boolean {
  return isRecord(value) && ('memory_type' in value || ('content' in value && 'timestamp' in value));
}

export function addA3sItem(source: Source, value: unknown, record: string): void {
  const item = itemSchema.safeParse(value).data;
  const status = item?.metadata?.['a3s.memory.status']?.trim().toLowerCase();
  if (!item) {
    source.skipped.push({ record, reason: value === undefined ? NOT_JSON : 'It has no "content" text.' });
  } else if (status === 'superseded' || status === 'tombstoned') {
    source.skipped.push({ record, reason: `a3s marks it as ${status}.` });
  } else {
    const { content, tags, timestamp } = item;
    const importance = item.importance === undefined ? undefined : Math.min(1, Math.max(0, item.importance));
    source.facts.push({ record, content, type: classify(content), tags, importance, createdAt: timestamp });
  }
}

/** One JSON file an item. */
export async function readA3sFolder(dir: string): Promise<Source> {
  const all = await readdir(dir).catch(refuseUnreadable);
  const names = all.filter((name) => /^[^.].*\.json$/i.test(name) && name !== 'index.json').sort();
  refuseIfTooMany(names.length);
  return readEach('a3s', names, async (name) => {
    const source = emptySource('a3s');
    const { text } = await readSourceText(join(dir, name), { megabytes: 1, followLink: false });
    addA3sItem(source, parseJson(text), name);
    return source;
  });
}
