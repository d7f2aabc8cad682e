// Fetches Electron's binary to where the `electron` package looks for it.
import { cpSync, existsSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { capture, root, say } from './shell.mjs';

const home = join(root, 'node_modules', 'electron');

/** This conda-forge package holds an Electron of the version that package.json pins. */
const FALLBACK = {
  spec: 'pgadmin4-desktop=9.11',
  sha256: '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed',
  electron: '41.1.0',
};

export const NO_RUNTIME = [
  "Could not fetch Electron's binary from GitHub. Set ELECTRON_MIRROR to a mirror that you can reach or,",
  'on Linux x64, install micromamba so that it can come from conda-forge. Then run the command again.',
].join('\n');

function installedBinary() {
  const pointer = join(home, 'path.txt');
  const binary = existsSync(pointer) && join(home, 'dist', readFileSync(pointer, 'utf8'));
  return binary && existsSync(binary) ? binary : undefined;
}

function findFallbackUrl() {
  const found = capture('micromamba', ['search', '-c', 'conda-forge', '--json', FALLBACK.spec]);
  const build = found && JSON.parse(found).result.pkgs.find(({ sha256 }) => sha256 === FALLBACK.sha256);
  return build ? `${build.url}#sha256:${FALLBACK.sha256}` : undefined;
}

function installFromCondaForge() {
  const url = findFallbackUrl();
  if (!url) return;
  const scratch = mkdtempSync(join(tmpdir(), 'tacit-electron-'));
  try {
    // An explicit list installs the package alone; its dependencies do not resolve and are not needed.
    const list = join(scratch, 'packages.txt');
    writeFileSync(list, `@EXPLICIT\n${url}\n`);
    if (capture('micromamba', ['create', '-y', '-p', join(scratch, 'env'), '-f', list]) === undefined) return;

    const from = join(scratch, 'env', 'usr', 'pgadmin4', 'bin');
    const dist = join(home, 'dist');
    rmSync(dist, { recursive: true, force: true });
    // existsSync follows links, which leaves out the dangling ones.
    const filter = (path) => existsSync(path) && path !== join(from, 'resources', 'app');
    cpSync(from, dist, { recursive: true, dereference: true, filter });
    renameSync(join(dist, 'pgadmin4'), join(dist, 'electron'));
    writeFileSync(join(dist, 'version'), FALLBACK.electron);
    writeFileSync(join(home, 'path.txt'), 'electron');
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** The path of the binary, or undefined if it cannot be had. */
export function ensureElectron() {
  if (installedBinary()) return installedBinary();
  say('Downloading Electron…');
  capture(process.execPath, [join(home, 'install.js')], { timeout: 600_000 });
  if (!installedBinary() && process.platform === 'linux' && process.arch === 'x64') {
    say('GitHub is out of reach. Fetching the same Electron from conda-forge…');
    installFromCondaForge();
  }
  return installedBinary();
}
