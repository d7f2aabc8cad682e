import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { FAILURES, gitFailure } from '../memory/sync/remote/failures.ts';
import { cloneOf, git, newRemote, newRepository } from '../memory/sync/testing/machines.ts';
import { tempFolder, writeFiles } from '../platform/testing/folders.ts';
import { closedPort } from '../platform/testing/ports.ts';
import { commandIn } from './testing/command.ts';
import { serveByDaemon, serveByHttp } from './testing/git-hosts.ts';

const TOKEN = 'marmalade-4821';
const isWindows = process.platform === 'win32';

/** The command with a home of its own, and so its own git settings, and no proxy. */
function machine(folder = newRepository()) {
  const command = commandIn(folder);
  const home = tempFolder();
  for (const name of Object.keys(command.env))
    if (/_proxy$|^GIT_SSH/i.test(name)) Reflect.deleteProperty(command.env, name);
  const setEnv = (more: NodeJS.ProcessEnv) => Object.assign(command.env, more);
  setEnv({ HOME: home, USERPROFILE: home, GIT_CONFIG_NOSYSTEM: '1' });
  const memoryDir = async () => (await command.tacit('path')).out.trim();
  return {
    ...command,
    setEnv,
    memoryDir,
    configure: (text: string) => writeFiles(home, { '.gitconfig': text }),
    contents: async () => (await command.json('list')).map(({ content }) => content).sort(),
    learningFile: async (name: string) => join(dirname(await memoryDir()), 'learning', name),
    rules: async () => (await command.json('learn')).accepted.map(({ text }) => text).sort(),
  };
}

/** Two clones on two machines, which both sync with `url` and have one fact. */
async function twoWith(url: string, ...flags: string[]) {
  const repository = newRepository();
  const [laptop, desktop] = [machine(cloneOf(repository)), machine(cloneOf(repository))];
  await laptop.tacit('remember', 'The vault is in Zanzibar');
  for (const each of [laptop, desktop])
    expect(await each.tacit('sync', 'setup', url, ...flags)).toMatchObject({ code: 0 });
  async function settle() {
    for (const each of [laptop, desktop]) expect(await each.tacit('sync')).toMatchObject({ code: 0 });
  }
  return { laptop, desktop, settle };
}

function script(file: string, body: string): string {
  writeFileSync(file, `#!/bin/sh\n${body}\n`);
  chmodSync(file, 0o755);
  return file;
}

const failure = (advice: string) => ({ code: 1, out: '', err: expect.stringContaining(advice) });
const withLogin = (url: string, login: string) => url.replace('://', `://${login}@`);

