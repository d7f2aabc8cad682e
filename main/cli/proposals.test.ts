import { expect, test, vi } from 'vitest';
import { openMemory } from '../memory/index.ts';
import { commandIn } from './testing/command.ts';

async function withProposals() {
  const command = commandIn();
  vi.stubEnv('ZCODE_STORAGE_DIR', command.root);
  const complete = () => '{"memory_changes":[]}';
  for (let chat = 0; chat < 3; chat++) {
    const memory = await openMemory(command.folder, { complete });
    await memory.observeTurn({
      user: 'Ask questions before you start. Be brief. Keep diffs small.',
      assistant: 'OK.',
    });
    await memory.close();
  }
  return command;
}

test('the command and the library list the same proposals, and settle them', async () => {
  const { folder, json, tacit } = await withProposals();
  const memory = await openMemory(folder);
  const waiting = await json('proposals');
  expect(await memory.proposals()).toEqual(waiting);
  expect(waiting[1]).toEqual({
    key: expect.any(String),
    action: 'add',
    content: 'Be brief.',
    quote: 'Be brief.',
    reason: 'You have typed this in 3 chats.',
  });
  expect((await tacit('proposals')).out).toContain('2. [add] Be brief.');

  expect(await tacit('proposals', 'accept', '1', '9')).toMatchObject({
    code: 1,
    err: expect.stringContaining('no proposal 9'),
  });
  expect((await tacit('proposals', 'maybe')).code).toBe(2);
  expect(await json('proposals', 'reject', '2')).toEqual([waiting[0], waiting[2]]);
  await memory.decide(waiting[0].key, true);
  await expect(memory.decide(waiting[0].key, true)).rejects.toMatchObject({ code: 'not-found' });
  await expect(memory.decide(waiting[2].key)).rejects.toMatchObject({ code: 'invalid-argument' });
  expect(await json('proposals', 'all')).toEqual([]);
  expect((await memory.list()).map(({ content }) => content).sort()).toEqual([
    'Ask questions before you start.',
    'Keep diffs small.',
  ]);
  await memory.close();
});
