// What a window needs on Linux: shared libraries, fonts, and for tests a virtual display.
import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { capture, fail, isRoot, say, step } from './shell.mjs';

const LIBRARIES =
  'libgtk-3-0 libnss3 libasound2 libgbm1 libxss1 libxtst6 libatk-bridge2.0-0 libdrm2 fonts-dejavu-core'.split(
    ' ',
  );
const XVFB = ['xvfb', 'xauth'];

export const onPath = (program) => capture('sh', ['-c', `command -v ${program}`]) !== undefined;

/** An X server may listen on an abstract socket only, which has no file. */
function socketExists(path) {
  const table = '/proc/net/unix';
  return existsSync(path) || (existsSync(table) && readFileSync(table, 'utf8').includes(`@${path}\n`));
}

/** Why no window can open, if none can. A variable can outlive its desktop, as it does in tmux. */
export function whyNoDisplay({ DISPLAY, WAYLAND_DISPLAY, XDG_RUNTIME_DIR = '/' }, exists = socketExists) {
  if (WAYLAND_DISPLAY && exists(resolve(XDG_RUNTIME_DIR, WAYLAND_DISPLAY))) return undefined;
  if (DISPLAY) {
    const local = /^:(\d+)/.exec(DISPLAY)?.[1];
    return !local || exists(`/tmp/.X11-unix/X${local}`) ? undefined : `no X server is at DISPLAY=${DISPLAY}`;
  }
  return WAYLAND_DISPLAY
    ? `no compositor is at WAYLAND_DISPLAY=${WAYLAND_DISPLAY}`
    : 'neither DISPLAY nor WAYLAND_DISPLAY is set';
}

export function hasDisplay() {
  return process.platform !== 'linux' || !whyNoDisplay(process.env);
}

/** Debian 13 and Ubuntu 24.04 renamed some libraries, and the old name of one no longer installs. */
function currentName(name) {
  return capture('apt-cache', ['show', `${name}t64`]) ? `${name}t64` : name;
}

/** `lacking` names the programs or libraries that these Debian packages bring. */
export function installPackages(packages, lacking) {
  const cause = `This system lacks ${lacking.join(', ')}.`;
  if (!onPath('apt-get'))
    fail(`${cause} Install its equivalents of these Debian packages: ${packages.join(' ')}`);
  if (!isRoot) {
    const command = `sudo apt-get update && sudo apt-get install -y ${packages.map(currentName).join(' ')}`;
    fail(`${cause} Install these packages, then run the command again:\n\n  ${command}\n`);
  }
  say(`Installing ${packages.join(' ')}…`);
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  step('apt-get', ['update', '-qq'], { env });
  step('apt-get', ['install', '-y', '-qq', '--no-install-recommends', ...packages.map(currentName)], { env });
}

/** The libraries that `ldd` could not find, from what it printed. */
export function missingLibraries(listing = '') {
  return [...new Set([...listing.matchAll(/(\S+) => not found/g)].map(([, name]) => name))];
}

export function ensureSystemPackages(electron, { xvfb }) {
  if (process.platform !== 'linux') return;
  const unresolved = () => missingLibraries(capture('ldd', [electron]));
  const libraries = unresolved();
  const programs = xvfb ? ['xvfb-run', 'xauth'].filter((program) => !onPath(program)) : [];
  if (libraries.length + programs.length === 0) return;
  const packages = [...(libraries.length > 0 ? LIBRARIES : []), ...(programs.length > 0 ? XVFB : [])];
  installPackages(packages, [...libraries, ...programs]);
  const [left] = unresolved();
  if (left) fail(`Electron still lacks ${left}. \`apt-file search ${left}\` names the package that has it.`);
}
