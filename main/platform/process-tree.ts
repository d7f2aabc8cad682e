import { type ChildProcess, spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { attempt } from './attempt.ts';
import { systemProgram } from './programs.ts';

/**
 * Signals the process group that a detached child leads, and the groups that its descendants made for themselves,
 * as `timeout` and test runners do. Returns those groups: once their parents are gone they cannot be found again,
 * so a later call passes them as `known`.
 */
export function killTree(child: ChildProcess, signal: NodeJS.Signals, known: number[] = []): number[] {
  const { pid } = child;
  if (pid === undefined) return [];
  if (process.platform === 'win32') {
    if (!isRunning(child)) return [];
    spawnSync(systemProgram('taskkill.exe'), ['/pid', String(pid), '/T', '/F'], { windowsHide: true });
    // Where a policy forbids taskkill, the shell still ends, and takes its children along.
    child.kill();
    return [];
  }

  const groups = [...new Set([...(isRunning(child) ? [pid] : []), ...known, ...groupsOf(child)])];
  for (const group of groups) {
    try {
      process.kill(-group, signal);
    } catch {
      // The group has already ended.
    }
  }
  return groups;
}

/**
 * The process groups that are left of a detached child, also after it has exited: its own, those in its session,
 * and those that a descendant leads. None holds a process from outside the tree.
 */
export function groupsOf(child: ChildProcess): number[] {
  const root = child.pid;
  if (root === undefined || process.platform === 'win32') return [];
  const processes = listProcesses();
  // An id is given out again only once its group and its session are empty.
  if (!isRunning(child) && processes.some(({ pid }) => pid === root)) return [];

  const members = processes.filter(({ group, session }) => group === root || session === root);
  const tree = new Set(members.map(({ pid }) => pid));
  for (const member of tree) {
    for (const { pid, parent } of processes) if (parent === member) tree.add(pid);
  }
  const leaders = processes.filter(({ pid, group }) => tree.has(pid) && pid === group);
  return [...new Set([...members, ...leaders].map(({ group }) => group))];
}

function isRunning({ exitCode, signalCode }: ChildProcess): boolean {
  return exitCode === null && signalCode === null;
}

/** Linux is asked directly, since small container images have no `ps`. On macOS `ps` names no session. */
function listProcesses(): { pid: number; parent: number; group: number; session?: number }[] {
  const table = existsSync('/proc/self/stat')
    ? readdirSync('/proc').filter(Number).map(procLine).join('\n')
    : spawnSync('/bin/ps', ['-A', '-o', 'pid=,ppid=,pgid='], { encoding: 'utf8', timeout: 2_000 }).stdout;
  const rows = [...(table ?? '').matchAll(/(\d+) +(\d+) +(\d+)(?: +(\d+))?/g)];
  return rows.map(([, pid, parent, group, session]) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
    session: session ? Number(session) : undefined,
  }));
}

function procLine(pid: string): string {
  const stat = attempt(() => readFileSync(`/proc/${pid}/stat`, 'utf8'));
  if (!stat) return '';
  // The fields follow the program's name, which may itself hold spaces and brackets.
  const [state, parent, group, session] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  // In a container, nothing may ever collect a process that has ended.
  return state === 'Z' ? '' : `${pid} ${parent} ${group} ${session}`;
}
