import type { Activity } from '../../shared/activity.ts';
import { messageOf } from '../../shared/errors.ts';
import type { Chat } from './chat.ts';

/** Tells the work log and learning what the agent did in one chat. Neither can fail a turn. */
export class WorkNotes {
  readonly #chat: Chat;
  #writes: Promise<void> = Promise.resolve();
  #survey?: Promise<void>;
  #warned = false;
  #block = { inPrompt: '', afterOwnEntry: '' };

  constructor(chat: Chat) {
    this.#chat = chat;
  }

  record(activity: Activity): void {
    const { project } = this.#chat;
    if (this.#learns()) this.#inOrder(async () => (await project.learning()).observe(activity));
    if (this.#chat.memoryState() !== 'on') return;
    this.#inOrder(async () => {
      const workLog = await project.workLog();
      await workLog.record(activity);
      this.#block.afterOwnEntry = await workLog.promptBlock();
    });
  }

  /** It changes only when someone else changes the log: the chat has its own commands in its history already. */
  async workLogBlock(): Promise<string> {
    this.#inOrder(async () => {
      const current = await (await this.#chat.project.workLog()).promptBlock();
      if (current !== this.#block.afterOwnEntry) this.#block = { inPrompt: current, afterOwnEntry: current };
    });
    await this.#writes;
    return this.#block.inPrompt;
  }

  /** The code graph is built in the background, once a chat. */
  async endTurn(): Promise<void> {
    const { project } = this.#chat;
    if (this.#learns()) {
      this.#inOrder(async () => (await project.learning()).mine());
      this.#survey ??= project
        .learning()
        .then((learning) => learning.surveyCode())
        .catch((error: unknown) => this.#warn(error));
    }
    await this.#writes;
  }

  async surveyed(): Promise<void> {
    await this.#survey;
  }

  /** A pause means that nothing of the chat is written down, so it covers learning too. */
  #learns(): boolean {
    return this.#chat.project.host.settings().learning && this.#chat.memoryState() !== 'paused';
  }

  #inOrder(write: () => Promise<void>): void {
    this.#writes = this.#writes.then(write).catch((error: unknown) => this.#warn(error));
  }

  #warn(error: unknown): void {
    if (!this.#warned) this.#chat.transcript.addNotice('error', messageOf(error));
    this.#warned = true;
  }
}
