import { ensureElectron } from './electron-runtime.mjs';
import { ensureSystemPackages, hasDisplay } from './linux-display.mjs';
import { ensureSandbox } from './linux-sandbox.mjs';
import { isRoot, run } from './shell.mjs';

/** Chromium refuses to run as root with its sandbox on. Everyone else keeps it. */
export const sandboxFlags = isRoot ? ['--no-sandbox'] : [];

/** Installs what a window needs, and returns Electron's path. */
export function prepareWindow({ xvfb = false } = {}) {
  const electron = ensureElectron();
  ensureSystemPackages(electron, { xvfb });
  ensureSandbox(electron);
  return electron;
}

/** Runs a Node script that opens windows, under Xvfb where there is no display. Returns its exit code. */
export function runWithDisplay(args, options) {
  prepareWindow({ xvfb: !hasDisplay() });
  return hasDisplay()
    ? run(process.execPath, args, options)
    : run('xvfb-run', ['-a', '-s', '-screen 0 1920x1200x24', process.execPath, ...args], options);
}
