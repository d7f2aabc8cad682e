import type { MenuCommand } from '../../shared/app-state.ts';
import type { AppEvent } from '../../shared/ipc.ts';
import { attempt, receiveState, useAppStore } from '../app/app-store.ts';
import { focusComposer, showPage, showSettings, startChat, useNavigation } from '../app/navigation.ts';
import { request } from '../app/request.ts';
import { receiveItem } from '../chat/transcript-store.ts';

function runCommand(command: MenuCommand): void {
  const selected = useAppStore.getState().state?.selected;
  const commands: Record<MenuCommand, () => unknown> = {
    'new-chat': () => attempt(startChat(selected?.projectId)),
    'search-chats': () => useNavigation.setState({ searching: true }),
    'export-chat': () => selected && attempt(request('chat.export', { chatId: selected.chatId })),
    'focus-composer': focusComposer,
    stop: () => selected && attempt(request('chat.stop', { chatId: selected.chatId })),
    'show-memories': () => showPage('memories'),
    'show-learning': () => showPage('learning'),
    'show-usage': () => showPage('usage'),
    'show-settings': () => showSettings(),
  };
  commands[command]();
}

/** Hands each event from the main process to the store that it concerns. */
export function handleEvent(event: AppEvent): void {
  switch (event.type) {
    case 'state':
      receiveState(event.state);
      break;
    case 'item':
      receiveItem(event);
      break;
    case 'memory-changed':
      useAppStore.setState((store) => ({ memoryRevision: store.memoryRevision + 1 }));
      break;
    case 'learning-changed':
      useAppStore.setState((store) => ({ learningRevision: store.learningRevision + 1 }));
      break;
    case 'usage-changed':
      useAppStore.setState((store) => ({ usageRevision: store.usageRevision + 1 }));
      break;
    case 'menu':
      runCommand(event.command);
      break;
  }
}
