// A process that is killed runs no exit handler, so a second, tiny process ends its commands for it.
import { type ChildProcess, spawn } from 'node:child_process';

/**
 * A line on its input dismisses it. The end of input without one means that Tacit is gone. It then finds the groups
 * that `groupsOf` would, in shell because the packaged app cannot be run as Node. The columns are the process, its
 * parent, its group and its session.
 */
const SCRIPT = `
read -r line && exit
groups=$(
  if [ -r /proc/self/stat ]; then cat /proc/[0-9]*/stat | sed 's/ (.*) . / /'; else ps -A -o pid=,ppid=,pgid=; fi |
  awk -v root="$1" '
    { parent[$1] = $2; group[$1] = $3; if ($3 == root || $4 == root) member[$1] = 1 }
    END {
      for (pid in group) {
        for (up = pid; up > 1 && !(up in member) && steps[pid]++ < 100;) up = parent[up]
        if (pid in member || (up in member && pid == group[pid])) print -group[pid]
      }
    }'
)
for group in -$1 $groups; do kill -s TERM -- $group; done
sleep 1
for group in -$1 $groups; do kill -s KILL -- $group; done`;

/**
 * Ends a detached child and all that it started if this process dies. Returns what calls that off.
 * On Windows the system ends the shell with its parent, and the shell takes its children along: see `launchOf`.
 */
export function endAfterCrash({ pid }: ChildProcess): () => void {
  if (pid === undefined || process.platform === 'win32') return () => {};
  // Detached, so that a signal to Tacit's whole group does not take the watchdog too.
  const watchdog = spawn('/bin/sh', ['-c', SCRIPT, 'tacit-watchdog', String(pid)], {
    cwd: '/',
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  // The command is worth running even where its watchdog cannot start.
  watchdog.on('error', () => {}).unref();
  watchdog.stdin?.on('error', () => {});
  return () => watchdog.stdin?.end('\n');
}
