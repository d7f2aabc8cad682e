import { mkdirSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { commandIn } from '../cli/testing/command.ts';
import { commitAll, everythingIn, tempFolder, writeFiles } from '../platform/testing/folders.ts';
import { DRIVERS, sharedProject } from './testing/drivers.ts';

const STAGING = 'We deploy from the staging branch';
const CENTS = 'Prices are stored in cents';

async function replaceRepository(memory, { folder }) {
  writeFiles(folder, { 'a.txt': 'a' });
  commitAll(folder);
  await memory.remember(STAGING);
  rmSync(join(folder, '.git'), { recursive: true });
  writeFiles(folder, { 'b.txt': 'b' });
  commitAll(folder);
}

const STORIES = {
  async 'a fact is saved, and every other way in lists it'(memory, place) {
    expect(await memory.remember(STAGING)).toBe('saved');
    for (const driver of Object.values(DRIVERS)) expect(await driver(place).list()).toEqual([STAGING]);
  },

  async 'the same words again are one fact, and another flag is another'(memory) {
    await memory.remember('Delete branches with git branch -d');
    expect(await memory.remember('delete  branches with git branch -d')).toBe('merged');
    expect(await memory.remember('Delete branches with git branch -D')).toBe('saved');
    expect(await memory.list()).toHaveLength(2);
  },

  async 'a secret is refused, and reaches no file'(memory, { root }) {
    mkdirSync(root, { recursive: true });
    await expect(memory.remember('Staging needs DB_PASSWORD=Tr0ub4dor-9x7q')).rejects.toThrow(/password/);
    expect(await memory.list()).toEqual([]);
    expect(everythingIn(root)).not.toContain('Tr0ub4dor');
  },

  async 'recall finds the fact that bears on a question, and no other'(memory) {
    for (const fact of [STAGING, CENTS]) await memory.remember(fact);
    expect([await memory.recall('deployments'), await memory.recall('kubernetes')]).toEqual([[STAGING], []]);
  },

  async 'a certain forget erases that fact without a question or a trace'(memory, { root }) {
    for (const fact of [STAGING, CENTS]) await memory.remember(fact);
    expect(await memory.forget('we deploy from staging')).toEqual({ erased: 1, offered: [] });
    expect(await memory.list()).toEqual([CENTS]);
    expect(everythingIn(root)).not.toMatch(/staging/i);
  },

  async 'a forget that fits two facts offers both, and erases neither'(memory) {
    const facts = ['The API tests run in Docker', 'The browser tests run in Docker'];
    for (const fact of facts) await memory.remember(fact);
    expect(await memory.forget('tests run in Docker')).toEqual({ erased: 0, offered: facts });
    expect(await memory.list()).toEqual(facts);
  },

  async 'a forget of the opposite of a fact only offers it'(memory) {
    await memory.remember('We use Vitest instead of Jest');
    expect(await memory.forget('we use Jest')).toEqual({
      erased: 0,
      offered: ['We use Vitest instead of Jest'],
    });
  },

  async "a project's fact stays in it, and a personal one is shared until it is forgotten"(memory, { root }) {
    const elsewhere = DRIVERS.command(commandIn(tempFolder(), root));
    await elsewhere.remember('My editor is Helix', 'personal');
    await elsewhere.remember(CENTS);
    await memory.remember(STAGING);
    expect(await memory.list()).toEqual(['My editor is Helix', STAGING]);

    await memory.forget('my editor is Helix');
    expect(await elsewhere.list()).toEqual([CENTS]);
  },

  async 'another repository at the old path starts empty'(memory, place) {
    await replaceRepository(memory, place);
    expect(await memory.list()).toEqual([]);
  },

  async 'another repository is refused if the old memory cannot be set aside'(memory, place) {
    await replaceRepository(memory, place);
    // A directory in the place of a dead process's claim cannot be cleared, so the lock fails even for root.
    const claim = join(place.root, 'cli', 'memories', 'projects.lock.00000000-1-1-000000000000');
    mkdirSync(claim);
    utimesSync(claim, 1, 1);
    await expect(memory.list()).rejects.toThrow(/memory of another repository/);
  },

  async 'a link to a missing folder is an error, not an empty list'(memory, { tacit }) {
    const dir = (await tacit('path')).out.trim();
    mkdirSync(dirname(dir), { recursive: true });
    symlinkSync(join(tempFolder(), 'unmounted'), dir, 'junction');
    await expect(memory.list()).rejects.toThrow(/is a link to .*unmounted/);
  },
};

describe.each(Object.entries(DRIVERS))('through the %s', (name, driver) => {
  test.each(Object.entries(STORIES))('%s', async (_title, story) => {
    const place = await sharedProject();
    await story(driver(place), place);
  });

  // The MCP server has no argument for the scope: another agent saves to the project only.
  if (name === 'mcp') return;
  test('a fact for all projects is found in another one', async () => {
    const place = await sharedProject();
    await driver(place).remember('My editor is Helix', 'personal');
    expect(await DRIVERS.command(commandIn(tempFolder(), place.root)).list()).toEqual(['My editor is Helix']);
  });
});
