import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import type { MemoryScope } from '../../../../shared/memory.ts';
import type { MissingAnswer } from '../../../../shared/sync.ts';
import { tempFolder } from '../../../platform/testing/folders.ts';
import { openProject, openSync } from '../../open.ts';
import { BRANCH } from '../remote/failures.ts';

export function git(dir: string, ...args: string[]): string {
  const identity = [
    '-c',
    'user.name=Test',
    '-c',
    'user.email=test@example.com',
    '-c',
    'commit.gpgSign=false',
  ];
  return execFileSync('git', [...identity, ...args], {
    cwd: dir,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
    stdio: 'pipe',
  }).trim();
}

/** A repository with one commit, and an `origin` if it is given one. */
export function newRepository(origin?: string): string {
  const folder = tempFolder();
  git(folder, 'init', '-q');
  git(folder, 'commit', '-q', '--allow-empty', '-m', folder);
  if (origin) git(folder, 'remote', 'add', 'origin', origin);
  return folder;
}

export function cloneOf(repository: string, origin?: string): string {
  const folder = tempFolder();
  git(folder, 'clone', '-q', repository, '.');
  if (origin) git(folder, 'remote', 'set-url', 'origin', origin);
  return folder;
}

export function newRemote() {
  const url = tempFolder();
  git(url, 'init', '-q', '--bare');
  const head = () => git(url, 'for-each-ref', '--format=%(objectname)', `refs/heads/${BRANCH}`);
  return {
    url,
    head,
    commits: () => Number(git(url, 'rev-list', '--count', BRANCH)),
    /** All that the branch reaches, as text. */
    reachable: () => (head() ? git(url, 'log', '-p', '--text', '--root', BRANCH) : ''),
    /** Moves the branch, or without a commit deletes it. */
    reset(commit = '') {
      const ref = `refs/heads/${BRANCH}`;
      // The push of a sync that was killed goes on, and may still hold the branch's lock.
      git(
        url,
        '-c',
        'core.filesRefLockTimeout=30000',
        'update-ref',
        ...(commit ? [ref, commit] : ['-d', ref]),
      );
    },
    /** Keeps the next push waiting in a hook, until it is released. */
    holdNextPush() {
      const [hook, held] = [join(url, 'hooks', 'pre-receive'), join(url, 'held')];
      const wait = `rm "$0"; touch held; while [ -e '${held}' ]; do sleep 0.05; done`;
      mkdirSync(join(url, 'hooks'), { recursive: true });
      writeFileSync(hook, `#!/bin/sh\n${wait}\n`, { mode: 0o755 });
      return { started: () => expect.poll(() => existsSync(held)).toBe(true), release: () => rmSync(held) };
    },
    /** Changes the branch by hand, in a checkout. */
    edit(change: (checkout: string) => void) {
      const checkout = tempFolder();
      git(checkout, 'clone', '-q', '-b', BRANCH, url, '.');
      change(checkout);
      git(checkout, 'add', '-A');
      git(checkout, 'commit', '-q', '-m', 'By hand');
      git(checkout, 'push', '-q');
    },
  };
}

/** A project on a machine of its own, unless it is given the `storage` of another. */
export async function newMachine(folder: string, { storage = tempFolder(), offsetMs = 0 } = {}) {
  const root = join(storage, 'cli', 'memories');
  const clock = () => new Date(Date.now() + offsetMs);
  const project = await openProject(folder, { root, clock });
  const extraction = {
    model: () => undefined,
    instructions: async () => '',
    askFirst: () => false,
    timeoutMs: () => 60_000,
    report() {},
  };
  const engine = await project.startEngine({ extraction });
  onTestFinished(() => engine.close(0));
  const service = await openSync({ root, clock });

  async function memories() {
    await engine.refresh();
    return [...engine.all()];
  }
  async function find(words: string) {
    const memory = (await memories()).find(({ content }) => content.includes(words));
    if (!memory) throw new Error(`No memory says "${words}"`);
    return memory;
  }
  const sync = (missing?: MissingAnswer) =>
    service.run((['project', 'personal'] as const).map((scope) => ({ engine, scope, missing })));

  return {
    folder,
    storage,
    engine,
    service,
    dir: engine.collections.project.dir,
    memories,
    find,
    sync,
    contents: async () => (await memories()).map(({ content }) => content).sort(),
    remember: (content: string, more = {}, scope: MemoryScope = 'project') =>
      engine.edits.remember({ content, type: 'project', source: 'user', ...more }, scope),
    edit: async (words: string, patch: object) => engine.edits.update([await find(words)], patch),
    forget: async (words: string) => engine.edits.forget([await find(words)]),
    conflicts: async () =>
      (await engine.review.overview(100_000)).conflicts.map((pair) =>
        pair.map(({ content }) => content).sort(),
      ),
    async setUp(url: string, { personal = false, pair = undefined as string | undefined } = {}) {
      await service.chooseRemote(url);
      await service.turnOn(folder, pair);
      if (personal) await service.turnOnPersonal();
      return sync();
    },
    /** Every file's name and bytes, and every object of the clones, reachable or not. */
    everything(): string {
      const entries = readdirSync(storage, { recursive: true, withFileTypes: true });
      return entries
        .map((entry) => {
          const path = join(entry.parentPath, entry.name);
          if (entry.name.endsWith('.git')) return git(path, 'cat-file', '--batch-all-objects', '--batch');
          return `${entry.name}\n${entry.isFile() ? readFileSync(path, 'latin1') : ''}`;
        })
        .join('\n');
    },
  };
}

export type Machine = Awaited<ReturnType<typeof newMachine>>;

/** Clones of one repository, each on a machine that syncs with the same remote. */
export async function syncedMachines(count: number, { personal = false, offsetsMs = [] as number[] } = {}) {
  const [remote, repository] = [newRemote(), newRepository()];
  const machines: Machine[] = [];
  for (let at = 0; at < count; at++) {
    const machine = await newMachine(cloneOf(repository), { offsetMs: offsetsMs[at] });
    await machine.setUp(remote.url, { personal });
    machines.push(machine);
  }
  return { remote, repository, machines };
}

export async function syncInTurn(...machines: Machine[]): Promise<void> {
  for (const machine of machines) await machine.sync();
}
