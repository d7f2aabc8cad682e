// What a window needs on Linux: shared libraries, fonts, and for tests a virtual display.
import { capture, fail, isRoot, say, step } from './shell.mjs';

const LIBRARIES =
  'libgtk-3-0 libnss3 libasound2 libgbm1 libxss1 libxtst6 libatk-bridge2.0-0 libdrm2 fonts-dejavu-core'.split(
    ' ',
  );
const XVFB = ['xvfb', 'xauth'];

const onPath = (program) => capture('sh', ['-c', `command -v ${program}`]) !== undefined;

export function hasDisplay() {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

/** Debian 13 and Ubuntu 24.04 renamed some libraries, and the old name of one no longer installs. */
function currentName(name) {
  return capture('apt-cache', ['show', `${name}t64`]) ? `${name}t64` : name;
}

function install(packages) {
  if (!onPath('apt-get'))
    fail(`Install your system's equivalents of these Debian packages: ${packages.join(' ')}`);
  if (!isRoot) {
    const command = `sudo apt-get update && sudo apt-get install -y ${packages.map(currentName).join(' ')}`;
    fail(`Some system packages are missing. Install them, then run the command again:\n\n  ${command}\n`);
  }
  say(`Installing ${packages.join(' ')}…`);
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  step('apt-get', ['update', '-qq'], { env });
  step('apt-get', ['install', '-y', '-qq', '--no-install-recommends', ...packages.map(currentName)], { env });
}

export function ensureSystemPackages(electron, { xvfb }) {
  if (process.platform !== 'linux') return;
  const missing = [
    ...(capture('ldd', [electron])?.includes('not found') ? LIBRARIES : []),
    ...(xvfb && !(onPath('xvfb-run') && onPath('xauth')) ? XVFB : []),
  ];
  if (missing.length > 0) install(missing);
}
