import { app, BrowserWindow, dialog } from 'electron';
import { messageOf } from '../shared/errors.ts';
import { folderArgument } from './desktop/arguments.ts';
import { catchUpHandlers } from './desktop/catch-up.ts';
import { createDesktop, openFolder, startBackgroundWork } from './desktop/desktop.ts';
import { appHandlers } from './desktop/handlers/app.ts';
import { chatHandlers } from './desktop/handlers/chats.ts';
import { learningHandlers } from './desktop/handlers/learning.ts';
import { mcpHandlers } from './desktop/handlers/mcp.ts';
import { memoryHandlers } from './desktop/handlers/memory.ts';
import { askForFolder, projectHandlers } from './desktop/handlers/projects.ts';
import { settingsHandlers } from './desktop/handlers/settings.ts';
import { serveRequests } from './desktop/ipc.ts';
import { installMenu } from './desktop/menu.ts';
import { connectNotifications } from './desktop/notifications.ts';
import { agentHandlers, serveOtherAgents } from './desktop/other-agents.ts';
import { confinePages, declarePageScheme, servePage } from './desktop/page.ts';
import { holdQuit } from './desktop/quitting.ts';
import { openWindow } from './desktop/window.ts';

async function start(folder: string | undefined): Promise<void> {
  const desktop = createDesktop(app.getPath('userData'), process.env);
  const { outbox } = desktop;
  const showWindow = (): BrowserWindow => {
    const window = BrowserWindow.getAllWindows()[0] ?? openWindow(desktop);
    if (window.isMinimized()) window.restore();
    window.focus();
    return window;
  };

  // Electron's own answer is a dialog with a stack trace, which holds up every chat until it is closed.
  process.on('uncaughtException', outbox.alertError);
  process.on('unhandledRejection', outbox.alertError);
  confinePages();
  servePage((chatId, id) => desktop.workspace.chat(chatId).images.read(id));
  holdQuit(desktop);
  serveOtherAgents(desktop);
  connectNotifications(desktop, showWindow);
  installMenu({
    command: (command) => showWindow() && outbox.send({ type: 'menu', command }),
    openFolder: () => showWindow() && askForFolder(desktop).catch(outbox.alertError),
  });
  // Its memory is opened with that of the other projects, once the page has loaded.
  const opened = Promise.resolve(folder && desktop.workspace.open(folder)).then(() => {}, outbox.alertError);
  const handlers = {
    ...appHandlers(desktop),
    ...settingsHandlers(desktop),
    ...mcpHandlers(desktop),
    ...agentHandlers(desktop),
    ...catchUpHandlers(desktop),
    ...desktop.sync.handlers(),
    ...projectHandlers(desktop),
    ...chatHandlers(desktop),
    ...memoryHandlers(desktop),
    ...learningHandlers(desktop),
  };
  serveRequests(handlers, { ready: opened, beforeReply: () => outbox.flushState() });

  app.on('activate', showWindow);
  app.on('second-instance', (_event, _argv, _cwd, other) => {
    const path = (other as { folder?: string }).folder;
    showWindow();
    if (path) openFolder(desktop, path).catch(outbox.alertError);
  });
  showWindow().webContents.once('did-finish-load', () => {
    opened.then(() => startBackgroundWork(desktop)).catch(outbox.alertError);
  });
}

const folder = folderArgument(process.argv, process.cwd(), app.isPackaged);

// Two instances would share their files, so a second one hands over its folder and leaves.
if (app.requestSingleInstanceLock({ folder })) {
  declarePageScheme();
  app.on('window-all-closed', () => process.platform === 'darwin' || app.quit());
  app
    .whenReady()
    .then(() => start(folder))
    .catch((error: unknown) => {
      dialog.showErrorBox('Tacit could not start', messageOf(error));
      app.exit(1);
    });
} else {
  app.quit();
}
