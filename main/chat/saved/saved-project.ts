import { createHash, randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, realpathSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { messageOf } from '../../../shared/errors.ts';
import type { Allowances } from '../../agent/types.ts';
import type { ChatIndex } from '../../memory/chats/types.ts';
import { openChatIndex } from '../../memory/open.ts';
import { renamePatientlySync } from '../../platform/files.ts';
import { type Fingerprint, isFingerprint } from '../../platform/fingerprint.ts';
import { parseJsonAs } from '../../platform/json.ts';
import { type Alert, keepDamaged, readText, replaceFile } from './json-file.ts';
import { SavedChat } from './saved-chat.ts';
import { chatsIn } from './search.ts';

const recordSchema = z.looseObject({
  format: z.literal(1),
  folder: z.string(),
  fingerprint: z.custom<Fingerprint>(isFingerprint).optional(),
  openedAt: z.string(),
  /** Shown in the sidebar. */
  listed: z.boolean(),
  /** The "Always for this project" answers: what each covers, by key. */
  allowed: z.record(z.string(), z.string()),
  /** Old folders whose memory and chats the user did not want here. */
  declined: z.array(z.string()),
  /** Entries of the folder's `.mcp.json` that the user does not want, by key. */
  declinedServers: z.array(z.string()).optional(),
  /** The user does not want its memory from the remote offered. */
  syncDeclined: z.boolean().optional(),
  /** Whether an empty chat shows the first steps. Absent until the user says. */
  firstSteps: z.boolean().optional(),
});
type ProjectRecord = z.infer<typeof recordSchema>;

/** The app's own directory for one folder: `project.json`, and a directory for each chat. */
export class SavedProject {
  readonly id: string;
  readonly record: ProjectRecord;
  readonly dir: string;
  #chatIndex?: Promise<ChatIndex>;

  private constructor(parent: string, id: string, record: ProjectRecord) {
    this.id = id;
    this.record = record;
    this.dir = join(parent, id);
  }

  /** The id follows from the folder, so opening it again finds the chats even if `project.json` is lost. */
  static idOf(folder: string): string {
    return createHash('sha256').update(realpathSync.native(folder)).digest('hex').slice(0, 16);
  }

  static create(parent: string, folder: string): SavedProject {
    const record: ProjectRecord = {
      format: 1,
      folder,
      openedAt: '',
      listed: true,
      allowed: {},
      declined: [],
    };
    return new SavedProject(parent, SavedProject.idOf(folder), record);
  }

  static openAll(parent: string, alert: Alert): SavedProject[] {
    return SavedChat.idsIn(parent).flatMap((id) => {
      const file = join(parent, id, 'project.json');
      try {
        const text = readText(file);
        const record = text === undefined ? undefined : parseJsonAs(text, recordSchema);
        if (text !== undefined && !record) {
          alert(
            `${keepDamaged(file)} could not be read. Open that project's folder again to get its chats back.`,
          );
          rmSync(file);
        }
        return record ? [new SavedProject(parent, id, record)] : [];
      } catch (error) {
        alert(messageOf(error));
        return [];
      }
    });
  }

  save(): void {
    replaceFile(join(this.dir, 'project.json'), JSON.stringify(this.record));
  }

  readonly allowances: Allowances = {
    has: (key) => Object.hasOwn(this.record.allowed, key),
    add: (key, text) => {
      this.record.allowed[key] = text;
      this.save();
    },
  };

  /** Frees the folder's id for another project, and keeps this one where it can be relinked. */
  setAside(): SavedProject {
    const aside = new SavedProject(dirname(this.dir), `${this.id}-${randomUUID().slice(0, 8)}`, {
      ...this.record,
      listed: false,
    });
    renamePatientlySync(this.dir, aside.dir);
    aside.save();
    return aside;
  }

  /** Takes over another project's chats and approvals, and removes what is left of it. */
  absorb(old: SavedProject): void {
    mkdirSync(this.dir, { recursive: true, mode: 0o700 });
    for (const id of SavedChat.idsIn(old.dir)) renamePatientlySync(join(old.dir, id), join(this.dir, id));
    Object.assign(this.record.allowed, old.record.allowed);
    this.save();
    rmSync(old.dir, { recursive: true, force: true });
  }

  chatIndex(): Promise<ChatIndex> {
    this.#chatIndex ??= openChatIndex(chatsIn(this.dir));
    return this.#chatIndex;
  }

  get folderExists(): boolean {
    return existsSync(this.record.folder);
  }
}
