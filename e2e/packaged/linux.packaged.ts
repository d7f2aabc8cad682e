import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, join } from 'node:path';
import { createEmbedder, modelCacheDir } from '../../main/memory/recall/semantic/embedder.ts';
import { everythingIn } from '../../main/platform/testing/folders.ts';
import { checkout } from '../app.ts';
import { claudeCodeEvent } from '../claude-code.ts';
import { test as base, expect } from '../fixtures.ts';
import { callTool } from '../scripted-provider.ts';
import { chooseRemote, newRemote, switchSyncOn, syncNow } from '../sync.ts';
import { PackagedApp } from './packaged-app.ts';

// biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
async function installed({}, use: (app: PackagedApp) => Promise<void>) {
  const app = new PackagedApp();
  await use(app);
  await app.quit();
  app.remove();
}

const test = base.extend<{ app: PackagedApp; otherApp: PackagedApp }>({
  app: installed,
  otherApp: installed,
});

test('it holds no source or test file, and cannot be run as Node', async ({ app }) => {
  const resources = join(app.installDir, 'resources');
  // electron-builder's own reader of the archive.
  const asar = createRequire(createRequire(import.meta.url).resolve('app-builder-lib'))('@electron/asar');
  const files = [
    ...asar.listPackage(join(resources, 'app.asar')),
    ...readdirSync(resources, { recursive: true }),
  ];
  expect(files).toContain('/dist/desktop.js');
  expect(files.filter((file) => /\.(tsx?|map)$|\.(test|spec)\.|fixtures/.test(file))).toEqual([]);

  const env = { ...app.env, ELECTRON_RUN_AS_NODE: '1' };
  const asNode = spawnSync(join(app.installDir, 'tacit'), ['-p', '6 * 7'], {
    env,
    timeout: 10_000,
    encoding: 'utf8',
  });
  expect(asNode.stdout).not.toContain('42');
});

test('it remembers, searches, builds the code graph and recalls by meaning', async ({ app, provider }) => {
  app.env.XDG_CACHE_HOME = join(checkout, '.cache');
  const download = createEmbedder({ cacheDir: modelCacheDir(app.env, app.home) });
  await download.start({});
  await download.stop();

  const callers = Array.from({ length: 8 }, (_, n) => [
    `src/page${n}.ts`,
    `import { formatPrice } from './money';\nexport const label${n} = () => formatPrice(${n});\n`,
  ]);
  app.write(app.folder, {
    'src/money.ts': 'export function formatPrice(cents: number) {\n  return (cents / 100).toFixed(2);\n}\n',
    ...Object.fromEntries(callers),
  });
  await app.start();
  await app.setSwitch('Memory', true);
  await app.setSwitch('Learning', true);
  await app.say('remember that images are served from the CDN');
  await app.say('remember that session cookies expire after 12 hours');
  await app.say('remember that the brand colour is teal');

  await app.restart();
  await app.newChat();
  provider.chat.reply(callTool('search_files', { pattern: 'toFixed' }), '```ts\nconst found = true;\n```');
  await app.say('Where do we round?');
  expect(provider.chat.last().system).toContain('served from the CDN');
  expect(provider.chat.last().latest).toContain('src/money.ts');
  await expect(app.page.locator('.hljs-keyword')).toHaveText('const');

  await app.button('Learning').click();
  await expect(app.page.getByText('formatPrice').first()).toBeVisible();

  await app.request('settings.change', { patch: { semantic: true } });
  await expect
    .poll(async () => (await app.request('app.state', {})).semantic)
    .toMatchObject({ state: 'ready' });
  const { projectId } = await app.selectedChat();
  const query = {
    projectId,
    query: 'product photos load slowly',
    sort: 'newest',
    offset: 0,
    limit: 1,
  } as const;
  await expect.poll(async () => (await app.request('memory.rows', query)).rows[0]?.content).toContain('CDN');
});

test('it runs a harmless command unasked, and reads a file in a legacy encoding', async ({
  app,
  provider,
}) => {
  writeFileSync(
    join(app.folder, 'notes.txt'),
    Buffer.from('Gr\xfc\xdfe aus Z\xfcrich, f\xfcr 5 \x80\n', 'latin1'),
  );
  await app.start();

  provider.chat.reply(callTool('run_command', { command: 'ls -a | head' }), 'Listed.');
  await app.say('What is here?');
  expect(provider.chat.last().latest).toContain('notes.txt');

  provider.chat.reply(callTool('read_file', { path: 'notes.txt' }), 'Read.');
  await app.say('What does it say?');
  expect(provider.chat.last().latest).toContain('Grüße aus Zürich, für 5 €');
});

test('it syncs a fact to a second machine, and a forget back', async ({ app, otherApp: other }) => {
  const remote = newRemote(app);
  for (const machine of [app, other]) {
    machine.saveSettings({ memory: true });
    await machine.start();
    await chooseRemote(machine, remote.url);
    await switchSyncOn(machine, 'Personal memory');
    await machine.newChat();
  }
  await app.say('in all my projects, remember that I live in Zanzibar');
  await expect.poll(remote.text).toContain('Zanzibar');

  await syncNow(other);
  await other.say('forget that I live in Zanzibar');
  await expect.poll(remote.text).not.toContain('Zanzibar');
  await syncNow(app);
  expect(everythingIn(app.home)).not.toContain('Zanzibar');
});

test('it connects Claude Code through the installed command', async ({ app }) => {
  mkdirSync(app.path('bin'));
  symlinkSync(join(checkout, 'dist', 'cli.cjs'), app.path('bin', 'tacit'));
  app.env.PATH = `${app.path('bin')}${delimiter}${app.env.PATH}`;
  await app.start();
  await app.button('Claude Code…').click();
  await app.page.getByRole('dialog').getByRole('button', { name: 'Connect' }).dblclick();
  await expect(app.page.getByText('Claude Code is connected')).toBeVisible();

  claudeCodeEvent(app, 'UserPromptSubmit', { prompt: 'remember that the brand colour is teal' });
  expect(await app.factsText()).toContain('teal');
});
