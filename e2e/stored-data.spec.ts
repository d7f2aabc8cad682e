// The fixture was written by the first release. It is never regenerated: every later one must open it whole.
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { commitAll, git } from '../main/platform/testing/folders.ts';
import { checkout } from './app.ts';
import { expect, test } from './fixtures.ts';

test('a user data directory of format 1 opens whole', async ({ app, provider }) => {
  cpSync(join(checkout, 'main/desktop/fixtures/format-1'), app.dataDir, { recursive: true });
  const [projectId] = readdirSync(join(app.dataDir, 'projects'));
  function pointAt(file: string, from: string, to: string) {
    const path = join(app.dataDir, file);
    writeFileSync(path, readFileSync(path, 'utf8').replaceAll(from, JSON.stringify(to).slice(1, -1)));
  }
  pointAt(`projects/${projectId}/project.json`, '/home/dev/shop', app.folder);
  commitAll(app.folder);
  pointAt(`projects/${projectId}/project.json`, '0'.repeat(40), git(app.folder, 'rev-parse', 'HEAD').trim());
  for (const file of ['settings.json', 'keys.json'])
    pointAt(file, 'http://127.0.0.1:8080', new URL(provider.baseUrl).origin);
  const page = await app.start({ folder: null });

  await expect(app.composer).toHaveValue('A draft that was never sent');
  expect(await app.request('app.state', {})).toMatchObject({
    alerts: [],
    settings: { memory: true, learning: true, theme: 'dark', instructions: 'Answer briefly.' },
    model: { name: 'scripted', window: 16_000, fromEnvironment: false },
    projects: [{ chats: [{ title: 'The cart total', memory: 'paused', mode: 'accept-edits' }] }],
  });
  expect(await app.request('project.allowed', { projectId })).toMatchObject([
    { text: expect.stringContaining('git status') },
  ]);
  expect(await app.request('usage.rows', {})).toMatchObject([
    { project: 'shop', purpose: 'chat', requests: 4, input: 400 },
    { project: 'shop', purpose: 'memory', requests: 1, input: 100 },
  ]);

  const items = await app.items();
  expect(items).toHaveLength(27);
  const kinds = items.map((item) => (item.kind === 'receipt' ? item.receipt.type : item.kind));
  expect([...new Set(kinds)].sort().join(' ')).toBe(
    'assistant changes extraction forget-everything forget-which learn list memory-off no-model notice summary tool user',
  );
  await expect(page.getByText('The total adds now.')).toBeAttached();
  await expect(page.getByText('This part of the chat')).toHaveCount(0);

  await app.button('Retry').click();
  await expect(page.getByText('OK.')).toBeVisible();
  const { headers, text } = provider.chat.last();
  expect(headers.authorization).toBe('Bearer not-a-real-key');
  expect(text).toMatch(/The work so far, in short\..*And the tax\?/s);
});
