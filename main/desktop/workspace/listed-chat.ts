import type { ChatItem } from '../../../shared/chat.ts';
import type { ChatInfo, ChatNews } from '../../../shared/chat-info.ts';
import { ChatImages } from '../../agent/images.ts';
import { Chat } from '../../chat/chat.ts';
import { batchItems, type ItemBatch } from '../../chat/item-batch.ts';
import type { SavedChat } from '../../chat/saved/saved-chat.ts';
import { scaleDown } from '../scale-image.ts';
import type { ListedProject } from './listed-project.ts';
import { titleFrom } from './title.ts';
import type { Services } from './types.ts';

const PAINT_EVERY_MS = 40;
const SAVE_EVERY_MS = 500;

/** A chat in the sidebar. It joins a `Chat` to its files and to the window, and loads it on first use. */
export class ListedChat {
  readonly saved: SavedChat;
  readonly home: ListedProject;
  readonly images: ChatImages;
  readonly #services: Services;
  readonly #toDisk: ItemBatch;
  readonly #toWindow: ItemBatch;
  #chat?: Chat;
  #cutOff: boolean;

  constructor(saved: SavedChat, home: ListedProject, services: Services) {
    this.saved = saved;
    this.home = home;
    this.#cutOff = saved.details.unheard === true;
    this.images = new ChatImages({ dir: saved.imagesDir, scaleDown });
    this.#services = services;
    const { outbox } = services;
    this.#toDisk = batchItems(SAVE_EVERY_MS, (item, beforeId) =>
      this.#orAlert(() => saved.append(item, beforeId)),
    );
    this.#toWindow = batchItems(PAINT_EVERY_MS, (item, beforeId) =>
      outbox.send({ type: 'item', chatId: saved.id, item, beforeId }),
    );
  }

  get chat(): Chat {
    this.#chat ??= this.#load();
    return this.#chat;
  }

  get title(): string {
    return this.saved.details.title || 'Untitled chat';
  }

  /** Nothing has been sent in it, and it has not been named. */
  get blank(): boolean {
    return !this.saved.details.title;
  }

  info(): ChatInfo {
    const { updatedAt, paused, mode, model, lastProfileId, unseen } = this.saved.details;
    const memory = !this.#services.settings.current.memory ? 'off' : paused ? 'paused' : 'on';
    const status = this.#chat?.status() ?? { activity: 'idle', memory, mode, waiting: [] };
    return {
      id: this.saved.id,
      projectId: this.home.saved.id,
      title: this.title,
      updatedAt,
      unseen,
      model,
      lastProfileId,
      ...status,
    };
  }

  /** The items, without loading the chat. */
  items(): readonly ChatItem[] {
    return this.#chat?.transcript.items() ?? this.saved.readItems().items;
  }

  rename(title: string): void {
    this.saved.details.title = title;
    this.saved.saveDetails();
    this.#services.outbox.stateChanged();
  }

  markUnseen(unseen: ChatInfo['unseen']): void {
    if (this.saved.details.unseen === unseen) return;
    this.saved.details.unseen = unseen;
    this.#detailsChanged();
  }

  /** Gives extraction the words of a turn that the last run did not live to finish. */
  async hearAfterCrash(): Promise<void> {
    if (this.#cutOff && this.chat.status().activity === 'idle') await this.chat.hearing.take();
    this.#cutOff = false;
  }

  async close({ deleting = false } = {}): Promise<void> {
    if (deleting) this.#chat?.hearing.drop();
    await this.#chat?.close();
    this.#services.attention.withdraw(this);
    this.#toDisk.flush();
  }

  #load(): Chat {
    const { settings, outbox, clock } = this.#services;
    const { project, workspace, saved: savedProject } = this.home;
    const items = this.saved.loadItems(clock());
    this.#orAlert(() => this.images.deleteUnused([items, this.saved.details]));
    outbox.stateChanged();
    return new Chat({
      id: this.saved.id,
      project,
      items,
      choices: this.saved.details,
      allowances: savedProject.allowances,
      snapshots: workspace.snapshots.of(savedProject),
      images: this.images,
      turnMemoryOn: () => settings.change({ memory: true }),
      holdExtraction: workspace.holdExtraction,
      onItem: (item, beforeId) => this.#onItem(item, beforeId),
      onIdle: (end) => end !== 'stopped' && this.#report(end === 'failed' ? 'failed' : 'finished'),
      onStatus: () => this.#detailsChanged(),
    });
  }

  #detailsChanged(): void {
    this.#orAlert(() => this.saved.saveDetails());
    this.#services.outbox.stateChanged();
  }

  #onItem(item: ChatItem, beforeId?: string): void {
    if (item.kind === 'user' && !this.#chat?.transcript.get(item.id)) {
      // Not caught: if the message cannot be stored, sending fails and the composer keeps it.
      this.saved.append(item);
      this.saved.details.title ||= titleFrom(item.text.trim() || 'Image');
      this.saved.details.updatedAt = item.at;
    } else {
      this.#toDisk.put(item, beforeId);
    }
    this.#toWindow.put(item, beforeId);
    if (item.kind !== 'tool') return;
    if (item.status === 'waiting') this.#report('needs-approval');
    if (item.name !== 'run_command') return;
    // Stored before it starts, or a crash in its first moments would hide that it ran.
    if (!item.output) this.#toDisk.flush();
    // It may have switched the branch.
    if (item.durationMs !== undefined) this.#services.outbox.stateChanged();
  }

  #report(news: ChatNews): void {
    this.#services.attention.report(this, news, this.home.name);
  }

  #orAlert(write: () => void): void {
    try {
      write();
    } catch (error) {
      this.#services.outbox.alertError(error);
    }
  }
}
