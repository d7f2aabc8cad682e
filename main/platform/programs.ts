// Windows looks for a bare name in the working directory first, where a cloned repository can put its own git.exe.
import { existsSync } from 'node:fs';
import { win32 } from 'node:path';

/** What decides where a program is. It is passed in, so the rules for Windows are tested on every system. */
export interface Machine {
  platform: NodeJS.Platform;
  env: NodeJS.ProcessEnv;
  exists(path: string): boolean;
}

export const thisMachine: Machine = { platform: process.platform, env: process.env, exists: existsSync };

/** What to hand to `spawn` for a program such as `git`. If it is not installed, `spawn` fails with ENOENT. */
export function programPath(name: string, machine: Machine = thisMachine): string {
  if (machine.platform !== 'win32') return name;
  return onWindowsPath(name, machine)[0] ?? systemProgram(`${name}.exe`, machine);
}

/** Every copy of a program on the PATH. A relative entry would lead back to the working directory. */
export function onWindowsPath(name: string, machine: Machine): string[] {
  return (windowsVariable('PATH', machine) ?? '')
    .split(';')
    .map((entry) => entry.replaceAll('"', ''))
    .filter((entry) => /^([a-z]:[\\/]|\\\\)/i.test(entry))
    .map((entry) => win32.join(entry, `${name}.exe`))
    .filter((path) => machine.exists(path));
}

/** A program that comes with Windows. */
export function systemProgram(file: string, machine: Machine = thisMachine): string {
  return win32.join(windowsVariable('SystemRoot', machine) ?? 'C:\\Windows', 'System32', file);
}

/** Windows ignores the case of a variable's name, and a copy of `process.env` does not. */
export function windowsVariable(name: string, { env }: Machine): string | undefined {
  return Object.entries(env).find(([key]) => key.toLowerCase() === name.toLowerCase())?.[1];
}
