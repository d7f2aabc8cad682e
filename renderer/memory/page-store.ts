import { createContext, useContext } from 'react';
import { create, createStore, type StoreApi, useStore } from 'zustand';
import { messageOf } from '../../shared/errors.ts';
import type { Payload } from '../../shared/ipc.ts';
import type { Memory, MemoryChange } from '../../shared/memory.ts';

export const TABS = ['Facts', 'Review', 'History', 'What the model sees'] as const;

export type Filter = Omit<Payload<'memory.rows'>, 'projectId' | 'offset' | 'limit'>;
export const NO_FILTER: Filter = { query: '', sort: 'newest' };

type PageDialog =
  { name: 'add' | 'import' | 'export' | 'reset' } | { name: 'edit' | 'share'; memory: Memory };

interface PageState {
  projectId: string;
  tab: (typeof TABS)[number];
  filter: Filter;
  dialog?: PageDialog;
  /** How the last action went, with the changes that Undo would take back. */
  outcome?: { text: string; failed?: boolean; changes?: MemoryChange[] };
}

interface PageActions {
  set(patch: Partial<PageState>): void;
  closeDialog(): void;
  /** Says that something was done, and offers Undo for its changes. */
  report(text: string, changes?: MemoryChange[]): void;
  /** Reports `work` as `text` once it is done, or shows its failure. */
  perform(work: Promise<unknown>, text?: string): Promise<void>;
}

type Page = PageState & PageActions;

/** By project. A forget cannot be restored from the history, so its Undo outlasts a visit to the page. */
const useLastForget = create<Record<string, PageState['outcome']>>(() => ({}));

/** One store a visit, so that nothing of one project's page is left on another's. */
export function createPageStore(projectId: string): StoreApi<Page> {
  const store = createStore<Page>((set, get) => ({
    projectId,
    tab: 'Facts',
    filter: NO_FILTER,
    outcome: useLastForget.getState()[projectId],
    set,
    closeDialog: () => set({ dialog: undefined }),
    report: (text, changes) => set({ outcome: { text, changes } }),
    async perform(work, text) {
      try {
        const result = await work;
        if (text) get().report(text, Array.isArray(result) ? result : undefined);
      } catch (error) {
        set({ outcome: { text: messageOf(error), failed: true } });
      }
    },
  }));
  store.subscribe(({ outcome }) => {
    const forgot = outcome?.changes?.some(({ action }) => action === 'forgotten');
    useLastForget.setState({ [projectId]: forgot ? outcome : undefined });
  });
  return store;
}

export const PageContext = createContext<StoreApi<Page> | null>(null);

export function usePage(): Page {
  const store = useContext(PageContext);
  if (!store) throw new Error('This belongs on the Memories page.');
  return useStore(store);
}
