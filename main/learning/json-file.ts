import type * as z from 'zod';
import { readIfPresent } from '../platform/files.ts';
import { parseJsonAs } from '../platform/json.ts';

/** Undefined for anything damaged. */
export function parseJson<T>(text: string, schema: z.ZodType<T>): T | undefined {
  return text === '' ? undefined : parseJsonAs(text.trim(), schema);
}

export async function readJson<T>(file: string, schema: z.ZodType<T>): Promise<T | undefined> {
  return parseJson((await readIfPresent(file))?.toString() ?? '', schema);
}
