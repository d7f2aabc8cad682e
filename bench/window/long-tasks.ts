import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Locator, Page } from 'playwright/test';
import { App } from '../../e2e/app.ts';
import { startProvider } from '../../e2e/scripted-provider.ts';
import { SavedChat } from '../../main/chat/saved/saved-chat.ts';
import { SavedProject } from '../../main/chat/saved/saved-project.ts';
import { inventFacts, writeStore } from '../speed/corpus.ts';

const SENTENCE = 'which branch do we deploy from, and who reviews the payment changes?';
const REPLY = `The **total** is summed in \`cart.ts\`:\n\n\`\`\`ts\n${'const total = prices.reduce((sum, price) => sum + price, 0);\n'.repeat(6)}\`\`\`\n\n- It rounds half up.\n- It ignores gift cards.\n\n`;

/** The renderer's tasks over 50 ms while someone types and scrolls. Chromium reports no shorter ones. */
async function longTasks(page: Page, box: Locator, list: Locator, direction: 1 | -1): Promise<number[]> {
  const seen = await page.evaluateHandle<number[]>(`(() => {
    const durations = [];
    new PerformanceObserver((list) => durations.push(...list.getEntries().map((task) => task.duration)))
      .observe({ type: 'longtask' });
    return durations;
  })()`);
  await list.hover();
  for (let turn = 0; turn < 80; turn++) {
    await page.mouse.wheel(0, direction * 400);
    await setTimeout(30);
  }
  await box.pressSequentially(SENTENCE, { delay: 60 });
  await setTimeout(300);
  return seen.jsonValue();
}

export async function withManyMemories(count: number): Promise<number[]> {
  const app = new App();
  app.saveSettings({ memory: true });
  writeStore((await app.location()).memoryDir, inventFacts(count, 1));
  const page = await app.start();
  await app.button('Memories').click();
  const list = page.getByRole('listbox');
  await list.getByRole('option').first().waitFor();
  const tasks = await longTasks(page, page.getByRole('searchbox', { name: 'Search memories' }), list, 1);
  await app.quit();
  app.remove();
  return tasks;
}

export async function withLongChat(messages: number): Promise<number[]> {
  const app = new App();
  const provider = await startProvider();
  Object.assign(app.env, provider.env, { TACIT_CONTEXT_WINDOW: '1000000' });
  const { dir } = SavedProject.create(join(app.dataDir, 'projects'), app.folder);
  const saved = SavedChat.create(dir, 'ask', new Date(), console.error);
  const at = new Date().toISOString();
  for (let n = 0; n < messages / 2; n++) {
    saved.append({ kind: 'user', id: `user-${n}`, at, text: `${n}: ${SENTENCE}` });
    saved.append({
      kind: 'assistant',
      id: `reply-${n}`,
      at,
      text: `${n}: ${REPLY}`,
      reasoning: '',
      status: 'done',
    });
  }

  const page = await app.start();
  provider.chat.reply({ text: REPLY.repeat(40), paceMs: 100 });
  await app.send('Go on');
  await page.locator('[aria-busy=true]').first().waitFor();
  const tasks = await longTasks(page, app.composer, page.getByRole('region', { name: 'Conversation' }), -1);
  if ((await app.selectedChat()).activity !== 'running')
    throw new Error('The reply ended before the measurement did.');
  await app.quit();
  await provider.close();
  app.remove();
  return tasks;
}
