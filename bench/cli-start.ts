// How long `tacit list` takes on a small project, against a bare start of Node in the same run.

import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { distPath } from '../main/platform/dist-path.ts';
import { median } from './speed/timing.ts';

const FACTS = 20;
const ROUNDS = 31;
const TARGET = 3;

const scratch = mkdtempSync(join(tmpdir(), 'tacit-bench-'));
// Extra certificates slow every start of Node alike, which would flatter the ratio.
const { NODE_EXTRA_CA_CERTS: _certificates, ...env } = process.env;
const options = {
  cwd: join(scratch, 'shop'),
  env: { ...env, ZCODE_STORAGE_DIR: join(scratch, 'storage') },
};

function millisecondsOf(args: string[]): number {
  const start = performance.now();
  execFileSync(process.execPath, args, options);
  return performance.now() - start;
}

try {
  mkdirSync(options.cwd);
  const identity = [
    '-c',
    'user.name=bench',
    '-c',
    'user.email=bench@example.com',
    '-c',
    'commit.gpgsign=false',
  ];
  execFileSync('git', ['init', '-q'], options);
  execFileSync('git', [...identity, 'commit', '-q', '--allow-empty', '-m', 'Start'], options);
  const cli = distPath('cli.js');
  for (let n = 0; n < FACTS; n++) {
    execFileSync(process.execPath, [cli, 'remember', `Service ${n} listens on port ${4100 + n}`], options);
  }

  // Alternating them lets a change in the machine's load weigh on both alike.
  const rounds = Array.from({ length: ROUNDS }, () => ({
    bare: millisecondsOf(['-e', '']),
    list: millisecondsOf([cli, 'list']),
  }));
  const bare = median(rounds.map((round) => round.bare));
  const list = median(rounds.map((round) => round.list));
  console.log(`node -e ''   ${bare.toFixed(0)} ms`);
  console.log(`tacit list   ${list.toFixed(0)} ms, with ${FACTS} facts in a git repository`);
  console.log(`ratio        ${(list / bare).toFixed(2)} (target: at most ${TARGET}; medians of ${ROUNDS})`);
  if (list / bare > TARGET) process.exitCode = 1;
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
