// How long short commands take, against a bare start of Node in the same run. With --hook, how long hooks take.

import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { distPath } from '../main/platform/dist-path.ts';
import type { Guard } from '../shared/guard.ts';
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
/** The most that a tool call's hook may take with a guard on each of 1,000 facts, against the same facts with none. */
const GUARDS_TARGET = 1.1;
const GUARDED_CALLS = {
  'a command': TOOL_CALL,
  'an edit': {
    ...TOOL_CALL,
    tool_name: 'Edit',
    tool_input: { file_path: 'src/cart.ts', old_string: 'a', new_string: 'b' },
  },
};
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

function projectWith(facts: number, guardOf?: (index: number) => Guard): string {
  const place = { cwd: mkdtempSync(join(scratch, 'shop-')), env: plain };
  execFileSync('git', ['init', '-q'], place);
  const settings = GIT_IDENTITY.flatMap((setting) => ['-c', setting]);
  execFileSync('git', [...settings, 'commit', '-q', '--allow-empty', '-m', 'Start'], place);
  const dir = execFileSync(process.execPath, [cli, 'path'], place).toString().trim();
  writeStore(dir, inventFacts(facts - 1, STORE_SEED), guardOf);
  // A real save leaves the project's record, the history and the cache, as daily use does.
  execFileSync(process.execPath, [cli, 'remember', 'We run the tests with Vitest'], place);
  return place.cwd;
}

function millisecondsOf(args: string[], place: Place): number {
  const start = performance.now();
  execFileSync(process.execPath, args, place);
  return performance.now() - start;
}

function inventGuard(index: number): Guard {
  const kinds = [
    { command: `git task${index} --force` },
    { command: `deploy${index} production` },
    { text: `legacy${index}.call` },
    { files: `generated${index}/**` },
  ];
  return kinds[index % kinds.length] ?? {};
}

function measureGuards(): void {
  const [without, guarded] = [projectWith(1_000), projectWith(1_000, inventGuard)];
  const timeOf = (cwd: string, event: object): number =>
    millisecondsOf([cli, 'hook'], { cwd, env: plain, input: JSON.stringify({ ...event, cwd }) });
  for (const [name, event] of Object.entries(GUARDED_CALLS)) {
    const ratio = median(
      Array.from({ length: ROUNDS }, () => timeOf(guarded, event) / timeOf(without, event)),
    );
    console.log(
      `1,000 guards against none, on ${name}: ${ratio.toFixed(2)} times; the target is ${GUARDS_TARGET}`,
    );
    if (ratio > GUARDS_TARGET) process.exitCode = 1;
  }
  const stopped = { ...TOOL_CALL, tool_input: { command: 'deploy1 production' } };
  const bare = (): number => millisecondsOf(['-e', ''], { cwd: guarded, env: plain });
  const ratio = median(Array.from({ length: ROUNDS }, () => timeOf(guarded, stopped) / bare()));
  console.log(`A command that a guard stops: ${ratio.toFixed(2)} times a bare start; it has no target`);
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
  if (process.argv.includes('--hook')) measureGuards();
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
