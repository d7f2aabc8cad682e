// Tacit's branch on a remote, through a private clone. Nothing is ever checked out, so no path on it reaches the disk.
import { randomUUID } from 'node:crypto';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { ensureDir, readIfPresent } from '../../../platform/files.ts';
import { withLock } from '../../../platform/lock.ts';
import { inSlices, mapInSlices } from '../../../platform/pacing.ts';
import { machineDir } from '../places.ts';
import { hashOf } from '../record.ts';
import { textOf } from '../text-files.ts';
import { BRANCH } from './failures.ts';
import { type Git, gitIn } from './run-git.ts';

const REF = `refs/heads/${BRANCH}`;
const LISTED = /^(\d+) \w+ (\w+) +(\S+)\t(.*)$/s;
/** There while the clone is being changed, and after that failed. It holds nothing that the stores and the remote do not. */
const UNFINISHED = 'tacit-unfinished';
/** Names the branch's first commit as of the last pruning. */
const PRUNED = 'tacit-pruned';
const MAX_REFUSALS = 3;

/** The branch at one commit, which is empty if there is no such branch. */
export interface Tip {
  commit: string;
  /** By path. A link or a submodule has no `blob`. */
  files: Map<string, { blob?: string; size: number }>;
  read(paths: readonly string[]): Promise<string[]>;
}

export interface Branch {
  /** Where the branch was last seen. Only the first call asks the remote, and it downloads nothing. */
  head(): Promise<string>;
  fetch(head: string): Promise<Tip>;
  /**
   * Writes files, and deletes those without a text. With `rewrite`, the new commit replaces the whole history.
   * Resolves to it, or to undefined if another machine pushed first.
   */
  push(
    onto: Tip,
    files: ReadonlyMap<string, string | undefined>,
    rewrite: boolean,
  ): Promise<string | undefined>;
}

function cloneDir(root: string, remote: string): string {
  return join(machineDir(root), `${Buffer.from(hashOf(remote)).toString('hex').slice(0, 16)}.git`);
}

/** Holds this machine's lock on the remote. `work` is given a way to delete the clone. */
export function withClone<T>(
  root: string,
  remote: string,
  work: (drop: () => Promise<void>) => Promise<T>,
): Promise<T> {
  const dir = cloneDir(root, remote);
  return withLock(`${dir}.lock`, () => work(() => rm(dir, { recursive: true, force: true, maxRetries: 3 })));
}