describe('the commands', () => {
  test('setup says what it uploads, sync counts the changes, and off stops them', async () => {
    const remote = newRemote();
    const { tacit } = machine();
    await tacit('remember', 'The vault is in Zanzibar');
    expect(await tacit('sync')).toEqual(failure('tacit sync setup <git url>'));

    expect(await tacit('sync', 'setup', remote.url)).toEqual({
      code: 0,
      out: `Synced this project with ${remote.url}: 1 change sent, 0 received.\n`,
      err: expect.stringContaining('keep the repository private'),
    });
    expect((await tacit('sync')).out).toContain('nothing new');
    await tacit('forget', 'vault Zanzibar');
    expect((await tacit('sync')).out).toContain('1 change sent');

    await tacit('remember', 'CI runs nightly');
    expect(await tacit('sync', 'off')).toMatchObject({
      code: 0,
      out: expect.stringContaining('Sync is off'),
    });
    expect(await tacit('sync')).toEqual(failure('Sync is off'));
    expect(remote.reachable()).not.toMatch(/nightly|zanzibar/i);
  });

  test('personal memory travels only with --personal, until that is turned off', async () => {
    const remote = newRemote();
    const [laptop, desktop] = [machine(), machine()];
    await laptop.tacit('remember', '--personal', 'I prefer tabs');
    await laptop.tacit('sync', 'setup', remote.url);
    expect(remote.reachable()).not.toContain('tabs');

    for (const each of [laptop, desktop]) await each.tacit('sync', 'setup', remote.url, '--personal');
    expect(await desktop.contents()).toEqual(['I prefer tabs']);

    expect(await laptop.json('sync', 'off', '--personal')).toEqual({ personal: false });
    await laptop.tacit('remember', '--personal', 'I work in Oslo');
    expect(await laptop.json('sync')).toMatchObject([{ scope: 'project' }]);
    expect(remote.reachable()).not.toContain('Oslo');
  });

  test('a folder without git is told how to pair, and --pair joins it or starts anew', async () => {
    const { url } = newRemote();
    const [first, paired, apart] = [machine(tempFolder()), machine(tempFolder()), machine(tempFolder())];
    await first.tacit('remember', 'CI runs nightly');
    await first.tacit('sync', 'setup', url);

    const asked = await paired.tacit('sync', 'setup', url);
    expect(asked).toMatchObject({ out: '', err: expect.stringContaining('--pair new') });
    expect(asked.code).not.toBe(0);
    expect((await paired.tacit('sync', 'setup', url, '--pair', 'other')).err).toContain('does not name');
    await paired.tacit('sync', 'setup', url, '--pair', asked.err.match(/--pair (\w{12})/)[1]);
    await apart.tacit('sync', 'setup', url, '--pair', 'new');
    expect([await paired.contents(), await apart.contents()]).toEqual([['CI runs nightly'], []]);
  });

  test('a directory that has gone fails the sync until --missing answers', async () => {
    const { laptop, desktop, settle } = await twoWith(newRemote().url);
    const dir = await laptop.memoryDir();
    rmSync(dir, { recursive: true });
    expect(await laptop.tacit('sync')).toMatchObject({ code: 1, out: expect.stringContaining('--missing') });
    expect((await laptop.tacit('sync', '--missing', 'maybe')).code).toBe(2);
    expect((await laptop.tacit('sync', '--missing', 'restore')).code).toBe(0);
    expect(await laptop.contents()).toEqual(['The vault is in Zanzibar']);

    rmSync(dir, { recursive: true });
    await laptop.tacit('sync', '--missing', 'remove');
    await settle();
    expect(await desktop.contents()).toEqual([]);
  });

  test('a conflict is printed with both texts, --json gives the whole report, and --keep-both settles it', async () => {
    const { url } = newRemote();
    const { laptop, desktop } = await twoWith(url);
    for (const [each, place] of [
      [laptop, 'Oslo'],
      [desktop, 'Lima'],
    ] as const) {
      const [{ file }] = await each.json('list');
      writeFileSync(file, readFileSync(file, 'utf8').replaceAll('Zanzibar', place));
    }
    await laptop.tacit('sync');
    const { out, code } = await desktop.tacit('sync');
    expect([out.match(/Oslo|Lima/g).sort(), code]).toEqual([['Lima', 'Oslo'], 0]);

    const text = { id: expect.any(String), content: expect.stringMatching(/Oslo|Lima/) };
    expect(await laptop.json('sync')).toEqual([
      {
        ...{ scope: 'project', remote: url, syncedAt: expect.any(String), sent: 0, received: 1 },
        ...{ conflicts: [[text, text]], missing: 0, warnings: [] },
      },
    ]);

    expect(await laptop.tacit('sync', '--keep-both', 'vault')).toEqual(failure('No conflict holds'));
    const [{ id }] = await laptop.json('list');
    expect(await laptop.json('sync', '--keep-both', id)).toMatchObject([{ conflicts: [] }]);
    expect(await desktop.json('sync')).toMatchObject([{ conflicts: [] }]);
    expect(await desktop.contents()).toHaveLength(2);
  });

  test('an accepted rule travels, and so do its rejection and a change of mind', async () => {
    const { laptop, desktop, settle } = await twoWith(newRemote().url);
    const rules = await laptop.learningFile('rules.md');
    writeFiles(dirname(rules), { 'rules.md': '- Run the linter first\r\n- Use pnpm\r\n' });
    await settle();
    expect(await desktop.rules()).toEqual(['Run the linter first', 'Use pnpm']);

    const position = (await desktop.json('learn')).accepted.findIndex(({ text }) => text === 'Use pnpm');
    await desktop.tacit('learn', 'reject', String(position + 1));
    await desktop.tacit('sync');
    await settle();
    expect(await laptop.rules()).not.toContain('Use pnpm');
    expect(readFileSync(await laptop.learningFile('rejected.md'), 'utf8')).toContain('Use pnpm');

    writeFileSync(rules, '- Run the linter first\n- Use pnpm\n');
    await settle();
    expect(await desktop.rules()).toEqual(['Run the linter first', 'Use pnpm']);
  });

  test('a rule written by hand arrives even if no import would take it', async () => {
    const { laptop, desktop, settle } = await twoWith(newRemote().url);
    const rules = ['Keep `<!-- more -->` in every post', `Mind ${'the gap and '.repeat(100)}go`];
    writeFiles(dirname(await laptop.learningFile('rules.md')), { 'rules.md': `- ${rules.join('\n- ')}\n` });
    await settle();

    expect(await desktop.json('sync')).toMatchObject([{ sent: 0, received: 0 }]);
    expect([await laptop.rules(), await desktop.rules()]).toEqual([rules, rules]);
  });
});

