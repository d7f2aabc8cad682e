// Tacit's JSON export, written and read, and the output of `tacit list --json`.

import * as z from 'zod';
import { groupBy } from '../../../../shared/group-by.ts';
import { MEMORY_SCOPES, MEMORY_TYPES } from '../../../../shared/memory.ts';
import { isRecord } from '../../../platform/json.ts';
import { inSlices } from '../../../platform/pacing.ts';
import { readGuard } from '../../guards/fields.ts';
import { classify } from '../../text/classify.ts';
import { emptySource, refuseIfTooMany, Unreadable } from '../source.ts';
import type { ExportContents, Source } from '../types.ts';

const EXPORT_FORMAT = 'tacit-export';
const EXPORT_VERSION = 1;

const optional = <T extends z.ZodType>(schema: T): z.ZodType<z.output<T> | undefined> =>
  schema.nullish().transform((value) => value ?? undefined);

/** People edit an export before they import it. */
const keyword = z
  .string()
  .transform((word) => word.normalize('NFKC').trim().toLowerCase().replace(/\.$/, ''));
const number = z.union([z.number(), z.string().trim().min(1).transform(Number).pipe(z.number())]);

const memorySchema = z.object({
  id: optional(z.string()),
  scope: optional(keyword.pipe(z.enum(MEMORY_SCOPES))),
  type: optional(keyword.pipe(z.enum(MEMORY_TYPES))),
  title: optional(z.string()),
  content: z.string(),
  summary: optional(z.string()),
  tags: optional(z.array(z.string())),
  importance: optional(number),
  pinned: optional(z.boolean()),
  createdAt: optional(z.string()),
  updatedAt: optional(z.string()),
  quote: optional(z.string()),
  /** A damaged guard does not cost the memory. */
  guard: optional(z.unknown()).transform((value) => readGuard(value).guard),
});
const commandSchema = z.object({ command: z.string(), ok: number, failed: number, red: number.default(0) });
const fileSchema = z.object({ path: z.string(), edits: number });

/** Records are checked one by one, so that a bad one costs only itself. */
const records = optional(z.array(z.unknown()));
const exportSchema = z.object({
  version: z.coerce.number(),
  memories: z.array(z.unknown()),
  rules: records,
  workLog: z.object({ commands: records, files: records }).nullish(),
});

export function asJson({ memories, workLog: counts, rules }: ExportContents): string {
  const sections = groupBy(counts, ({ section }) => section);
  const workLog = {
    commands:
      sections
        .get('commands')
        ?.map(({ name, ok, failed, red }) => ({ command: name, ok, failed, red: red || undefined })) ?? [],
    files: sections.get('files')?.map(({ name, ok }) => ({ path: name, edits: ok })) ?? [],
  };
  return `${JSON.stringify({ format: EXPORT_FORMAT, version: EXPORT_VERSION, memories, workLog, rules }, null, 2)}\n`;
}

export function isExport(value: unknown): value is Record<string, unknown> {
  return isRecord(value) && value.format === EXPORT_FORMAT;
}

export async function readExport(value: Record<string, unknown>): Promise<Source> {
  if (Number(value.version) > EXPORT_VERSION)
    throw new Unreadable('newer-format', 'A later release of Tacit exported it. Update Tacit to import it.');
  const { data, error } = exportSchema.safeParse(value);
  if (!data) throw new Unreadable('invalid-argument', `${faultOf(error)} Export it again.`);

  const source = emptySource('tacit');
  async function each<T>(
    noun: string,
    list: unknown[] = [],
    schema: z.ZodType<T>,
    add: (item: T, record: string) => void,
  ): Promise<void> {
    refuseIfTooMany(list.length);
    await inSlices(list.entries(), ([index, item]) => {
      const [record, parsed] = [`${noun} ${index + 1}`, schema.safeParse(item)];
      if (parsed.success) add(parsed.data, record);
      else source.skipped.push({ record, reason: faultOf(parsed.error) });
    });
  }
  await each('memory', data.memories, z.unknown(), (item, record) => addMemory(source, item, record));
  await each('rule', data.rules, z.string(), (text, record) => source.rules.push({ record, text }));
  await each('command', data.workLog?.commands, commandSchema, ({ command, ...counts }) =>
    source.workLog.push({ section: 'commands', name: command, ...counts }),
  );
  await each('file', data.workLog?.files, fileSchema, ({ path, edits }) =>
    source.workLog.push({ section: 'files', name: path, ok: edits, failed: 0, red: 0 }),
  );
  return source;
}

/** A memory as an export or `tacit list --json` writes it, or just its text. */
export function addMemory(source: Source, value: unknown, record: string): void {
  const { data, error } = memorySchema.safeParse(typeof value === 'string' ? { content: value } : value);
  // Only what Tacit listed has a scope.
  const mayBeLong = data?.scope !== undefined;
  if (data) source.facts.push({ ...data, type: data.type ?? classify(data.content), record, mayBeLong });
  else source.skipped.push({ record, reason: faultOf(error) });
}

function faultOf(error: z.ZodError): string {
  const field = error.issues[0]?.path[0];
  return field === undefined
    ? 'It does not have the expected shape.'
    : `Its "${String(field)}" is missing or not valid.`;
}
