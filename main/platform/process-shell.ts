// Which shell runs the agent's commands, and how a command is handed to it.
import { spawnSync } from 'node:child_process';
import { win32 } from 'node:path';
import { TacitError } from '../../shared/errors.ts';
import { type Machine, onWindowsPath, systemProgram, thisMachine, windowsVariable } from './programs.ts';

export interface Shell {
  kind: 'posix' | 'git-bash' | 'powershell' | 'cmd';
  path: string;
  /** What the model is told, so that it writes the right syntax. */
  name: string;
}

export interface Launch {
  args: string[];
  env?: NodeJS.ProcessEnv;
  /** With a pipe, the shell waits for one line before it begins. The command itself gets no input either way. */
  stdin: 'ignore' | 'pipe';
  windowsVerbatimArguments?: boolean;
}

const PROBE_TIMEOUT_MS = 15_000;

/** Holds a command back until its watchdog is there, so that a crash in between leaves nothing running. */
const AWAIT_START = 'read -r _ || exit';

/**
 * Windows' own record of parents breaks at each of bash's forks, so bash ends its children itself. The watcher
 * wakes when the input pipe closes, which it does when the shell exits, is stopped, or loses Tacit to a crash.
 */
const GIT_BASH_SCRIPT = [
  AWAIT_START,
  'exec 9<&0 </dev/null 2>&1',
  `( (trap '' TERM; read -r <&9; kill -TERM -- -$$; sleep 1; kill -KILL -- -$$) &>/dev/null & )`,
  'exec 9<&-',
  'eval "unset TACIT_COMMAND; $TACIT_COMMAND"',
].join('; ');

/** Puts the shell in a job object with the limit 0x2000, KILL_ON_JOB_CLOSE, so that its children end with it. */
const JOIN_JOB = `
[DllImport("kernel32")] static extern IntPtr CreateJobObject(IntPtr attributes, IntPtr name);
[DllImport("kernel32")] static extern bool SetInformationJobObject(IntPtr job, int kind, int[] limits, int size);
[DllImport("kernel32")] static extern bool AssignProcessToJobObject(IntPtr job, IntPtr process);
public static void Join() {
  var limits = new int[IntPtr.Size == 8 ? 36 : 28];
  limits[4] = 0x2000;
  var job = CreateJobObject(IntPtr.Zero, IntPtr.Zero);
  if (SetInformationJobObject(job, 9, limits, limits.Length * 4)) AssignProcessToJobObject(job, new IntPtr(-1));
}`;

const POWERSHELL_SCRIPT = [
  // A policy may forbid compiling code, and the command should still run.
  'try { Add-Type -Namespace Tacit -Name Job -MemberDefinition $env:TACIT_JOB; [Tacit.Job]::Join() } catch {}',
  '$tacitCommand = $env:TACIT_COMMAND',
  '$env:TACIT_COMMAND = $env:TACIT_JOB = $null',
  "$ProgressPreference = 'SilentlyContinue'",
  'Invoke-Expression $tacitCommand',
].join('; ');

/** Left alone, PowerShell turns every failure into 1, and under Invoke-Expression into 0. */
const POWERSHELL_EXIT = 'if (-not $?) { if ($LASTEXITCODE) { exit $LASTEXITCODE }; exit 1 }';

/** Best first. Models write bash, whatever the user's own shell is. */
export function installedShells(machine: Machine): Shell[] {
  if (machine.platform !== 'win32') {
    const path = machine.exists('/bin/bash') ? '/bin/bash' : '/bin/sh';
    return [{ kind: 'posix', path, name: path }];
  }
  const shells = (kind: Shell['kind'], name: string, paths: string[]): Shell[] =>
    paths.filter((path) => machine.exists(path)).map((path) => ({ kind, path, name }));
  return [
    ...shells('git-bash', 'Git Bash (write bash, with / in paths)', gitBashPaths(machine)),
    ...shells('powershell', 'PowerShell 7 (not bash)', onWindowsPath('pwsh', machine)),
    ...shells('powershell', 'Windows PowerShell 5.1 (not bash; it has no && or ||)', [
      systemProgram('WindowsPowerShell\\v1.0\\powershell.exe', machine),
    ]),
    { kind: 'cmd', path: systemProgram('cmd.exe', machine), name: 'cmd.exe (not bash; one line a command)' },
  ];
}

/** Found through git, since a `bash.exe` on the PATH is usually WSL's, which is another machine with other tools. */
function gitBashPaths(machine: Machine): string[] {
  // git.exe is in Git\cmd, Git\bin or Git\mingw64\bin.
  const besideGit = onWindowsPath('git', machine).flatMap((git) => [`${git}\\..\\..`, `${git}\\..\\..\\..`]);
  const usual = Object.entries({ ProgramFiles: 'Git', LOCALAPPDATA: 'Programs\\Git' }).flatMap(
    ([variable, folder]) => {
      const parent = windowsVariable(variable, machine);
      return parent ? [win32.join(parent, folder)] : [];
    },
  );
  return [...new Set([...besideGit, ...usual].map((root) => win32.join(root, 'bin', 'bash.exe')))];
}

/** On Windows the command travels in a variable, because each shell undoes a command line's quoting differently. */
export function launchOf({ kind }: Pick<Shell, 'kind'>, command: string): Launch {
  switch (kind) {
    case 'posix':
      // One pipe for both streams keeps their lines in the order that they were written.
      return { args: ['-c', `${AWAIT_START}; exec </dev/null 2>&1; ${command}`], stdin: 'pipe' };
    case 'git-bash':
      return { args: ['-c', GIT_BASH_SCRIPT], env: { TACIT_COMMAND: command }, stdin: 'pipe' };
    case 'powershell':
      return {
        // Without the policy, `npm` fails: it is npm.ps1, and Windows runs no script by default.
        args: ['-NoProfile', '-NonInteractive', '-ExecutionPolicy', 'Bypass', '-Command', POWERSHELL_SCRIPT],
        env: { TACIT_COMMAND: `${command}\n${POWERSHELL_EXIT}`, TACIT_JOB: JOIN_JOB },
        stdin: 'ignore',
      };
    case 'cmd':
      if (/[\r\n]/.test(command)) {
        throw new TacitError(
          'invalid-argument',
          'Nothing was run: cmd.exe would skip every line after the first. Join the lines with &&.',
        );
      }
      return {
        args: ['/d', '/s', '/c', `"${command}"`],
        env: { NoDefaultCurrentDirectoryInExePath: '1' },
        stdin: 'ignore',
        windowsVerbatimArguments: true,
      };
  }
}

let chosen: Shell | undefined;

/** A shell can be installed and still run nothing, as under a company's policy, so all but the last are tried. */
export function currentShell(): Shell {
  chosen ??= installedShells(thisMachine).find((shell, at, all) => at === all.length - 1 || answers(shell));
  return chosen as Shell;
}

function answers(shell: Shell): boolean {
  const args = [...(shell.kind === 'powershell' ? ['-NoProfile'] : []), '-c', 'exit 42'];
  const options = { stdio: 'ignore', timeout: PROBE_TIMEOUT_MS, windowsHide: true } as const;
  return spawnSync(shell.path, args, options).status === 42;
}
