import { test as base, expect } from 'playwright/test';
import { App } from './app.ts';
import { type Provider, startProvider } from './scripted-provider.ts';

export { expect };

// biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
async function ownMachine({}, use: (app: App) => Promise<void>) {
  const app = new App();
  await use(app);
  await app.quit();
  // After a crash, Chromium's other processes write their last files a moment later.
  await expect(() => app.remove()).toPass({ timeout: 30_000 });
  expect(app.errors).toEqual([]);
}

/** `app`, and `otherApp` on a second machine, are not started yet. A test that names `provider` has it connected through the environment. */
export const test = base.extend<{ app: App; otherApp: App; provider: Provider }>({
  app: ownMachine,
  otherApp: ownMachine,
  provider: async ({ app }, use) => {
    const provider = await startProvider();
    Object.assign(app.env, provider.env);
    await use(provider);
    await provider.close();
  },
});
