import type { ToolItem, UserItem } from '../../shared/chat.ts';
import { type MemoryRef, refOf } from '../../shared/memory.ts';
import { firstSituation } from '../agent/situation.ts';
import { buildSystemPrompt } from '../agent/system-prompt.ts';
import type { StepSetup } from '../agent/types.ts';
import type { Engine, PromptMemory } from '../memory/types.ts';
import type { Chat } from './chat.ts';
import { chatSearch } from './memory/chat-search.ts';
import { memoryTools } from './memory/tools.ts';
import { givenIn, touchOf } from './memory/touch.ts';

/** What one chat tells the model beside the conversation: instructions, rules, the work log and memory. */
export class ChatPrompt {
  readonly #chat: Chat;
  /** By engine, because a relink opens a new one. */
  readonly #views = new WeakMap<Engine, PromptMemory>();

  constructor(chat: Chat) {
    this.#chat = chat;
  }

  /** Picks the memories for a message. */
  async give(message: UserItem, window: number): Promise<UserItem['given']> {
    if (this.#chat.memoryState() !== 'on') return undefined;
    const view = this.#viewOf(await this.#chat.project.memory());
    const { full, lines, leftOut } = await view.standing(window);
    const recalled = await view.recall(message.forModel ?? message.text, window);
    return { recalled, standing: [...full, ...lines].map(refOf), leftOut };
  }

  /** Picks the memories for a tool's result. */
  async memoriesFor(call: ToolItem, window: number): Promise<MemoryRef[]> {
    const { project, transcript } = this.#chat;
    const [touch, engine] = [touchOf(call, project.folder), project.openedMemory];
    if (!touch || !engine || this.#chat.memoryState() !== 'on') return [];
    return this.#viewOf(engine).touchedBy(touch, givenIn(transcript.items()), window);
  }

  async setup(message: UserItem, window: number): Promise<StepSetup> {
    const { project } = this.#chat;
    const rules = project.host.settings().learning ? await (await project.learning()).promptBlock() : '';
    const withMemory = this.#chat.memoryState() === 'on';
    const system = (...blocks: string[]): Promise<string> =>
      buildSystemPrompt({
        ...project.instructionSources(),
        window,
        situation: firstSituation(this.#chat.transcript.items()),
        withMemory,
        blocks: [rules, ...blocks].filter(Boolean),
      });
    if (!withMemory) return { system: await system() };

    const engine = await project.memory();
    const view = this.#viewOf(engine);
    const standing = await view.standing(window);
    return {
      system: await system(await this.#chat.notes.workLogBlock(), standing.text),
      memory: {
        recalledFor: (item) => view.render(item.given?.recalled ?? [], window),
        textOf: (refs) => view.render(refs, window),
        reasonsOf: engine.guards.reasonsOf,
        ...memoryTools(this.#chat, engine, message),
        ...(await chatSearch(this.#chat, engine, window)),
      },
    };
  }

  #viewOf(engine: Engine): PromptMemory {
    const view = this.#views.get(engine) ?? engine.forChat();
    this.#views.set(engine, view);
    return view;
  }
}
