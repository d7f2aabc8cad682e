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

/** A JSON object, as opposed to an array or a single value. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
