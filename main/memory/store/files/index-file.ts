import { createHash } from 'node:crypto';
import { readFileSync, type Stats } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { TacitError } from '../../../../shared/errors.ts';
import { attempt } from '../../../platform/attempt.ts';
import { replaceFile, syncPath } from '../../../platform/files.ts';
import { inSlices } from '../../../platform/pacing.ts';
import {
  decodeText,
  encodeText,
  isUnicode,
  type TextEncoding,
  UNKNOWN_ENCODING,
} from '../../../platform/text.ts';
import { MAX_MEMORIES } from '../checks.ts';
import {
  appendWhole,
  INDEX_FILE,
  isSettled,
  isUnchanged,
  STATE_DIR,
  type Stamp,
  stampOf,
  statIfPresent,
  unreadable,
  whyNotToOpen,
} from './disk.ts';
import { type Block, blocksOf } from './index-blocks.ts';

const LIMIT = { bytes: 32 * 1024 * 1024, name: '32 MB' };
const MAX_LINES = 1_000_000;
/** A file up to this size is read again until its stamp can be trusted. For a larger one that would slow each save. */
const SMALL = 32 * 1024;
const MAX_MERGES = 20;

/** A note's id follows from its text, so every process agrees on it, and shows none of that text. */
export function noteId(text: string): string {
  return `note-${createHash('sha256').update(text).digest('hex').slice(0, 12)}`;
}

/** MEMORY.md as last seen. Changing it keeps its encoding and every other line's bytes. */
export class IndexFile {
  readonly path: string;
  /** With their line endings. */
  lines: string[] = [];
  /** Both by memory id. A merge can leave the same line twice. */
  entries = new Map<string, Block[]>();
  notes = new Map<string, Block[]>();
  problem: string | undefined;
  modifiedMs = 0;
  #encoding: TextEncoding = 'utf8';
  #stamp: Stamp | undefined;
  #text = '';
  /** A rewrite took in a hand edit, which the next `load` has to report. */
  #hasMerged = false;

  constructor(dir: string) {
    this.path = join(dir, INDEX_FILE);
  }

  get lineEnding(): string {
    return /\r\n$|\r$/.exec(this.lines[0] ?? '')?.[0] ?? '\n';
  }

  /** Undefined just after a change, when a second edit could leave the file's size and times the same. */
  get stamp(): Stamp | undefined {
    return this.#stamp;
  }

  hasStamp(stamp: Stamp): boolean {
    const stats = attempt(() => statIfPresent(this.path));
    return stats !== undefined && isUnchanged(stamp, stats);
  }

  blocksFor(id: string): Block[] {
    return this.entries.get(id) ?? this.notes.get(id) ?? this.entries.get(id.normalize()) ?? [];
  }

