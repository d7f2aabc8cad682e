// A lock is a directory. A contender puts an empty file named after itself there, and holds the lock if
// that file is alone. Clearing a dead holder removes that holder's own name, so it can never hit a live one.
import { createHash, randomBytes } from 'node:crypto';
import {
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmdirSync,
  rmSync,
  statSync,
  unlinkSync,
  utimesSync,
} from 'node:fs';
import { hostname } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { TacitError } from '../../shared/errors.ts';
import { ensureDir, errorCode, OWNER_ONLY_DIR, OWNER_ONLY_FILE, storageError } from './files.ts';

const HEARTBEAT_MS = 2_000;
/** For a holder that cannot be looked up for certain, such as one on another machine. */
const SILENT_FOR_MS = 30_000;
const PATIENCE_MS = 60_000;
const CLAIM = /^([0-9a-f]{8})-(\d+)-(\d*)-[0-9a-f]+$/;

/** Process ids mean something only within one host and one container. */
const MACHINE = createHash('sha256')
  .update(`${hostname()} ${attempt(() => readlinkSync('/proc/self/ns/pid'))}`)
  .digest('hex')
  .slice(0, 8);
const SELF = `${MACHINE}-${process.pid}-${processStatus(process.pid)?.startedAt ?? ''}`;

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

/** The lock, or the name of a rival. */
async function contend(lockPath: string): Promise<Lock | string> {
  const name = `${SELF}-${randomBytes(6).toString('hex')}`;
  const claim = join(lockPath, name);
  for (let tries = 1; ; tries++) {
    try {
      enter(lockPath, claim);
      const rivals = readdirSync(lockPath).filter((other) => other !== name && CLAIM.test(other));
      const rival = rivals.sort().find((other) => !clearIfDead(lockPath, other));
      if (rival === undefined) return hold(claim);
      leave(claim);
      return rival;
    } catch (error) {
      leave(claim);
      // The parent is not there yet, or a leaving holder took the directory with it.
      if (errorCode(error) !== 'ENOENT' || tries > 100) throw storageError(dirname(lockPath), error);
      await ensureDir(dirname(lockPath));
    }
  }
}

function enter(lockPath: string, claim: string): void {
  try {
    mkdirSync(lockPath, OWNER_ONLY_DIR);
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') throw error;
  }
  closeSync(openSync(claim, 'wx', OWNER_ONLY_FILE));
}

function leave(claim: string): void {
  attempt(() => unlinkSync(claim));
  attempt(() => rmdirSync(dirname(claim)));
}

function hold(claim: string): Lock {
  const beat = (): void => attempt(() => utimesSync(claim, new Date(), new Date()));
  const heartbeat = setInterval(beat, HEARTBEAT_MS).unref();
  return {
    isHeld: () => existsSync(claim),
    release() {
      clearInterval(heartbeat);
      leave(claim);
    },
  };
}

function clearIfDead(lockPath: string, name: string): boolean {
  if (isAlive(lockPath, name)) return false;
  rmSync(join(lockPath, name), { force: true });
  return true;
}

function isAlive(lockPath: string, name: string): boolean {
  const [, machine, pid, startedAt] = CLAIM.exec(name) ?? [];
  if (machine === MACHINE) {
    if (!isRunning(Number(pid))) return false;
    // The start time tells the holder from a later process that was given the same id.
    const status = processStatus(Number(pid));
    if (status && startedAt) return status.startedAt === startedAt;
  }
  const lastBeat = statSync(join(lockPath, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return Date.now() - lastBeat < SILENT_FOR_MS;
}

/** Known on Linux only. */
function processStatus(pid: number): { zombie: boolean; startedAt?: string } | undefined {
  const stat = attempt(() => readFileSync(`/proc/${pid}/stat`, 'latin1'));
  const fields = stat?.slice(stat.lastIndexOf(')') + 2).split(' ');
  return fields && { zombie: fields[0] === 'Z', startedAt: fields[19] };
}

function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
