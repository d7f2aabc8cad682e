import { readFileSync } from 'node:fs';

/** A process that has ended but that nothing has reaped yet is not running. */
export function isRunning(pid: string) {
  try {
    process.kill(Number(pid), 0);
    return process.platform !== 'linux' || !readFileSync(`/proc/${Number(pid)}/stat`, 'utf8').includes(') Z');
  } catch {
    return false;
  }
}

/** A Windows machine that holds exactly these files. */
export function windowsWith(files: string[], env: Record<string, string> = {}) {
  return {
    platform: 'win32' as const,
    env: { SystemRoot: 'C:\\Windows', ...env },
    exists: (path: string) => files.includes(path),
  };
}
