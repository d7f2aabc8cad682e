// `npm run test:wine`: the built command in Windows' Node, under Wine. What it needs is kept in .cache/wine/.
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { installPackages, onPath } from './linux-display.mjs';
import { prepare } from './setup.mjs';
import { capture, fail, root, run, say, step } from './shell.mjs';

const WINDOWS_NODE = 'nodejs=20.20.0';
const cache = join(root, '.cache', 'wine');

function ensureWindowsNode() {
  const prefix = join(cache, 'node');
  const node = join(prefix, 'node.exe');
  if (existsSync(node)) return node;
  if (!onPath('micromamba')) {
    fail(
      `Install micromamba, which fetches Node for Windows from conda-forge, or put a node.exe in ${prefix}.`,
    );
  }
  say('Fetching Node for Windows…');
  rmSync(prefix, { recursive: true, force: true });
  const from = ['--platform', 'win-64', '-c', 'conda-forge', '--no-deps', WINDOWS_NODE];
  step('micromamba', ['create', '-y', '-q', '-p', prefix, ...from]);
  return node;
}

/** The package as npm would install it on Windows, which differs only in ripgrep's binary. */
function stagePackage() {
  const stage = join(cache, 'tacit');
  const ripgrep = join('node_modules', '@vscode', 'ripgrep');
  rmSync(stage, { recursive: true, force: true });
  for (const part of ['package.json', 'dist', ripgrep])
    cpSync(join(root, part), join(stage, part), { recursive: true });

  const { version } = JSON.parse(readFileSync(join(root, ripgrep, 'package.json'), 'utf8'));
  const archive = join(cache, `vscode-ripgrep-win32-x64-${version}.tgz`);
  if (!existsSync(archive))
    step('npm', ['pack', '--silent', `@vscode/ripgrep-win32-x64@${version}`], { cwd: cache });
  const binary = join(stage, `${ripgrep}-win32-x64`);
  mkdirSync(binary);
  step('tar', ['-xzf', archive, '--strip-components=1', '-C', binary]);
  addRandomLibrary(binary);
  return stage;
}

/** Programs in Rust need a library for random bytes that Wine 8 lacks. This one forwards to Wine's older call. */
function addRandomLibrary(ripgrep) {
  const exports = join(cache, 'bcryptprimitives.def');
  writeFileSync(exports, 'LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng=advapi32.SystemFunction036\n');
  const library = join(ripgrep, 'bin', 'bcryptprimitives.dll');
  step('ld', ['-m', 'i386pep', '--shared', '-e', '0', '-o', library, exports]);
}

if (process.platform !== 'linux' || process.arch !== 'x64') fail('`npm run test:wine` needs Linux on x64.');
prepare();
if (!onPath('wine')) installPackages(['wine', 'wine64'], ['wine']);
if (!onPath('ld')) installPackages(['binutils'], ['ld']);
mkdirSync(cache, { recursive: true });

const env = {
  ...process.env,
  WINEPREFIX: join(cache, 'prefix'),
  WINEDEBUG: '-all',
  // Wine would offer to download .NET and a browser, and would add entries to the desktop's menu.
  WINEDLLOVERRIDES: 'mscoree,mshtml,winemenubuilder.exe=',
  WINDOWS_NODE: ensureWindowsNode(),
  WINDOWS_PACKAGE: stagePackage(),
};
// Node refuses to start on the older Windows that Wine may report.
step('wine', ['winecfg', '-v', 'win10'], { env });
const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--mode', 'wine', ...process.argv.slice(2)];
const code = run(process.execPath, vitest, { env });
capture('wineserver', ['-k'], { env });
process.exit(code);
