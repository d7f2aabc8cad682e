import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { runShell } from './process.ts';
import { installedShells, launchOf } from './process-shell.ts';
import { tempFolder } from './testing/folders.ts';
import { isRunning, windowsWith } from './testing/processes.ts';

const POWERSHELL = 'C:\\Windows\\System32\\WindowsPowerShell\\v1.0\\powershell.exe';

async function run(shell, command) {
  let output = '';
  const end = await runShell(command, {
    shell,
    cwd: tempFolder(),
    env: process.env,
    signal: new AbortController().signal,
    onOutput: (text) => {
      output += text;
    },
  });
  return { ...end, output: output.replaceAll('\r', '') };
}

test.each([
  ['D:\\Git\\cmd', 'D:\\Git\\bin\\bash.exe'],
  ['D:\\Git\\mingw64\\bin', 'D:\\Git\\bin\\bash.exe'],
  ['C:\\shims', 'C:\\Program Files\\Git\\bin\\bash.exe'],
  ['C:\\shims', 'C:\\Users\\dev\\AppData\\Local\\Programs\\Git\\bin\\bash.exe'],
])("with git in %s, Windows runs commands in %s, and not in WSL's bash", (folder, bash) => {
  const machine = windowsWith([`${folder}\\git.exe`, bash, 'C:\\Windows\\System32\\bash.exe', POWERSHELL], {
    Path: `C:\\Windows\\System32;${folder}`,
    PROGRAMFILES: 'C:\\Program Files',
    LOCALAPPDATA: 'C:\\Users\\dev\\AppData\\Local',
  });
  expect(installedShells(machine)[0]).toMatchObject({ path: bash, name: expect.stringMatching(/^Git Bash/) });
});

test('without Git it is the newest PowerShell, and cmd.exe only as the last resort', () => {
  const machine = windowsWith([POWERSHELL, 'C:\\PS\\pwsh.exe', 'pwsh.exe'], { Path: '.;C:\\PS' });
  expect(installedShells(machine).map(({ path, name }) => [path, name.split(' (')[0]])).toEqual([
    ['C:\\PS\\pwsh.exe', 'PowerShell 7'],
    [POWERSHELL, 'Windows PowerShell 5.1'],
    ['C:\\Windows\\System32\\cmd.exe', 'cmd.exe'],
  ]);
});

test('cmd.exe is never handed lines that it would skip, nor left to search the project for programs', () => {
  expect(() => launchOf({ kind: 'cmd' }, 'cd api\nnpm test')).toThrow(/Nothing was run/);
  expect(launchOf({ kind: 'cmd' }, 'git status').env).toEqual({ NoDefaultCurrentDirectoryInExePath: '1' });
});

describe.skipIf(process.platform === 'win32')("Git Bash's script, in this system's bash", () => {
  const bash = { kind: 'git-bash', path: '/bin/bash', name: '' };

  test('runs every line as written, with no input, and gives the last exit code', async () => {
    const command = `cat\necho 'a\\\\b "c"' $TACIT_COMMAND\necho oops >&2; wait\nexit 3`;
    expect(await run(bash, command)).toMatchObject({ exitCode: 3, output: 'a\\\\b "c"\noops\n' });
  });

  test('ends its children with it, also one that ignores the request', async () => {
    const { output } = await run(bash, `(trap '' TERM; exec sleep 300) & echo $!`);
    expect(output).toMatch(/^\d+\n$/);
    await expect.poll(() => isRunning(output)).toBe(false);
  });
});

describe.skipIf(spawnSync('pwsh', ['-Version']).error)('PowerShell, where it is installed', () => {
  test.each([
    ['echo "a b"\necho \'"c"\' # note', 0, 'a b\n"c"\n'],
    ['echo first\nnode -e "process.exit(3)"', 3, 'first\n'],
    ['node -e "process.exit(3)"\necho mended', 0, 'mended\n'],
    ['no-such-program', 1, expect.stringContaining('no-such-program')],
    ['if (', 1, expect.stringMatching(/\w/)],
  ])('%j exits with %i', async (command, exitCode, output) => {
    expect(await run({ kind: 'powershell', path: 'pwsh', name: '' }, command)).toMatchObject({
      exitCode,
      output,
    });
  });
});
