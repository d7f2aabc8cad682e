import { randomUUID } from 'node:crypto';
import { appendFileSync, existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import type { AssistantItem, ChatItem } from '../../../shared/chat.ts';
import { placeItem } from '../../../shared/chat.ts';
import { type ApprovalMode, approvalMode, modelChoice } from '../../../shared/settings.ts';
import { storageError } from '../../platform/files.ts';
import { parseJsonAs } from '../../platform/json.ts';
import { isLive } from '../item-batch.ts';
import { growthLine, itemLine } from './item-schema.ts';
import { type Alert, keepDamaged, readText, replaceFile } from './json-file.ts';

const detailsSchema = z.looseObject({
  format: z.literal(1),
  /** Empty until the first message. */
  title: z.string(),
  updatedAt: z.string(),
  paused: z.boolean(),
  mode: approvalMode,
  model: modelChoice.optional(),
  lastProfileId: z.string().optional(),
  draftImages: z.array(z.string()).optional(),
  /** How a turn ended while the user was elsewhere. */
  unseen: z.enum(['finished', 'failed']).optional(),
  unheard: z.boolean().optional(),
  /** Messages sent during a turn that no step has taken yet. */
  waiting: z
    .array(z.object({ id: z.string(), text: z.string(), images: z.array(z.string()).optional() }))
    .optional(),
});
type Details = z.infer<typeof detailsSchema>;

const lineOf = (item: ChatItem, beforeId?: string): string => `${JSON.stringify({ item, beforeId })}\n`;

const anyLine = z.union([itemLine, growthLine]);

function growthOf(
  earlier: AssistantItem | undefined,
  item: ChatItem,
): z.infer<typeof growthLine> | undefined {
  if (item.kind !== 'assistant' || earlier?.id !== item.id) return undefined;
  if (!item.text.startsWith(earlier.text) || !item.reasoning.startsWith(earlier.reasoning)) return undefined;
  const { id, text, reasoning, ...rest } = item;
  return {
    grown: id,
    text: text.slice(earlier.text.length),
    reasoning: reasoning.slice(earlier.reasoning.length),
    ended: item.status === 'streaming' ? undefined : rest,
  };
}

function grow(items: ChatItem[], { grown, text, reasoning, ended }: z.infer<typeof growthLine>): void {
  const reply = items.findLast(({ id }) => id === grown);
  if (reply?.kind !== 'assistant') return;
  Object.assign(reply, ended, { text: reply.text + text, reasoning: reply.reasoning + reasoning });
}

/** A chat on disk: `chat.json`, `items.jsonl`, `draft.txt` and `images/` in a directory of its own. */
export class SavedChat {
  readonly id: string;
  readonly details: Details;
  readonly #dir: string;
  readonly #alert: Alert;
  #written: string;
  /** The streaming reply, as far as the file has it. */
  #streaming?: AssistantItem;

  private constructor(parent: string, id: string, details: Details, alert: Alert) {
    this.id = id;
    this.details = details;
    this.#dir = join(parent, id);
    this.#alert = alert;
    this.#written = JSON.stringify(details);
  }

  static create(parent: string, mode: ApprovalMode, now: Date, alert: Alert): SavedChat {
    const details: Details = { format: 1, title: '', updatedAt: now.toISOString(), paused: false, mode };
    const id = randomUUID();
    replaceFile(join(parent, id, 'chat.json'), JSON.stringify(details));
    return new SavedChat(parent, id, details, alert);
  }

  static idsIn(parent: string): string[] {
    const entries = existsSync(parent) ? readdirSync(parent, { withFileTypes: true }) : [];
    return entries.filter((entry) => entry.isDirectory()).map((entry) => entry.name);
  }

  static open(parent: string, id: string, alert: Alert): SavedChat {
    const file = join(parent, id, 'chat.json');
    const details = parseJsonAs(readText(file) ?? '', detailsSchema);
    if (details) return new SavedChat(parent, id, details, alert);

    // It may have been paused, and pausing again is the mistake that leaks nothing.
    const updatedAt = statSync(join(parent, id)).mtime.toISOString();
    const recovered: Details = { format: 1, title: 'Recovered chat', updatedAt, paused: true, mode: 'ask' };
    if (existsSync(file)) keepDamaged(file);
    replaceFile(file, JSON.stringify(recovered));
    alert(`${file} was damaged. The messages are kept under "Recovered chat", with memory paused.`);
    return new SavedChat(parent, id, recovered, alert);
  }

  /** For reading only: a damaged chat is not mended. */
  static peek(parent: string, id: string): SavedChat | undefined {
    const details = parseJsonAs(readText(join(parent, id, 'chat.json')) ?? '', detailsSchema);
    return details && new SavedChat(parent, id, details, () => {});
  }

  /** Differs whenever the details or the items do. */
  static versionOf(parent: string, id: string): string {
    return ['chat.json', 'items.jsonl']
      .map((name) => statSync(join(parent, id, name), { throwIfNoEntry: false }))
      .map((file) => `${file?.ino} ${file?.size} ${file?.mtimeMs}`)
      .join();
  }

  /** Writes `details`, if they have changed. */
  saveDetails(): void {
    const text = JSON.stringify(this.details);
    if (text !== this.#written) replaceFile(join(this.#dir, 'chat.json'), text);
    this.#written = text;
  }

  /** The items, read without changing the file. */
  readItems(): { items: ChatItem[]; lines: number; damaged: number } {
    const lines = (readText(this.#itemsFile) ?? '').split('\n').filter((line) => line.trim());
    const read = lines.map((line) => parseJsonAs(line, anyLine)).filter((line) => line !== undefined);
    const items: ChatItem[] = [];
    for (const line of read) {
      if ('grown' in line) grow(items, line);
      else placeItem(items, line.item, line.beforeId);
    }
    return { items, lines: lines.length, damaged: lines.length - read.length };
  }

  /** The items, ready to go on from: damage is set aside, and a turn that was cut off is closed. */
  loadItems(now: Date): ChatItem[] {
    const { items: read, lines, damaged } = this.readItems();
    if (damaged > 0) {
      const copy = keepDamaged(this.#itemsFile);
      this.#alert(
        `Part of the chat "${this.details.title}" was damaged. The rest is kept, and the original is at ${copy}.`,
      );
    }
    const items = closeCutOffTurn(read, now);
    // Flushed, because a power cut after the rename could otherwise leave the whole transcript empty.
    if (items !== read || lines > items.length)
      replaceFile(this.#itemsFile, items.map((item) => lineOf(item)).join(''), { flush: true });
    return items;
  }

  append(item: ChatItem, beforeId?: string): void {
    const growth = growthOf(this.#streaming, item);
    const line = growth ? `${JSON.stringify(growth)}\n` : lineOf(item, beforeId);
    this.#streaming = undefined;
    try {
      // The leading break keeps this line whole after one that a full disk cut short.
      appendFileSync(this.#itemsFile, `\n${line}`, { mode: 0o600 });
      if (item.kind === 'assistant' && item.status === 'streaming') this.#streaming = item;
    } catch (error) {
      throw storageError(this.#itemsFile, error);
    }
  }

  readDraft(): string {
    return readText(join(this.#dir, 'draft.txt')) ?? '';
  }

  saveDraft(text: string, images: string[] = []): void {
    replaceFile(join(this.#dir, 'draft.txt'), text);
    this.details.draftImages = images.length > 0 ? images : undefined;
    this.saveDetails();
  }

  get imagesDir(): string {
    return join(this.#dir, 'images');
  }

  delete(): void {
    rmSync(this.#dir, { recursive: true, force: true, maxRetries: 3 });
  }

  get #itemsFile(): string {
    return join(this.#dir, 'items.jsonl');
  }
}

const isOpen = (item: ChatItem): boolean =>
  isLive(item) || (item.kind === 'tool' && item.status === 'waiting');

/** Also for a call that waited: it may have been allowed just before the end, and that not yet stored. */
const CUT_OFF =
  '[Cut off: Tacit closed during this call. It may have been done in part or not at all, and any output is incomplete. Check before you go on.]';

function closeCutOffTurn(items: ChatItem[], now: Date): ChatItem[] {
  const last = items.at(-1);
  if (!items.some(isOpen) && !(last?.kind === 'user' && last.forModel !== '')) return items;
  const closed = items.map((item): ChatItem => {
    if (item.kind === 'assistant' && isOpen(item)) return { ...item, status: 'stopped' };
    if (item.kind !== 'tool' || !isOpen(item)) return item;
    return {
      ...item,
      status: 'stopped',
      approval: undefined,
      output: `${item.output}\n${CUT_OFF}`.trimStart(),
    };
  });
  const text = 'Tacit closed before this turn was finished.';
  return [
    ...closed,
    { kind: 'notice', id: randomUUID(), at: now.toISOString(), level: 'info', text, actions: ['retry'] },
  ];
}
