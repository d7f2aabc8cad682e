import type * as z from 'zod';
import { parseJsonAs } from '../../platform/json.ts';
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
  const records: Records<T> = {
    keys: async () => (await state.list(folder)).flatMap((name) => /\/([\w-]+)\.json$/.exec(name)?.[1] ?? []),
    async read(key) {
      const bytes = /^[\w-]+$/.test(key) ? await state.read(nameOf(key)) : undefined;
      return bytes && parseJsonAs(new TextDecoder().decode(bytes), schema);
    },
    async all() {
      const entries: [string, T][] = [];
      for (const key of await records.keys()) {
        const record = await records.read(key);
        if (record) entries.push([key, record]);
      }
      return entries;
    },
    write: (key, record) => state.write(nameOf(key), JSON.stringify(record)),
    remove: (key) => state.remove(nameOf(key)),
  };
  return records;
}

/** Unique, and sorted by time, then by the order within one process. */
export function newKey(at: Date): string {
  const order = String(process.hrtime.bigint() / 1_000n).padStart(15, '0');
  return `${at.toISOString().replace(/\D/g, '')}-${order}-${crypto.randomUUID().slice(0, 8)}`;
}
