// The steps of setting up sync in the window.
import { expect } from 'playwright/test';
import { git } from '../main/platform/testing/folders.ts';
import type { App } from './app.ts';

export function newRemote(app: App) {
  const url = app.path('memory.git');
  git(app.dir, 'init', '-q', '--bare', url);
  /** All that its branches reach. */
  return { url, text: () => git(url, 'log', '--all', '-p') };
}

export async function chooseRemote(app: App, url: string) {
  await app.openSettings('Connections');
  await app.button('Set up sync…').click();
  await app.page.getByLabel('Git remote').fill(url);
  await app.button('Use this remote').dblclick();
  await expect(app.button('Sync now')).toBeVisible();
}

async function confirm(app: App) {
  await expect(app.page.getByRole('dialog')).toContainText('keep the repository private');
  await app.button('Sync').dblclick();
  await expect(app.page.getByText(/^Last synced/)).toBeVisible();
}

export async function switchSyncOn(app: App, name: string) {
  await app.page.getByRole('switch', { name }).click();
  await confirm(app);
}

export async function takeOffer(app: App) {
  await app.button('Sync it…').click();
  await confirm(app);
}

export async function syncNow(app: App) {
  await app.request('sync.now', {});
  expect((await app.request('app.state', {})).sync.failure).toBeUndefined();
}
