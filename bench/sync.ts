// `npm run bench:sync`: what a sync costs, against git itself and against a tenth of the facts, in the same run.
// The remote is a folder, so no network's delay hides Tacit's own share.
import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { openLearning } from '../main/learning/learning.ts';
import { openProject, openSync } from '../main/memory/open.ts';
import { BRANCH } from '../main/memory/sync/remote/failures.ts';
import { systemClock } from '../main/platform/clock.ts';
import { distPath } from '../main/platform/dist-path.ts';
import { DEFAULT_SETTINGS } from '../shared/settings.ts';
import { inventFacts, writeStore } from './speed/corpus.ts';
import { longestStall, median, timed } from './speed/timing.ts';

const [FEW, MANY] = [1_000, 10_000];
const ROUNDS = 21;
const AGAINST_FETCH = 3;
/** Ten times the facts, with a quarter more for noise. */
const GROWTH = 12.5;

const scratch = mkdtempSync(join(tmpdir(), 'tacit-bench-'));
const run = promisify(execFile);
const git = async (cwd: string, ...args: string[]): Promise<string> =>
  (await run('git', args, { cwd, maxBuffer: 2 ** 26 })).stdout;
const closers: (() => Promise<unknown>)[] = [];
const stalls = new Map<string, number>();

function newFolder(name: string): string {
  mkdirSync(join(scratch, name));
  return join(scratch, name);
}

/** A project as the window holds it: open, watched, and its facts loaded. */
async function machine(name: string, remote: string, facts: string[], pair?: string) {
  const [folder, storage] = [newFolder(name), newFolder(`${name}-storage`)];
  const root = join(storage, 'cli', 'memories');
  const project = await openProject(folder, { root, watch: true });
  writeStore(project.collections.project.dir, facts);
  const { memory, engine } = await project.startLibrary('user');
  const settings = () => DEFAULT_SETTINGS;
  const learning = openLearning({
    dir: project.learningDir,
    folder,
    clock: systemClock,
    settings,
    onChange() {},
  });
  closers.push(memory.close, learning.close);
  await engine.refresh();
  const service = await openSync({ root });
  await service.chooseRemote(remote);
  await service.turnOn(folder, pair);
  return {
    folder,
    storage,
    engine,
    sync: () => service.run([{ engine, scope: 'project', rules: learning.ownRules }]),
  };
}

/** Its time. Its longest stall is kept under `name`. */
async function measured(name: string, work: () => Promise<unknown>): Promise<number> {
  let time = 0;
  stalls.set(name, await longestStall(async () => (time = await timed(work))));
  return time;
}

async function firstSyncs(size: number, name: string) {
  const remote = newFolder(`${name}.git`);
  await git(remote, 'init', '-q', '--bare');
  // Every push is kept as the pack that was sent, so a fact that is sent again is counted again.
  await git(remote, 'config', 'receive.autoGc', 'false');
  await git(remote, 'config', 'receive.unpackLimit', '1');
  const laptop = await machine(name, remote, inventFacts(size, 1));
  const up = await measured('first sync, up', laptop.sync);
  const desktop = await machine(`${name}-desktop`, remote, [], name);
  const down = await measured('first sync, down', desktop.sync);
  if (desktop.engine.all().length !== size) throw new Error('Not every fact arrived.');
  return { remote, laptop, desktop, up, down };
}

const packsIn = (remote: string): string[] =>
  readdirSync(join(remote, 'objects', 'pack')).filter((name) => name.endsWith('.idx'));

/** What the remote was sent during `work`: all objects, and among them the files that did not change. */
async function uploadedDuring(remote: string, work: () => Promise<unknown>) {
  const files = async (): Promise<string[]> =>
    (await git(remote, 'ls-tree', '-r', BRANCH)).match(/(?<=blob )\w+/g) ?? [];
  const [oldPacks, before] = [packsIn(remote), new Set(await files())];
  await work();
  const packs = packsIn(remote).filter((name) => !oldPacks.includes(name));
  const listing = await git(join(remote, 'objects', 'pack'), 'verify-pack', '-v', ...packs);
  const sent = new Set(listing.match(/^\w+(?= (commit|tree|blob) )/gm));
  return {
    objects: sent.size,
    unchanged: (await files()).filter((id) => before.has(id) && sent.has(id)).length,
  };
}

function print(what: string, figure: string, holds = true): void {
  console.log(`${what.padEnd(36)}${figure}`);
  if (!holds) process.exitCode = 1;
}

const ms = (time: number): string => `${time.toFixed(time < 100 ? 1 : 0)} ms`;

try {
  // Code that has yet to be compiled would slow the smaller size, and flatter the growth.
  await firstSyncs(FEW, 'warm-up');
  const few = await firstSyncs(FEW, 'few');
  const many = await firstSyncs(MANY, 'many');
  const { remote, laptop, desktop } = many;
  for (const way of ['up', 'down'] as const) {
    const growth = many[way] / few[way];
    print(
      `first sync, ${way}`,
      `${ms(few[way])} for ${FEW} facts, ${ms(many[way])} for ${MANY}: ${growth.toFixed(1)} times (target: at most ${GROWTH})`,
      growth <= GROWTH,
    );
  }

  const clone = newFolder('clone');
  await git(clone, 'clone', '-q', '--no-checkout', '--no-local', remote, '.');
  const options = { cwd: laptop.folder, env: { ...process.env, ZCODE_STORAGE_DIR: laptop.storage } };
  const kinds = {
    fetch: () => git(clone, 'fetch', '-q'),
    sync: laptop.sync,
    node: () => run(process.execPath, ['-e', '0']),
    command: () => run(process.execPath, [distPath('cli.js'), 'sync'], options),
  };
  const times: Record<string, number[]> = {};
  for (let round = 0; round < ROUNDS; round++)
    for (const [kind, work] of Object.entries(kinds))
      times[kind] = [...(times[kind] ?? []), await timed(work)];
  const of = (kind: keyof typeof kinds): number => median(times[kind] ?? []);
  const ratio = of('sync') / of('fetch');
  print('git fetch, nothing changed', `${ms(of('fetch'))}; medians of ${ROUNDS}, at ${MANY} facts`);
  print(
    'sync, nothing changed',
    `${ms(of('sync'))}: ${ratio.toFixed(2)} times git fetch (target: at most ${AGAINST_FETCH})`,
    ratio <= AGAINST_FETCH,
  );
  print(
    'tacit sync, nothing changed',
    `${ms(of('command'))}: ${(of('command') / of('fetch')).toFixed(0)} times git fetch, where a bare Node start takes ${ms(of('node'))}`,
  );
  await measured('nothing changed', laptop.sync);

  const changes = {
    edit: () => laptop.engine.edits.update([{ scope: 'project', id: 'fact-1' }], { content: 'Port 4200.' }),
    forget: () => laptop.engine.edits.forget([{ scope: 'project', id: 'fact-2' }]),
  };
  for (const [kind, change] of Object.entries(changes)) {
    await change();
    let up = 0;
    const { objects, unchanged } = await uploadedDuring(remote, async () => {
      up = await measured(`one ${kind}, up`, laptop.sync);
    });
    const down = await measured(`one ${kind}, down`, desktop.sync);
    print(
      `one ${kind}`,
      `${ms(up)} up, ${ms(down)} down; uploads ${objects} objects, with ${unchanged} other facts (target: none)`,
      unchanged === 0,
    );
  }
  for (const [name, stall] of stalls) print(`longest stall: ${name}`, ms(stall));
} finally {
  for (const close of closers) await close();
  rmSync(scratch, { recursive: true, force: true });
}
