// What the readers of both agents share: finding the files, reading their records, and counting what was skipped.
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { causeOf, isMissing } from '../../platform/files.ts';
import { parseJson } from '../../platform/json.ts';
import { linesOf } from './lines.ts';

/** A prompt as a transcript has it, for any project. */
export interface Prompt {
  session: string;
  cwd: string;
  /** In milliseconds. */
  time: number;
  text: string;
  /** The text with its pastes put in, if `text` leaves them out. */
  sent?: string;
  /** The reply that it answers. */
  previous?: string;
}

/** An ISO date, or milliseconds. */
export const timeSchema = z
  .union([z.string(), z.number()])
  .transform((time) => new Date(time).getTime())
  .pipe(z.number().min(0).max(Date.UTC(9999)));

const blockSchema = z.looseObject({ type: z.string(), text: z.string().optional() });
/** A message's content, as blocks. */
export const contentSchema = z.union([
  z.string().transform((text): z.infer<typeof blockSchema>[] => [{ type: 'text', text }]),
  z.array(blockSchema),
]);

export function textsOf(content: z.infer<typeof contentSchema> = []): string[] {
  return content.flatMap(({ type, text }) => (type.toLowerCase() === 'text' && text) || []);
}

/** One pass over one agent's folder. */
export class Transcripts {
  readonly dir: string;
  readonly skipped = { damagedLines: 0, longLines: 0 };
  /** The files and folders that could not be read, each with its cause. */
  readonly failures = new Set<string>();
  hasRecords = false;
  readonly signal?: AbortSignal;

  constructor(dir: string, signal?: AbortSignal) {
    this.dir = dir;
    this.signal = signal;
  }

  /** Those that lie at most `depth` folders below the named ones. Oldest first, so that a fork follows its parent. */
  async files(folders: string[], depth: number): Promise<string[]> {
    const found: { path: string; bornAt: number }[] = [];
    const visit = async (path: string, levels: number): Promise<void> => {
      try {
        const stats = await stat(path);
        if (stats.isFile() && /\.jsonl(?:\.zst)?$/.test(path))
          found.push({ path, bornAt: stats.birthtimeMs });
        if (stats.isDirectory() && levels >= 0)
          for (const name of await readdir(path)) await visit(join(path, name), levels - 1);
      } catch (error) {
        this.#noteFailure(path, error);
      }
    };
    for (const folder of folders) await visit(join(this.dir, folder), depth);
    return found.sort((a, b) => a.bornAt - b.bornAt).map(({ path }) => path);
  }

  /** The records that have this shape. A line that `isBulk` is not parsed, which saves most of the time. */
  async *records<T>(
    file: string,
    schema: z.ZodType<T>,
    isBulk?: (line: Buffer) => boolean,
  ): AsyncGenerator<T> {
    try {
      for await (const line of linesOf(file, this.signal)) {
        this.hasRecords = true;
        if (!line) this.skipped.longLines++;
        const text = line && !isBulk?.(line) && line.toString().trim();
        if (!text) continue;
        const value = parseJson(text);
        if (value === undefined) this.skipped.damagedLines++;
        const { data } = schema.safeParse(value);
        if (data) yield data;
      }
    } catch (error) {
      this.signal?.throwIfAborted();
      this.#noteFailure(file, error);
    }
  }

  #noteFailure(path: string, error: unknown): void {
    if (!isMissing(error)) this.failures.add(`${path}: ${causeOf(error)}`);
  }
}
