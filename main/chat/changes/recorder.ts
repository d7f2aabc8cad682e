// Takes a snapshot around each call that can change files, and sums them up when the turn ends.
import { existsSync, lstatSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join, posix } from 'node:path';
import * as z from 'zod';
import {
  CHANGE_AUTHORS,
  type ChangeAuthor,
  type FileChange,
  type TurnChanges,
} from '../../../shared/file-changes.ts';
import type { ChangingCall } from '../../agent/types.ts';
import { attempt } from '../../platform/attempt.ts';
import { readIfPresent, writeAtomic } from '../../platform/files.ts';
import { parseJsonAs } from '../../platform/json.ts';
import { openTurnFile } from './expiry.ts';
import type { Snapshots } from './snapshots.ts';

/** In so short a time, nobody else is taken to have saved the very file that a command names. */
const QUICK_COMMAND_MS = 2_000;
/** A file's time comes from a coarser clock than `Date.now()`. */
const CLOCK_SLACK_MS = 50;

const openTurnSchema = z.object({
  before: z.string(),
  latest: z.string(),
  startedAt: z.number().default(0),
  /** What was there, but in no snapshot. If it shows up later, the turn did not create it. */
  unseen: z.array(z.string()),
  authors: z.array(z.tuple([z.string(), z.enum(CHANGE_AUTHORS)])),
  /** Files that a file tool wrote to, and that no snapshot holds. */
  uncovered: z.array(z.string()),
});
type OpenTurn = z.infer<typeof openTurnSchema>;

export class ChangeRecorder {
  readonly #snapshots: Snapshots;
  readonly #chatId: string;
  readonly #file: string;
  #turn?: OpenTurn;

  constructor(snapshots: Snapshots, chatId: string) {
    this.#snapshots = snapshots;
    this.#chatId = chatId;
    this.#file = openTurnFile(snapshots.dir, chatId);
  }

  /** Whether a turn has snapshots that are not summed up yet. In a chat that was just opened, a crash cut it off. */
  get hasOpenTurn(): boolean {
    return this.#turn !== undefined || existsSync(this.#file);
  }

  /** Call it just before the call runs, and what it returns once the call has ended. */
  async before(call: ChangingCall): Promise<(succeeded: boolean) => Promise<void>> {
    if (this.#turn) await this.#advance(this.#turn, () => 'someone-else');
    this.#turn ??= await this.#open();
    const turn = this.#turn;
    const { path: written, command = '' } = call;
    const { writes } = this.#snapshots;
    const own = { endedAt: Number.POSITIVE_INFINITY };
    if (written) writes.set(written, own);
    const startedAt = Date.now();

    return async (succeeded) => {
      own.endedAt = Date.now();
      const words = own.endedAt - startedAt < QUICK_COMMAND_MS ? command.split(/[\s"'<>|;&()=]+/) : [];
      const named = new Set(words.map((word) => posix.normalize(word)));
      const authorOf = (path: string): ChangeAuthor => {
        if (written) return succeeded && path === written ? 'agent' : 'someone-else';
        if ((writes.get(path)?.endedAt ?? 0) > startedAt) return 'someone-else';
        return named.has(path) ? 'agent' : 'command';
      };
      await this.#advance(turn, authorOf, succeeded ? written : undefined);
    };
  }

  /** Undefined if the turn changed nothing. */
  async finish(): Promise<TurnChanges | undefined> {
    try {
      const turn = this.#turn ?? (await this.#recover());
      if (!turn) return undefined;
      // A file that several hands changed counts as the one's that Undo must be most careful with.
      const authors = new Map(
        CHANGE_AUTHORS.flatMap((by) => turn.authors.filter((entry) => entry[1] === by)),
      );
      const unseen = new Set(turn.unseen);
      const gone = turn.unseen.filter((path) => this.#modifiedAt(path) === undefined);
      const uncovered = new Set([...turn.uncovered, ...gone]);
      const files: FileChange[] = [];
      for (const { path, status, lines } of await this.#snapshots.differences(turn.before, turn.latest)) {
        if (!isIn(unseen, path, status))
          files.push({ path, status, lines, by: authors.get(path) ?? 'command' });
        else if (status === 'deleted') uncovered.add(path);
      }
      if (files.length + uncovered.size === 0) return undefined;
      return { before: turn.before, after: turn.latest, files, uncovered: [...uncovered] };
    } finally {
      this.#turn = undefined;
      await rm(this.#file, { force: true });
    }
  }

  async #open(): Promise<OpenTurn> {
    const startedAt = Date.now() - CLOCK_SLACK_MS;
    const { id, skipped } = await this.#snapshots.take(this.#chatId);
    const unseen = [...skipped, ...(await this.#snapshots.ignored())];
    const turn = { before: id, latest: id, startedAt, unseen, authors: [], uncovered: [] };
    await writeAtomic(this.#file, JSON.stringify(turn));
    return turn;
  }

  /** A crash may have come in the middle of a command, and anyone may have changed files since. */
  async #recover(): Promise<OpenTurn | undefined> {
    const turn = parseJsonAs((await readIfPresent(this.#file))?.toString() ?? '', openTurnSchema);
    if (turn) await this.#advance(turn, () => 'someone-else');
    return turn;
  }

  async #advance(turn: OpenTurn, author: (path: string) => ChangeAuthor, written?: string): Promise<void> {
    const { id, skipped } = await this.#snapshots.take(this.#chatId);
    const changed = await this.#snapshots.differences(turn.latest, id);
    for (const { path } of changed) turn.authors.push([path, author(path)]);
    // A move keeps a file's time. Unless Undo puts that content back at its old place, it would destroy it.
    const older = changed.filter(({ path }) => (this.#modifiedAt(path) ?? Infinity) < turn.startedAt);
    const whole = older.length > 0 ? await this.#snapshots.differences(id, turn.before) : [];
    const putBack = new Set(whole.map(({ blob }) => blob));
    for (const { path, blob } of older) if (!putBack.has(blob)) turn.authors.push([path, 'moved-in']);
    if (written && !changed.some(({ path }) => path === written)) turn.uncovered.push(written);
    turn.latest = id;
    turn.unseen = [...new Set([...turn.unseen, ...skipped])];
    await writeAtomic(this.#file, JSON.stringify(turn));
  }

  #modifiedAt(path: string): number | undefined {
    return attempt(() => lstatSync(join(this.#snapshots.folder, path)).mtimeMs);
  }
}

/** Whether a file only seems added or deleted, because it came into the snapshots' view or left it. */
function isIn(unseen: Set<string>, path: string, status: FileChange['status']): boolean {
  if (status === 'modified') return false;
  if (unseen.has(path)) return true;
  for (let end = path.indexOf('/'); end >= 0; end = path.indexOf('/', end + 1)) {
    if (unseen.has(path.slice(0, end + 1))) return true;
  }
  return false;
}
