import { type ChildProcess, spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';

/**
 * Signals the process group that a detached child leads, and the groups that its descendants made for themselves,
 * as `timeout` and test runners do. Returns those groups: once their parents are gone they cannot be found again,
 * so a later call passes them as `known`.
 */
export function killTree(child: ChildProcess, signal: NodeJS.Signals, known: number[] = []): number[] {
  const { pid } = child;
  if (pid === undefined) return [];
  const running = child.exitCode === null && child.signalCode === null;
  if (process.platform === 'win32') {
    if (running) spawnSync('taskkill', ['/pid', String(pid), '/T', '/F'], { windowsHide: true });
    return [];
  }

  const groups = [...new Set([pid, ...known, ...(running ? groupsBelow(pid) : [])])];
  for (const group of groups) {
    try {
      process.kill(-group, signal);
    } catch {
      // The group has already ended.
    }
  }
  return groups;
}

/** Only groups that a descendant leads, so no process outside the tree is ever signalled. */
function groupsBelow(root: number): number[] {
  const processes = listProcesses();
  const tree = new Set([root]);
  for (const member of tree) {
    for (const { pid, parent } of processes) if (parent === member) tree.add(pid);
  }
  return processes.filter(({ pid, group }) => tree.has(pid) && pid === group).map(({ group }) => group);
}

/** Linux is asked directly, since small container images have no `ps`. */
function listProcesses(): { pid: number; parent: number; group: number }[] {
  const table = existsSync('/proc/self/stat')
    ? readdirSync('/proc').filter(Number).map(procLine).join('\n')
    : spawnSync('ps', ['-A', '-o', 'pid=,ppid=,pgid='], { encoding: 'utf8', timeout: 2_000 }).stdout;
  return [...(table ?? '').matchAll(/(\d+) +(\d+) +(\d+)/g)].map(([, pid, parent, group]) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
  }));
}

function procLine(pid: string): string {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    // The fields follow the program's name, which may itself hold spaces and brackets.
    const [, parent, group] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return `${pid} ${parent} ${group}`;
  } catch {
    return '';
  }
}
