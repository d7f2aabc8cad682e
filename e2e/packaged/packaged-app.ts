import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { chromium, expect } from 'playwright/test';
import { App, checkout, sandboxFlags } from '../app.ts';

/** The fused build, copied out of the checkout. Its fuses shut out Playwright's launcher, so only the page is driven. */
export class PackagedApp extends App {
  readonly installDir = this.path('install');
  #child?: ChildProcess;

  constructor() {
    super();
    cpSync(join(checkout, 'release', 'linux-unpacked'), this.installDir, { recursive: true });
  }

  override async start() {
    const args = [
      ...sandboxFlags,
      '--remote-debugging-port=0',
      `--user-data-dir=${this.dataDir}`,
      this.folder,
    ];
    this.#child = spawn(join(this.installDir, 'tacit'), args, { cwd: this.dir, env: this.env });
    let log = '';
    this.#child.stderr?.on('data', (chunk) => {
      log += chunk;
    });
    await expect.poll(() => log).toMatch(/ws:\S+\n/);
    const [context] = (await chromium.connectOverCDP(log.match(/ws:\S+/)?.[0] ?? '')).contexts();
    this.page = context.pages()[0] ?? (await context.waitForEvent('page'));
    await expect(this.composer).toBeVisible();
    return this.page;
  }

  override async quit() {
    if (this.#child?.kill()) await once(this.#child, 'exit');
    this.#child = undefined;
  }
}
