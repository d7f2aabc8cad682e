import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { ApprovalAnswer, ChatItem, ToolItem } from '../../../shared/chat.ts';
import type { ExtractionOutcome } from '../../../shared/memory.ts';
import { type ApprovalMode, DEFAULT_SETTINGS, type Settings } from '../../../shared/settings.ts';
import { readServerFile } from '../../agent/mcp/config.ts';
import { McpServers } from '../../agent/mcp/servers.ts';
import { Snapshots } from '../../chat/changes/snapshots.ts';
import { Chat } from '../../chat/chat.ts';
import { Project } from '../../chat/project.ts';
import { memoriesRoot } from '../../memory/open.ts';
import { connectionFromEnv } from '../../model/environment.ts';
import { systemClock } from '../../platform/clock.ts';
import { tell } from '../output.ts';
import { guardHints } from './guard-hints.ts';
import { Printer } from './printer.ts';

/** Long enough for extraction's second try. The later ones are minutes away, and are left to the next run. */
const SECOND_TRY_MS = 2_500;
/** Longer than in the window, since a run may have no second message for a slow server to be ready by. */
const SERVER_PATIENCE_MS = 10_000;

export interface ConversationOptions {
  folder: string;
  memory: boolean;
  mode: ApprovalMode;
  yes: boolean;
  learn: boolean;
  json: boolean;
  /** A file of MCP servers. Naming it is the consent to start them. */
  mcpConfig?: string;
  /** Keeps snapshots for /diff and /undo, which a single turn has no use for. */
  undoable?: boolean;
}

/** The person at the terminal, when there is one. */
interface Attendant {
  approve(item: ToolItem): Promise<ApprovalAnswer | undefined>;
  /** Says something that may arrive while they are typing. */
  interject(message: string): void;
}

/** The window's chat, with settings from flags and the model from the environment. It is not stored. */
export class TerminalChat {
  readonly chat: Chat;
  readonly hasModel: boolean;
  readonly #printer: Printer;
  readonly #unreadable = new Set<string>();
  #closed = false;

  constructor(options: ConversationOptions, attendant?: Attendant) {
    const home = homedir();
    const settings: Settings = { ...DEFAULT_SETTINGS, memory: options.memory, learning: options.learn };
    const connection = connectionFromEnv(process.env);
    const project = new Project(options.folder, {
      home,
      root: memoriesRoot(process.env, home),
      clock: systemClock,
      mcp: namedServers(options),
      settings: () => settings,
      connections: () => ({ chat: connection, all: connection ? [connection] : [] }),
      onExtraction: ({ turnId }, outcome) => this.#onExtraction(turnId, outcome),
    });
    const allowed = new Set<string>();

    if (options.mode === 'auto') tell('Auto mode: commands, edits and web requests run without asking.');
    this.hasModel = connection !== undefined;
    this.#printer = new Printer(project, options.json, attendant?.interject);
    this.chat = new Chat({
      id: randomUUID(),
      project,
      items: [],
      choices: { paused: false, mode: options.mode },
      allowances: { has: (key) => allowed.has(key), add: (key) => void allowed.add(key) },
      snapshots: options.undoable ? temporarySnapshots(options.folder) : undefined,
      turnMemoryOn: () => {
        settings.memory = true;
      },
      holdExtraction: () => project.openedMemory?.extraction.hold() ?? (() => {}),
      onItem: (item) => {
        this.#printer.print(item);
        this.#printer.printHint(() => guardHints(this.chat, item));
        if (item.kind === 'tool' && item.status === 'waiting')
          void this.#decide(item, options.yes, attendant);
      },
      onStatus() {},
    });
  }

  get closed(): boolean {
    return this.#closed;
  }

  /** Runs one turn and prints it. Resolves to whether it went without an error. */
  async turn(message: string): Promise<boolean> {
    const start = this.chat.transcript.items().length;
    this.chat.send(message);
    await this.chat.idle();
    // Takes up what an earlier run left in the queue, now that the user's message has gone first.
    if (this.chat.memoryState() === 'on') this.chat.project.openedMemory?.extraction.resume();
    await this.#printer.endTurn();
    this.#nameUnreadable();
    const items = this.chat.transcript.items().slice(start);
    return !items.some((item) => item.kind === 'notice' && item.level === 'error');
  }

  /** Waits for extraction and the code graph, unless the user is interrupting. */
  async close({ wait }: { wait: boolean }): Promise<void> {
    const { project, notes } = this.chat;
    this.#closed = true;
    await this.chat.close();
    await project.host.mcp?.close();
    if (wait) await Promise.all([this.#extracted(), notes.surveyed()]);
    await this.#printer.drained();
    await project.close(0);
  }

  #nameUnreadable(): void {
    for (const { file, reason } of this.chat.project.openedMemory?.problems() ?? []) {
      if (!this.#unreadable.has(file)) tell(`Skipped ${file}: ${reason}`);
      this.#unreadable.add(file);
    }
  }

  async #extracted(): Promise<void> {
    const extraction = this.chat.project.openedMemory?.extraction;
    await extraction?.idle();
    if (!this.chat.transcript.items().some(waitsForExtraction)) return;
    await setTimeout(SECOND_TRY_MS);
    await extraction?.idle();
  }

  /** The queue also holds other runs' turns. What comes of them is shown, but not why they wait. */
  #onExtraction(turnId: string | undefined, outcome: ExtractionOutcome): void {
    const { transcript } = this.chat;
    if (turnId && transcript.get(turnId)) transcript.showExtraction(turnId, outcome);
    else if (outcome.state !== 'waiting') this.#printer.printExtraction(outcome);
  }

  /** `--yes` does not cover what always asks, such as a path outside the project, nor the web and MCP tools. */
  async #decide(item: ToolItem, yes: boolean, attendant?: Attendant): Promise<void> {
    await this.#printer.drained();
    // Whoever passed --yes does not want to be asked, and it never lifts a guard.
    if (yes && item.guard) {
      if (this.chat.status().activity === 'needs-approval') this.chat.approve(item.id, undefined);
      return;
    }
    const { external, warning = external ? '--mode auto allows the web and MCP tools.' : undefined } =
      item.approval ?? {};
    const answer = yes && !warning ? ({ choice: 'allow' } as const) : await attendant?.approve(item);
    if (!answer && !attendant) {
      tell(`Nobody is here to approve ${item.name}. ${warning ?? '--yes approves edits and commands.'}`);
    }
    if (this.chat.status().activity === 'needs-approval') this.chat.approve(item.id, answer);
  }
}

/** The file is read once, so that an edit during the chat, by the agent too, starts nothing. */
function namedServers({ mcpConfig, folder }: ConversationOptions): McpServers | undefined {
  if (mcpConfig === undefined) return undefined;
  const configs = readServerFile(mcpConfig, folder);
  return new McpServers(() => configs, { folder, patienceMs: SERVER_PATIENCE_MS });
}

/** They go with the chat, which is not stored. */
function temporarySnapshots(folder: string): Snapshots {
  const dir = mkdtempSync(join(tmpdir(), 'tacit-snapshots-'));
  process.once('exit', () => rmSync(dir, { recursive: true, force: true, maxRetries: 3 }));
  return new Snapshots(dir, folder);
}

function waitsForExtraction(item: ChatItem): boolean {
  return (
    item.kind === 'receipt' && item.receipt.type === 'extraction' && item.receipt.outcome.state === 'waiting'
  );
}
