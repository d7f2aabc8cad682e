// How long short commands take, against a bare start of Node in the same run.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { distPath } from '../main/platform/dist-path.ts';
import { inventFacts, writeStore } from './speed/corpus.ts';
import { STORE_SEED } from './speed/plan.ts';
import { median } from './speed/timing.ts';

const COMMANDS = [
  { args: ['list'], facts: 20 },
  { args: ['recall', 'run the tests'], facts: 1_000 },
];
const ROUNDS = 31;
const TARGET = 3;
const GIT_IDENTITY = ['user.name=bench', 'user.email=bench@example.com', 'commit.gpgsign=false'];

interface Place {
  cwd: string;
  env: NodeJS.ProcessEnv;
}

const cli = distPath('cli.cjs');
const scratch = mkdtempSync(join(tmpdir(), 'tacit-bench-'));
const given: NodeJS.ProcessEnv = { ...process.env, ZCODE_STORAGE_DIR: join(scratch, 'storage') };
// Extra certificates slow every start of Node alike, which flatters the ratio. So it is shown both ways.
const { NODE_EXTRA_CA_CERTS: certificates, ...plain } = given;
const environments = { '': plain, ...(certificates && { ', with NODE_EXTRA_CA_CERTS': given }) };

function projectWith(facts: number): string {
  const place = { cwd: join(scratch, `shop-${facts}`), env: plain };
  mkdirSync(place.cwd);
  execFileSync('git', ['init', '-q'], place);
  const settings = GIT_IDENTITY.flatMap((setting) => ['-c', setting]);
  execFileSync('git', [...settings, 'commit', '-q', '--allow-empty', '-m', 'Start'], place);
  const dir = execFileSync(process.execPath, [cli, 'path'], place).toString().trim();
  writeStore(dir, inventFacts(facts - 1, STORE_SEED));
  // A real save leaves the project's record, the history and the cache, as daily use does.
  execFileSync(process.execPath, [cli, 'remember', 'We run the tests with Vitest'], place);
  return place.cwd;
}

function millisecondsOf(args: string[], place: Place): number {
  const start = performance.now();
  execFileSync(process.execPath, args, place);
  return performance.now() - start;
}

try {
  console.log(`Medians of ${ROUNDS} rounds, in a git repository. The target is at most ${TARGET} times.`);
  for (const { args, facts } of COMMANDS) {
    const cwd = projectWith(facts);
    for (const [condition, env] of Object.entries(environments)) {
      // Alternating them lets a change in the machine's load weigh on both alike.
      const rounds = Array.from({ length: ROUNDS }, () => ({
        bare: millisecondsOf(['-e', ''], { cwd, env }),
        command: millisecondsOf([cli, ...args], { cwd, env }),
      }));
      const bare = median(rounds.map((round) => round.bare));
      const command = median(rounds.map((round) => round.command));
      const times = `${(command / bare).toFixed(2)} times (${command.toFixed(0)} ms against ${bare.toFixed(0)} ms)`;
      console.log(`tacit ${args[0]}, ${facts.toLocaleString('en')} facts${condition}: ${times}`);
      if (command / bare > TARGET) process.exitCode = 1;
    }
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
