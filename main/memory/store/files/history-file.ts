import { randomUUID } from 'node:crypto';
import { closeSync, fstatSync, openSync, read, readSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { replaceFile, syncPath } from '../../../platform/files.ts';
import { inSlices } from '../../../platform/pacing.ts';
import type { History, HistoryRecord } from '../history.ts';
import { foldName } from '../names.ts';
import { appendWhole, STATE_DIR, statIfPresent } from './disk.ts';

export const HISTORY_FILE = 'history.jsonl';
const NEWLINE = 0x0a;
const HEAD_LENGTH = 48;

/** Each rewrite begins the file with a new random id, so its first bytes show whether it was rewritten. */
interface Position {
  head: string;
  size: number;
}

/** What became of the history since this process last looked. */
export interface AddedByOthers {
  /** Undefined if the file was rewritten or deleted. */
  records: HistoryRecord[] | undefined;
  /** There was no history at that last look. */
  wasAbsent: boolean;
}

/** One change a line. Under the lock, its tail also tells exactly what other processes have written. */
export class HistoryFile implements History {
  readonly path: string;
  #seen: Position = { head: '', size: 0 };
  #removed: Set<string> | undefined;
  /** Lasts for one write, so that undoing many changes reads the file once. */
  readonly #byKey = new Map<string, HistoryRecord>();
  /** A process that was killed may have left half a line. */
  #endsInNewline = false;

  constructor(dir: string) {
    this.path = join(dir, STATE_DIR, HISTORY_FILE);
  }

  /** Call it before the files are first read: what it holds by then counts as seen. */
  skipToEnd(): void {
    this.#seen = this.#position();
  }

  async addedByOthers(): Promise<AddedByOthers> {
    const { head, size } = this.#position();
    const wasAbsent = this.#seen.size === 0;
    if (head !== this.#seen.head || size < this.#seen.size) return { records: undefined, wasAbsent };
    return {
      records: size === this.#seen.size ? [] : await recordsIn(await this.#bytes(this.#seen.size)),
      wasAbsent,
    };
  }

  /** The same, under the lock, after which they count as seen. */
  async catchUp(): Promise<AddedByOthers> {
    this.#byKey.clear();
    const added = await this.addedByOthers();
    if (added.records?.length !== 0) {
      this.skipToEnd();
      this.#endsInNewline = false;
    }
    if (!added.records || !this.#removed) {
      const bytes = await this.#bytes(0);
      this.#removed = new Set();
      this.#endsInNewline = bytes.at(-1) === NEWLINE;
      this.#noteRemoved(await recordsIn(bytes, '"action":"removed"'));
    } else this.#noteRemoved(added.records);
    if (this.#seen.size < HEAD_LENGTH) await this.replace([]);
    return added;
  }

  wasRemoved(id: string): boolean {
    return this.#removed?.has(foldName(id)) ?? false;
  }

  async read(): Promise<HistoryRecord[]> {
    return recordsIn(await this.#bytes(0));
  }

  async find(key: string): Promise<HistoryRecord | undefined> {
    if (!this.#byKey.has(key))
      await inSlices(await this.read(), (change) => this.#byKey.set(change.key, change));
    return this.#byKey.get(key);
  }

  async append(changes: readonly HistoryRecord[], { sync }: { sync: boolean }): Promise<() => void> {
    const text = (this.#endsInNewline ? '' : '\n') + changes.map(lineOf).join('');
    const [before, cut] = [{ ...this.#seen }, appendWhole(this.path, text)];
    this.#seen.size += Buffer.byteLength(text);
    this.#endsInNewline = true;
    this.#noteRemoved(changes);
    if (sync) await syncPath(this.path);
    return () => {
      cut();
      [this.#seen, this.#endsInNewline] = [before, false];
    };
  }

  async replace(changes: readonly HistoryRecord[]): Promise<void> {
    this.#byKey.clear();
    const lines = [Buffer.from(`${JSON.stringify({ generation: randomUUID() })}\n`)];
    await inSlices(changes, (change) => lines.push(Buffer.from(lineOf(change))));
    await replaceFile(this.path, Buffer.concat(lines), { sync: true, tempDir: dirname(this.path) });
    this.skipToEnd();
    [this.#removed, this.#endsInNewline] = [new Set(), true];
    this.#noteRemoved(changes);
  }

  #noteRemoved(changes: readonly HistoryRecord[]): void {
    for (const { action, id } of changes) if (action === 'removed') this.#removed?.add(foldName(id));
  }

  #open(): number | undefined {
    const isReal = statIfPresent(dirname(this.path))?.isDirectory() && statIfPresent(this.path)?.isFile();
    return isReal ? openSync(this.path, 'r') : undefined;
  }

  #position(): Position {
    const fd = this.#open();
    if (fd === undefined) return { head: '', size: 0 };
    try {
      const head = Buffer.alloc(HEAD_LENGTH);
      return { head: head.toString('latin1', 0, readSync(fd, head)), size: fstatSync(fd).size };
    } finally {
      closeSync(fd);
    }
  }

  async #bytes(from: number): Promise<Buffer> {
    const fd = this.#open();
    if (fd === undefined) return Buffer.alloc(0);
    try {
      const bytes = Buffer.allocUnsafe(Math.max(0, fstatSync(fd).size - from));
      return bytes.subarray(0, (await promisify(read)(fd, bytes, 0, bytes.length, from)).bytesRead);
    } finally {
      closeSync(fd);
    }
  }
}

function lineOf(change: HistoryRecord): string {
  return `${JSON.stringify(change)}\n`;
}

async function recordsIn(bytes: Buffer, holding = '"key"'): Promise<HistoryRecord[]> {
  const changes: HistoryRecord[] = [];
  await inSlices(linesHolding(bytes, holding), (line) => {
    try {
      const change: unknown = JSON.parse(line);
      if (isHistoryRecord(change)) changes.push(change);
    } catch {
      // Half a line, from a process that was killed. What it began was never acknowledged.
    }
  });
  return changes;
}

function* linesHolding(bytes: Buffer, text: string): Generator<string> {
  const needle = Buffer.from(text);
  for (let at = bytes.indexOf(needle); at >= 0; ) {
    const end = bytes.indexOf(NEWLINE, at) + 1 || bytes.length;
    yield bytes.toString('utf8', bytes.lastIndexOf(NEWLINE, at) + 1, end);
    at = bytes.indexOf(needle, end);
  }
}

/** By hand, because loading a schema library would double the time that a short command takes. */
function isHistoryRecord(value: unknown): value is HistoryRecord {
  const { key, id, at, action, source, before, after = '' } = (value ?? {}) as HistoryRecord;
  const earlier =
    before === undefined ? [] : [before.id, before.content, before.title, before.summary, ...before.tags];
  const texts = [key, id, at, action, source, after, ...earlier];
  // An id becomes a path when its memory is restored.
  return (
    texts.every((text) => typeof text === 'string') &&
    !/(^|[/\\])(\.|$|[/\\])|\0|^(memory|work-log)$/i.test(id)
  );
}
