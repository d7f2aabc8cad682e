// One measurement in a process of its own: `trial.ts <name> <folder> <facts>` prints its figures as JSON.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type * as Library from '../../main/memory/index.ts';
import { distPath } from '../../main/platform/dist-path.ts';
import { inventFacts, MESSAGES } from './corpus.ts';
import type { Contender } from './peers.ts';
import { LARGEST_WITH_PEERS, SAVES, STORE_SEED } from './plan.ts';
import { longestStall, median, timed, timeEach } from './timing.ts';

type Figures = Record<string, number>;

const ROUNDS = 4;
/** The MCP server reads its whole file for each call, so a few calls are enough. */
const SLOW_CALLS = 5;

const [name = '', folder = '', size = ''] = process.argv.slice(2);
const dir = join(folder, 'memory');
const { openMemory } = (await import(pathToFileURL(distPath('library.js')).href)) as typeof Library;

async function openAndRecall(): Promise<Library.MemoryHandle> {
  const memory = await openMemory(folder, { dir });
  const found = await memory.recallSimilar('run the tests');
  if (found.length === 0) throw new Error('The first recall found nothing.');
  return memory;
}

function heldMegabytes(): number {
  globalThis.gc?.();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return (heapUsed + arrayBuffers) / 1e6;
}

async function cold(): Promise<Figures> {
  const before = heldMegabytes();
  let memory: Library.MemoryHandle | undefined;
  const stall = await longestStall(async () => {
    memory = await openAndRecall();
    await memory.context('run the tests');
  });
  const held = heldMegabytes() - before;
  return { held, stall: Math.max(stall, await longestStall(async () => memory?.close())) };
}

async function open(): Promise<Figures> {
  let memory: Library.MemoryHandle | undefined;
  const time = await timed(async () => {
    memory = await openAndRecall();
  });
  await memory?.close();
  return { open: time };
}

async function readEveryFile(): Promise<Figures> {
  const read = (): unknown =>
    readdirSync(dir)
      .filter((file) => file.endsWith('.md'))
      .map((file) => readFileSync(join(dir, file), 'utf8'));
  return { read: await timed(read) };
}

/** The contenders take turns, so that a busy moment of the machine falls on all of them. */
async function warm(): Promise<Figures> {
  const memory = await openAndRecall();
  const contenders: Record<string, Contender> = {
    Tacit: { save: memory.remember, search: memory.recallSimilar, close: memory.close },
  };
  if (Number(size) <= LARGEST_WITH_PEERS) {
    const { openPeers } = await import('./peers.ts');
    Object.assign(contenders, await openPeers(folder, inventFacts(Number(size) - SAVES, STORE_SEED)));
  }
  const times = new Map<string, number[]>();
  const record = async (key: string, texts: string[], work: (text: string) => unknown): Promise<void> => {
    times.set(key, [...(times.get(key) ?? []), ...(await timeEach(texts, work))]);
  };
  for (let round = 0; round < ROUNDS; round++) {
    const fresh = inventFacts(SAVES / ROUNDS, STORE_SEED + 1 + round);
    for (const [who, { save, search }] of Object.entries(contenders)) {
      const calls = who === 'MCP server' ? SLOW_CALLS : undefined;
      if (save) await record(`save ${who}`, fresh.slice(0, calls), save);
      await record(`search ${who}`, MESSAGES.slice(0, calls), search);
    }
    await record('prompt', MESSAGES.slice(0, 30), (message) => memory.context(message, { window: 128_000 }));
  }
  for (const { close } of Object.values(contenders)) await close?.();
  return Object.fromEntries([...times].map(([key, values]) => [key, median(values)]));
}

async function meaning(): Promise<Figures> {
  const { measureMeaning } = await import('./with-meaning.ts');
  return measureMeaning(dir);
}

const trials: Record<string, () => Promise<Figures>> = { cold, open, readEveryFile, warm, meaning };
console.log(JSON.stringify(await trials[name]?.()));
