// A git directory of Tacit's own, laid over the project's files. The user's `.git` is never written to.

import { existsSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { TacitError } from '../../../shared/errors.ts';
import { ensureDir, writeAtomic } from '../../platform/files.ts';
import { realPath, repositoryOf } from '../../platform/git.ts';
import { envWithout, type GitResult, runGit } from '../../platform/run-git.ts';

const TIMEOUT_SECONDS = 60;

/** Bytes are stored as they are, and no filter or diff program that the project names is run. */
const ATTRIBUTES = '* -text -filter -ident -working-tree-encoding !eol !diff\n';

/** Installed packages and caches, for a folder that has no `.gitignore` yet. */
const ALWAYS_IGNORED = 'node_modules/\n.venv/\n__pycache__/\n.DS_Store\n';

const SETTINGS = ['core.compression=1', 'core.longpaths=true', 'core.quotePath=false', 'gc.auto=0'];

export class PrivateGit {
  readonly dir: string;
  readonly folder: string;
  #workTree: string;

  constructor(dir: string, folder: string) {
    this.dir = dir;
    this.folder = realPath(folder);
    this.#workTree = this.folder;
  }

  /** Creates the directory if need be, and takes over the ignore rules of the repository that the folder is in. */
  async prepare(): Promise<void> {
    const repository = repositoryOf(this.folder);
    // From the top of the repository, so that the `.gitignore` files above the folder count.
    this.#workTree = repository?.worktree ?? this.folder;
    await ensureDir(join(this.dir, 'info'));
    if (!existsSync(join(this.dir, 'info', 'attributes'))) {
      await this.run(['init', '--quiet', '--template=']);
      await writeAtomic(join(this.dir, 'info', 'attributes'), ATTRIBUTES);
    }
    const theirs =
      repository && (await readFile(join(repository.commonDir, 'info', 'exclude'), 'utf8').catch(() => ''));
    await writeAtomic(join(this.dir, 'info', 'exclude'), ALWAYS_IGNORED + (theirs ?? ''));
    if (this.#workTree !== this.folder && (await this.#isIgnoredWhole())) this.#workTree = this.folder;
    // One process owns this directory and runs one git at a time, so a lock can only be left from a crash.
    await rm(join(this.dir, 'index.lock'), { force: true });
  }

  /** Runs in the project's folder, so paths in and out are relative to that. */
  async run(args: string[], input = ''): Promise<Buffer> {
    const env = {
      ...envWithout(),
      GIT_DIR: this.dir,
      GIT_WORK_TREE: this.#workTree,
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_CONFIG_GLOBAL: join(this.dir, 'no-global-config'),
      GIT_DEFAULT_REF_FORMAT: 'files',
    };
    const cwd = existsSync(this.folder) ? this.folder : this.dir;
    const result = await runGit(args, {
      cwd,
      env,
      settings: SETTINGS,
      input,
      timeoutMs: TIMEOUT_SECONDS * 1_000,
    });
    if (result.failure) throw gitError(result);
    return result.output;
  }

  /** As under a repository of dotfiles. No snapshot would hold a file, unless the folder stands alone. */
  #isIgnoredWhole(): Promise<boolean> {
    return this.run(['check-ignore', '--no-index', this.folder]).then(Boolean, () => false);
  }

  /** The output of a command that was given `-z`. */
  async fields(args: string[]): Promise<string[]> {
    return (await this.run(args)).toString().split('\0').slice(0, -1);
  }
}

function gitError({ failure, errors }: GitResult): TacitError {
  if (failure === 'missing') return new TacitError('not-found', 'git is not installed.');
  if (failure === 'timed-out')
    return new TacitError('limit', `git needed more than ${TIMEOUT_SECONDS} seconds.`);
  if (failure === 'too-large') return new TacitError('limit', 'git printed more than can be read.');
  return new TacitError('storage', errors.trim().slice(-500) || 'git failed, and did not say why.');
}
