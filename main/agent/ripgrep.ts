import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { TacitError } from '../../shared/errors.ts';
import { unpacked } from '../platform/dist-path.ts';
import { findRepository } from '../platform/git.ts';

const TIMEOUT_SECONDS = 60;
const MAX_FILES = 100_000;

/**
 * The lines that ripgrep prints, for as long as the caller takes them. It walks hidden files but not `.git`,
 * honours ignore files, and follows no links.
 */
export async function* ripgrep(args: string[], cwd: string, signal?: AbortSignal): AsyncGenerator<string> {
  const { rgPath } = await import('@vscode/ripgrep');
  const options = ['--no-config', '--no-messages', '--hidden', '--iglob=!.git', '--path-separator=/'];
  // Inside a repository this flag would also apply the ignore files of the folders above it.
  if (!findRepository(cwd)) options.push('--no-require-git');

  signal?.throwIfAborted();
  const child = spawn(unpacked(rgPath), [...options, ...args], {
    cwd,
    stdio: ['ignore', 'pipe', 'pipe'],
    timeout: TIMEOUT_SECONDS * 1000,
    signal,
    windowsHide: true,
  });
  let complaint = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    complaint += text;
  });
  const ended = new Promise<Error | number | null>((resolve) =>
    child.on('error', resolve).on('close', resolve),
  );

  try {
    yield* createInterface({ input: child.stdout, crlfDelay: Number.POSITIVE_INFINITY });
    const end = await ended;
    if (end instanceof Error) throw end;
    if (end === null) {
      throw new TacitError('limit', `The search took over ${TIMEOUT_SECONDS} seconds. Give a narrower path.`);
    }
    if (end > 2) {
      throw new TacitError(
        'internal',
        `The search did not run: ${rgPath} ended with status ${end}. Check that this system lets it run, or install Tacit again.`,
      );
    }
    // Status 2 with nothing said is an unreadable file, which should not fail the whole search.
    if (end === 2 && /regex|literal/.test(complaint))
      throw new TacitError('invalid-argument', complaint.trim());
  } finally {
    child.kill();
  }
}

/** The files below a folder, relative to it. */
export async function listFiles(
  dir: string,
  { args = [], keep, signal }: { args?: string[]; keep?(path: string): boolean; signal?: AbortSignal } = {},
): Promise<string[]> {
  const files: string[] = [];
  for await (const path of ripgrep(['--files', ...args], dir, signal)) {
    if ((keep?.(path) ?? true) && files.push(path) >= MAX_FILES) break;
  }
  return files.sort();
}
