import type * as z from 'zod';
import { readIfPresent } from '../platform/files.ts';

/** Undefined for anything damaged. */
export function parseJson<T>(text: string, schema: z.ZodType<T>): T | undefined {
  if (text === '') return undefined;
  try {
    return schema.safeParse(JSON.parse(text.trim())).data;
  } catch {
    return undefined;
  }
}

export async function readJson<T>(file: string, schema: z.ZodType<T>): Promise<T | undefined> {
  return parseJson((await readIfPresent(file))?.toString() ?? '', schema);
}
