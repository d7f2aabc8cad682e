import type * as z from 'zod';
import type { StateFiles } from '../store/collection.ts';

/** One folder of a store's state, a JSON file for each record. A key holds none of a record's text. */
export interface Records<T> {
  /** Sorted. */
  keys(): Promise<string[]>;
  /** Undefined for a record that is gone or damaged. */
  read(key: string): Promise<T | undefined>;
  all(): Promise<[key: string, record: T][]>;
  write(key: string, record: T): Promise<void>;
  remove(key: string): Promise<void>;
}

export function openRecords<T>(state: StateFiles, folder: string, schema: z.ZodType<T>): Records<T> {
  const nameOf = (key: string): string => `${folder}/${key}.json`;

  async function keys(): Promise<string[]> {
    return (await state.list(folder)).flatMap((name) => /\/([\w-]+)\.json$/.exec(name)?.[1] ?? []);
  }

  async function read(key: string): Promise<T | undefined> {
    const bytes = /^[\w-]+$/.test(key) ? await state.read(nameOf(key)) : undefined;
    try {
      return bytes && schema.parse(JSON.parse(new TextDecoder().decode(bytes)));
    } catch {
      return undefined;
    }
  }

  async function all(): Promise<[string, T][]> {
    const entries: [string, T][] = [];
    for (const key of await keys()) {
      const record = await read(key);
      if (record) entries.push([key, record]);
    }
    return entries;
  }

  return {
    keys,
    read,
    all,
    write: (key, record) => state.write(nameOf(key), JSON.stringify(record)),
    remove: (key) => state.remove(nameOf(key)),
  };
}

/** Unique, and sorted by time, then by the order within one process. */
export function newKey(at: Date): string {
  const order = String(process.hrtime.bigint() / 1_000n).padStart(15, '0');
  return `${at.toISOString().replace(/\D/g, '')}-${order}-${crypto.randomUUID().slice(0, 8)}`;
}
