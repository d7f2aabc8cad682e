import { create } from 'zustand';
import type { AppState, ProjectInfo } from '../../shared/app-state.ts';
import type { ChatInfo } from '../../shared/chat-info.ts';
import { messageOf } from '../../shared/errors.ts';
import type { Payload } from '../../shared/ipc.ts';
import { keepUnchanged } from './keep-unchanged.ts';
import { request } from './request.ts';

interface AppStore {
  state?: AppState;
  /** The failure of something that has no place of its own on screen, such as a menu command. */
  failure?: string;
  /** Counters that rise when the files change. One for all projects, since personal memory is shared. */
  memoryRevision: number;
  learningRevision: number;
  usageRevision: number;
}

export const useAppStore = create<AppStore>(() => ({
  memoryRevision: 0,
  learningRevision: 0,
  usageRevision: 0,
}));

/** For components below the shell, which renders none before the state has arrived. */
export function useApp<T>(select: (state: AppState) => T): T {
  return useAppStore(({ state }) => {
    if (!state) throw new Error('The state has not arrived yet.');
    return select(state);
  });
}

export function selectedProject(state: AppState): ProjectInfo | undefined {
  return state.projects.find((project) => project.id === state.selected?.projectId);
}

export function selectedChat(state: AppState): ChatInfo | undefined {
  return selectedProject(state)?.chats.find((chat) => chat.id === state.selected?.chatId);
}

export function useMemoryRevision(): number {
  return useAppStore((store) => store.memoryRevision);
}

export function receiveState(state: AppState): void {
  useAppStore.setState((store) => ({ state: keepUnchanged(store.state, state) }));
}

/** Lets work run on, and shows its failure at the top of the window. */
export function attempt(work: Promise<unknown>): Promise<void> {
  return work.then(
    () => undefined,
    (error) => useAppStore.setState({ failure: messageOf(error) }),
  );
}

export function loadAppState(): Promise<void> {
  return attempt(request('app.state', {}).then(receiveState));
}

export type SettingsPatch = Payload<'settings.change'>['patch'];

/** Shows the change at once, and takes it back if it cannot be saved. */
export async function changeSettings(patch: SettingsPatch): Promise<void> {
  const { state } = useAppStore.getState();
  if (state) receiveState({ ...state, settings: { ...state.settings, ...patch } });
  try {
    await request('settings.change', { patch });
  } catch (error) {
    await loadAppState();
    throw error;
  }
}
