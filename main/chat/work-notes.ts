import type { Activity } from '../../shared/activity.ts';
import { messageOf } from '../../shared/errors.ts';
import { createQueue } from '../platform/queue.ts';
import type { Chat } from './chat.ts';

/** Tells the work log and learning what the agent did in one chat. Neither can fail a turn. */
export class WorkNotes {
  readonly #chat: Chat;
  readonly #queue = createQueue();
  #survey?: Promise<void>;
  #warned = false;
  #block = { inPrompt: '', afterOwnEntry: '' };

  constructor(chat: Chat) {
    this.#chat = chat;
  }

  record(activity: Activity): void {
    const { project } = this.#chat;
    if (this.#learns()) void this.#inOrder(async () => (await project.learning()).observe(activity));
    if (this.#chat.memoryState() !== 'on') return;
    void this.#inOrder(async () => {
      const workLog = await project.workLog();
      await workLog.record(activity);
      this.#block.afterOwnEntry = await workLog.promptBlock();
    });
  }

  /** It changes only when someone else changes the log: the chat has its own commands in its history already. */
  async workLogBlock(): Promise<string> {
    await this.#inOrder(async () => {
      const current = await (await this.#chat.project.workLog()).promptBlock();
      if (current !== this.#block.afterOwnEntry) this.#block = { inPrompt: current, afterOwnEntry: current };
    });
    return this.#block.inPrompt;
  }

  /** The code graph is built in the background, once a chat. */
  async endTurn(): Promise<void> {
    const { project } = this.#chat;
    const learning = this.#learns() ? project.learning() : undefined;
    this.#survey ??= learning?.then((opened) => opened.surveyCode()).catch(this.#warn);
    await this.#inOrder(async () => (await learning)?.mine());
  }

  async surveyed(): Promise<void> {
    await this.#survey;
  }

  /** A pause means that nothing of the chat is written down, so it covers learning too. */
  #learns(): boolean {
    return this.#chat.project.host.settings().learning && this.#chat.memoryState() !== 'paused';
  }

  #inOrder(write: () => Promise<void>): Promise<void> {
    return this.#queue(write).catch(this.#warn);
  }

  readonly #warn = (error: unknown): void => {
    if (!this.#warned) this.#chat.transcript.addNotice('error', messageOf(error));
    this.#warned = true;
  };
}
