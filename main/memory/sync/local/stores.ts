// The two kinds of thing that sync on this machine, behind one interface: memories, and accepted rules.
import { relative, sep } from 'node:path';
import { setImmediate, setTimeout } from 'node:timers/promises';
import type { MemoryScope } from '../../../../shared/memory.ts';
import { earlierTexts, presentNames } from '../../forget/earlier-texts.ts';
import { INDEX_FILE } from '../../store/files/disk.ts';
import { idOf } from '../../store/files/file-names.ts';
import { tokenOf } from '../../store/scopes.ts';
import type { Engine } from '../../types.ts';
import { ledgerFile } from '../places.ts';
import { type Fact, hashOf, type Item, textHash } from '../record.ts';
import type { AcceptedRules } from '../types.ts';
import type { Contents } from './identify.ts';
import type { Entry } from './ledger.ts';

/** A long run of arrivals lets go of the store's lock this often, so that a chat can save in between. */
const LOCK_MS = 500;
const PAUSE_MS = 30;

export interface Snapshot extends Contents {
  /** Its file is there, but cannot be read at the moment. */
  isUnreadable(entry: Entry): boolean;
  removedOnPurpose(): Promise<(entry: Entry) => boolean>;
  /** Gives the texts that only the history holds of an entry, which `memory` stands for if it is still in use. */
  pastTexts(): Promise<(entry: Entry, memory?: Item) => Item[]>;
}

/** Creates a memory, replaces `current`, or without `fact` removes it. */
export interface Arrival {
  current?: Item;
  fact?: Fact;
}

export interface LocalStore {
  kind: 'facts' | 'rules';
  ledger: string;
  /** What is there now, without taking a lock. */
  read(): Promise<readonly Item[]>;
  locked<T>(work: (snapshot: Snapshot) => Promise<T>): Promise<T>;
  /** Skips an arrival whose memory has changed since it was planned. */
  apply(arrivals: Arrival[], signal?: AbortSignal): Promise<void>;
  forget(items: Item[]): Promise<unknown>;
}

export function memoryStore({ collections, edits }: Engine, scope: MemoryScope): LocalStore {
  const collection = collections[scope];

  function snapshot(): Snapshot {
    const paths = collection
      .problems()
      .map(({ file }) => relative(collection.dir, file).replaceAll(sep, '/'));
    const unreadable = new Set(paths.map((path) => tokenOf({ id: idOf(path) ?? path })));
    return {
      memories: collection.all(),
      history: () => collection.history(),
      // An entry does not tell whether it was a note of the index.
      isUnreadable: ({ file = '' }) => unreadable.has(file) || paths.includes(INDEX_FILE),
      async removedOnPurpose() {
        const last = new Map((await collection.history()).toReversed().map((each) => [each.ref.id, each]));
        const removals = [...last.values()].filter(
          (each) => each.action === 'removed' && each.source !== 'file',
        );
        const files = new Set(removals.map(({ ref }) => tokenOf(ref)));
        return ({ file = '' }) => files.has(file);
      },
      async pastTexts() {
        const bySign = new Map<string | undefined, Item[]>();
        const earlier = await earlierTexts(collection);
        const names = presentNames(collection, earlier);
        for (const { memory, ownerId } of earlier) {
          // Another memory may have a removed one's name by now.
          const [name, removed] = [names.get(ownerId), !collection.get(ownerId) && tokenOf({ id: ownerId })];
          for (const sign of [name && `id ${name}`, removed, textHash(memory.content)])
            if (sign) bySign.set(sign, [...(bySign.get(sign) ?? []), memory]);
        }
        return ({ file, hashes }, memory) =>
          (memory ? [`id ${memory.id}`] : [file, hashes.text]).flatMap((sign) => bySign.get(sign) ?? []);
      },
    };
  }

  return {
    kind: 'facts',
    ledger: ledgerFile(collection.dir),
    read: () => collection.refresh().then(collection.all),
    locked: (work) => collection.write(() => work(snapshot())),
    async apply(arrivals, signal) {
      const waiting = arrivals.toReversed();
      while (waiting.length > 0) {
        await collection.write(async (writer) => {
          const until = performance.now() + LOCK_MS;
          while (waiting.length > 0 && performance.now() < until) {
            const { current, fact } = waiting.pop() ?? {};
            if (current && collection.get(current.id)?.version !== current.version) continue;
            if (fact) await writer.receive(fact, current?.id);
            else if (current) await writer.remove(current.id, 'user');
            if (waiting.length % 8 === 0) await setImmediate();
          }
        });
        if (waiting.length > 0) await setTimeout(PAUSE_MS, undefined, { signal });
      }
    },
    forget: (items) => edits.forget(items.map(({ id }) => ({ scope, id }))),
  };
}

export function ruleStore(rules: AcceptedRules, memoryDir: string): LocalStore {
  const itemsOf = (texts: string[] = []): Item[] =>
    texts.map((content) => ({ id: hashOf(content), version: hashOf(content), content }));
  return {
    kind: 'rules',
    ledger: ledgerFile(memoryDir, 'rules'),
    read: () => rules.list().then(itemsOf),
    async locked(work) {
      const texts = await rules.list();
      return work({
        memories: itemsOf(texts),
        history: async () => [],
        isUnreadable: () => false,
        removedOnPurpose: async () => () => texts !== undefined,
        pastTexts: async () => () => [],
      });
    },
    apply(arrivals) {
      const changed = arrivals.filter(({ current, fact }) => current?.content !== fact?.content);
      return rules.change({
        add: changed.flatMap(({ fact }) => fact?.content ?? []),
        remove: changed.flatMap(({ current }) => current?.content ?? []),
      });
    },
    forget: (items) => rules.change({ add: [], remove: items.map(({ content }) => content) }),
  };
}
