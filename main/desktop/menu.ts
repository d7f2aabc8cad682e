import { type BrowserWindow, type ContextMenuParams, Menu, type MenuItemConstructorOptions } from 'electron';
import type { MenuCommand } from '../../shared/app-state.ts';

const separator = { type: 'separator' } as const;

export function installMenu(actions: { command(command: MenuCommand): void; openFolder(): void }): void {
  const item = (label: string, accelerator: string, command: MenuCommand): MenuItemConstructorOptions => ({
    id: command,
    label,
    accelerator,
    click: () => actions.command(command),
  });
  const isMac = process.platform === 'darwin';

  const template: MenuItemConstructorOptions[] = [
    ...(isMac ? [{ role: 'appMenu' } as const] : []),
    {
      label: '&File',
      submenu: [
        item('New Chat', 'CmdOrCtrl+N', 'new-chat'),
        { id: 'open-folder', label: 'Open Folder…', accelerator: 'CmdOrCtrl+O', click: actions.openFolder },
        item('Export Chat…', 'CmdOrCtrl+Shift+E', 'export-chat'),
        separator,
        item('Settings', 'CmdOrCtrl+,', 'show-settings'),
        separator,
        { role: isMac ? 'close' : 'quit' },
      ],
    },
    { role: 'editMenu' },
    {
      label: '&Chat',
      submenu: [
        item('Write a Message', 'CmdOrCtrl+L', 'focus-composer'),
        item('Stop', 'CmdOrCtrl+.', 'stop'),
        item('Search Chats…', 'CmdOrCtrl+K', 'search-chats'),
      ],
    },
    {
      label: '&View',
      submenu: [
        item('Memories', 'CmdOrCtrl+1', 'show-memories'),
        item('Learning', 'CmdOrCtrl+2', 'show-learning'),
        item('Usage Stats', 'CmdOrCtrl+3', 'show-usage'),
        separator,
        { role: 'resetZoom' },
        { role: 'zoomIn' },
        { role: 'zoomOut' },
        { role: 'togglefullscreen' },
        separator,
        { role: 'toggleDevTools' },
      ],
    },
    { role: 'windowMenu' },
  ];
  Menu.setApplicationMenu(Menu.buildFromTemplate(template));
}

export function showEditMenu(window: BrowserWindow, { isEditable, selectionText }: ContextMenuParams): void {
  const roles = isEditable ? (['cut', 'copy', 'paste', 'selectAll'] as const) : (['copy'] as const);
  if (isEditable || selectionText) Menu.buildFromTemplate(roles.map((role) => ({ role }))).popup({ window });
}
