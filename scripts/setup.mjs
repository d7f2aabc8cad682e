import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fail, root, say, step } from './shell.mjs';

const readJson = (...path) => JSON.parse(readFileSync(join(root, ...path), 'utf8'));

function matchesLockfile() {
  const { packages } = readJson('package-lock.json');
  // An override mends a package that another one brings in, so a checkout from before it must install again.
  const { dependencies, devDependencies } = packages[''];
  const { overrides } = readJson('package.json');
  return Object.keys({ ...dependencies, ...devDependencies, ...overrides }).every((name) => {
    const place = `node_modules/${name}`;
    const installed =
      existsSync(join(root, place, 'package.json')) && readJson(place, 'package.json').version;
    return installed === packages[place].version;
  });
}

export function ensureDependencies() {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19)) {
    fail(`Tacit needs Node 20.19 or later, and this is ${process.versions.node}.`);
  }
  if (matchesLockfile()) return;
  say('Installing dependencies…');
  // Electron's install script fails the whole install where GitHub is out of reach, so none is run here.
  const args = ['ci', '--ignore-scripts', '--include=dev', '--no-audit', '--no-fund', '--loglevel=error'];
  step('npm', args, { shell: process.platform === 'win32' });
}

/** Installs what is missing, and builds. */
export function prepare() {
  ensureDependencies();
  step(process.execPath, ['scripts/build.mjs']);
}
