// `npm run bench [-- --quick]`: the speed tables of docs/benchmarks.md. `--quick` leaves out 100,000 facts.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { inventFacts, writeStore } from './speed/corpus.ts';
import { installPeers } from './speed/peers.ts';
import { LARGEST_WITH_PEERS, SAVES, SIZES, STORE_SEED } from './speed/plan.ts';
import { figuresTable, type Results, targetsTable } from './speed/report.ts';
import { median } from './speed/timing.ts';

function measure(folder: string, size: number): Record<string, number> {
  const trial = (name: string): Record<string, number> => {
    const args = [
      '--expose-gc',
      '--import',
      'tsx',
      join(import.meta.dirname, 'speed/trial.ts'),
      name,
      folder,
      `${size}`,
    ];
    const env = { ...process.env, ZCODE_STORAGE_DIR: join(folder, 'storage') };
    return JSON.parse(
      execFileSync(process.execPath, args, { env, encoding: 'utf8', stdio: ['ignore', 'pipe', 2] }),
    );
  };
  const isLarge = size > LARGEST_WITH_PEERS;
  writeStore(join(folder, 'memory'), inventFacts(size - SAVES, STORE_SEED));
  const figures = { ...trial('cold'), ...trial('warm') };
  const starts = Array.from({ length: isLarge ? 3 : 7 }, () => ({
    ...trial('open'),
    ...trial('readEveryFile'),
  }));
  for (const name of ['open', 'read'])
    figures[name] = median(starts.map((start) => start[name] ?? Number.NaN));
  figures.worstOpenRatio = Math.max(...starts.map(({ open = Number.NaN, read = Number.NaN }) => open / read));
  return isLarge ? figures : { ...figures, ...trial('meaning') };
}

const { quick } = parseArgs({ options: { quick: { type: 'boolean' } } }).values;
installPeers();
const results: Results = new Map();
for (const size of SIZES.filter((facts) => !quick || facts <= LARGEST_WITH_PEERS)) {
  console.error(`Measuring ${size.toLocaleString('en')} facts…`);
  const folder = mkdtempSync(join(tmpdir(), 'tacit-bench-'));
  try {
    results.set(size, measure(folder, size));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
console.log(
  `Node ${process.versions.node} on ${availableParallelism()} cores of ${cpus()[0]?.model}, ${process.platform}.`,
);
console.log(`\n${figuresTable(results)}\n\n${targetsTable(results)}`);
