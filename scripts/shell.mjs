// The set-up scripts run before anything is installed, so they use Node's own modules only.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));
export const isRoot = process.getuid?.() === 0;

/** Progress goes to standard error, which leaves standard output to the program that is started. */
export function say(message) {
  console.error(message);
}

export function fail(message) {
  say(message);
  process.exit(1);
}

/** Runs a program on this terminal and returns its exit code. */
export function run(command, args, options = {}) {
  const { status, error } = spawnSync(command, args, { cwd: root, stdio: 'inherit', ...options });
  if (error) say(`Could not run ${command}: ${error.message}`);
  return status ?? 1;
}

/** Runs a program for its output. Undefined if it fails or is not installed. */
export function capture(command, args, options = {}) {
  const result = spawnSync(command, args, { cwd: root, encoding: 'utf8', maxBuffer: 2 ** 26, ...options });
  return result.status === 0 ? result.stdout : undefined;
}

/** A set-up step: it reads no input, prints to standard error, and ends the script if it fails. */
export function step(command, args, options = {}) {
  if (run(command, args, { stdio: ['ignore', 2, 2], ...options }) !== 0) {
    fail(`Set-up failed at: ${command} ${args.join(' ')}`);
  }
}
