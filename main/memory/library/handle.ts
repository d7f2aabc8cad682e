import { messageOf, TacitError } from '../../../shared/errors.ts';
import type { ExtractionOutcome, Memory, MemoryScope, MemorySource } from '../../../shared/memory.ts';
import { DEFAULT_WINDOW } from '../../../shared/settings.ts';
import { systemClock as clock } from '../../platform/clock.ts';
import { createEngine } from '../engine.ts';
import type { Embedder } from '../recall/types.ts';
import type { NewMemory } from '../store/collection.ts';
import { classify } from '../text/classify.ts';
import type { Engine, ProjectMemory } from '../types.ts';
import { check, expected } from './arguments.ts';
import { contextFor } from './context.ts';
import { copyOf, listOf, scoredCopyOf } from './copy.ts';
import { extractionHost, providerOf } from './extraction-host.ts';
import { forgetPhraseOrId } from './forget.ts';
import { outcomeDraft } from './outcome.ts';
import type { MemoryHandle, OpenOptions, RememberResult } from './types.ts';
import { createWorkingMemory } from './working-memory.ts';

const CLOSE_TIMEOUT_MS = 5_000;

export type Stores = Pick<ProjectMemory, 'collections' | 'create' | 'forgetSecretFile'>;

interface HandleParts {
  folder: string;
  stores: Stores;
  /** Who the history says made the changes. */
  source: MemorySource;
  options?: OpenOptions;
  embedder?: Embedder;
}

