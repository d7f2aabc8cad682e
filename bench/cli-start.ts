// How long short commands take, against a bare start of Node in the same run. With --hook, how long hooks take.
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { distPath } from '../main/platform/dist-path.ts';
import { inventFacts, writeStore } from './speed/corpus.ts';
import { STORE_SEED } from './speed/plan.ts';
import { median } from './speed/timing.ts';

interface Trial {
  args: string[];
  facts: number;
  /** The most that it may take, in bare starts of Node. */
  target: number;
  event?: { hook_event_name: string; [field: string]: unknown };
}

const COMMANDS: Trial[] = [
  { args: ['list'], facts: 20, target: 3 },
  { args: ['recall', 'run the tests'], facts: 1_000, target: 3 },
];
const PROMPT = { hook_event_name: 'UserPromptSubmit', prompt: 'Run the tests, and fix what fails' };
const TOOL_CALL = { hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command: 'npm test' } };
const HOOKS: Trial[] = [
  { args: ['hook'], facts: 1_000, target: 3.5, event: PROMPT },
  { args: ['hook'], facts: 1_000, target: 2.5, event: TOOL_CALL },
];
const ROUNDS = 31;
const GIT_IDENTITY = ['user.name=bench', 'user.email=bench@example.com', 'commit.gpgsign=false'];

interface Place {
  cwd: string;
  env: NodeJS.ProcessEnv;
  input?: string;
}

const cli = distPath('cli.cjs');
const scratch = mkdtempSync(join(tmpdir(), 'tacit-bench-'));
// Connecting changes an agent's settings, so nothing that could lead to the real ones is inherited.
const { PATH, SystemRoot, NODE_EXTRA_CA_CERTS } = process.env;
const given = { PATH, SystemRoot, NODE_EXTRA_CA_CERTS, HOME: scratch, USERPROFILE: scratch };
// Extra certificates slow every start of Node alike, which flatters the ratio. So it is shown both ways.
const { NODE_EXTRA_CA_CERTS: certificates, ...plain } = given;
const environments = { '': plain, ...(certificates && { ', with NODE_EXTRA_CA_CERTS': given }) };

function projectWith(facts: number): string {
  const place = { cwd: mkdtempSync(join(scratch, 'shop-')), env: plain };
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
  console.log(`Medians of ${ROUNDS} rounds, in a git repository.`);
  for (const { args, facts, target, event } of process.argv.includes('--hook') ? HOOKS : COMMANDS) {
    const cwd = projectWith(facts);
    if (event) execFileSync(process.execPath, [cli, 'connect', 'claude-code'], { cwd, env: plain });
    // Each round is a new session, so that each is given its memories.
    const input = (): string | undefined =>
      event && JSON.stringify({ ...event, cwd, session_id: randomUUID() });
    for (const [condition, env] of Object.entries(environments)) {
      // Alternating them lets a change in the machine's load weigh on both alike.
      const rounds = Array.from({ length: ROUNDS }, () => ({
        bare: millisecondsOf(['-e', ''], { cwd, env }),
        command: millisecondsOf([cli, ...args], { cwd, env, input: input() }),
      }));
      const bare = median(rounds.map((round) => round.bare));
      const command = median(rounds.map((round) => round.command));
      const times = `${(command / bare).toFixed(2)} times (${command.toFixed(0)} ms against ${bare.toFixed(0)} ms)`;
      const what = `tacit ${args[0]}${event ? ` on ${event.hook_event_name}` : ''}, ${facts.toLocaleString('en')} facts`;
      console.log(`${what}${condition}: ${times}; the target is ${target}`);
      if (command / bare > target) process.exitCode = 1;
    }
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
