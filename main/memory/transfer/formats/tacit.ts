// Tacit's JSON export, and the output of `tacit list --json`.
import * as z from 'zod';
import { MEMORY_SCOPES, MEMORY_TYPES } from '../../../../shared/memory.ts';
import { inSlices } from '../../../platform/pacing.ts';
import { readGuard } from '../../guards/fields.ts';
import { classify } from '../../text/classify.ts';
import { emptySource, refuseIfTooMany, Unreadable } from '../source.ts';
import type { Source } from '../types.ts';

export const EXPORT_FORMAT = 'tacit-export';
export const EXPORT_VERSION = 1;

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
  guard: z
    .unknown()
    .optional()
    .transform((value) => readGuard(value).guard),
});
const commandSchema = z.object({ command: z.string(), ok: number, failed: number, red: number.optional() });
const fileSchema = z.object({ path: z.string(), edits: number });

/** Records are checked one by one, so that a bad one costs only itself. */
const records = z
  .array(z.unknown())
  .nullish()
  .transform((list) => list ?? []);
const exportSchema = z.object({
  version: z.coerce.number(),
  memories: z.array(z.unknown()),
  rules: records,
  workLog: z.object({ commands: records, files: records }).nullish(),
});

export function isExport(value: unknown): boolean {
  return z.object({ format: z.literal(EXPORT_FORMAT) }).safeParse(value).success;
}

export async function readExport(value: unknown): Promise<Source> {
  const version = z.object({ version: z.coerce.number() }).safeParse(value).data?.version ?? 0;
  if (version > EXPORT_VERSION) {
    throw new Unreadable('newer-format', 'A later release of Tacit exported it. Update Tacit to import it.');
  }
  const { data, error } = exportSchema.safeParse(value);
  if (!data) throw new Unreadable('invalid-argument', `${faultOf(error)} Export it again.`);

  const source = emptySource('tacit');
  async function fitting<T>(
    what: string,
    schema: z.ZodType<T>,
    list: unknown[] = [],
  ): Promise<Map<string, T>> {
    refuseIfTooMany(list.length);
    const kept = new Map<string, T>();
    await inSlices(list.entries(), ([index, item]) => {
      const parsed = schema.safeParse(item);
      if (parsed.success) kept.set(`${what} ${index + 1}`, parsed.data);
      else source.skipped.push({ record: `${what} ${index + 1}`, reason: faultOf(parsed.error) });
    });
    return kept;
  }

  refuseIfTooMany(data.memories.length);
  await inSlices(data.memories.entries(), ([index, item]) => addMemory(source, item, `memory ${index + 1}`));
  for (const [record, text] of await fitting('rule', z.string(), data.rules))
    source.rules.push({ record, text });
  source.workLog.commands = [...(await fitting('command', commandSchema, data.workLog?.commands)).values()];
  source.workLog.files = [...(await fitting('file', fileSchema, data.workLog?.files)).values()];
  return source;
}

/** A memory as an export or `tacit list --json` writes it, or just its text. */
export function addMemory(source: Source, value: unknown, record: string): void {
  const { data, error } = memorySchema.safeParse(typeof value === 'string' ? { content: value } : value);
  // Only what Tacit listed has a scope.
  if (data)
    source.facts.push({
      ...data,
      type: data.type ?? classify(data.content),
      record,
      mayBeLong: data.scope !== undefined,
    });
  else
    source.skipped.push({ record, reason: value === undefined ? 'It is not valid JSON.' : faultOf(error) });
}

function faultOf(error: z.ZodError): string {
  const field = error.issues[0]?.path[0];
  return field === undefined
    ? 'It does not have the expected shape.'
    : `Its "${String(field)}" is missing or not valid.`;
}
