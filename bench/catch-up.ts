// `npm run bench:catch-up [-- --megabytes 500]`: the most memory that `tacit catch-up` takes for large transcripts.
import { spawnSync } from 'node:child_process';
import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { Sandbox } from '../e2e/sandbox.ts';
import {
  claudeRecord,
  codexEvent,
  codexMessage,
  codexMeta,
  jsonl,
} from '../main/other-agents/testing/transcripts.ts';

const LIMIT_MB = 200;
const MB = 1_000_000;
const REPORT_PEAK =
  "data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))";

const { values } = parseArgs({ options: { megabytes: { type: 'string', default: '500' } } });
const sandbox = new Sandbox();
const { folder, home, env } = sandbox;

function fill(name: string, megabytes: number, piece: (index: number) => string): void {
  const file = join(home, name);
  mkdirSync(dirname(file), { recursive: true });
  for (let [index, bytes] = [0, 0]; bytes < megabytes * MB; index++) {
    const text = piece(index);
    appendFileSync(file, text);
    bytes += text.length;
  }
}

const output = (index: number): string =>
  `line ${index} of a tool's output\n`.repeat(index % 200 ? 1_500 : 200_000);
const typed = (index: number): string =>
  `Fix the total of order ${index} in the cart. Always run the linter first.`;

try {
  const size = Number(values.megabytes);
  fill('.claude/projects/shop/one.jsonl', size * 0.4, (index) =>
    jsonl(
      claudeRecord(folder, typed(index)),
      claudeRecord(folder, [{ type: 'tool_result', content: output(index) }]),
    ),
  );
  fill('.claude/projects/shop/pastes.jsonl', size * 0.05, (index) =>
    jsonl(claudeRecord(folder, `Look at this log\n${output(index * 200 + 1)}`)),
  );
  fill('.claude/projects/shop/one-line.jsonl', size * 0.15, () => 'x'.repeat(MB));
  fill('.codex/sessions/rollout-1.jsonl', size * 0.4, (index) =>
    jsonl(
      codexMeta(folder),
      codexMessage(typed(index)),
      codexEvent({ type: 'exec_command_end', stdout: output(index) }),
    ),
  );
  const args = ['--import', REPORT_PEAK, join(process.cwd(), 'dist', 'cli.cjs'), 'catch-up'];
  const { stdout, stderr, status } = spawnSync(process.execPath, args, {
    cwd: folder,
    env,
    encoding: 'utf8',
  });
  if (status !== 0) throw new Error(stderr);
  const peak = Math.round((Number(stderr.trim().split('\n').at(-1)) * 1_024) / MB);
  console.log(
    `${stdout}${size} MB of transcripts took ${peak} MB of memory. The target is ${LIMIT_MB} at most.`,
  );
  if (!(peak <= LIMIT_MB)) process.exitCode = 1;
} finally {
  sandbox.remove();
}
