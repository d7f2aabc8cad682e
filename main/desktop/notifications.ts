import { app, Notification } from 'electron';
import type { Desktop } from './desktop.ts';

/** Windows shows a notification only under the id that the installer gave the app's shortcut. */
const APP_ID = 'app.tacit.desktop';

/** Tells the workspace whether the window has the focus, and shows its notices as the system's notifications. */
export function connectNotifications(
  { attention, workspace, outbox }: Desktop,
  showWindow: () => void,
): void {
  if (process.platform === 'win32') app.setAppUserModelId(APP_ID);
  app.on('browser-window-created', (_, window) => {
    const away = (): void => attention.viewChanged({ focused: false });
    const back = (): void => {
      attention.viewChanged({ focused: true });
      // The branch may have been switched in a terminal.
      outbox.stateChanged();
    };
    window.on('blur', away).on('minimize', away).on('closed', away).on('focus', back).on('restore', back);
  });

  attention.notify = ({ chatId, title, body }) => {
    const notification = new Notification({ title, body });
    notification.on('click', () => {
      workspace.select(workspace.chat(chatId));
      showWindow();
      outbox.flushState();
      outbox.send({ type: 'menu', command: 'focus-composer' });
    });
    notification.show();
    return () => notification.close();
  };
}