/** The library's calls, on an engine of their own. The command and the MCP server answer through them too. */
export function createHandle(parts: HandleParts): { memory: MemoryHandle; engine: Engine } {
  const { folder, stores, source, options = {}, embedder } = parts;
  const extraction = extractionHost(folder, options, report);
  const { collections, forgetSecretFile } = stores;
  const engine = createEngine({ folder, collections, clock, embedder, extraction, forgetSecretFile });
  const working = createWorkingMemory(engine.get, clock);
  const running = new Set<Promise<unknown>>();
  let queueing: Promise<unknown> = Promise.resolve();
  let created = false;
  let closing: Promise<void> | undefined;

  function requireOpen(): void {
    if (closing) throw new TacitError('closed', 'This memory is closed. Call openMemory again to use it.');
  }

  /** Closing waits for the calls that were accepted, and refuses later ones. */
  function track<Args extends unknown[], T>(call: (...args: Args) => Promise<T>): typeof call {
    return async (...args) => {
      requireOpen();
      const result = call(...args);
      running.add(result);
      return result.finally(() => running.delete(result));
    };
  }

  async function current(): Promise<readonly Memory[]> {
    await engine.refresh();
    return engine.all();
  }

  /** A script asks once and ends, so unlike a chat it waits for the index and the vectors. */
  const indexed = (): Promise<void> => engine.refresh().then(() => engine.recall.settled());

  /** The order of saving tells apart what was saved within one tick of the clock that the files record. */
  const newestFirst = (a: Memory, b: Memory): number =>
    Date.parse(b.updatedAt) - Date.parse(a.updatedAt) || working.saveOrder(b) - working.saveOrder(a);

  function report(outcome: ExtractionOutcome): void {
    if (outcome.state !== 'done') {
      options.onExtraction?.(outcome);
      return;
    }
    const saved = outcome.changes.flatMap(({ ref }) => (ref && engine.get(ref)) ?? []);
    for (const memory of saved) working.noteSaved(memory);
    options.onExtraction?.({ state: 'done', saved: saved.map(copyOf), secretSkipped: outcome.secretSkipped });
  }

  async function save(
    draft: Omit<NewMemory, 'source'>,
    scope: MemoryScope = 'project',
  ): Promise<RememberResult> {
    if (scope === 'project' && !created) {
      await stores.create();
      created = true;
    }
    const { status, memory } = await engine.edits.remember({ ...draft, source }, scope);
    working.noteSaved(memory);
    return { status, memory: copyOf(memory) };
  }

  async function close(): Promise<void> {
    await Promise.allSettled(running);
    await queueing;
    await engine.close(options.closeTimeoutMs ?? CLOSE_TIMEOUT_MS).finally(() => embedder?.stop());
  }

  const memory: MemoryHandle = {
    remember: track(async (content, given = {}) => {
      check('remember: content', expected.text, content);
      const { scope, type, ...rest } = check('remember: options', expected.rememberOptions, given);
      return save({ ...rest, content, type: type ?? classify(content) }, scope);
    }),
    rememberSuccess: track(async (task, tools = [], result = '') => {
      check('rememberSuccess: task', expected.text, task);
      check('rememberSuccess: tools', expected.tags, tools);
      check('rememberSuccess: result', expected.anyText, result);
      return save(outcomeDraft({ kind: 'success', task, tools, detail: result }));
    }),
    rememberFailure: track(async (task, error, tools = []) => {
      check('rememberFailure: task', expected.text, task);
      check('rememberFailure: error', expected.error, error);
      check('rememberFailure: tools', expected.tags, tools);
      return save(outcomeDraft({ kind: 'failure', task, tools, detail: messageOf(error) }));
    }),
    forget: track(async (phraseOrId, given = {}) => {
      check('forget: phraseOrId', expected.text, phraseOrId);
      const { all = false } = check('forget: options', expected.forgetOptions, given);
      await queueing;
      const result = await forgetPhraseOrId(engine, phraseOrId, all);
      working.drop(result.forgotten);
      return result;
    }),
    list: track(async () => listOf(await current())),
    recallSimilar: track(async (query, limit = 5) => {
      check('recallSimilar: query', expected.anyText, query);
      check('recallSimilar: limit', expected.limit, limit);
      await indexed();
      return (await engine.recall.search(query, limit)).map(scoredCopyOf);
    }),
    recallByTags: track(async (tags, limit = 10) => {
      const wanted = new Set(
        check('recallByTags: tags', expected.tags, tags).map((tag) => tag.trim().toLowerCase()),
      );
      check('recallByTags: limit', expected.limit, limit);
      return (await current())
        .filter((memory) => memory.tags.some((tag) => wanted.has(tag.toLowerCase())))
        .sort((a, b) => b.importance - a.importance || newestFirst(a, b))
        .slice(0, limit)
        .map(copyOf);
    }),
    memoryRecent: track(async (limit = 10) => {
      check('memoryRecent: limit', expected.limit, limit);
      return (await current()).toSorted(newestFirst).slice(0, limit).map(copyOf);
    }),
    context: track(async (message = '', given = {}) => {
      check('context: message', expected.anyText, message);
      const { window = DEFAULT_WINDOW } = check('context: options', expected.contextOptions, given);
      await indexed();
      return contextFor(engine.forChat(), message, window);
    }),
    addToWorking(item) {
      const whole = typeof item === 'string' ? { content: item } : item;
      check('addToWorking: item', expected.workingItem, whole);
      working.addToWorking(whole);
    },
    getWorking: working.working,
    clearWorking: working.clearWorking,
    getShortTerm: working.shortTerm,
    clearShortTerm: working.clearShortTerm,
    memoryStats: track(async () => {
      const longTermCount = (await current()).length;
      return {
        longTermCount,
        shortTermCount: working.shortTerm().length,
        workingCount: working.working().length,
      };
    }),
    observeTurn(observed) {
      requireOpen();
      const words = check('observeTurn: turn', expected.turn, observed);
      const turn = { ...words, startedAt: clock().toISOString(), provider: providerOf(options) };
      const queued = queueing.then(async () => void (await engine.extraction.enqueue(turn)));
      // Most callers do not await it, and a full disk must not end their process as an unhandled rejection.
      queueing = queued.catch((error) => report({ state: 'failed', reason: messageOf(error) }));
      return queued;
    },
    proposals: track(async () => {
      const waiting = (await engine.review.proposals()).reverse();
      return waiting.map(({ key, action, content, quote = '', reason }) => ({
        key,
        action,
        content,
        quote,
        reason,
      }));
    }),
    decide: track(async (key, accept) => {
      check('decide: key', expected.text, key);
      check('decide: accept', expected.flag, accept);
      await engine.review.decide(key, accept);
    }),
    close() {
      closing ??= close();
      return closing;
    },
  };
  return { memory, engine };
}
