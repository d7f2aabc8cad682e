// Checks a screen light and dark, small and large. Set TACIT_SCREENSHOTS to a directory to keep pictures of it.
import { join } from 'node:path';
import axe from 'axe-core';
import { expect, type Locator } from 'playwright/test';
import type { App } from './app.ts';

const LOOKS = [
  { colorScheme: 'dark', width: 720, height: 480 },
  { colorScheme: 'light', width: 1180, height: 760 },
] as const;

const SIDEBAR_BUTTONS = ['New chat', 'Memories', 'Learning', 'Usage Stats', 'Settings'];

export async function inspect(app: App, name: string, sign: Locator | string) {
  const { page } = app;
  await expect(typeof sign === 'string' ? page.getByText(sign).last() : sign).toBeVisible();
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);

  for (const { colorScheme, ...size } of LOOKS) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(size);
    const faults = await page.evaluate(async () => {
      const { violations } = await (window as unknown as { axe: typeof axe }).axe.run({
        resultTypes: ['violations'],
        preload: false,
      });
      const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
      const tooWide = [...document.querySelectorAll('main, .page-body, .transcript, dialog')].filter(
        (element) => element.scrollWidth > element.clientWidth,
      );
      return [
        ...serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
        ...tooWide.map((element) => `too wide: ${element.className || element.tagName}`),
      ];
    });
    expect.soft(faults, `${name}, ${colorScheme}`).toEqual([]);
    const dir = process.env.TACIT_SCREENSHOTS;
    if (dir) await page.screenshot({ path: join(dir, `${name}-${colorScheme}.png`) });
  }
  for (const name of SIDEBAR_BUTTONS) await expect(page.getByRole('button', { name })).toHaveCount(1);
}
