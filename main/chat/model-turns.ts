import type { ApprovalAnswer, ToolItem, UserItem } from '../../shared/chat.ts';
import { TacitError } from '../../shared/errors.ts';
import { createAgent } from '../agent/agent.ts';
import { readMentions } from '../agent/mentions.ts';
import { chosenPrefixes } from '../agent/permissions/prefixes.ts';
import { situationAfter } from '../agent/situation.ts';
import type { Agent, AgentHost, TurnEnd } from '../agent/types.ts';
import type { Model } from '../model/types.ts';
import { currentBranch } from '../platform/git.ts';
import type { Chat } from './chat.ts';
import { guardsOf } from './memory/guards.ts';
import { ChatPrompt } from './prompt.ts';
import type { ChatStatus } from './types.ts';

/** An extraction that is about to finish gets this long, so that a quick follow-up does not repeat it. */
const EXTRACTION_GRACE_MS = 250;

/** The part of a chat that talks to the model: its agent, its prompt and its open approval. */
export class ModelTurns {
  context: ChatStatus['context'];
  readonly #chat: Chat;
  readonly #prompt: ChatPrompt;
  readonly #agent: Agent;
  #approval?: { item: ToolItem; settle(answer: ApprovalAnswer | undefined): void };
  #releaseExtraction?: () => void;

  constructor(chat: Chat, steer: AgentHost['steer']) {
    const { notes, options } = chat;
    this.#chat = chat;
    this.#prompt = new ChatPrompt(chat);
    const { folder, host } = chat.project;
    this.#agent = createAgent({
      folder,
      home: host.home,
      protectedDirs: [host.root],
      transcript: chat.transcript,
      background: chat.background,
      images: chat.images,
      mcp: host.mcp,
      fetch: host.fetch,
      guards: guardsOf(chat),
      allowances: options.allowances,
      mode: () => options.choices.mode,
      setup: (window) => this.#prompt.setup(this.#message(), window),
      approve: (item, signal) => this.#ask(item, signal),
      steer,
      beforeChange: chat.changes?.beforeChange,
      memoriesFor: (call, window) => this.#prompt.memoriesFor(call, window),
      onActivity: (activity) => notes.record(activity),
      onContext: (context) => {
        this.context = context;
        options.onStatus();
      },
    });
  }

  get needsApproval(): boolean {
    return this.#approval !== undefined;
  }

  /** Answers the last message. */
  async answer(model: Model, signal: AbortSignal): Promise<TurnEnd> {
    await model.learnWindow(signal);
    await this.attach(this.#message(), model);
    return this.#ahead(() => this.#agent.runTurn(model, signal));
  }

  /** Adds the files and memories that go with a message. On a retry it keeps those that it was first sent with. */
  async attach(message: UserItem, model: Model): Promise<void> {
    if (message.attachments) return;
    const { project, transcript } = this.#chat;
    const [attachments, given] = await Promise.all([
      readMentions(project.folder, message.forModel ?? message.text, model.window, this.#chat.images),
      this.#prompt.give(message, model.window),
    ]);
    const situation = situationAfter(transcript.items(), {
      now: project.host.clock(),
      branch: currentBranch(project.folder),
      mode: this.#chat.choices.mode,
    });
    const undoNote = transcript.undoNote() || undefined;
    transcript.amend(message.id, { attachments, given, situation, undoNote });
    for (const { failure } of attachments)
      if (failure) transcript.addNotice('info', `Not attached: ${failure}`);
  }

  async compact(model: Model, signal: AbortSignal, focus: string): Promise<TurnEnd> {
    await model.learnWindow(signal);
    return this.#ahead(() => this.#agent.compact(model, signal, focus));
  }

  approve(itemId: string, answer: ApprovalAnswer | undefined): void {
    if (this.#approval?.item.id !== itemId)
      throw new TacitError('conflict', 'That call no longer waits for an answer.');
    // A prefix that will not do is refused here, while the question can still be answered again.
    if (answer) chosenPrefixes(this.#approval.item.approval ?? {}, answer);
    this.#approval.settle(answer);
  }

  withdrawQuestion(): void {
    this.#approval?.settle(undefined);
  }

  #message(): UserItem {
    const message = this.#chat.transcript.lastTurn().at(-1);
    if (!message) throw new TacitError('not-found', 'This chat has no message to answer.');
    return message;
  }

  /** Runs ahead of extraction, which a server with one slot would otherwise serve first. */
  async #ahead(work: () => Promise<TurnEnd>): Promise<TurnEnd> {
    this.#holdExtraction();
    try {
      return await work();
    } finally {
      this.#releaseExtraction?.();
    }
  }

  #holdExtraction(): void {
    if (!this.#chat.project.models.chatMayQueue(this.#chat.choices.model)) return;
    let release: (() => void) | undefined;
    const grace = setTimeout(() => {
      release = this.#chat.options.holdExtraction();
    }, EXTRACTION_GRACE_MS);
    this.#releaseExtraction = () => {
      this.#releaseExtraction = undefined;
      clearTimeout(grace);
      release?.();
    };
  }

  async #ask(item: ToolItem, signal: AbortSignal): Promise<ApprovalAnswer | undefined> {
    if (signal.aborted) return undefined;
    // The server is free while the user thinks.
    this.#releaseExtraction?.();
    const answer = await new Promise<ApprovalAnswer | undefined>((settle) => {
      signal.addEventListener('abort', () => settle(undefined), { once: true });
      this.#approval = { item, settle };
      this.#chat.options.onStatus();
    });
    this.#approval = undefined;
    this.#chat.options.onStatus();
    this.#holdExtraction();
    return answer;
  }
}
