import { join } from 'node:path';
import { Snapshots } from '../../chat/changes/snapshots.ts';
import { SavedChat } from '../../chat/saved/saved-chat.ts';
import type { SavedProject } from '../../chat/saved/saved-project.ts';
import type { Services } from './types.ts';

/** The snapshots behind "Undo changes": a private git directory for each project, under the app's data. */
export class SnapshotFolders {
  readonly #dir: string;
  readonly #services: Services;
  readonly #open = new Map<string, Snapshots>();

  constructor(services: Services) {
    this.#dir = join(services.dataDir, 'snapshots');
    this.#services = services;
  }

  of({ id, record }: SavedProject): Snapshots {
    const snapshots = this.#open.get(id) ?? new Snapshots(join(this.#dir, id), record.folder);
    this.#open.set(id, snapshots);
    return snapshots;
  }

  dropChat(project: SavedProject, chatId: string): void {
    this.of(project).expire(this.#services.clock(), chatId).catch(this.#services.outbox.alertError);
  }

  /** Also reaches projects that are closed, or were relinked. What fails is tried again at the next start. */
  expire(projects: Map<string, SavedProject>): void {
    for (const id of SavedChat.idsIn(this.#dir)) {
      const project = projects.get(id);
      const snapshots = project ? this.of(project) : new Snapshots(join(this.#dir, id), this.#dir);
      snapshots.expire(this.#services.clock()).catch(() => {});
    }
  }
}
