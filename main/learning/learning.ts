import { existsSync } from 'node:fs';
import { readdir, rm, rmdir } from 'node:fs/promises';
import { join } from 'node:path';
import { TacitError } from '../../shared/errors.ts';
import { localDay } from '../platform/clock.ts';
import { storageError, writeAtomic } from '../platform/files.ts';
import { withLock } from '../platform/lock.ts';
import { createQueue } from '../platform/queue.ts';
import { survey } from './graph/survey.ts';
import { mineAll } from './miners/index.ts';
import { openObservationLog } from './observation-log.ts';
import { createObserver } from './observer.ts';
import { takeSharedCode } from './rules/code-rules.ts';
import { accept, addCandidates, adopt, markSeen, reject } from './rules/decisions.ts';
import { dropFaded, inForce, retireAndPromote, takeFindings } from './rules/promotion.ts';
import { buildPromptBlock } from './rules/prompt-block.ts';
import { keyOf } from './rules/rule-list.ts';
import { acceptedIn, RULES_FILE, type Rulebook, readRulebook, viewOf } from './rules/rulebook.ts';
import type { Learning, LearningOptions } from './types.ts';

const LOCK = '.lock';

/** Every call starts from the files, so other processes, hand edits and a deleted directory need no watching. */
export function openLearning({ dir, folder, clock, settings, onChange }: LearningOptions): Learning {
  const log = openObservationLog(dir);
  const locked = <T>(work: () => Promise<T>): Promise<T> => withLock(join(dir, LOCK), work);
  const observer = createObserver({ dir, folder, log, locked });
  const read = (): ReturnType<typeof readRulebook> => readRulebook(dir, localDay(clock()));
  const inTurn = createQueue();
  let running: { stop: AbortController; done: Promise<void> } | undefined;
  let isClosed = false;

  function change<T>(edit: (book: Rulebook) => T | Promise<T>): Promise<T> {
    const today = localDay(clock());
    const apply = async (): Promise<T> => {
      const { book, save } = await readRulebook(dir, today);
      const result = await edit(book);
      if (await save()) onChange();
      return result;
    };
    return inTurn(async () => {
      if (existsSync(dir)) return locked(apply);
      // Taking the lock would create the directory, so first see whether there is anything to keep.
      const { book } = await readRulebook(dir, today);
      const result = await edit(book);
      return book.entries.size + acceptedIn(book).length === 0 ? result : locked(apply);
    });
  }

  async function runSurvey(signal: AbortSignal): Promise<void> {
    const cacheFile = join(dir, 'graph.cache');
    const hadDir = existsSync(dir);
    const result = await survey({ folder, cacheFile, signal });
    // Someone who deleted the directory meanwhile does not want it back.
    if (!result || signal.aborted || (hadDir && !existsSync(dir))) return;
    const { cache, sharedCode } = result;
    const cached = cache && inTurn(() => locked(() => writeAtomic(cacheFile, cache, { sync: false })));
    await Promise.all([cached, change((book) => takeSharedCode(book, sharedCode))]);
  }

  async function removeDir(): Promise<void> {
    if (!existsSync(dir)) return;
    await locked(async () => {
      const names = (await readdir(dir)).filter((name) => name !== LOCK);
      for (const name of names) await rm(join(dir, name), { recursive: true, force: true, maxRetries: 3 });
    }).catch((cause) => {
      throw storageError(dir, cause);
    });
    // It stays only if another process is already writing in it again.
    await rmdir(dir).catch(() => undefined);
    onChange();
  }

  return {
    observe(activity) {
      const moment = { now: clock(), heardAt: Date.now() };
      return isClosed ? Promise.resolve() : inTurn(() => observer.observe(activity, moment));
    },
    async mine() {
      if (isClosed) return;
      // Not awaited on its own, so that no later call gets in between.
      const looking = inTurn(() => observer.findCorrections(clock()));
      const mining = change(async (book) => {
        const findings = mineAll(await log.read());
        dropFaded(book, findings, settings());
        takeFindings(book, findings, 'log');
        retireAndPromote(book, settings());
      });
      await Promise.all([looking, mining]);
    },
    surveyCode() {
      if (isClosed) return Promise.resolve();
      if (running && !running.stop.signal.aborted) return running.done;
      const stop = new AbortController();
      const done = runSurvey(stop.signal).finally(() => {
        if (running?.stop === stop) running = undefined;
      });
      running = { stop, done };
      return done;
    },
    promptBlock: () =>
      inTurn(async () => buildPromptBlock(inForce((await read()).book, settings()))).catch((error) => {
        // A file that cannot be read must not stop a chat. Mining and the list of rules report it.
        if (error instanceof TacitError) return '';
        throw error;
      }),
    view: () => inTurn(async () => viewOf((await read()).book, dir)),
    markSeen: () => change(markSeen),
    accept: (keys) => change((book) => accept(book, keys)),
    reject: (keys) => change((book) => reject(book, keys)),
    addCandidates: (texts, { dryRun = false } = {}) =>
      dryRun
        ? inTurn(async () => addCandidates((await read()).book, texts))
        : change((book) => addCandidates(book, texts)),
    ownRules: {
      list: () =>
        inTurn(async () =>
          existsSync(join(dir, RULES_FILE))
            ? acceptedIn((await read()).book).flatMap(({ text, auto }) => (auto ? [] : text))
            : undefined,
        ),
      change: ({ add, remove }) =>
        change((book) => {
          reject(book, remove.map(keyOf));
          adopt(book, add);
        }),
    },
    deleteFiles() {
      running?.stop.abort();
      return inTurn(removeDir);
    },
    async close() {
      isClosed = true;
      running?.stop.abort();
      await running?.done.catch(() => undefined);
      await inTurn(async () => undefined);
    },
  };
}
