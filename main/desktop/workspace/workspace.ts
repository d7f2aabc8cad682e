import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { AppState } from '../../../shared/app-state.ts';
import { TacitError } from '../../../shared/errors.ts';
import { SavedProject } from '../../chat/saved/saved-project.ts';
import type { ProjectHost } from '../../chat/types.ts';
import { fingerprintOf, isReplaced } from '../../platform/fingerprint.ts';
import type { ListedChat } from './listed-chat.ts';
import { ListedProject } from './listed-project.ts';
import { projectName } from './project-names.ts';
import { SnapshotFolders } from './snapshot-folders.ts';
import type { Services } from './types.ts';

/** The projects that the app knows, those among them in the sidebar, and the selected chat. */
export class Workspace {
  readonly saved = new Map<string, SavedProject>();
  readonly #listed = new Map<string, ListedProject>();
  readonly #services: Services;
  readonly #dir: string;
  readonly snapshots: SnapshotFolders;
  #selected?: ListedChat;

  constructor(services: Services) {
    this.#services = services;
    this.#dir = join(services.dataDir, 'projects');
    this.snapshots = new SnapshotFolders(services);
    for (const saved of SavedProject.openAll(this.#dir, services.outbox.alert)) {
      this.saved.set(saved.id, saved);
      if (saved.record.listed) this.#list(saved);
    }
    this.snapshots.expire(this.saved);
    this.#selected = this.#findChat(String(services.layout.get('chatId')));
    if (this.#selected) services.attention.viewChanged({ selected: this.#selected });
    else this.#selectAny();
  }

  get selected(): AppState['selected'] {
    const chat = this.#selected;
    return chat ? { projectId: chat.home.saved.id, chatId: chat.saved.id } : null;
  }

  /** Most recently opened first. */
  projects(): ListedProject[] {
    return [...this.#listed.values()].sort((a, b) =>
      b.saved.record.openedAt.localeCompare(a.saved.record.openedAt),
    );
  }

  /** Those that were taken off the sidebar, and that opening their folder would bring back. */
  closedProjects(): SavedProject[] {
    return [...this.saved.values()].filter(
      (saved) =>
        !saved.record.listed && saved.folderExists && SavedProject.idOf(saved.record.folder) === saved.id,
    );
  }

  project(id: string): ListedProject {
    const project = this.#listed.get(id);
    if (!project) throw new TacitError('not-found', 'That project is no longer open.');
    return project;
  }

  nameOf(folder: string): string {
    return projectName(
      folder,
      [...this.#listed.values()].map(({ project }) => project.folder),
    );
  }

  chat(id: string): ListedChat {
    const chat = this.#findChat(id);
    if (!chat) throw new TacitError('not-found', 'That chat no longer exists.');
    return chat;
  }

  async open(path: string): Promise<ListedProject> {
    const folder = resolve(path);
    if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
      throw new TacitError('not-found', `Could not open ${folder}: it is not a folder.`);
    }
    const id = SavedProject.idOf(folder);
    await this.#setAsideIfReplaced(id);
    const fingerprint = await fingerprintOf(folder);

    const saved = this.saved.get(id) ?? SavedProject.create(this.#dir, folder);
    if (!this.#listed.has(id)) saved.record.folder = folder;
    Object.assign(saved.record, {
      fingerprint,
      listed: true,
      openedAt: this.#services.clock().toISOString(),
    });
    saved.save();
    this.saved.set(id, saved);
    const project = this.#listed.get(id) ?? this.#list(saved);
    if (this.selected?.projectId !== id) this.selectProject(project);
    this.#services.outbox.stateChanged();
    return project;
  }

  /** A folder may have been swapped for another repository while the app was closed. */
  async checkListed(): Promise<void> {
    for (const { saved } of this.projects().filter((project) => project.saved.folderExists)) {
      await this.#check(saved).catch(this.#services.outbox.alertError);
    }
  }

  select(chat: ListedChat | undefined): void {
    this.#selected = chat;
    this.#services.attention.viewChanged({ selected: chat });
    this.#services.outbox.stateChanged();
    this.#services.layout.set('chatId', chat?.saved.id ?? '');
  }

  selectProject(project: ListedProject): void {
    this.select(project.newestChats()[0] ?? project.newChat());
  }

  async deleteChat(id: string): Promise<void> {
    const chat = this.chat(id);
    const project = chat.home;
    await chat.close({ deleting: true });
    await project.project.openedMemory?.extraction.discard(id);
    chat.saved.delete();
    project.chats.delete(id);
    this.snapshots.dropChat(project.saved, id);
    if (this.#selected === chat) this.selectProject(project);
    this.#services.outbox.stateChanged();
  }

  /** Takes a project off the sidebar, if it is there. What it has stored stays. */
  async unlist(id: string): Promise<void> {
    const project = this.#listed.get(id);
    if (!project) return;
    await project.close(0);
    this.#listed.delete(id);
    project.saved.record.listed = false;
    project.saved.save();
    if (this.selected?.projectId === id) this.#selectAny();
    this.#services.outbox.stateChanged();
  }

  async close(timeoutMs: number): Promise<void> {
    await Promise.allSettled(this.projects().map((project) => project.close(timeoutMs)));
  }

  readonly holdExtraction = (): (() => void) => {
    const releases = this.projects().map(({ project }) => project.openedMemory?.extraction.hold());
    return () => {
      for (const release of releases) release?.();
    };
  };

  /** Worktrees share a queue, so the chat may belong to another project than the one that ran the job. */
  readonly onExtraction: ProjectHost['onExtraction'] = ({ chatId, turnId }, outcome) => {
    try {
      if (chatId && turnId) this.#findChat(chatId)?.chat.transcript.showExtraction(turnId, outcome);
    } catch (error) {
      // One chat that cannot be read must not stop the queue.
      this.#services.outbox.alertError(error);
    }
  };

  #findChat(id: string): ListedChat | undefined {
    return [...this.#listed.values()].find((project) => project.chats.has(id))?.chats.get(id);
  }

  #list(saved: SavedProject): ListedProject {
    const project = new ListedProject(saved, this.#services, this);
    this.#listed.set(saved.id, project);
    return project;
  }

  #selectAny(): void {
    const [project] = this.projects();
    if (project) this.selectProject(project);
    else this.select(undefined);
  }

  async #check(saved: SavedProject): Promise<void> {
    if (await this.#setAsideIfReplaced(saved.id)) {
      await this.open(saved.record.folder);
    } else {
      saved.record.fingerprint = await fingerprintOf(saved.record.folder);
      saved.save();
    }
  }

  async #setAsideIfReplaced(id: string): Promise<boolean> {
    const saved = this.saved.get(id);
    if (!saved?.record.fingerprint) return false;
    if (!(await isReplaced(saved.record.fingerprint, saved.record.folder))) return false;
    await this.unlist(id);
    const aside = saved.setAside();
    this.saved.delete(id);
    this.saved.set(aside.id, aside);
    return true;
  }
}