describe('over a real transport', () => {
  test.each([
    ['git daemon', serveByDaemon],
    ['HTTP with a login', async (url) => withLogin(await serveByHttp(url, TOKEN), `me:${TOKEN}`)],
  ])('%s carries a fact, and a forget that rewrites the branch', async (_, serve) => {
    const remote = newRemote();
    git(remote.url, 'config', 'receive.fsckObjects', 'true');
    const { laptop, desktop, settle } = await twoWith(await serve(remote.url));
    expect(await desktop.contents()).toEqual(['The vault is in Zanzibar']);

    await laptop.tacit('remember', 'CI runs nightly');
    await laptop.tacit('forget', 'vault Zanzibar');
    await settle();
    expect(await desktop.contents()).toEqual(['CI runs nightly']);
    expect(remote.reachable()).not.toMatch(/zanzibar/i);
  });

  test("a missing login fails without asking anyone, and the user's credential helper mends it", async () => {
    const url = await serveByHttp(newRemote().url, TOKEN);
    const { tacit, setEnv, configure } = machine();
    const scratch = tempFolder({ logins: `${withLogin(new URL(url).origin, `me:${TOKEN}`)}\n` });
    const askpass = script(join(scratch, 'askpass'), `touch "$0.asked"`).replaceAll('\\', '/');
    setEnv({ GIT_ASKPASS: askpass, SSH_ASKPASS: askpass, GIT_TERMINAL_PROMPT: '1' });
    configure(`[core]\naskPass = ${askpass}\n`);

    expect(await tacit('sync', 'setup', url)).toEqual(failure('never asks for a password'));
    expect(existsSync(`${askpass}.asked`)).toBe(false);

    configure(`[credential]\nhelper = store --file ${dirname(askpass)}/logins\n`);
    expect((await tacit('sync', 'setup', url)).code).toBe(0);
  });

  test('a token in the address is never printed, whether it works or not', async () => {
    const url = await serveByHttp(newRemote().url, TOKEN);
    const { tacit } = machine();
    const setUp = (login: string, at = url) => tacit('sync', 'setup', withLogin(at, login));
    const failures = [
      await setUp(`me:not-${TOKEN}`),
      await setUp(TOKEN),
      await setUp(`${TOKEN}${'0'.repeat(400)}`),
      await setUp(`reader:${TOKEN}`),
      await setUp(`me:${TOKEN}`, `http://127.0.0.1:${await closedPort()}/memory.git`),
    ];
    const successes = [await setUp(`me:${TOKEN}`), await tacit('sync', '--json')];

    expect(failures).toMatchObject(
      ['wants a login', 'wants a login', 'wants a login', 'may not write', 'offline'].map(failure),
    );
    expect(successes).toMatchObject([{ code: 0 }, { code: 0 }]);
    expect(JSON.stringify([failures, successes])).not.toContain(TOKEN);
  });

  test("a user's own git settings do not get in the way", async () => {
    const remote = newRemote();
    const { laptop, desktop, settle } = await twoWith(await serveByDaemon(remote.url));
    const hooks = tempFolder();
    for (const name of ['pre-push', 'reference-transaction']) script(join(hooks, name), 'exit 1');
    for (const each of [laptop, desktop]) {
      each.setEnv({ GIT_DEFAULT_HASH: 'sha256', GIT_INDEX_FILE: join(hooks, 'index') });
      each.configure(
        `[core]\nautocrlf = true\nlogAllRefUpdates = always\nhooksPath = ${hooks.replaceAll('\\', '/')}
        [color]\nui = always\n[commit]\ngpgSign = true\n[safe]\nbareRepository = explicit
        [push]\ngpgSign = true\npushOption = ci.skip\nfollowTags = true\ndefault = nothing
        [fetch]\nprune = true\npruneTags = true\nwriteCommitGraph = true\n[transfer]\nfsckObjects = true
        [submodule]\nrecurse = true\n[user]\nuseConfigOnly = true\n[gc]\npruneExpire = never\n`,
      );
      rmSync(join(each.root, 'cli', 'memories', 'sync'), { recursive: true });
    }
    await laptop.tacit('remember', 'CI runs nightly');
    await settle();
    await laptop.tacit('forget', 'vault Zanzibar');
    await settle();
    await laptop.tacit('remember', 'Lee is on call');
    await settle();

    expect(await desktop.contents()).toEqual(['CI runs nightly', 'Lee is on call']);
    const clones = join(desktop.root, 'cli', 'memories', 'sync');
    const clone = readdirSync(clones).find((name) => name.endsWith('.git'));
    expect(git(join(clones, clone), 'cat-file', '--batch-all-objects', '--batch')).not.toMatch(/zanzibar/i);
  });
});

