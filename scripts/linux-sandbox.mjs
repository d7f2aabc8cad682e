// Chromium's sandbox needs user namespaces or a setuid helper. With neither, Electron aborts.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { posix } from 'node:path';
import { capture, fail, isRoot } from './shell.mjs';

const REFUSAL = /SUID sandbox helper|No usable sandbox|Failed to move to new namespace/;
const PROFILE = '/etc/apparmor.d/tacit-electron';

const quoted = (text) => `'${text.replaceAll("'", `'\\''`)}'`;

function readSysctl(name) {
  const file = `/proc/sys/${name.replaceAll('.', '/')}`;
  return existsSync(file) ? readFileSync(file, 'utf8').trim() : undefined;
}

/** Why the sandbox cannot start, and the command that mends it. `sysctl` reads one of the kernel's settings. */
export function sandboxAdvice(electron, sysctl) {
  const helper = quoted(posix.join(posix.dirname(electron), 'chrome-sandbox'));
  const setuid = `sudo chown root:root ${helper} && sudo chmod 4755 ${helper}`;
  const advice = (cause, ...remedies) =>
    [`Electron cannot start its sandbox: ${cause}.`, ...remedies, 'Then run the command again.'].join('\n\n');

  if (sysctl('kernel.apparmor_restrict_unprivileged_userns') === '1') {
    const profile = `abi <abi/4.0>, profile tacit-electron "${electron}" flags=(unconfined) { userns, }`;
    return advice(
      'AppArmor forbids user namespaces to programs that it does not know, as on Ubuntu 24.04 and later',
      'Allow them to this one program:',
      `  echo ${quoted(profile)} | sudo tee ${PROFILE} && sudo apparmor_parser -r ${PROFILE}`,
      "Or make Electron's helper setuid, which lasts until Electron is installed again:",
      `  ${setuid}`,
    );
  }
  const off = ['kernel.unprivileged_userns_clone', 'user.max_user_namespaces'].find(
    (name) => sysctl(name) === '0',
  );
  return advice(
    off ? `user namespaces are switched off (${off} is 0)` : 'this system refuses it a user namespace',
    "Make Electron's helper setuid, so that it needs none:",
    `  ${setuid}`,
    'A container must itself allow namespaces. `node dist/cli.js chat` needs no sandbox, as it has no window.',
  );
}

export function ensureSandbox(electron) {
  if (process.platform !== 'linux' || isRoot) return;
  if (capture('unshare', ['--user', '--map-root-user', 'true']) !== undefined) return;
  // A profile or a setuid helper may let Electron do what `unshare` may not, so it has the last word.
  const { stderr } = spawnSync(electron, ['--version'], { encoding: 'utf8', timeout: 30_000 });
  if (REFUSAL.test(stderr ?? '')) fail(sandboxAdvice(realpathSync(electron), readSysctl));
}
