import * as z from 'zod';
import { TacitError } from '../../../shared/errors.ts';
import { MEMORY_SCOPES, MEMORY_TYPES } from '../../../shared/memory.ts';

const LONGEST_TIMER_MS = 2 ** 31 - 1;

const callback = z.custom((value) => typeof value === 'function', 'Expected a function');
const text = z.string().regex(/\S/, 'Expected some text, but it is empty');
const tags = z.array(text);
const rememberOptions = z.object({
  type: z.enum(MEMORY_TYPES).optional(),
  tags: tags.optional(),
  importance: z.number().min(0).max(1).optional(),
  scope: z.enum(MEMORY_SCOPES).optional(),
});
const guard = z.strictObject({ command: text, text, files: text }).partial();

export const expected = {
  text,
  anyText: z.string(),
  error: z.union([z.string(), z.instanceof(Error)], 'Expected a string or an Error'),
  tags,
  flag: z.boolean(),
  limit: z.union([z.int().min(0), z.literal(Infinity)], 'Expected a whole number, 0 or more'),
  rememberOptions: rememberOptions.extend({ guard: guard.optional() }),
  forgetOptions: z.object({ all: z.boolean().optional() }),
  contextOptions: z.object({ window: z.int().min(1).optional() }),
  turn: z.object({ user: z.string(), assistant: z.string(), previous: z.string().optional() }),
  workingItem: rememberOptions.extend({ content: text, id: z.string().optional() }),
  openOptions: z
    .object({
      dir: text.optional(),
      store: z.object({ list: callback, put: callback, delete: callback }).optional(),
      personal: z.boolean().optional(),
      complete: callback.optional(),
      provider: text.optional(),
      onExtraction: callback.optional(),
      semantic: z.boolean().optional(),
      onSemanticStatus: callback.optional(),
      closeTimeoutMs: z.number().min(0).max(LONGEST_TIMER_MS).optional(),
    })
    .refine(({ dir, store }) => !(dir && store), 'Give dir or store, not both'),
};

/** `name` is how the caller knows the argument, such as "remember: options". */
export function check<T>(name: string, schema: z.ZodType<T>, value: unknown): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const problems = result.error.issues.map(
    ({ path, message }) =>
      `${[name, ...path.map(String)].join('.')} is not valid. ${message.replace('Invalid input: e', 'E')}.`,
  );
  throw new TacitError('invalid-argument', problems.join(' '));
}
