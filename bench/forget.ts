// `npm run bench:forget [-- --facts 4000]`: whether forgetting half of a store, and undoing that, take linear time.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { extractionHost } from '../main/memory/library/extraction-host.ts';
import { openProject } from '../main/memory/open.ts';
import type { MemoryChange } from '../shared/memory.ts';
import { inventFacts, writeStore } from './speed/corpus.ts';
import { median, timed } from './speed/timing.ts';

const RUNS = 3;
/** Twice the facts take twice as long if the work is linear, and four times as long if it is quadratic. */
const LARGEST_RATIO = 2.5;

async function trial(size: number): Promise<{ forget: number; undo: number }> {
  const folder = mkdtempSync(join(tmpdir(), 'tacit-bench-'));
  try {
    const project = await openProject(folder, { root: join(folder, 'memories') });
    writeStore(project.collections.project.dir, inventFacts(size, 1));
    const engine = await project.startEngine({ extraction: extractionHost(folder, {}, () => {}) });
    await engine.refresh();
    const half = engine.all().filter((_, at) => at % 2 === 0);
    let changes: MemoryChange[] = [];
    const forget = await timed(async () => {
      changes = await engine.edits.forget(half);
    });
    const undo = await timed(() => engine.edits.undo(changes));
    if (changes.length !== half.length || engine.all().length !== size) throw new Error('Facts were lost.');
    await engine.close(0);
    return { forget, undo };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

const facts = Number(parseArgs({ options: { facts: { type: 'string', default: '4000' } } }).values.facts);
await trial(200);
const runs = [];
for (let run = 0; run < RUNS; run++) runs.push({ small: await trial(facts), large: await trial(facts * 2) });

console.log(`| Half of | ${facts} facts | ${facts * 2} facts | Ratio | At most |\n|---|---|---|---|---|`);
for (const step of ['forget', 'undo'] as const) {
  const small = median(runs.map((run) => run.small[step]));
  const large = median(runs.map((run) => run.large[step]));
  const cells = [
    step,
    `${small.toFixed(0)} ms`,
    `${large.toFixed(0)} ms`,
    (large / small).toFixed(2),
    LARGEST_RATIO,
  ];
  console.log(`| ${cells.join(' | ')} |`);
  if (large / small > LARGEST_RATIO) process.exitCode = 1;
}
