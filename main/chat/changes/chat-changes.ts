import type { ChangesItem } from '../../../shared/chat.ts';
import { messageOf, TacitError } from '../../../shared/errors.ts';
import type { FileChange, RestoreReport, UndoDoubt } from '../../../shared/file-changes.ts';
import { groupBy } from '../../../shared/group-by.ts';
import type { AgentHost } from '../../agent/types.ts';
import { createQueue } from '../../platform/queue.ts';
import type { ChatTranscript } from '../transcript.ts';
import { ChangeRecorder } from './recorder.ts';
import { restoreFiles } from './restore.ts';
import type { Snapshots } from './snapshots.ts';

/** What one chat's turns did to the project's files: the summary after each turn, its diffs, Undo and Redo. */
export class ChatChanges {
  /** Why a turn of this run went without snapshots. Empty if none did. */
  lastFailure = '';
  readonly #snapshots: Snapshots;
  readonly #chatId: string;
  readonly #transcript: ChatTranscript;
  readonly #recorder: ChangeRecorder;
  /** So that the second of two quick clicks finds the first one's work done. */
  readonly #inOrder = createQueue();
  #failedThisTurn = false;

  constructor(snapshots: Snapshots, chatId: string, transcript: ChatTranscript) {
    this.#snapshots = snapshots;
    this.#chatId = chatId;
    this.#transcript = transcript;
    this.#recorder = new ChangeRecorder(snapshots, chatId);
    if (this.#recorder.hasOpenTurn) void this.endTurn();
  }

  /** The agent goes on without snapshots where none can be taken. */
  readonly beforeChange: NonNullable<AgentHost['beforeChange']> = async (call) => {
    const after = await this.#unlessFailed(() => this.#recorder.before(call));
    return async (succeeded) => after && this.#unlessFailed(() => after(succeeded));
  };

  /** `review` may add what it finds to each file. */
  async endTurn(
    review?: (files: FileChange[], diffOf: (path: string) => Promise<string>) => Promise<FileChange[]>,
  ): Promise<void> {
    this.#failedThisTurn = false;
    const changes = this.#recorder.hasOpenTurn && (await this.#unlessFailed(() => this.#recorder.finish()));
    if (changes) {
      const diffOf = (path: string): Promise<string> =>
        this.#snapshots.diff(changes.before, changes.after, path);
      // The summary and its Undo must not be lost to a review that fails.
      const files = (await review?.(changes.files, diffOf).catch(() => undefined)) ?? changes.files;
      this.#transcript.put({ ...this.#transcript.stamp(), kind: 'changes', ...changes, files });
    }
    this.#failedThisTurn = false;
  }

  diff(itemId: string, path: string): Promise<string> {
    const item = this.#item(itemId);
    if (chosen(item, [path]).length === 0)
      throw new TacitError('not-found', `That turn did not change ${path}.`);
    return this.#snapshots.diff(item.before, item.after, path);
  }

  /**
   * Reverts these files of a turn, or all of them. If one of them may hold someone else's work,
   * nothing is reverted and the doubts are returned, until the user has `confirmed` these very files.
   */
  undo(
    itemId: string,
    paths?: string[],
    confirmed: 'all' | string[] = [],
  ): Promise<RestoreReport & { doubts: UndoDoubt[] }> {
    return this.#inOrder(async () => {
      const item = this.#item(itemId);
      const files = chosen(item, paths).filter(({ undone }) => !undone);
      const { id: now, skipped } = await this.#snapshots.take(this.#chatId);
      const changedSince = await this.#changed(item.after, now);
      const stillChanged = await this.#changed(item.before, now);
      const isConfirmed = new Set(confirmed === 'all' ? pathsOf(files) : confirmed);
      const doubts = files.flatMap(({ path, by }): UndoDoubt[] => {
        if (isConfirmed.has(path) || !stillChanged.has(path)) return [];
        if (changedSince.has(path)) return [{ path, reason: 'changed-since' }];
        return by === 'agent' ? [] : [{ path, reason: by }];
      });
      if (doubts.length > 0) return { restored: [], left: [], doubts };

      // Noted before any file is touched, so that after a crash Redo still finds what was overwritten.
      const pending = files.filter(({ path, undoneFrom }) => !undoneFrom || stillChanged.has(path));
      this.#update(itemId, pathsOf(pending), { undoneFrom: now });
      const report = await restoreFiles(this.#snapshots, { now, skipped, to: item.before }, pathsOf(files));
      this.#update(itemId, report.restored, { undone: true });
      return { ...report, doubts };
    });
  }

  /** Takes an Undo back. A file that has been changed since is left as it is. */
  redo(itemId: string, paths?: string[]): Promise<RestoreReport> {
    return this.#inOrder(async () => {
      const item = this.#item(itemId);
      const files = chosen(item, paths).filter(({ undone }) => undone);
      const { id: now, skipped } = await this.#snapshots.take(this.#chatId);
      const changedSinceUndo = await this.#changed(item.before, now);
      const report: RestoreReport = { restored: [], left: [] };
      for (const [to, undone] of groupBy(files, ({ undoneFrom }) => undoneFrom ?? now)) {
        const differs = await this.#changed(now, to);
        const free: string[] = [];
        for (const { path } of undone) {
          if (!changedSinceUndo.has(path) || !differs.has(path)) free.push(path);
          else report.left.push({ path, reason: 'It was changed after the Undo.' });
        }
        const { restored, left } = await restoreFiles(this.#snapshots, { now, skipped, to }, free);
        this.#update(itemId, restored, { undone: false, undoneFrom: undefined });
        report.restored = report.restored.concat(restored);
        report.left = report.left.concat(left);
      }
      return report;
    });
  }

  #item(itemId: string): ChangesItem {
    const item = this.#transcript.get(itemId);
    if (item?.kind !== 'changes') throw new TacitError('not-found', 'That turn changed no files.');
    return item;
  }

  async #changed(from: string, to: string): Promise<Set<string>> {
    return new Set(pathsOf(await this.#snapshots.differences(from, to)));
  }

  #update(itemId: string, paths: string[], change: Partial<FileChange>): void {
    if (paths.length === 0) return;
    const item = this.#item(itemId);
    const named = new Set(paths);
    const files = item.files.map((file) => (named.has(file.path) ? { ...file, ...change } : file));
    this.#transcript.put({ ...item, files, undoneAt: this.#transcript.stamp().at });
  }

  /** After a failure it tries no more in this turn, and it gives each cause once. */
  async #unlessFailed<T>(work: () => Promise<T>): Promise<T | undefined> {
    if (this.#failedThisTurn) return undefined;
    try {
      return await this.#inOrder(work);
    } catch (error) {
      const failure = `Changes to files cannot be shown or undone: ${messageOf(error)}`;
      if (failure !== this.lastFailure) this.#transcript.addNotice('info', failure);
      this.lastFailure = failure;
      this.#failedThisTurn = true;
      return undefined;
    }
  }
}

function pathsOf(files: { path: string }[]): string[] {
  return files.map(({ path }) => path);
}

function chosen({ files }: ChangesItem, paths: string[] | undefined): FileChange[] {
  if (!paths) return files;
  const named = new Set(paths);
  return files.filter(({ path }) => named.has(path));
}
