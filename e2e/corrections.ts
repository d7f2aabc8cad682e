import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'playwright/test';
import type { App } from './app.ts';
import { callTool, type Provider } from './scripted-provider.ts';

/** The agent writes a file that uses `logging`, and the user swaps that for `log.audit` by hand. */
export async function writeAndCorrect(app: App, provider: Provider, path: string) {
  const content = `def ${path.replace('.py', '')}(order):\n    logging("started", order.id)\n    return order.total\n`;
  provider.chat.reply(callTool('write_file', { path, content }), `Wrote ${path}.`);
  await app.send(`Write ${path}`);
  await app.button('Allow').click();
  await expect(app.page.getByText(`Wrote ${path}.`)).toBeVisible();
  await app.idle();
  const file = join(app.folder, path);
  writeFileSync(file, readFileSync(file, 'utf8').replace('logging', 'log.audit'));
}

export async function letAgentRead(app: App, provider: Provider, path: string) {
  provider.chat.reply(callTool('read_file', { path }), 'Read it.');
  await app.say(`Look at ${path}`);
}
