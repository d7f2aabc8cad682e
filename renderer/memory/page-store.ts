import { createContext, useContext } from 'react';
import { createStore, type StoreApi, useStore } from 'zustand';
import { messageOf } from '../../shared/errors.ts';
import type { Payload } from '../../shared/ipc.ts';
import type { Memory, MemoryChange, MemoryRef } from '../../shared/memory.ts';
import { request } from '../app/request.ts';

export const TABS = ['Facts', 'Review', 'History', 'What the model sees'] as const;

export type Filter = Omit<Payload<'memory.rows'>, 'projectId' | 'offset' | 'limit'>;
export const NO_FILTER: Filter = { query: '', sort: 'newest' };

type PageDialog =
  | { name: 'add' | 'catch-up' | 'import' | 'export' | 'reset' }
  | { name: 'edit' | 'guard'; memory: Memory }
  | { name: 'share'; refs: MemoryRef[]; onMoved?(): void };

/** How an action went, with the changes that Undo would take back. */
export interface Outcome {
  text: string;
  failed?: boolean;
  changes?: MemoryChange[];
}

interface PageState {
  projectId: string;
  tab: (typeof TABS)[number];
  filter: Filter;
  dialog?: PageDialog;
  /** Of the last action, unless that was a forget. */
  outcome?: Outcome;
  /** Oldest first. The history cannot restore a forget, so each keeps its Undo until it is used or dismissed. */
  forgets: Outcome[];
}

interface PageActions {
  set(patch: Partial<PageState>): void;
  closeDialog(): void;
  /** Says that something was done, and offers Undo for its changes. */
  report(text: string, changes?: MemoryChange[]): void;
  /** Reports `work` as `text` once it is done, or shows its failure. */
  perform(work: Promise<unknown>, text?: string): Promise<void>;
  undo(outcome: Outcome): Promise<void>;
  dismiss(outcome: Outcome): void;
}

type Page = PageState & PageActions;

/** By project, so that they outlast a visit to the page. */
const forgetsByProject = new Map<string, Outcome[]>();

/** One store a visit, so that nothing of one project's page is left on another's. */
export function createPageStore(projectId: string, start?: 'review' | 'import'): StoreApi<Page> {
  const store = createStore<Page>((set, get) => ({
    projectId,
    tab: start === 'review' ? 'Review' : 'Facts',
    dialog: start === 'import' ? { name: start } : undefined,
    filter: NO_FILTER,
    forgets: forgetsByProject.get(projectId) ?? [],
    set,
    closeDialog: () => set({ dialog: undefined }),
    report(text, changes = []) {
      const undoable = changes.filter(({ action, key }) => action !== 'merged' || key);
      const outcome = { text, changes: undoable.length > 0 ? undoable : undefined };
      const isForget = undoable.some(({ action }) => action === 'forgotten');
      set(isForget ? { forgets: [...get().forgets, outcome], outcome: undefined } : { outcome });
    },
    dismiss: (gone) =>
      set(({ outcome, forgets }) => ({
        outcome: outcome === gone ? undefined : outcome,
        forgets: forgets.filter((forget) => forget !== gone),
      })),
    undo(outcome) {
      const isForget = get().forgets.includes(outcome);
      // A forget's Undo stays until it has worked, so that it can be tried again.
      if (!isForget) get().dismiss(outcome);
      const undone = request('memory.undo', { projectId, changes: outcome.changes ?? [] });
      return get().perform(
        undone.then(() => get().dismiss(outcome)),
        'Undone.',
      );
    },
    async perform(work, text) {
      try {
        const result = await work;
        if (text) get().report(text, Array.isArray(result) ? result : undefined);
      } catch (error) {
        set({ outcome: { text: messageOf(error), failed: true } });
      }
    },
  }));
  store.subscribe(({ forgets }) => forgetsByProject.set(projectId, forgets));
  return store;
}

export const PageContext = createContext<StoreApi<Page> | null>(null);

export function usePage(): Page {
  const store = useContext(PageContext);
  if (!store) throw new Error('This belongs on the Memories page.');
  return useStore(store);
}
