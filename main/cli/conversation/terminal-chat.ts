import { randomUUID } from 'node:crypto';
import { homedir } from 'node:os';
import type { ApprovalAnswer, ChatItem, ToolItem } from '../../../shared/chat.ts';
import { DEFAULT_SETTINGS, type Settings } from '../../../shared/settings.ts';
import { Chat } from '../../chat/chat.ts';
import { Project } from '../../chat/project.ts';
import { memoriesRoot } from '../../memory/store/location.ts';
import { connectionFromEnv } from '../../model/environment.ts';
import { systemClock } from '../../platform/clock.ts';
import { Printer } from './printer.ts';

export interface ConversationOptions {
  folder: string;
  memory: boolean;
  yes: boolean;
  learn: boolean;
  json: boolean;
}

/** Asks the person at the terminal. */
export type AskApproval = (item: ToolItem) => Promise<ApprovalAnswer | undefined>;

/** The window's chat, with settings from flags and the model from the environment. It is not stored. */
export class TerminalChat {
  readonly chat: Chat;
  readonly hasModel: boolean;
  readonly #printer: Printer;
  #onWaiting?: () => void;

  constructor(options: ConversationOptions, askApproval?: AskApproval) {
    const home = homedir();
    const settings: Settings = { ...DEFAULT_SETTINGS, memory: options.memory, learning: options.learn };
    const connection = connectionFromEnv(process.env);
    const project = new Project(options.folder, {
      home,
      root: memoriesRoot(process.env, home),
      clock: systemClock,
      settings: () => settings,
      connections: () => ({ chat: connection, all: connection ? [connection] : [] }),
      onExtraction: ({ turnId }, outcome) => turnId && this.chat.transcript.showExtraction(turnId, outcome),
    });
    const allowed = new Set<string>();

    this.hasModel = connection !== undefined;
    this.#printer = new Printer(project, options.json);
    this.chat = new Chat({
      id: randomUUID(),
      project,
      items: [],
      choices: { paused: false, mode: 'ask' },
      allowances: { has: (key) => allowed.has(key), add: (key) => void allowed.add(key) },
      turnMemoryOn: () => {
        settings.memory = true;
      },
      holdExtraction: () => project.openedMemory?.extraction.hold() ?? (() => {}),
      onItem: (item) => this.#printer.print(item),
      onStatus: () => this.#onWaiting?.(),
    });
    this.#onWaiting = () => {
      const item = this.chat.transcript.items().findLast(isWaiting);
      if (item && this.chat.status().activity === 'needs-approval')
        void this.#decide(item, options.yes, askApproval);
    };
  }

  /** Runs one turn and prints it. Resolves to whether it went without an error. */
  async turn(message: string): Promise<boolean> {
    const start = this.chat.transcript.items().length;
    this.chat.send(message);
    await this.chat.idle();
    await this.#printer.endTurn();
    const items = this.chat.transcript.items().slice(start);
    return !items.some((item) => item.kind === 'notice' && item.level === 'error');
  }

  /** Waits for extraction and the code graph, unless the user is interrupting. */
  async close({ wait }: { wait: boolean }): Promise<void> {
    const { project, notes } = this.chat;
    await this.chat.stop();
    if (wait) await Promise.all([project.openedMemory?.extraction.idle(), notes.surveyed()]);
    await this.#printer.drained();
    await project.close(0);
  }

  /** `--yes` does not cover what always asks, such as a path outside the project. */
  async #decide(item: ToolItem, yes: boolean, askApproval?: AskApproval): Promise<void> {
    await this.#printer.drained();
    const answer =
      yes && !item.approval?.warning ? ({ choice: 'allow' } as const) : await askApproval?.(item);
    if (this.chat.status().activity === 'needs-approval') this.chat.approve(item.id, answer);
  }
}

function isWaiting(item: ChatItem): item is ToolItem {
  return item.kind === 'tool' && item.status === 'waiting';
}