export function withBranch<T>(
  { root, remote, signal }: { root: string; remote: string; signal?: AbortSignal },
  work: (branch: Branch) => Promise<T>,
): Promise<T> {
  const dir = cloneDir(root, remote);
  const git = gitIn(dir, remote, signal);
  const line = async (...args: Parameters<Git>): Promise<string> => (await git(...args)).toString().trim();
  let isTouched = false;
  let refusals = 0;
  let lastSeen: string | undefined;

  /** A git that is killed leaves locks and half-written packs, so the next sync starts with a new clone. */
  async function changing<R>(change: () => Promise<R>): Promise<R> {
    writeFileSync(join(dir, UNFINISHED), '');
    isTouched = false;
    const result = await change();
    isTouched = true;
    return result;
  }

  async function head(): Promise<string> {
    if (lastSeen !== undefined) return lastSeen;
    const listed = await line(['ls-remote', '--', remote, REF], { network: true });
    lastSeen = listed.match(new RegExp(`^(\\w+)\\t${REF}$`, 'm'))?.[1] ?? '';
    return lastSeen;
  }

  const local = (): Promise<string> => line(['for-each-ref', '--format=%(objectname)', REF]);

  async function fetch(wanted: string): Promise<Tip> {
    const tip: Tip = { commit: wanted, files: new Map(), read: (paths) => readBlobs(git, tip, paths) };
    if (wanted === '') return tip;
    return changing(async () => {
      if ((await local()) !== wanted) {
        await git(
          ['fetch', '--progress', '--no-tags', '--no-recurse-submodules', '--', remote, `+${REF}:${REF}`],
          { network: true },
        );
        tip.commit = lastSeen = await local();
      }
      const listing = await git(['ls-tree', '-r', '-l', '-z', tip.commit]);
      await inSlices(listing.toString().split('\0'), (entry) => {
        const [, mode, blob, size, path] = LISTED.exec(entry) ?? [];
        if (path)
          tip.files.set(path, { blob: mode?.startsWith('100') ? blob : undefined, size: Number(size) });
      });
      return tip;
    });
  }

  const push: Branch['push'] = async (onto, files, rewrite) => {
    const commit = await changing(async () => {
      const tree = async (): Promise<string> =>
        `M 040000 ${await line(['rev-parse', `${onto.commit}^{tree}`])} ""\n`;
      const base = onto.commit && (rewrite ? await tree() : `from ${onto.commit}\n`);
      return line(['fast-import', '--quiet', '--force'], { input: await importScript(base, files) });
    });
    // Only from a shallow clone does git leave out the files that the remote has in unrelated commits, as after a rewrite.
    if (rewrite) writeFileSync(join(dir, 'shallow'), '');
    try {
      const options = [
        '--progress',
        '--no-follow-tags',
        '--no-recurse-submodules',
        `--force-with-lease=${REF}:${onto.commit}`,
      ];
      await git(['push', ...options, '--', remote, `${commit}:${REF}`], { network: true });
      lastSeen = commit;
      return commit;
    } catch (error) {
      lastSeen = undefined;
      // Another machine's push holds the branch's lock for a moment. One that was killed leaves it for good.
      const mayPass = /cannot lock ref|stale info/.test(String(error)) && ++refusals <= MAX_REFUSALS;
      if (mayPass || (await head()) !== onto.commit) return undefined;
      throw error;
    }
  };

  /** A new first commit means that a forget has rewritten the branch, and the old objects hold its text. */
  async function prune(): Promise<void> {
    const first = await line(['rev-list', '--max-parents=0', '--all']);
    if (first !== (await readIfPresent(join(dir, PRUNED)))?.toString()) {
      await git(['repack', '-a', '-d', '-q']);
      await git(['prune', '--expire=now']);
      writeFileSync(join(dir, PRUNED), first);
    }
    rmSync(join(dir, UNFINISHED));
  }

  return withClone(root, remote, async (drop) => {
    if (existsSync(join(dir, UNFINISHED)) || !existsSync(join(dir, PRUNED))) {
      await drop();
      await ensureDir(dir);
      await git(['init', '--quiet', '--bare', '--template=']);
      writeFileSync(join(dir, PRUNED), '');
    }
    return work({ head, fetch, push }).finally(() => isTouched && prune());
  });
}

/** One commit for `git fast-import`, which then prints its id. It names neither the user nor the machine. */
async function importScript(base: string, files: ReadonlyMap<string, string | undefined>): Promise<string> {
  const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const committer = `committer Tacit <> ${Math.floor(Date.now() / 1_000)} +0000\n`;
  const edits = await mapInSlices(files, ([path, text]) =>
    text === undefined ? `D ${path}\n` : `M 100644 inline ${path}\n${data(text)}`,
  );
  return `commit ${REF}\nmark :1\n${committer}${data(`Sync ${randomUUID()}\n`)}${base}${edits.join('')}\nget-mark :1\n`;
}

/** A path that is no plain file reads as empty. */
async function readBlobs(git: Git, { files }: Tip, paths: readonly string[]): Promise<string[]> {
  const blobs = paths.flatMap((path) => files.get(path)?.blob ?? []);
  const output =
    blobs.length > 0
      ? await git(['cat-file', '--batch', '--buffer'], { input: blobs.join('\n') })
      : Buffer.alloc(0);
  let at = 0;
  return mapInSlices(paths, (path) => {
    const { blob, size = 0 } = files.get(path) ?? {};
    if (!blob) return '';
    const start = output.indexOf('\n', at) + 1;
    at = start + size + 1;
    return textOf(output.subarray(start, start + size));
  });
}
