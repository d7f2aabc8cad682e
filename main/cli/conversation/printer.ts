import type { AssistantItem, ChatItem } from '../../../shared/chat.ts';
import { messageOf } from '../../../shared/errors.ts';
import type { Project } from '../../chat/project.ts';
import { forTerminal } from '../../platform/text.ts';
import { receiptText } from './receipt-text.ts';

export function tell(message: string): void {
  process.stderr.write(`${forTerminal(message)}\n`);
}

/** Replies and answers go to standard output. Tool calls, notices and extraction go to standard error. */
export class Printer {
  readonly #project: Project;
  readonly #json: boolean;
  /** Receipts look up their text, so items wait their turn here. */
  #queue: Promise<void> = Promise.resolve();
  #reply = '';
  #streamed = { id: '', length: 0 };

  constructor(project: Project, json: boolean) {
    this.#project = project;
    this.#json = json;
  }

  print(item: ChatItem): void {
    this.#queue = this.#queue.then(() => this.#show(item)).catch((error: unknown) => tell(messageOf(error)));
  }

  drained(): Promise<void> {
    return this.#queue;
  }

  async endTurn(): Promise<void> {
    await this.#queue;
    if (this.#json) process.stdout.write(`${JSON.stringify({ reply: this.#reply.trim() })}\n`);
    this.#reply = '';
  }

  async #show(item: ChatItem): Promise<void> {
    if (item.kind === 'assistant') this.#stream(item);
    if (item.kind === 'notice') tell(item.text);
    if (item.kind === 'summary') tell('· The chat so far was summarised.');
    if (item.kind === 'tool' && item.status !== 'running' && item.status !== 'waiting') {
      tell(`· ${item.name} ${item.subject}${item.status === 'done' ? '' : ` (${item.status})`}`);
    }
    if (item.kind !== 'receipt') return;
    const text = item.settled ? 'Nothing was changed.' : await receiptText(item.receipt, this.#project);
    if (item.receipt.type !== 'extraction') this.#answer(`${text}\n`);
    else if (text) tell(text);
  }

  #stream({ id, text, status }: AssistantItem): void {
    const shown = this.#streamed.id === id ? this.#streamed.length : 0;
    this.#answer(text.slice(shown) + (status !== 'streaming' && text ? '\n' : ''));
    this.#streamed = { id, length: text.length };
  }

  #answer(text: string): void {
    this.#reply += text;
    if (!this.#json) process.stdout.write(forTerminal(text));
  }
}
