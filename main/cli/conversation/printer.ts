import type { AssistantItem, ChangesItem, ChatItem, ToolItem } from '../../../shared/chat.ts';
import { messageOf } from '../../../shared/errors.ts';
import type { ExtractionOutcome } from '../../../shared/memory.ts';
import type { Project } from '../../chat/project.ts';
import { forTerminal } from '../../platform/text.ts';
import { tell } from '../output.ts';
import { receiptText } from './receipt-text.ts';

const PLAN_MARKS = { pending: '[ ]', in_progress: '[>]', completed: '[x]' };

/** Replies and answers go to standard output. Tool calls, notices and extraction go to standard error. */
export class Printer {
  readonly #project: Project;
  readonly #json: boolean;
  readonly #tell: (message: string) => void;
  /** Receipts look up their text, so items wait their turn here. */
  #queue: Promise<void> = Promise.resolve();
  #reply = '';
  #streamed = { id: '', length: 0 };

  constructor(project: Project, json: boolean, interject = tell) {
    this.#project = project;
    this.#json = json;
    this.#tell = interject;
  }

  print(item: ChatItem): void {
    this.#inOrder(() => this.#show(item));
  }

  printExtraction(outcome: ExtractionOutcome): void {
    this.printHint(() => receiptText({ type: 'extraction', outcome }, this.#project));
  }

  printHint(hint: () => Promise<string>): void {
    this.#inOrder(async () => {
      const text = await hint();
      if (text) this.#tell(text);
    });
  }

  drained(): Promise<void> {
    return this.#queue;
  }

  async endTurn(): Promise<void> {
    await this.#queue;
    if (this.#json) process.stdout.write(`${JSON.stringify({ reply: this.#reply.trim() })}\n`);
    this.#reply = '';
  }

  #inOrder(show: () => Promise<void>): void {
    this.#queue = this.#queue.then(show).catch((error: unknown) => this.#tell(messageOf(error)));
  }

  async #show(item: ChatItem): Promise<void> {
    if (item.kind === 'assistant') this.#stream(item);
    // The one notice that leads to Settings → General says that Learning is off.
    if (item.kind === 'notice')
      this.#tell(item.text + (item.actions?.includes('open-general') ? ' Pass --learn.' : ''));
    if (item.kind === 'notice' && item.diffs) this.#answer(item.diffs.map(({ diff }) => diff).join(''));
    if (item.kind === 'changes' && !item.undoneAt) this.#tell(changesText(item));
    if (item.kind === 'summary') this.#tell('· The chat so far was summarised.');
    if (item.kind === 'tool' && item.status !== 'running' && item.status !== 'waiting') {
      this.#tell(callText(item));
    }
    if (item.kind !== 'receipt') return;
    if (item.receipt.type === 'extraction') return this.printExtraction(item.receipt.outcome);
    const text = item.settled ? 'Nothing was changed.' : await receiptText(item.receipt, this.#project);
    this.#answer(`${text}\n`);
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

function callText({ name, subject, status, denialReason, plan }: ToolItem): string {
  if (plan)
    return [`· Plan, ${subject}`, ...plan.map((each) => `  ${PLAN_MARKS[each.status]} ${each.step}`)].join(
      '\n',
    );
  const ending = status === 'done' ? '' : ` (${status}${denialReason ? `: ${denialReason}` : ''})`;
  return `· ${name} ${subject}${ending}`;
}

function changesText({ files, uncovered }: ChangesItem): string {
  const lines = files.map(
    ({ path, lines }) => `  ${path} ${lines ? `+${lines.added} -${lines.removed}` : '(binary)'}`,
  );
  const beyondUndo = uncovered.map((path) => `  ${path} (ignored, very large or outside: no undo)`);
  return ['· Changed files. /diff shows them, and /undo reverts them.', ...lines, ...beyondUndo].join('\n');
}
