import { askGit } from '../../platform/run-git.ts';

const MAX_MOVES = 300;
const MAX_BRANCHES = 100;
/** Two switches within a second look alike, so a place in the reflog is named by several entries. */
const MARK_LENGTH = 3;
const OWN_COMMIT = /^commit( \((initial|amend)\))?:/;

interface Move {
  commit: string;
  line: string;
  reason: string;
}

/** Names the present place in HEAD's history of moves. Empty outside git and before the first commit. */
export async function reflogPosition(folder: string): Promise<string> {
  return markAt(await movesOf(folder, MARK_LENGTH), 0);
}

/**
 * Whether git may have put the file's present text there: by a switch, pull, merge, rebase, reset or stash,
 * or by copying it from another branch. The user's own commits change no file, so they do not count.
 */
export async function changedByGit(folder: string, path: string, mark: string): Promise<boolean> {
  const moves = await movesOf(folder, MAX_MOVES);
  if (moves.length === 0) return false;
  const since = mark === '' ? moves.length : moves.findIndex((_, index) => markAt(moves, index) === mark);
  if (since === -1) return true;

  const branches = await git(folder, [
    'for-each-ref',
    `--count=${MAX_BRANCHES}`,
    '--sort=-committerdate',
    '--format=%(objectname)',
    'refs/heads',
    'refs/remotes',
  ]);
  const commits = [...moves.slice(0, since + 1).map(({ commit }) => commit), ...branches];
  const found = await git(
    folder,
    ['cat-file', '--batch-check=%(objectname)'],
    commits.map((commit) => `${commit}:./${path}\n`).join(''),
  );
  const blobs = found.map((line) => (line.endsWith(' missing') ? '' : line));
  const [present] = await git(folder, ['hash-object', '--', path]);
  const isCommitted = present === blobs[0];

  const moved = moves.slice(0, since).some(({ reason }, index) => {
    if (OWN_COMMIT.test(reason)) return false;
    return blobs[index] !== blobs[index + 1] || (reason.startsWith('reset:') && present === blobs[index]);
  });
  return moved || (!isCommitted && blobs.slice(-branches.length).includes(present ?? 'none'));
}

function markAt(moves: Move[], index: number): string {
  return moves
    .slice(index, index + MARK_LENGTH)
    .map(({ line }) => line)
    .join(' ');
}

/** Newest first. With the reflog switched off, HEAD itself stands in as a move of unknown cause. */
async function movesOf(folder: string, count: number): Promise<Move[]> {
  const logged = await git(folder, [
    'log',
    '--walk-reflogs',
    '--no-show-signature',
    `-${count}`,
    '--date=unix',
    '--format=%H %gd %gs',
    'HEAD',
    '--',
  ]);
  const lines = logged.length > 0 ? logged : await git(folder, ['rev-parse', '--verify', '--quiet', 'HEAD']);
  return lines.map((line) => {
    const [commit = '', time = '', ...reason] = line.split(' ');
    return { commit, line: `${commit.slice(0, 12)}${time.replace(/\D/g, '')}`, reason: reason.join(' ') };
  });
}

/** The lines that git prints, and none when it fails or is not installed. */
async function git(folder: string, args: string[], input = ''): Promise<string[]> {
  return (await askGit(args, { cwd: folder, input, timeoutMs: 10_000 }))?.split('\n').filter(Boolean) ?? [];
}
