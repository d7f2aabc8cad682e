import { BrowserWindow, nativeTheme, type Rectangle, screen } from 'electron';
import * as z from 'zod';
import { EVENT_CHANNEL } from '../../shared/channels.ts';
import { distPath } from '../platform/dist-path.ts';
import { showEditMenu } from './menu.ts';
import { PAGE_URL } from './page.ts';
import type { Services } from './workspace/types.ts';

const DEFAULT_SIZE = { width: 1180, height: 780 };
const RELOAD_AFTER_MS = 300;

const placeSchema = z.object({
  x: z.int(),
  y: z.int(),
  width: z.int(),
  height: z.int(),
  maximized: z.boolean(),
});

/** A place on a display that has been unplugged would leave the window out of sight. */
function onScreen({ x, y, width, height }: Rectangle): Partial<Rectangle> {
  const area = screen.getDisplayMatching({ x, y, width, height }).workArea;
  const visible =
    x < area.x + area.width && x + width > area.x && y < area.y + area.height && y + height > area.y;
  return visible ? { x, y, width, height } : { width, height };
}

export function openWindow({ layout, outbox }: Services): BrowserWindow {
  const place = placeSchema.safeParse(layout.get('window')).data;
  const window = new BrowserWindow({
    ...(place ? onScreen(place) : DEFAULT_SIZE),
    minWidth: 720,
    minHeight: 480,
    title: 'Tacit',
    icon: process.platform === 'linux' ? distPath('icon.png') : undefined,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#17191c' : '#ffffff',
    webPreferences: {
      preload: distPath('preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      spellcheck: false,
    },
  });
  if (place?.maximized) window.maximize();

  const { webContents } = window;
  outbox.send = (event) => {
    if (!webContents.isDestroyed() && !webContents.isCrashed()) webContents.send(EVENT_CHANNEL, event);
  };
  // Chats live in this process, so a new page picks up where the old one was.
  webContents.on('render-process-gone', (_, { reason }) => {
    if (reason === 'clean-exit') return;
    outbox.alert('The window crashed and was reloaded. Your chats, drafts and memories are safe.');
    setTimeout(() => window.isDestroyed() || webContents.reload(), RELOAD_AFTER_MS);
  });
  webContents.on('context-menu', (_, target) => showEditMenu(window, target));
  window.on('close', () => {
    try {
      layout.set('window', { ...window.getNormalBounds(), maximized: window.isMaximized() });
    } catch (error) {
      outbox.alertError(error);
    }
  });

  window.loadURL(PAGE_URL).catch(outbox.alertError);
  return window;
}
