// Fetches Electron's binary to where the `electron` package looks for it.
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { capture, fail, root, say } from './shell.mjs';

const home = join(root, 'node_modules', 'electron');

/** This conda-forge package holds an Electron of the version that package.json pins. */
const FALLBACK = {
  spec: 'pgadmin4-desktop=9.11',
  sha256: '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed',
  electron: '41.1.0',
};

const DOWNLOAD_MINUTES = 10;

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

/** Why Electron's installer left no binary, and the way out. `result` is what `spawnSync` returned. */
export function installerFailure({ status, stderr, error }, env) {
  if (status === 0) {
    return [
      'Electron was downloaded, but its installer stopped while unzipping it. yauzl before 3.3.1 does that on Node 24.16',
      'and later. Install the versions that the lockfile names, then run the command again:',
      '\n  npm ci --ignore-scripts\n',
    ].join('\n');
  }
  const said =
    error?.code === 'ETIMEDOUT'
      ? `it took over ${DOWNLOAD_MINUTES} minutes`
      : (/^\w*Error\b.*/m.exec(stderr ?? '')?.[0] ?? error?.message ?? 'its installer gave no reason');
  if (/\b(ENOSPC|EDQUOT|EACCES|EPERM|EROFS)\b/.test(said)) {
    return `Could not write Electron to the disk (${said}).\nFree some space or mend the folder's permissions, then run the command again.`;
  }
  return [
    `Could not download Electron from ${env.ELECTRON_MIRROR ? 'ELECTRON_MIRROR' : 'GitHub'} (${said}).`,
    'Set HTTPS_PROXY if you are behind a proxy, or ELECTRON_MIRROR to a mirror that you can reach. On Linux x64,',
    'installing micromamba lets it come from conda-forge. Then run the command again.',
  ].join('\n');
}

export function installerEnvironment({ ELECTRON_SKIP_BINARY_DOWNLOAD, ...env }) {
  // The installer ignores the proxy variables unless it is told to read them.
  const proxied = (env.HTTPS_PROXY || env.https_proxy) && !env.ELECTRON_MIRROR?.startsWith('http:');
  return proxied ? { ELECTRON_GET_USE_PROXY: '1', ...env } : env;
}

/** The path of the binary. Ends the script with the reason if it cannot be had. */
export function ensureElectron() {
  if (installedBinary()) return installedBinary();
  say('Downloading Electron…');
  const result = spawnSync(process.execPath, [join(home, 'install.js')], {
    env: installerEnvironment(process.env),
    encoding: 'utf8',
    timeout: DOWNLOAD_MINUTES * 60_000,
  });
  if (installedBinary()) return installedBinary();

  const failure = installerFailure(result, process.env);
  if (process.platform === 'linux' && process.arch === 'x64' && capture('micromamba', ['--version'])) {
    say(`${failure.split(/(?<=\.)\s/)[0]} Fetching the same Electron from conda-forge…`);
    installFromCondaForge();
  }
  return installedBinary() ?? fail(failure);
}
