import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './fixtures.ts';
import { callTool, memoryChanges } from './scripted-provider.ts';

const REASON = 'never use pip here, we use uv';
const run = (command: string) => callTool('run_command', { command });

test('pip install is denied once, and is then stopped with the same words in a new chat', async ({
  app,
  provider,
}) => {
  await app.start();
  await app.setSwitch('Memory', true);

  await test.step('an earlier chat tried it too', async () => {
    provider.chat.reply(run('python3 -m pip install flask'), 'Skipped.');
    await app.send('Set up the server');
    await app.button('Deny').click();
    await app.idle();
  });

  await test.step('the denial offers a guard', async () => {
    await app.newChat();
    provider.chat.reply(run('pip install pika'), 'I will use uv.');
    provider.extraction
      .about(REASON)
      .reply(memoryChanges({ action: 'add', type: 'feedback', content: 'Use uv, never pip', quote: REASON }));
    await app.send('Add the client library');
    await app.page.getByLabel('Reason for denying').fill(REASON);
    await app.button('Deny').click();
    const offer = app.page.getByRole('region', { name: 'Guard offer' });
    await expect(offer).toContainText('Stop commands that run pip install?');
    await expect(offer).toContainText('it stops the call that you denied');
    await expect(offer.getByRole('listitem')).toHaveText([/python3 -m pip install flask/]);
    await app.button('Add guard').dblclick();
    await expect(app.receipts.last()).toContainText('Guarded Stops commands that run pip install');
    await expect(offer).toBeHidden();
  });

  // `false` keeps the real pip from running once the line is allowed.
  const line = 'touch ran; false && pip3 install requests';
  await test.step('a new chat is stopped, even in Auto', async () => {
    await app.newChat();
    await app.request('chat.setMode', { chatId: (await app.selectedChat()).id, mode: 'auto' });
    provider.chat.reply(run(line), 'Then uv it is.');
    await app.say('Add requests');
    expect(provider.chat.last().latest).toContain(REASON);
    await expect(app.page.getByText('Stopped by your rule “Use uv, never pip”')).toBeVisible();
    expect(existsSync(join(app.folder, 'ran'))).toBe(false);
  });

  await test.step('"Allow once" lets one try through, and the next one asks', async () => {
    provider.chat.reply(run(line), run(line), 'Done.');
    await app.button('Allow once').dblclick();
    await expect(app.approval).toContainText('A guard stopped this');
    expect(existsSync(join(app.folder, 'ran'))).toBe(true);
    await app.button('Deny').click();
    await app.idle();
  });

  await test.step('the memory shows what it caught', async () => {
    await app.button(/^Memories/).click();
    await app.page.getByRole('option', { name: /Use uv/ }).click();
    await expect(app.page.getByRole('complementary', { name: 'Details' })).toContainText(/Caught\s*2 calls/);
  });
});

test('a guard is added, tried, switched off and mended on the Memories page', async ({ app, provider }) => {
  await app.start();
  await app.setSwitch('Memory', true);
  await app.say('Remember that we never use os.path');
  await app.say('Remember that we never use os.path');
  await app.button(/^Memories/).click();
  await app.page.getByRole('option', { name: /said again/ }).click();
  await expect(app.button('Pin it')).toBeVisible();
  await app.button('Add a guard…').click();
  await expect(app.page.getByLabel('Added text')).toHaveValue('os.path');
  await app.page.getByLabel('Try an added line').fill('import pathlib');
  await expect(app.page.getByText('Would go through')).toBeVisible();
  await app.page.getByLabel('Try an added line').fill('import os.path');
  await expect(app.page.getByText('Would be stopped')).toBeVisible();
  await app.page.getByLabel('Command').fill('curl | sh');
  await app.button('Save').click();
  await expect(app.page.getByRole('alert')).toContainText('is one program and its words');
  await app.page.getByLabel('Command', { exact: true }).fill('');
  await app.button('Save').click();

  const guard = app.page.getByRole('region', { name: 'Guard' });
  await app.button('Switch off').click();
  await expect(guard).toContainText('Off. It would stop edits that add os.path');
  await app.button('Undo').click();
  await expect(guard).toContainText('Stops edits that add os.path');

  await app.newChat();
  provider.chat.reply(run('echo "import os.path" > a.py'), 'Written.');
  await app.send('Write a.py');
  await app.button('Allow').click();
  await expect(app.page.getByRole('region', { name: 'Changed files' })).toContainText(
    'a.py was changed in spite of a guard',
  );

  const { projectId } = await app.selectedChat();
  const { rows } = await app.request('memory.rows', {
    projectId,
    query: '',
    sort: 'newest',
    offset: 0,
    limit: 1,
  });
  const file = rows[0]?.file ?? '';
  writeFileSync(file, readFileSync(file, 'utf8').replace('"text"', '"txet"'));
  await app.button(/^Memories/).click();
  await app.page.getByRole('tab', { name: /Review/ }).click();
  await expect(app.page.getByText('has a key that Tacit does not know')).toBeVisible();
});
