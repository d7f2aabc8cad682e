import { execFileSync } from 'node:child_process';
import {
  appendFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { tempFolder, writeFiles } from '../../platform/testing/folders.ts';
import { relink } from '../open.ts';
import { ledgerFile, linkFile } from './places.ts';
import {
  cloneOf,
  git,
  newMachine,
  newRemote,
  newRepository,
  syncedMachines,
  syncInTurn,
} from './testing/machines.ts';

/** Two machines that both have these facts. */
async function twoWith(...contents: string[]) {
  const { remote, machines, repository } = await syncedMachines(2, { personal: true });
  const [laptop, desktop] = machines;
  for (const content of contents) await laptop.remember(content);
  await syncInTurn(laptop, desktop);
  const holding = (words: string) =>
    Object.entries({ remote: remote.reachable(), laptop: laptop.everything(), desktop: desktop.everything() })
      .filter(([, text]) => text.toLowerCase().includes(words.toLowerCase()))
      .map(([place]) => place);
  return { remote, repository, laptop, desktop, holding, settle: () => syncInTurn(laptop, desktop, laptop) };
}

const replaceIn = (file: string, from: string, to: string) =>
  writeFileSync(file, readFileSync(file, 'utf8').replaceAll(from, to));

describe('what travels', () => {
  test('a fact arrives whole, with a guard that holds', async () => {
    const { laptop, desktop, settle } = await twoWith();
    const details = {
      type: 'feedback',
      tags: ['python'],
      importance: 0.9,
      pinned: true,
      quote: 'never use pip here',
    };
    const { memory } = await laptop.remember('Use uv, not pip', {
      ...details,
      guard: { command: 'pip install' },
    });
    await settle();

    const { file: _file, version: _version, ...same } = memory;
    expect(await desktop.memories()).toMatchObject([same]);
  });

  test("hand edits, ZCode's files and index notes travel, and their files are not rewritten", async () => {
    const { laptop, desktop, settle } = await twoWith('The port is 4100');
    const zcode = '---\nname: ci\ndescription: CI\nmetadata:\n  node_type: memory\n---\nCI runs nightly\n';
    writeFiles(laptop.dir, { 'ops/ci.md': zcode });
    appendFileSync(join(laptop.dir, 'MEMORY.md'), '- Lee is on call\n');
    replaceIn((await laptop.find('4100')).file, '4100', '4200');
    await settle();

    expect(await desktop.contents()).toEqual(['CI runs nightly', 'Lee is on call', 'The port is 4200']);
    expect((await desktop.find('CI')).byAnotherAgent).toBe(true);
    expect(readFileSync(join(laptop.dir, 'ops/ci.md'), 'utf8')).toBe(zcode);
  });

  test('files of any shape settle after one round, and stay as they were written', async () => {
    const { remote, laptop, desktop, settle } = await twoWith();
    const files = {
      'crlf.md': '---\r\nname: crlf\r\ntype: user\r\n---\r\n\r\n- One point\r\n- Another point\r\n',
      'marked.md': '\ufeffSaved by Notepad\n',
      'rule.md': '---\nname: rule\n---\n---\nname: no front matter\n---\n',
      'tags.md': `---\ndescription: "${'long '.repeat(300)}"\ntags: [b, a, a, " c "]\n---\nOddly labelled\n`,
      'deep/结算 notes.md': '价格是整数\n',
      'MEMORY.md': '# Index\r\n- A note\r\n  on two lines\r\n',
    };
    writeFiles(laptop.dir, files);
    await syncInTurn(laptop, desktop);
    const before = remote.head();
    await settle();

    const texts = async ({ contents }) => (await contents()).map((text) => text.replaceAll('\r', ''));
    expect(await desktop.contents()).toHaveLength(6);
    expect([await texts(desktop), remote.head()]).toEqual([await texts(laptop), before]);
    expect(readFileSync(join(laptop.dir, 'crlf.md'), 'utf8')).toBe(files['crlf.md']);
  });

  test('personal memory is a choice of its own, and a secret stays', async () => {
    const { remote, machines } = await syncedMachines(1);
    const [laptop] = machines;
    await laptop.remember('I prefer tabs', {}, 'personal');
    writeFiles(laptop.dir, { 'key.md': `The deploy token is ghp_${'a1B2'.repeat(9)}\n` });
    const [report] = await laptop.sync();

    expect(remote.reachable()).not.toMatch(/tabs|ghp_/);
    expect(report.warnings).toEqual([expect.stringContaining('not uploaded')]);
  });

  test('a change adds one commit with one file, and no change adds none', async () => {
    const { remote, laptop, settle } = await twoWith('The port is 4100', 'CI runs nightly');
    const before = remote.head();
    await laptop.edit('4100', { content: 'The port is 4200' });
    await settle();
    await settle();

    expect(git(remote.url, 'rev-parse', `${remote.head()}^`)).toBe(before);
    expect(git(remote.url, 'diff', '--name-only', before, remote.head()).split('\n')).toHaveLength(1);
  });

  test('the same name for two facts keeps both, and the same text under two names is one fact', async () => {
    const { laptop, desktop, settle, holding } = await twoWith();
    writeFiles(laptop.dir, { 'port.md': 'The web port is 4100\n', 'a.md': 'We deploy on Fridays\n' });
    writeFiles(desktop.dir, { 'port.md': 'The mail port is 2525\n', 'b.md': 'we deploy on Fridays.\n' });
    await settle();
    expect(await desktop.contents()).toEqual([
      'The mail port is 2525',
      'The web port is 4100',
      'We deploy on Fridays',
    ]);
    expect(await laptop.contents()).toEqual(await desktop.contents());

    await desktop.forget('Fridays');
    await syncInTurn(desktop, laptop);
    expect(holding('Fridays')).toEqual([]);
  });
});

describe('changes on both machines', () => {
  test('a pin here, a rename here and an edit there all hold', async () => {
    const { laptop, desktop, settle } = await twoWith('The port is 4100');
    await laptop.edit('4100', { pinned: true, tags: ['web'] });
    renameSync((await laptop.find('4100')).file, join(laptop.dir, 'port.md'));
    await desktop.edit('4100', { content: 'The port is 4200', tags: ['dev'] });
    await settle();

    const expected = [{ content: 'The port is 4200', pinned: true, tags: ['dev', 'web'] }];
    expect(await desktop.memories()).toMatchObject(expected);
    expect(await laptop.memories()).toMatchObject([{ ...expected[0], id: 'port' }]);
  });

  async function inConflict(otherText = 'Ask Operations before shipping') {
    const both = await twoWith('Releases go out on Monday');
    await both.laptop.edit('Monday', { content: 'Releases go out on Tuesday' });
    await both.desktop.edit('Monday', { content: otherText });
    await both.settle();
    return both;
  }

  test('two texts wait in Review on both machines until one is forgotten', async () => {
    const { laptop, desktop, settle, holding } = await inConflict();
    const pair = ['Ask Operations before shipping', 'Releases go out on Tuesday'];
    await settle();
    expect([await laptop.conflicts(), await desktop.conflicts()]).toEqual([[pair], [pair]]);

    await laptop.forget('Tuesday');
    await settle();
    expect([await desktop.contents(), await desktop.conflicts()]).toEqual([[pair[0]], []]);
    expect(holding('Tuesday')).toEqual([]);
  });

  test('keeping both settles it on the other machine too, although the texts disagree', async () => {
    const { laptop, desktop, settle } = await inConflict('Releases go out on Friday');
    await laptop.engine.review.keep(await laptop.memories());
    await settle();

    expect(await desktop.conflicts()).toEqual([]);
    expect(await desktop.contents()).toHaveLength(2);
  });

  test('a deletion by hand can be restored on the other machine, and loses to an edit', async () => {
    const { laptop, desktop, settle } = await twoWith(
      'The port is 4100',
      'CI runs nightly',
      'Lee is on call',
    );
    for (const words of ['4100', 'CI']) rmSync((await laptop.find(words)).file);
    await desktop.edit('4100', { content: 'The port is 4200' });
    await settle();
    expect(await laptop.contents()).toEqual(['Lee is on call', 'The port is 4200']);
    expect(await desktop.contents()).toEqual(await laptop.contents());

    const removal = (await desktop.engine.review.history()).find(({ action }) => action === 'removed');
    await desktop.engine.edits.restore('project', removal.key);
    await settle();
    expect(await laptop.contents()).toContain('CI runs nightly');
  });

  test('a damaged ledger is named, and deleting it loses and doubles nothing', async () => {
    const { laptop, desktop, settle } = await twoWith('The port is 4100');
    appendFileSync(ledgerFile(laptop.dir), 'x');
    await laptop.remember('CI runs nightly');
    await expect(laptop.sync()).rejects.toThrow('is damaged');
    rmSync(ledgerFile(laptop.dir));
    await settle();

    expect(await desktop.contents()).toEqual(['CI runs nightly', 'The port is 4100']);
  });

  test('a file that cannot be read for the moment is not taken for deleted', async () => {
    const { laptop, desktop, settle } = await twoWith('The port is 4100', 'CI runs nightly');
    writeFileSync((await laptop.find('4100')).file, '---\nname: cut off');
    await settle();

    expect(await desktop.contents()).toHaveLength(2);
  });
});

describe('a forget', () => {
  test('beats an edit and leaves nothing, also after a third machine was away', async () => {
    const { remote, repository, laptop, desktop, settle, holding } = await twoWith(
      'The vault is in Zanzibar',
      'CI runs nightly',
    );
    const third = await newMachine(cloneOf(repository));
    await third.setUp(remote.url);
    await third.edit('Zanzibar', { content: 'The vault is under Zanzibar' });
    await third.remember('Lee is on call');
    await laptop.forget('Zanzibar');
    await settle();
    expect(remote.commits()).toBe(1);
    await syncInTurn(third, laptop, desktop);

    expect(holding('Zanzibar')).toEqual([]);
    expect(third.everything()).not.toMatch(/zanzibar/i);
    expect(await desktop.contents()).toEqual(['CI runs nightly', 'Lee is on call']);
  });

  test('does not stop it from being said again, or undone', async () => {
    const { laptop, desktop, settle } = await twoWith('The port is 4100', 'CI runs nightly');
    await laptop.forget('4100');
    const changes = await laptop.forget('CI');
    await settle();
    await desktop.remember('The port is 4100');
    await laptop.engine.edits.undo(changes);
    await settle();

    expect(await laptop.contents()).toEqual(['CI runs nightly', 'The port is 4100']);
    expect(await desktop.contents()).toEqual(await laptop.contents());
  });

  test('of one point takes only that point, also when each machine forgets another', async () => {
    const { laptop, desktop, settle, holding } = await twoWith(
      '- Zanzibar has the vault\n- Lee is on call\n- Quokka is the mascot',
    );
    for (const [machine, phrase] of [
      [laptop, 'Zanzibar vault'],
      [desktop, 'Quokka mascot'],
    ] as const) {
      const { certain } = await machine.engine.findToForget(phrase);
      await machine.engine.edits.forget([certain]);
    }
    await settle();

    expect([await laptop.contents(), await desktop.contents()]).toEqual([
      ['- Lee is on call'],
      ['- Lee is on call'],
    ]);
    expect([holding('Zanzibar'), holding('Quokka')]).toEqual([[], []]);
  });

  test('of an earlier text clears the history of the other machine', async () => {
    const { laptop, desktop, settle, holding } = await twoWith('The vault is in Zanzibar');
    await laptop.edit('Zanzibar', { content: 'The vault is in Oslo' });
    await settle();
    const { certain, candidates } = await laptop.engine.findToForget('vault Zanzibar');
    await laptop.engine.edits.forget([certain ?? candidates[0]]);
    await settle();

    expect(await desktop.contents()).toEqual(['The vault is in Oslo']);
    expect(holding('Zanzibar')).toEqual([]);
  });

  test.each(['laptop', 'desktop'])(
    'of an earlier text reaches past a rename by hand on the %s',
    async (name) => {
      const { laptop, desktop, settle, holding } = await twoWith();
      await laptop.remember('The vault is in Zanzibar', { id: 'vault' });
      await settle();
      for (const place of ['Oslo', 'Lima']) {
        await laptop.edit('vault', { content: `The vault is in ${place}` });
        await settle();
        const { file } = await { laptop, desktop }[name].find('vault');
        renameSync(file, join(dirname(file), `${place}.md`));
        await settle();
      }
      const { certain, candidates } = await laptop.engine.findToForget('vault Zanzibar');
      await laptop.engine.edits.forget([certain ?? candidates[0]]);
      await settle();

      expect(await desktop.contents()).toEqual(['The vault is in Lima']);
      expect(holding('Zanzibar')).toEqual([]);
    },
  );

  test.each([
    ['does not sync', false],
    ['syncs too', true],
  ])('through a link to the directory, from a project that %s, is a forget', async (_, syncs) => {
    const { remote, laptop, desktop, settle, holding } = await twoWith(
      'The vault is in Zanzibar',
      'CI runs nightly',
    );
    const other = await newMachine(newRepository(), { storage: laptop.storage });
    mkdirSync(dirname(other.dir), { recursive: true });
    symlinkSync(laptop.dir, other.dir, 'junction');
    if (syncs) await other.setUp(remote.url, { pair: basename(laptop.folder) });
    await other.forget('Zanzibar');
    await other.engine.edits.undo(await other.forget('CI'));
    await settle();

    expect(await desktop.contents()).toEqual(['CI runs nightly']);
    expect(holding('Zanzibar')).toEqual([]);
  });

  test('reaches the quote of another fact', async () => {
    const { laptop, desktop, settle, holding } = await twoWith('The vault is in Zanzibar');
    await desktop.remember('Merge early', { quote: 'the vault is in Zanzibar, so merge early' });
    await desktop.sync();
    await laptop.forget('Zanzibar');
    await settle();

    expect(holding('Zanzibar')).toEqual([]);
  });

  test('after a move to personal memory reaches the history that the move left', async () => {
    const { laptop, desktop, settle, holding } = await twoWith('The vault is in Zanzibar');
    await laptop.engine.edits.move([await laptop.find('Zanzibar')], 'personal');
    await settle();
    expect(await desktop.memories()).toMatchObject([{ scope: 'personal' }]);

    await laptop.forget('Zanzibar');
    await settle();
    expect(holding('Zanzibar')).toEqual([]);
  });

  test.each([
    ['a reset', ({ engine }) => engine.edits.forgetEverything('project', { everywhere: true })],
    [
      'the same text',
      async (machine) =>
        machine.engine.edits.forget([(await machine.remember('The vault is in Zanzibar')).memory]),
    ],
  ])('of %s in the project spares what has moved to personal memory', async (_, forget) => {
    const { laptop, desktop, settle } = await twoWith('The vault is in Zanzibar');
    await laptop.engine.edits.move([await laptop.find('Zanzibar')], 'personal');
    await settle();
    for (const machine of [laptop, desktop]) await forget(machine);
    await settle();

    const kept = [{ scope: 'personal', content: 'The vault is in Zanzibar' }];
    expect([await laptop.memories(), await desktop.memories()]).toMatchObject([kept, kept]);
  });

  test('of a fact that never synced reaches the quote of one that did', async () => {
    const { laptop, settle, holding } = await twoWith();
    await laptop.remember('Merge early', { quote: 'the vault is in Zanzibar, so merge early' });
    await settle();
    await laptop.remember('The vault is in Zanzibar');
    await laptop.forget('Zanzibar');
    await settle();

    expect(holding('Zanzibar')).toEqual([]);
  });

  test('of an earlier text, made while a push is under way, goes out with the next sync', async () => {
    const { remote, laptop, settle, holding } = await twoWith();
    await laptop.remember('The vault is in Zanzibar', { id: 'vault' });
    await settle();
    await laptop.edit('Zanzibar', { content: 'The vault is in Oslo' });
    const push = remote.holdNextPush();
    const syncing = laptop.sync();
    await push.started();
    const { certain, candidates } = await laptop.engine.findToForget('vault Zanzibar');
    await laptop.engine.edits.forget([certain ?? candidates[0]]);
    push.release();
    await syncing;
    await settle();

    expect(holding('Zanzibar')).toEqual([]);
  });

  test('of an index note that was edited elsewhere takes the edit', async () => {
    const { laptop, desktop, settle, holding } = await twoWith('CI runs nightly');
    appendFileSync(join(laptop.dir, 'MEMORY.md'), '- The vault is in Zanzibar\n');
    await settle();
    await laptop.edit('Zanzibar', { content: 'The vault is under Zanzibar' });
    await desktop.forget('Zanzibar');
    await syncInTurn(desktop, laptop, desktop);

    expect(holding('Zanzibar')).toEqual([]);
  });

  test('made while sync was off counts once it is on again', async () => {
    const { remote, laptop, desktop, holding } = await twoWith('The vault is in Zanzibar');
    await laptop.service.disconnect();
    await laptop.forget('Zanzibar');
    expect(await laptop.sync()).toEqual([]);
    expect(holding('Zanzibar')).toEqual(['remote', 'desktop']);

    await laptop.setUp(remote.url);
    await desktop.sync();
    expect(holding('Zanzibar')).toEqual([]);
  });

  test('uploads none of the facts that stay', async () => {
    const { remote, laptop } = await twoWith('The vault is in Zanzibar', 'CI runs nightly');
    await laptop.remember('Lee is on call');
    await laptop.sync();
    // The next push is then kept as the pack that was sent.
    git(remote.url, 'config', 'receive.unpackLimit', '1');
    await laptop.forget('Zanzibar');
    await laptop.sync();

    const packs = join(remote.url, 'objects', 'pack');
    const listing = git(
      packs,
      'verify-pack',
      '-v',
      ...readdirSync(packs).filter((name) => name.endsWith('.idx')),
    );
    const list = git(remote.url, 'rev-parse', `${remote.head()}:forgotten.txt`);
    expect([remote.commits(), listing.match(/^\w+(?= blob)/gm)]).toEqual([1, [list]]);
  });

  test('touches no other branch', async () => {
    const { remote, repository, laptop } = await twoWith('The vault is in Zanzibar');
    git(repository, 'push', '-q', remote.url, 'HEAD:refs/heads/main', 'HEAD:refs/heads/old/tacit-memory');
    const others = () => git(remote.url, 'for-each-ref', 'refs/heads/main', 'refs/heads/old');
    const before = others();
    await laptop.forget('Zanzibar');
    await laptop.sync();

    expect(others()).toBe(before);
  });
});

describe('when everything goes at once', () => {
  const FACTS = ['CI runs nightly', 'The vault is in Zanzibar'];
  const WAYS = {
    'a deleted directory': ({ dir }) => rmSync(dir, { recursive: true }),
    'an emptied directory': ({ dir }) => {
      for (const name of readdirSync(dir)) if (name.endsWith('.md')) rmSync(join(dir, name));
    },
    'a reset': ({ engine }) => engine.edits.forgetEverything('project'),
  };

  test.each(Object.keys(WAYS))('%s deletes nothing elsewhere, and can be filled again', async (way) => {
    const { laptop, desktop, settle } = await twoWith(...FACTS);
    await WAYS[way](laptop);
    await laptop.remember('Lee is on call');
    await settle();
    expect((await laptop.sync())[0].missing).toBe(2);
    expect(await desktop.contents()).toHaveLength(3);

    expect((await laptop.sync('restore'))[0].missing).toBe(0);
    expect(await laptop.contents()).toEqual(await desktop.contents());
  });

  test('the answer "remove" removes a deletion everywhere, and forgets a reset everywhere', async () => {
    for (const [way, left] of [
      ['a deleted directory', true],
      ['a reset', false],
    ] as const) {
      const { laptop, desktop, holding } = await twoWith(...FACTS);
      await WAYS[way](laptop);
      await laptop.sync('remove');
      await desktop.sync();

      expect(await desktop.contents()).toEqual([]);
      expect(holding('Zanzibar').includes('desktop')).toBe(left);
    }
  });

  test('a reset that is meant everywhere takes no question', async () => {
    const { laptop, settle, holding } = await twoWith(...FACTS);
    await laptop.engine.edits.forgetEverything('project', { everywhere: true });
    await settle();

    expect(holding('Zanzibar')).toEqual([]);
  });
});

describe('pairing', () => {
  async function firstAt(folder: string) {
    const [remote, first] = [newRemote(), await newMachine(folder)];
    await first.remember('CI runs nightly');
    await first.setUp(remote.url);
    return { remote, first };
  }

  test('one address in its SSH and HTTPS forms is one project, and another repository is not', async () => {
    const { remote } = await firstAt(newRepository('git@example.com:team/shop.git'));
    const same = await newMachine(newRepository('https://example.com/team/shop'));
    const other = await newMachine(newRepository());
    await same.setUp(remote.url);
    await other.setUp(remote.url);

    expect([await same.contents(), await other.contents()]).toEqual([['CI runs nightly'], []]);
  });

  test.each([
    [
      'a fork',
      () => newRepository('https://example.com/team/shop'),
      (first) => cloneOf(first, 'https://example.com/me/shop'),
    ],
    ['a folder without git', tempFolder, () => tempFolder()],
  ])('%s is paired by the user', async (_, makeFirst, makeSecond) => {
    const { remote, first } = await firstAt(makeFirst());
    const [paired, apart] = [
      await newMachine(makeSecond(first.folder)),
      await newMachine(makeSecond(first.folder)),
    ];
    await expect(paired.setUp(remote.url)).rejects.toThrow(/--pair \w{12} .* with 1 memory/);
    expect(await paired.sync()).toEqual([]);

    const { candidates } = await paired.service.pairing(paired.folder);
    await paired.setUp(remote.url, { pair: candidates[0].id });
    await apart.setUp(remote.url, { pair: 'new' });
    expect([await paired.contents(), await apart.contents()]).toEqual([['CI runs nightly'], []]);
  });

  test('the count leaves out what was removed, and follows the branch', async () => {
    const { remote, repository, laptop } = await twoWith('The port is 4100', 'CI runs nightly');
    const { service, folder } = await newMachine(cloneOf(repository));
    await service.chooseRemote(remote.url);
    expect((await service.pairing(folder)).match).toMatchObject({ memories: 2 });
    await laptop.engine.edits.remove(await laptop.find('CI'));
    await laptop.sync();
    expect((await service.pairing(folder)).match).toMatchObject({ memories: 1 });

    // Without its facts the branch can be asked for its commit, and no longer be downloaded.
    const tree = git(remote.url, 'rev-parse', `${remote.head()}:projects`);
    rmSync(join(remote.url, 'objects', tree.slice(0, 2), tree.slice(2)));
    expect((await service.pairing(folder)).match).toMatchObject({ memories: 1 });
  });

  test('two projects from one template on one machine are not joined unasked', async () => {
    const { remote, first } = await firstAt(newRepository());
    const second = await newMachine(cloneOf(first.folder), { storage: first.storage });

    await expect(second.setUp(remote.url)).rejects.toThrow('not certain');
  });
});

describe('a project that is rearranged', () => {
  test('two clones on one machine that sync together end up alike', async () => {
    const { remote, repository, laptop } = await twoWith('The port is 4100');
    const twin = await newMachine(cloneOf(repository), { storage: laptop.storage });
    await twin.setUp(remote.url);
    await laptop.edit('4100', { content: 'The port is 4200' });
    await twin.edit('4100', { pinned: true });
    await twin.remember('CI runs nightly');
    await laptop.service.run([laptop, twin].map(({ engine }) => ({ engine, scope: 'project' })));

    for (const clone of [laptop, twin]) {
      expect(await clone.contents()).toEqual(['CI runs nightly', 'The port is 4200']);
      expect((await clone.find('4200')).pinned).toBe(true);
    }
  });

  test.each([
    ['goes on syncing', false],
    ['that was set up anew brings nothing forgotten back', true],
  ])('a relinked project %s', async (_, isSetUp) => {
    const { remote, laptop, desktop, holding } = await twoWith('The vault is in Zanzibar', 'CI runs nightly');
    await laptop.remember('Lee is on call');
    await laptop.engine.close(0);
    const folder = join(tempFolder(), 'moved');
    renameSync(laptop.folder, folder);
    await desktop.forget('Zanzibar');
    await desktop.sync();
    const moved = await newMachine(folder, { storage: laptop.storage });
    if (isSetUp) await moved.setUp(remote.url);
    await relink(laptop.folder, folder, { root: join(laptop.storage, 'cli', 'memories') });
    await syncInTurn(moved, desktop);

    expect(await desktop.contents()).toEqual(['CI runs nightly', 'Lee is on call']);
    expect(holding('Zanzibar')).toEqual([]);
  });

  test('another repository at the same path does not sync', async () => {
    const { laptop } = await twoWith('CI runs nightly');
    rmSync(laptop.folder, { recursive: true });
    renameSync(newRepository(), laptop.folder);
    const stranger = await newMachine(laptop.folder, { storage: laptop.storage });
    await stranger.remember('We use yarn');

    expect(await stranger.sync()).toMatchObject([{ scope: 'personal' }]);
  });

  test('a linked directory whose disk is away deletes nothing elsewhere, and holds up no other store', async () => {
    const { laptop, desktop, settle } = await twoWith('CI runs nightly');
    const disk = join(tempFolder(), 'memory');
    renameSync(laptop.dir, disk);
    symlinkSync(disk, laptop.dir, 'junction');
    await laptop.remember('Lee is on call');
    await settle();
    renameSync(disk, `${disk}-away`);
    await laptop.engine.collections.personal.write((writer) =>
      writer.add({ content: 'I prefer tabs', type: 'user', source: 'user' }),
    );
    await expect(laptop.sync()).rejects.toThrow(disk);
    await desktop.sync();
    const all = ['CI runs nightly', 'I prefer tabs', 'Lee is on call'];
    expect(await desktop.contents()).toEqual(all);

    renameSync(`${disk}-away`, disk);
    await settle();
    expect([await laptop.contents(), await desktop.contents()]).toEqual([all, all]);
  });

  test('a new address of the same remote keeps the pairing', async () => {
    const [remote, machine] = [newRemote(), await newMachine(tempFolder())];
    await machine.remember('CI runs nightly');
    await machine.setUp(remote.url);

    expect(await machine.setUp(pathToFileURL(remote.url).href)).toMatchObject([{ sent: 0, received: 0 }]);
  });
});

describe('files that were damaged or saved by another program', () => {
  test('a damaged link is named, holds up no other store, and loses no forget', async () => {
    const { remote, laptop, desktop, holding } = await twoWith('The vault is in Zanzibar');
    writeFileSync(linkFile(laptop.dir), '{"remote": ');
    await laptop.forget('Zanzibar');
    await laptop.remember('CI runs nightly');
    await laptop.remember('I prefer tabs', {}, 'personal');

    expect(await laptop.service.status(laptop.dir)).toMatchObject({ remote: remote.url });
    await expect(laptop.sync()).rejects.toThrow(`${linkFile(laptop.dir)}: It is damaged`);
    expect(remote.reachable()).toContain('tabs');
    await laptop.service.turnOff(laptop.dir);
    expect(await laptop.service.status(laptop.dir)).toBeUndefined();
    await laptop.setUp(remote.url, { personal: true });
    await desktop.sync();

    expect(await desktop.contents()).toEqual(['CI runs nightly', 'I prefer tabs']);
    expect(holding('Zanzibar')).toEqual([]);
  });

  test('a project that was paired by hand and lost its link is asked again', async () => {
    const { remote, laptop } = await twoWith('CI runs nightly');
    const other = await newMachine(newRepository());
    await other.setUp(remote.url, { pair: basename(laptop.folder) });
    writeFileSync(linkFile(other.dir), '');

    await expect(other.setUp(remote.url)).rejects.toThrow('with 1 memory');
  });

  test('a fact that is edited on the branch by hand changes on every machine, each time', async () => {
    const { remote, laptop, desktop, settle } = await twoWith('The port is 4100');
    await laptop.edit('4100', { pinned: true });
    for (const port of [4200, 4300, 4100]) {
      remote.edit((checkout) => {
        const file = join(checkout, git(checkout, 'ls-files', '*/facts/*'));
        const record = JSON.parse(readFileSync(file, 'utf8'));
        record.fact.content = `The port is ${port}`;
        if (port === 4300) record.fact.title = record.fact.summary = '';
        writeFileSync(file, JSON.stringify(record));
      });
      await syncInTurn(desktop, laptop);
      const content = `The port is ${port}`;
      expect(await laptop.memories()).toMatchObject([{ content, summary: content, pinned: true }]);
    }
    await settle();

    expect(await desktop.memories()).toMatchObject([{ content: 'The port is 4100', pinned: true }]);
  });

  test("a project's damaged card makes a further machine ask, until it is written again", async () => {
    const { remote, repository, laptop } = await twoWith('CI runs nightly');
    remote.edit((checkout) => writeFiles(checkout, { [git(checkout, 'ls-files', '*/project.json')]: '{' }));
    const folder = cloneOf(repository);
    expect((await laptop.service.pairing(folder)).candidates).toMatchObject([{ memories: 1 }]);
    await laptop.sync();

    expect((await laptop.service.pairing(folder)).all).toMatchObject([{ name: basename(laptop.folder) }]);
  });

  test.each([
    ['with a byte order mark', (text: string) => Buffer.from(`\ufeff${text}`)],
    ['in UTF-16', (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['in Windows-1252', (text: string) => Buffer.from(text, 'latin1')],
    ['with spaces and CRLF', (text: string) => Buffer.from(`${text}\n`.replaceAll('\n', ' \r\n'))],
  ])('every file reads the same %s', async (_, encode) => {
    const { remote, repository, laptop, desktop } = await twoWith(
      'The café opens at nine',
      'CI runs nightly',
    );
    await laptop.forget('CI');
    await laptop.sync();
    const saveAgain = (file: string) => writeFileSync(file, encode(readFileSync(file, 'utf8')));
    remote.edit((checkout) => {
      for (const path of git(checkout, 'ls-files').split('\n')) saveAgain(join(checkout, path));
    });
    for (const file of [linkFile(desktop.dir), ledgerFile(desktop.dir)]) saveAgain(file);
    const third = await newMachine(cloneOf(repository));

    expect(await third.setUp(remote.url)).toMatchObject([{ sent: 0, received: 1, warnings: [] }]);
    expect((await desktop.sync())[0]).toMatchObject({ sent: 0, received: 1, warnings: [] });
    for (const machine of [desktop, third])
      expect(await machine.contents()).toEqual(['The café opens at nine']);
  });
});

describe('a remote that is not as it was left', () => {
  test('rewound or emptied, it is filled again and brings nothing back', async () => {
    const { remote, laptop, desktop, settle, holding } = await twoWith(
      'The port is 4100',
      'The vault is in Zanzibar',
    );
    const old = remote.head();
    await laptop.edit('4100', { content: 'The port is 4200' });
    await laptop.forget('Zanzibar');
    await settle();

    for (const damage of [
      () => remote.reset(old),
      () => remote.reset(),
      () => remote.edit((checkout) => git(checkout, 'rm', '-rq', '.')),
    ]) {
      damage();
      await syncInTurn(desktop, laptop);
      expect([await laptop.contents(), await desktop.contents()]).toEqual([
        ['The port is 4200'],
        ['The port is 4200'],
      ]);
      expect(git(remote.url, 'grep', '-c', '4200', remote.head())).not.toBe('');
      expect(holding('Zanzibar')).toEqual([]);
    }
  });

  test.each([
    ['{"format": 2}', 'Update Tacit'],
    ['<html>', 'Delete or rename that branch'],
  ])('with %s as its format, nothing changes on either side', async (marker, advice) => {
    const { remote, laptop } = await twoWith('The port is 4100');
    remote.edit((checkout) => writeFiles(checkout, { 'tacit-sync.json': marker }));
    const before = remote.head();
    await laptop.remember('CI runs nightly');

    await expect(laptop.sync()).rejects.toThrow(advice);
    expect([remote.head(), (await laptop.contents()).length]).toEqual([before, 2]);
  });

  test('hostile paths and records stay out of the disk, and a damaged record is sent again', async () => {
    const { remote, laptop, desktop, settle } = await twoWith('The port is 4100');
    const [path] = git(remote.url, 'ls-tree', '-r', '--name-only', remote.head()).match(/.*facts.*/);
    const good = JSON.parse(git(remote.url, 'show', `${remote.head()}:${path}`));
    const facts = [
      { id: '../../../escaped', content: 'Names are only wishes' },
      { id: 'MEMORY', content: 'The index is no fact' },
      { content: `The token is ghp_${'a1B2'.repeat(9)}` },
      { content: 'x'.repeat(300_000) },
      { content: 'A guard is checked', guard: { command: 'a | b' } },
    ];
    const folder = path.split('/').slice(0, 3).join('/');
    remote.edit((checkout) => {
      writeFiles(checkout, {
        [path]: '<<<<<<< HEAD',
        'forgotten.txt': '*\n../..\n',
        [`${folder}/notes.md`]: 'Planted',
      });
      for (const [at, fact] of facts.entries())
        writeFiles(checkout, {
          [`${folder}/00/${String(at).padStart(16, '0')}.json`]: JSON.stringify({
            ...good,
            fact: { ...good.fact, ...fact },
          }),
        });
    });
    // What no checkout would write: a link, and folders named `..` and `.git`.
    const inRemote = (input: string, ...args: string[]) =>
      execFileSync('git', args, { cwd: remote.url, input }).toString().trim();
    const blob = inRemote(tempFolder(), 'hash-object', '-w', '--stdin');
    const tree = (entries: string) => inRemote(entries, 'mktree');
    const inner = tree(`100644 blob ${blob}\tescaped.md\n`);
    const entries = [
      git(remote.url, 'ls-tree', remote.head()),
      `040000 tree ${inner}\t..`,
      `040000 tree ${inner}\t.git`,
      `120000 blob ${blob}\tpersonal`,
    ];
    remote.reset(
      git(remote.url, 'commit-tree', '-p', remote.head(), '-m', 'Hostile', tree(`${entries.join('\n')}\n`)),
    );

    const [report] = await desktop.sync();
    await laptop.remember('I prefer tabs', {}, 'personal');
    await settle();

    expect(report.warnings).toHaveLength(3);
    expect(await desktop.contents()).toEqual([
      'I prefer tabs',
      'Names are only wishes',
      'The index is no fact',
      'The port is 4100',
    ]);
    const escaped = readdirSync(desktop.storage, { recursive: true }).filter((name) =>
      /escaped|notes/.test(String(name)),
    );
    expect(escaped.map((name) => join(desktop.storage, String(name)))).toEqual([
      join(desktop.dir, 'escaped.md'),
    ]);
    expect(git(remote.url, 'show', `${remote.head()}:${path}`)).toContain('4100');
  });
});
