import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { everythingIn, git } from '../main/platform/testing/folders.ts';
import { expect, test } from './fixtures.ts';
import { inspect } from './inspect.ts';
import { chooseRemote, newRemote, switchSyncOn, syncNow, takeOffer } from './sync.ts';

test('memory reaches a second machine, where a conflict is settled and a forget sticks', async ({
  app,
  otherApp: other,
}) => {
  test.slow();
  git(app.folder, 'init', '-q');
  git(app.folder, 'commit', '-q', '--allow-empty', '-m', 'Start');
  git(other.folder, 'clone', '-q', app.folder, '.');
  const remote = newRemote(app);
  app.saveSettings({ memory: true });
  await app.start();
  await app.say('remember that the vault is in Zanzibar');
  await app.say('remember that releases go out on Monday');

  await test.step('nothing is uploaded until a project is picked', async () => {
    await app.openSettings('Connections');
    await app.button('Set up sync…').click();
    await app.page.getByLabel('Git remote').fill(app.path('no-such.git'));
    await app.button('Use this remote').click();
    await expect(app.page.getByRole('alert')).toContainText('There is no repository at that address');
    await inspect(app, 'sync-remote', 'Git remote');
    await app.button('Cancel').click();
    await chooseRemote(app, remote.url);
    await expect(app.page.getByText('Switch on what should travel')).toBeVisible();
    expect(remote.text()).toBe('');
    await switchSyncOn(app, 'shop');
    expect(remote.text()).toContain('Zanzibar');
  });

  await test.step('the clone is offered its memory', async () => {
    other.saveSettings({ memory: true });
    await other.start();
    await other.button('Sync…').click();
    await expect(other.button('Set up sync…')).toBeVisible();
    await chooseRemote(other, remote.url);
    await inspect(other, 'sync-offer', 'Your remote has 2 memories of this project.');
    await other.button('Sync it…').click();
    await inspect(other, 'sync-turn-on', other.page.getByLabel('The same project on the remote'));
    await other.button('Cancel').click();
    await takeOffer(other);
    await other.button('Memories').click();
    await expect(other.page.getByRole('option', { name: 'Zanzibar' })).toBeVisible();
    await expect(other.button(/^Synced /)).toBeVisible();
  });

  await test.step('two edits wait in Review, also after a crash', async () => {
    await other.crash();
    await other.editFact('Monday', 'Friday');
    await app.editFact('Monday', 'Tuesday');
    await expect.poll(remote.text).toContain('Tuesday');
    await other.start();
    await other.button('Memories').click();
    await other.page.getByRole('tab', { name: /^Review/ }).click();
    const conflicts = other.page.getByRole('tabpanel', { name: 'Review' });
    await expect(conflicts).toContainText(/(?=.*Tuesday)(?=.*Friday)/);
    await inspect(other, 'sync-conflict', conflicts);
    await conflicts
      .locator('.review-side', { hasText: 'Tuesday' })
      .getByRole('button', { name: 'Forget' })
      .click();
    await expect.poll(remote.text).not.toContain('Tuesday');
    await syncNow(app);
    expect(await app.factsText()).toContain('Friday');
    expect(everythingIn(app.home)).not.toContain('Tuesday');
  });

  await test.step('a deleted directory asks first', async () => {
    rmSync((await app.location()).memoryDir, { recursive: true });
    await syncNow(app);
    await inspect(app, 'sync-missing', 'lost 2 entries at once');
    await app.button('Bring them back').dblclick();
    await expect.poll(() => app.factsText()).toContain('Zanzibar');
    await expect(app.button('Bring them back')).toBeHidden();
  });

  await test.step('a reset asks which machines it means', async () => {
    const reset = async (machine: typeof app, reach: string) => {
      await machine.button('Memories').click();
      await machine.button('More').click();
      await machine.page.getByRole('menuitem', { name: 'Reset this project…' }).click();
      await machine.page.getByLabel('On which machines?').selectOption(reach);
      await inspect(machine, `sync-reset-${reach}`, machine.page.getByRole('dialog'));
      await machine.button('Reset').click();
      await expect.poll(() => machine.factsText()).toBe('');
    };
    await reset(app, 'here');
    await syncNow(other);
    expect(await other.factsText()).toContain('Zanzibar');
    await app.openSettings('Connections');
    await switchSyncOn(app, 'shop');
    expect(await app.factsText()).toContain('Zanzibar');

    await reset(other, 'everywhere');
    await expect.poll(remote.text).not.toContain('Zanzibar');
    await syncNow(app);
    expect(await app.factsText()).toBe('');
  });
});

test('a remote that never answers holds up neither a chat nor turning sync off', async ({
  app,
  provider,
}) => {
  const remote = newRemote(app);
  app.saveSettings({ memory: true });
  await app.start();
  await chooseRemote(app, remote.url);
  await switchSyncOn(app, 'shop');

  const silent = createServer((socket) => socket.on('error', () => {}).resume()).listen(0, '127.0.0.1');
  await once(silent, 'listening');
  const address = `git://127.0.0.1:${(silent.address() as { port: number }).port}/memory`;
  app.write(app.home, { '.gitconfig': `[url "${address}"]\n\tinsteadOf = ${JSON.stringify(remote.url)}\n` });
  const asked = once(silent, 'connection');
  await app.button('Sync now').click();
  const [socket] = await asked;
  await expect(app.page.getByRole('img', { name: 'Syncing' })).toBeVisible();

  await app.newChat();
  await app.say('remember that CI runs nightly');
  await app.say('When does CI run?');
  expect(provider.chat.last().text).toContain('nightly');
  await app.openSettings('Connections');
  const ended = once(socket, 'close');
  await app.page.getByRole('switch', { name: 'shop' }).click();
  await ended;
  await expect(app.page.getByRole('switch', { name: 'shop' })).not.toBeChecked();

  silent.close();
  await app.page.getByRole('switch', { name: 'Personal memory' }).click();
  await app.button('Sync').click();
  await expect(app.page.getByRole('alert')).toContainText('you may be offline');
  await app.button('Memories').click();
  await expect(app.button('Sync needs a look')).toBeVisible();
});

test('a project that does not sync is not shown as synced along with personal memory', async ({ app }) => {
  await app.start();
  await chooseRemote(app, newRemote(app).url);
  await expect(app.page.getByText('Nothing syncs while Memory is off')).toBeHidden();
  await switchSyncOn(app, 'Personal memory');
  await app.button('Memories').click();
  await expect(app.button(/^Only personal memory synced/)).toBeVisible();
});
