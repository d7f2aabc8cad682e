// How long mining and the code graph take, each beside a floor from the same run.
// `npm run bench:learning -- [folder]` surveys that folder in place of the generated one, and changes nothing in it.

import { appendFileSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { openLearning } from '../main/learning/learning.ts';
import { languageOf } from '../main/learning/source/language.ts';
import type { Learning } from '../main/learning/types.ts';
import { systemClock } from '../main/platform/clock.ts';
import { DEFAULT_SETTINGS } from '../shared/settings.ts';
import { writeFullLog, writeRepository } from './learning-inputs.ts';
import { median, timed } from './speed/timing.ts';

const FILES = 5_000;
const TURNS = 50;

interface Row {
  what: string;
  ms: number;
  target?: number;
  floor: { what: string; ms: number };
}

async function medianOf(times: number, measure: () => Promise<number>): Promise<number> {
  const all: number[] = [];
  while (all.length < times) all.push(await measure());
  return median(all);
}

function open(dir: string, folder: string): Learning {
  return openLearning({ dir, folder, clock: systemClock, settings: () => DEFAULT_SETTINGS, onChange() {} });
}

async function mining(scratch: string): Promise<Row[]> {
  const dir = join(scratch, 'mined');
  const log = await writeFullLog(dir);
  const parse = (): unknown[] =>
    readFileSync(log, 'utf8')
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line));
  const floor = { what: 'read and parse the log', ms: await medianOf(9, () => timed(parse)) };
  const learning = open(dir, scratch);
  const first = await timed(() => learning.mine());
  const turn = await medianOf(TURNS, async () => {
    await learning.observe({
      kind: 'command',
      startedAt: Date.now(),
      command: 'npm test',
      exitCode: 0,
      output: '',
    });
    return timed(() => learning.mine());
  });
  const { candidates, accepted } = await learning.view();
  await learning.close();
  if (candidates.length + accepted.length === 0)
    throw new Error('Mining found nothing, so its time means nothing.');
  return [
    {
      what: `Mining a turn, ${parse().length.toLocaleString('en')} observations (median)`,
      ms: turn,
      target: 20,
      floor,
    },
    { what: 'The first mining in a process', ms: first, floor },
  ];
}

async function surveying(scratch: string, given?: string): Promise<Row[]> {
  const folder = given ?? (await writeRepository(join(scratch, 'repository'), FILES));
  const files = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && languageOf(entry.name))
    .map((entry) => join(entry.parentPath, entry.name));
  const megabytes = files.reduce((sum, file) => sum + statSync(file).size, 0) / 1e6;
  const read = await medianOf(3, () => timed(() => files.map((file) => readFileSync(file).length)));
  const stat = await medianOf(3, () => timed(() => files.map((file) => statSync(file).size)));

  const learning = open(join(scratch, 'surveyed'), folder);
  const cold = await withStall(() => learning.surveyCode());
  const idle = await withStall(() => new Promise((done) => setTimeout(done, cold.ms)));
  const warm = await medianOf(3, () => {
    if (!given) for (const file of files.slice(0, 10)) appendFileSync(file, '\n');
    return timed(() => learning.surveyCode());
  });
  const { candidates } = await learning.view();
  await learning.close();
  if (given)
    console.log(`${candidates.map(({ text, sightings }) => `- ${text} (${sightings} files)`).join('\n')}\n`);
  else if (candidates.length === 0) throw new Error('The survey found nothing, so its time means nothing.');
  return [
    {
      what: `The graph of ${files.length.toLocaleString('en')} files, ${megabytes.toFixed(0)} MB`,
      ms: cold.ms,
      target: 10_000,
      floor: { what: 'read every file', ms: read },
    },
    {
      what: "The main loop's longest stall meanwhile",
      ms: cold.stall,
      floor: { what: 'the same while idle', ms: idle.stall },
    },
    {
      what: `The graph again, ${given ? 'no' : 10} files changed`,
      ms: warm,
      target: 1_000,
      floor: { what: 'stat every file', ms: stat },
    },
  ];
}

async function withStall(work: () => Promise<unknown>): Promise<{ ms: number; stall: number }> {
  const delays = monitorEventLoopDelay({ resolution: 1 });
  delays.enable();
  const ms = await timed(work);
  delays.disable();
  return { ms, stall: delays.max / 1e6 };
}

function print(rows: Row[]): void {
  const ms = (value: number): string =>
    `${value.toLocaleString('en', { maximumFractionDigits: value < 100 ? 1 : 0 })} ms`;
  console.log('| What | Time | Target | Floor | Ratio |\n|---|---|---|---|---|');
  for (const { what, ms: time, target, floor } of rows) {
    const goal = target === undefined ? '' : `${ms(target)}${time < target ? '' : ', missed'}`;
    console.log(
      `| ${what} | ${ms(time)} | ${goal} | ${ms(floor.ms)}: ${floor.what} | ${(time / floor.ms).toFixed(1)}× |`,
    );
  }
  console.log(`\nNode ${process.versions.node} on ${cpus().length} cores of ${cpus()[0]?.model}.`);
}

const scratch = mkdtempSync(join(tmpdir(), 'tacit-bench-'));
try {
  const given = process.argv[2] && resolve(process.argv[2]);
  print([...(await mining(scratch)), ...(await surveying(scratch, given || undefined))]);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
