// How long a warm snapshot of 10,000 files takes, against `git status` on the same files in the same run.
import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { Snapshots } from '../main/chat/changes/snapshots.ts';
import { median, timed } from './speed/timing.ts';

const FILES = 10_000;
const ROUNDS = 21;
const TARGET = 5;

const scratch = mkdtempSync(join(tmpdir(), 'tacit-bench-'));
const folder = join(scratch, 'shop');
const git = (...args: string[]): unknown => execFileSync('git', args, { cwd: folder, maxBuffer: 2 ** 26 });
const fileAt = (n: number): string => join(folder, `part-${n % 200}`, `module-${n}.ts`);

try {
  for (let n = 0; n < FILES; n++) {
    mkdirSync(join(fileAt(n), '..'), { recursive: true });
    writeFileSync(fileAt(n), `export const value${n} = ${n};\n`.repeat(60));
  }
  // Git reads a file again while it is as new as the index, which would slow `git status` and flatter the ratio.
  await setTimeout(1_500);
  git('init', '-q');
  git('add', '-A');
  git(
    '-c',
    'user.name=bench',
    '-c',
    'user.email=bench@example.com',
    '-c',
    'commit.gpgsign=false',
    '-c',
    'gc.auto=0',
    'commit',
    '-qm',
    'Start',
  );

  const snapshots = new Snapshots(join(scratch, 'snapshots'), folder);
  const cold = await timed(() => snapshots.take('chat'));
  const rounds: { status: number; unchanged: number; edited: number }[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const status = await timed(() => git('status', '--porcelain'));
    const unchanged = await timed(() => snapshots.take('chat'));
    appendFileSync(fileAt(round), '// edited\n');
    rounds.push({ status, unchanged, edited: await timed(() => snapshots.take('chat')) });
  }

  const status = median(rounds.map((round) => round.status));
  console.log(
    `git status                  ${status.toFixed(0)} ms, with ${FILES} files; medians of ${ROUNDS}`,
  );
  console.log(`first snapshot              ${cold.toFixed(0)} ms`);
  for (const kind of ['unchanged', 'edited'] as const) {
    const ratio = median(rounds.map((round) => round[kind])) / status;
    console.log(
      `${`warm snapshot, ${kind}`.padEnd(28)}${ratio.toFixed(2)} times git status (target: at most ${TARGET})`,
    );
    if (ratio > TARGET) process.exitCode = 1;
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
