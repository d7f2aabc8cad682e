import type * as z from 'zod';

/** Undefined for text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Undefined for text that is not JSON of this shape. */
export function parseJsonAs<T>(text: string, schema: z.ZodType<T>): T | undefined {
  return schema.safeParse(parseJson(text)).data;
}
