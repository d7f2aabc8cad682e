// `npm run test:package`: installs the last commit outside the checkout, as a tarball and from a git URL, and uses it.
import assert from 'node:assert/strict';
import { execFile, execFileSync, execSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { root, say } from './shell.mjs';

const scratch = mkdtempSync(join(tmpdir(), 'tacit-package-'));
const clone = join(scratch, 'clone');

// It stands where Electron's releases are, so a download is seen even where GitHub is out of reach.
const downloads = [];
const mirror = createServer((request, response) => {
  downloads.push(request.url);
  response.writeHead(404).end();
}).listen(0, '127.0.0.1');
await once(mirror, 'listening');

// `npm run` passes this checkout's prefix down, and a connected model would make `ask` cost money.
const inherited = /^(OPENAI_|ELECTRON_|npm_(package|lifecycle)_|npm_config_local_prefix)/;
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !inherited.test(name))),
  ELECTRON_MIRROR: `http://127.0.0.1:${mirror.address().port}/`,
  electron_config_cache: join(scratch, 'electron-cache'),
  ZCODE_STORAGE_DIR: join(scratch, 'storage'),
};

async function output(cwd, command, args, input = '') {
  const shell = process.platform === 'win32' && command !== process.execPath;
  const running = promisify(execFile)(command, args, { cwd, env, shell, maxBuffer: 2 ** 26 });
  running.child.stdin.end(input);
  return (await running).stdout;
}

async function checkCommand(app) {
  const tacit = (args, input) => output(app, join(app, 'node_modules', '.bin', 'tacit'), args, input);
  await tacit(['ask', '--memory'], 'remember that invoices round half up');
  const hello = {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo: { name: 'check', version: '1' },
  };
  const requests = [
    { jsonrpc: '2.0', id: 1, method: 'initialize', params: hello },
    {
      jsonrpc: '2.0',
      id: 2,
      method: 'tools/call',
      params: { name: 'recall', arguments: { query: 'invoices' } },
    },
  ];
  const answers = await tacit(['mcp'], requests.map((request) => `${JSON.stringify(request)}\n`).join(''));
  assert.match(answers, /invoices round half up/i);
}

/** Connecting changes an agent's settings, so nothing that could lead to the real ones is inherited. */
function checkHook(app) {
  const home = mkdtempSync(join(scratch, 'home-'));
  const { PATH, SystemRoot, ZCODE_STORAGE_DIR } = env;
  const given = { PATH, SystemRoot, HOME: home, USERPROFILE: home };
  const cli = join(app, 'node_modules', 'tacit', 'dist', 'cli.cjs');
  execFileSync(process.execPath, [cli, 'connect', 'claude-code'], { env: { ...given, ZCODE_STORAGE_DIR } });
  const { hooks } = JSON.parse(readFileSync(join(home, '.claude', 'settings.json'), 'utf8'));
  const input = JSON.stringify({ hook_event_name: 'SessionStart', cwd: app });
  const answer = execSync(hooks.SessionStart[0].hooks[0].command, { env: given, input });
  assert.match(String(answer), /invoices round half up/i);
}

/** The example is the manual's own, so the manual cannot drift from the package. */
async function checkLibrary(app) {
  const [, example] = /```js\r?\n(.*?)```/s.exec(readFileSync(join(clone, 'docs', 'library.md'), 'utf8'));
  writeFileSync(join(app, 'example.mjs'), example);
  assert.match(await output(app, process.execPath, ['example.mjs']), /refactored auth module/);

  // Types that failed to resolve would be `any`, and accept this call.
  writeFileSync(
    join(app, 'example.mts'),
    `${example}\n// @ts-expect-error\nmemory.remember('x', { type: 'other' });\n`,
  );
  const compiler = join(root, 'node_modules', 'typescript', 'bin', 'tsc');
  await output(app, process.execPath, [
    compiler,
    '--noEmit',
    '--strict',
    '--module',
    'nodenext',
    'example.mts',
  ]);
}

async function checkInstall(name, spec) {
  say(`Installing from the ${name}…`);
  const app = mkdtempSync(join(scratch, 'app-'));
  writeFileSync(join(app, 'package.json'), '{ "private": true }');
  await output(app, 'npm', ['install', '--no-audit', '--no-fund', spec]);
  await checkCommand(app);
  checkHook(app);
  await checkLibrary(app);
  assert.ok(!existsSync(join(app, 'node_modules', 'electron')), 'Electron was installed');
  assert.deepEqual(downloads, [], "Electron's binary was asked for");
  console.log(`${name}: ask, mcp, a hook, the library and its types work, without Electron`);
}

try {
  await output(scratch, 'git', ['clone', '-q', root, clone]);
  const [{ filename, size }] = JSON.parse(await output(clone, 'npm', ['pack', '--json']));
  console.log(`${filename}: ${(size / 1e6).toFixed(1)} MB`);
  await checkInstall('tarball', join(clone, filename));
  await checkInstall('git URL', `git+${pathToFileURL(clone)}`);
} finally {
  mirror.close();
  rmSync(scratch, { recursive: true, force: true });
}
