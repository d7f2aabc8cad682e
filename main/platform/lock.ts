// A contender creates an empty file, `<lock path>.<its own name>`, and holds the lock if no other such
// file is there. Clearing a dead holder removes that holder's own name, so it can never hit a live one.

import { createHash, randomUUID } from 'node:crypto';
import {
  closeSync,
  existsSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  statSync,
  unlinkSync,
  utimesSync,
} from 'node:fs';
import { hostname } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { TacitError } from '../../shared/errors.ts';
import { attempt } from './attempt.ts';
import { ensureDir, errorCode, OWNER_ONLY_FILE, storageError } from './files.ts';
import { onFirstUse } from './on-first-use.ts';

const HEARTBEAT_MS = 2_000;
/** For a holder that cannot be looked up for certain, such as one on another machine. */
const SILENT_FOR_MS = 30_000;
const PATIENCE_MS = 60_000;
const CLAIM = /\.([0-9a-f]{8})-(\d+)-(\d*)-[0-9a-f]{12}$/;

/** Process ids mean something only within one host and one container. */
const thisMachine = onFirstUse(() =>
  createHash('sha256')
    .update(`${hostname()} ${attempt(() => readlinkSync('/proc/self/ns/pid'))}`)
    .digest('hex')
    .slice(0, 8),
);
const thisProcess = onFirstUse(
  () => `${thisMachine()}-${process.pid}-${processStatus(process.pid)?.startedAt ?? ''}`,
);

export interface Lock {
  /** False once someone has deleted the directory that it is in. */
  isHeld(): boolean;
  release(): void;
}

/** Runs `work` while no other caller, in this process or another, does. Not re-entrant. */
export async function withLock<T>(lockPath: string, work: (lock: Lock) => Promise<T>): Promise<T> {
  const lock = await waitFor(lockPath);
  try {
    return await work(lock);
  } finally {
    lock.release();
  }
}

/** Takes the lock unless a live process holds it. */
export async function tryLock(lockPath: string): Promise<Lock | undefined> {
  let rival: string | undefined;
  for (;;) {
    const outcome = await contend(lockPath);
    if (typeof outcome !== 'string') return outcome;
    // Contenders that arrive together all step back. Only a name that stays is a holder.
    if (outcome === rival) return undefined;
    rival = outcome;
    await sleep(5 + Math.random() * 20);
  }
}

/** Whether the path is a claim on some lock, and if so, whether its process lives. */
export function claimStatus(path: string): 'live' | 'dead' | undefined {
  if (!CLAIM.test(path)) return undefined;
  return isAlive(path) ? 'live' : 'dead';
}

export function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
  } catch (error) {
    if (errorCode(error) !== 'EPERM') return false;
  }
  return processStatus(pid)?.zombie !== true;
}

async function waitFor(lockPath: string): Promise<Lock> {
  let holder = { name: '', since: 0 };
  for (let tries = 1; ; tries++) {
    const outcome = await contend(lockPath);
    if (typeof outcome !== 'string') return outcome;
    if (outcome !== holder.name) holder = { name: outcome, since: performance.now() };
    if (performance.now() - holder.since > PATIENCE_MS) {
      const pid = CLAIM.exec(outcome)?.[2];
      const message = `Process ${pid} has held ${lockPath} for over a minute. Let it finish, or end it, and try again.`;
      throw new TacitError('busy', message);
    }
    await sleep(1 + Math.random() * Math.min(tries * 2, 25));
  }
}

/** The lock, or the path of a rival's claim. */
async function contend(lockPath: string): Promise<Lock | string> {
  const dir = dirname(lockPath);
  const claim = join(dir, `${basename(lockPath)}.${thisProcess()}-${randomUUID().slice(-12)}`);
  await ensureDir(dir);
  try {
    // Looking first keeps those who wait from getting in each other's way.
    const holder = rivalOf(claim);
    if (holder) return holder;
    closeSync(openSync(claim, 'wx', OWNER_ONLY_FILE));
    const rival = rivalOf(claim);
    if (rival) leave(claim);
    return rival ?? hold(claim);
  } catch (error) {
    leave(claim);
    throw storageError(dir, error);
  }
}

function rivalOf(claim: string): string | undefined {
  const dir = dirname(claim);
  const lockName = basename(claim).replace(CLAIM, '');
  return readdirSync(dir)
    .filter((name) => name !== lockName && name.replace(CLAIM, '') === lockName)
    .sort()
    .map((name) => join(dir, name))
    .find((other) => other !== claim && !clearIfDead(other));
}

function leave(claim: string): void {
  attempt(() => unlinkSync(claim));
}

function touch(claim: string): void {
  attempt(() => utimesSync(claim, new Date(), new Date()));
}

function hold(claim: string): Lock {
  const heartbeat = setInterval(() => touch(claim), HEARTBEAT_MS).unref();
  return {
    isHeld: () => existsSync(claim),
    release() {
      clearInterval(heartbeat);
      leave(claim);
    },
  };
}

function clearIfDead(claim: string): boolean {
  if (isAlive(claim)) return false;
  rmSync(claim, { force: true });
  return true;
}

function isAlive(claim: string): boolean {
  const [, machine, pid, startedAt] = CLAIM.exec(claim) ?? [];
  if (machine === thisMachine()) {
    if (!isRunning(Number(pid))) return false;
    // The start time tells the holder from a later process that was given the same id.
    const status = processStatus(Number(pid));
    if (status && startedAt) return status.startedAt === startedAt;
  }
  const lastBeat = statSync(claim, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  // Dated by a clock that runs ahead, it would never fall silent. A holder that lives dates it ahead again.
  if (lastBeat > Date.now() + HEARTBEAT_MS) touch(claim);
  return Date.now() - lastBeat < SILENT_FOR_MS;
}

/** Known on Linux only. */
function processStatus(pid: number): { zombie: boolean; startedAt?: string } | undefined {
  const stat = attempt(() => readFileSync(`/proc/${pid}/stat`, 'latin1'));
  const fields = stat?.slice(stat.lastIndexOf(')') + 2).split(' ');
  return fields && { zombie: fields[0] === 'Z', startedAt: fields[19] };
}