  /** Resolves to whether its text changed. */
  async load(): Promise<boolean> {
    const hasMerged = this.#hasMerged;
    this.#hasMerged = false;
    return (await this.#read()) || hasMerged;
  }

  async #read(): Promise<boolean> {
    let text = '';
    try {
      const stats = statIfPresent(this.path);
      if (stats && isUnchanged(this.#stamp, stats)) return false;
      this.#takeStamp(stats);
      this.problem = stats && whyNotToOpen(stats, LIMIT);
      const decoded = decodeText(stats && !this.problem ? await readFile(this.path) : Buffer.alloc(0));
      if (!decoded) this.problem = 'It is not text.';
      else if (decoded.isGarbled) this.problem = UNKNOWN_ENCODING;
      else [text, this.#encoding] = [decoded.text, decoded.encoding];
    } catch (error) {
      this.#stamp = undefined;
      this.problem = unreadable(error);
    }
    return this.#parse(text);
  }

  /** Adds entries at the end, in time that does not depend on how many there are already. */
  async append(added: readonly string[]): Promise<void> {
    if (this.problem || added.length === 0) return;
    const ended = /[\r\n]$/.test(this.lines.at(-1) ?? '\n');
    const lines = added.map((line) => line + this.lineEnding);
    if (!ended || !isUnicode(this.#encoding)) return this.rewrite([...this.lines, ...lines]);

    const text = lines.join('');
    const wasEdited = this.#stamp && !this.hasStamp(this.#stamp);
    appendWhole(this.path, encodeText(text, this.#encoding.replace('-bom', '') as TextEncoding));
    this.#takeStamp(statIfPresent(this.path));
    if (wasEdited) this.#stamp = undefined;
    this.#text += text;
    const offset = this.lines.length;
    for (const line of lines) this.lines.push(line);
    await inSlices(
      blocksOf(lines),
      (block) => block && this.#add({ ...block, start: block.start + offset, end: block.end + offset }),
    );
  }

  /** People take no lock, so what they changed meanwhile is merged in. */
  async rewrite(lines: readonly string[], merges = 0): Promise<void> {
    const kept = lines.filter(Boolean);
    const ended = (line: string, at: number): string =>
      at === kept.length - 1 || /[\r\n]/.test(line.slice(-1)) ? line : line + this.lineEnding;
    const text = kept.map(ended).join('');
    if (this.problem || text === this.#text) return;
    const encoding = encodingFor(text, this.#encoding);
    const bytes = encodeText(text, encoding);
    const tempDir = join(dirname(this.path), STATE_DIR);
    // After a merge the flush comes last, or a file that is being typed into would change during each one.
    const options = { sync: merges === 0, tempDir, onlyIf: () => this.#isAsRead() };
    if (!(await replaceFile(this.path, bytes, options))) return this.#merge(text, merges + 1);
    this.#takeStamp(statIfPresent(this.path));
    if (merges > 0) await syncPath(this.path);
    this.#encoding = encoding;
    await this.#parse(text);
  }

  async #merge(wanted: string, merges: number): Promise<void> {
    if (merges > MAX_MERGES)
      throw new TacitError('busy', `${this.path} keeps changing. Try again in a moment.`);
    const [base, ours] = [this.lines, [...linesOf(wanted)]];
    const [inBase, inOurs] = [base, ours].map((lines) => new Set(lines.map((line) => line.trimEnd())));
    await this.#read();
    this.#hasMerged = true;
    const theirs = this.lines.filter((line) => inOurs?.has(line.trimEnd()) || !inBase?.has(line.trimEnd()));
    await this.rewrite([...theirs, ...ours.filter((line) => !inBase?.has(line.trimEnd()))], merges);
  }

  #isAsRead(): boolean {
    if (this.#stamp) return this.hasStamp(this.#stamp);
    const stats = statIfPresent(this.path);
    if (!stats) return this.#text === '';
    return !whyNotToOpen(stats, LIMIT) && decodeText(readFileSync(this.path))?.text === this.#text;
  }

  #takeStamp(stats: Stats | undefined): void {
    this.#stamp = stats && (stats.size > SMALL || isSettled(stats)) ? stampOf(stats) : undefined;
    this.modifiedMs = stats?.mtimeMs ?? 0;
  }

  async #parse(text: string): Promise<boolean> {
    if (text === this.#text) return false;
    [this.#text, this.lines, this.entries, this.notes] = [text, [], new Map(), new Map()];
    await inSlices(linesOf(text), (line) => this.lines.push(line));
    await inSlices(
      blocksOf(this.lines),
      (block) => block && this.notes.size <= MAX_MEMORIES && this.#add(block),
    );
    if (this.lines.length > MAX_LINES || this.notes.size > MAX_MEMORIES) {
      this.problem = 'It is past the limit of 1,000,000 lines or 100,000 notes. Shorten it.';
      [this.#text, this.lines, this.entries, this.notes] = ['', [], new Map(), new Map()];
    }
    return true;
  }

  #add(block: Block): void {
    const [blocks, id] = block.link
      ? [this.entries, block.link.id.normalize()]
      : [this.notes, noteId(block.text)];
    if (!blocks.get(id)?.push(block)) blocks.set(id, [block]);
  }
}

/** A legacy encoding gives way to UTF-8 when it cannot hold the text, or would be mistaken for another. */
function encodingFor(text: string, wanted: TextEncoding): TextEncoding {
  if (isUnicode(wanted)) return wanted;
  const read = decodeText(encodeText(text, wanted));
  return read?.text === text && !read.isGarbled ? read.encoding : 'utf8';
}

function* linesOf(text: string): Generator<string> {
  const ending = text.includes('\n') ? '\n' : '\r';
  for (let from = 0, count = 0; from < text.length && count <= MAX_LINES; count++) {
    const to = text.indexOf(ending, from) + 1 || text.length;
    yield text.slice(from, to);
    from = to;
  }
}