describe('when it cannot sync', () => {
  test('a damaged link is named by sync and by doctor, and setup mends it', async () => {
    const [{ url }, { tacit, json, memoryDir }] = [newRemote(), machine()];
    await tacit('sync', 'setup', url);
    const file = join(dirname(await memoryDir()), 'sync', 'link.json');
    writeFileSync(file, '{');

    expect(await tacit('sync')).toEqual(failure(`${file}: It is damaged`));
    expect((await json('doctor')).problems).toEqual([
      { file, reason: expect.stringContaining('tacit sync setup'), fixed: false },
    ]);
    expect(await tacit('sync', 'setup', url)).toMatchObject({ code: 0 });
    expect(await tacit('doctor')).toMatchObject({ code: 0 });
  });

  test.each(FAILURES)('git says: $example', ({ example, advice }) => {
    expect(gitFailure('the remote', `Counting objects\r${example}\nfatal: the end\n`).message).toBe(
      `Could not sync with the remote. ${advice} git said: ${example.trim()}`,
    );
  });

  test('a password with a slash in it is hidden too', () => {
    const url = `https://me:a/${TOKEN}@example.com/memory.git`;

    expect(gitFailure(url, `fatal: unable to access '${url}'`).message).not.toContain(TOKEN);
  });

  test('a bad address is refused, and leaves sync off', async () => {
    const { tacit, root } = machine();
    const nowhere = join(tempFolder(), 'memory.git');
    const closed = `git://127.0.0.1:${await closedPort()}/memory.git`;

    expect((await tacit('sync', 'setup')).code).toBe(2);
    for (const url of ['', '--version', 'ext::false'])
      expect((await tacit('sync', 'setup', '--', url)).err).toContain('not the address');
    expect(await tacit('sync', 'setup', nowhere)).toEqual(failure('no repository at that address'));
    expect(await tacit('sync', 'setup', closed)).toEqual(failure('you may be offline'));
    expect(await tacit('sync')).toEqual(failure('Sync is off'));
    expect(readdirSync(join(root, 'cli', 'memories', 'sync'))).toEqual([]);
  });

  test('without git it says so, and the change goes out later', async () => {
    const { laptop, desktop, settle } = await twoWith(newRemote().url);
    const { PATH } = process.env;
    laptop.setEnv({ PATH: tempFolder() });
    await laptop.tacit('remember', 'CI runs nightly');
    expect(await laptop.tacit('sync')).toEqual(failure('Sync needs git'));

    laptop.setEnv({ PATH });
    await settle();
    expect(await desktop.contents()).toContain('CI runs nightly');
  });

  test.each([
    [
      'a hook',
      (url) => script(join(url, 'hooks', 'pre-receive'), 'exit 1'),
      (url) => rmSync(join(url, 'hooks', 'pre-receive')),
    ],
    [
      'a ban on forced pushes',
      (url) => git(url, 'config', 'receive.denyNonFastForwards', 'true'),
      (url) => git(url, 'config', 'receive.denyNonFastForwards', 'false'),
    ],
  ])('a branch that %s protects holds a forget back only until it is lifted', async (_, protect, lift) => {
    const remote = newRemote();
    const { laptop, desktop, settle } = await twoWith(await serveByDaemon(remote.url));
    protect(remote.url);
    await laptop.tacit('forget', 'vault Zanzibar');
    expect(await laptop.tacit('sync')).toEqual(failure('forced ones too'));
    expect(await laptop.contents()).toEqual([]);

    lift(remote.url);
    await settle();
    expect(await desktop.contents()).toEqual([]);
    expect(remote.reachable()).not.toMatch(/zanzibar/i);
  });

  test('a lock that a killed push left on the remote is named, and not taken for another machine', async () => {
    const remote = newRemote();
    const { laptop } = await twoWith(remote.url);
    writeFiles(remote.url, { 'refs/heads/tacit-memory.lock': '' });
    await laptop.tacit('remember', 'CI runs nightly');

    expect(await laptop.tacit('sync')).toEqual(failure('tacit-memory.lock'));
  });

  test.skipIf(isWindows)('a refused key gets its advice, from an ssh that was told not to ask', async () => {
    const { tacit, setEnv } = machine();
    const refusal =
      'echo "$@" > "$0.args"; echo "git@127.0.0.1: Permission denied (publickey)." >&2; exit 255';
    const ssh = script(join(tempFolder(), 'ssh'), refusal);
    setEnv({ PATH: `${dirname(ssh)}${delimiter}${process.env.PATH}` });

    expect(await tacit('sync', 'setup', 'git@127.0.0.1:memory.git')).toEqual(failure('refused your SSH key'));
    expect(readFileSync(`${ssh}.args`, 'utf8')).toContain('BatchMode=yes');
  });
});
