import type { ProjectInfo } from '../../../shared/app-state.ts';
import { Project } from '../../chat/project.ts';
import { SavedChat } from '../../chat/saved/saved-chat.ts';
import type { SavedProject } from '../../chat/saved/saved-project.ts';
import { currentBranch } from '../../platform/git.ts';
import { modelsHost } from '../connections.ts';
import { ListedChat } from './listed-chat.ts';
import { ProjectMcp } from './project-mcp.ts';
import type { Services } from './types.ts';
import type { Workspace } from './workspace.ts';

/** A project in the sidebar, with its chats. */
export class ListedProject {
  readonly saved: SavedProject;
  readonly project: Project;
  readonly mcp: ProjectMcp;
  readonly chats = new Map<string, ListedChat>();
  readonly workspace: Workspace;
  relinks: ProjectInfo['relinks'] = [];
  readonly #services: Services;

  #unseenCandidates = 0;

  constructor(saved: SavedProject, services: Services, workspace: Workspace) {
    this.saved = saved;
    this.#services = services;
    this.workspace = workspace;
    const { home, root, clock, embedder, outbox } = services;
    this.mcp = new ProjectMcp(saved, services);
    this.project = new Project(saved.record.folder, {
      home,
      root,
      clock,
      embedder,
      mcp: this.mcp.servers,
      chats: () => saved.chatIndex(),
      ...modelsHost(services, saved.record.folder),
      onExtraction: workspace.onExtraction,
      onMemoryChange: () => outbox.projectChanged('memory-changed', saved.id),
      onLearningChange: () => void this.#countCandidates().catch(outbox.alertError),
    });
    this.findChats();
  }

  get name(): string {
    return this.workspace.nameOf(this.project.folder);
  }

  /** Lists the chats on disk that are not listed yet. */
  findChats(): void {
    const { outbox } = this.#services;
    for (const id of SavedChat.idsIn(this.saved.dir).filter((id) => !this.chats.has(id))) {
      try {
        this.#list(SavedChat.open(this.saved.dir, id, outbox.alert));
      } catch (error) {
        outbox.alertError(error);
      }
    }
  }

  newestChats(): ListedChat[] {
    return [...this.chats.values()].sort((a, b) =>
      b.saved.details.updatedAt.localeCompare(a.saved.details.updatedAt),
    );
  }

  /** Reuses a chat that was never used, so that empty ones do not pile up. */
  newChat(): ListedChat {
    const { settings, clock, outbox } = this.#services;
    const { approvalMode: mode, lastModelChoice: last } = settings.current;
    const model = last && this.project.models.profile(last.profileId) ? last : undefined;
    const unused = this.newestChats().find(
      ({ blank, saved }) => blank && !saved.readDraft() && !saved.details.draftImages,
    );
    const chat = unused ?? this.#list(SavedChat.create(this.saved.dir, mode, clock(), outbox.alert));
    Object.assign(chat.saved.details, { mode, model, paused: false, updatedAt: clock().toISOString() });
    chat.saved.saveDetails();
    return chat;
  }

  /** Takes up the queue, the index and the candidates, as far as the switches allow. */
  async wake(): Promise<void> {
    if (!this.saved.folderExists) return;
    if (this.#services.settings.current.memory) {
      const engine = await this.project.memory();
      engine.extraction.resume();
      for (const chat of this.chats.values()) await chat.hearAfterCrash();
      // So that the first message does not wait for a cold index. That message reports a failure.
      engine
        .refresh()
        .then(() => engine.recall.settled())
        .catch(() => {});
    }
    await this.#countCandidates();
  }

  info(): ProjectInfo {
    return {
      id: this.saved.id,
      name: this.name,
      folder: this.project.folder,
      branch: currentBranch(this.project.folder),
      missing: !this.saved.folderExists,
      chats: this.newestChats().map((chat) => chat.info()),
      relinks: this.relinks,
      firstSteps: this.saved.record.firstSteps,
      mcp: this.mcp.info(),
      unreadable: this.project.openedMemory?.problems().map(({ file }) => file) ?? [],
      unseenCandidates: this.#unseenCandidates,
    };
  }

  async close(timeoutMs: number): Promise<void> {
    await Promise.all([...this.chats.values()].map((chat) => chat.close()));
    await Promise.all([this.mcp.close(), this.project.close(timeoutMs)]);
  }

  #list(saved: SavedChat): ListedChat {
    const chat = new ListedChat(saved, this, this.#services);
    this.chats.set(saved.id, chat);
    return chat;
  }

  async #countCandidates(): Promise<void> {
    const { settings, outbox } = this.#services;
    this.#unseenCandidates = settings.current.learning
      ? (await (await this.project.learning()).view()).unseen
      : 0;
    outbox.projectChanged('learning-changed', this.saved.id);
  }
}
