import { join } from 'node:path';
import { app, BrowserWindow, dialog, type OpenDialogOptions, shell } from 'electron';
import { TacitError } from '../../shared/errors.ts';

export async function pickPath(options: OpenDialogOptions): Promise<string | undefined> {
  const [window] = BrowserWindow.getAllWindows();
  const { filePaths } = await (window
    ? dialog.showOpenDialog(window, options)
    : dialog.showOpenDialog(options));
  return filePaths[0];
}

export function pickFolder(title: string): Promise<string | undefined> {
  return pickPath({ title, properties: ['openDirectory', 'createDirectory'] });
}

export async function pickSaveFile(name: string, extension: string): Promise<string | undefined> {
  const stem = name.replace(/[^\p{L}\p{N}]+/gu, '-').replace(/^-|-$/g, '') || 'tacit';
  const options = { defaultPath: join(app.getPath('home'), `${stem}.${extension}`) };
  const [window] = BrowserWindow.getAllWindows();
  const { filePath } = await (window
    ? dialog.showSaveDialog(window, options)
    : dialog.showSaveDialog(options));
  return filePath || undefined;
}

/** Opens a file or a directory in the program that the system has for it. */
export async function openOutside(path: string): Promise<void> {
  const failure = await shell.openPath(path);
  if (failure) throw new TacitError('not-found', `Could not open ${path}: ${failure}`);
}
