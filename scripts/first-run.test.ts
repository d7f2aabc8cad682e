import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { installerEnvironment, installerFailure } from './electron-runtime.mjs';
import { missingLibraries, whyNoDisplay } from './linux-display.mjs';
import { sandboxAdvice } from './linux-sandbox.mjs';

test('Electron is unzipped by a yauzl that does not stall on Node 24 and 26', () => {
  const { packages } = JSON.parse(readFileSync('package-lock.json', 'utf8'));
  const copies = Object.keys(packages).filter((place) => place.endsWith('node_modules/yauzl'));
  expect(copies.map((place) => packages[place].version)).toEqual(['3.3.1']);
});

test('an unzip that stalls is not blamed on GitHub', () => {
  const message = installerFailure({ status: 0, stderr: '' }, {});
  expect(message).toMatch(/unzipping.*npm ci --ignore-scripts/s);
  expect(message).not.toContain('GitHub');
});

test.each([
  ['RequestError: getaddrinfo ENOTFOUND github.com\n    at x', {}, /from GitHub .*ENOTFOUND.*HTTPS_PROXY/s],
  ['HTTPError: Response code 404 (Not Found)', { ELECTRON_MIRROR: 'x' }, /from ELECTRON_MIRROR .*404/],
  ['Error: ENOSPC: no space left on device, write', {}, /^Could not write.*Free some space/s],
])("the installer's %j is passed on with its remedy", (stderr, env, expected) => {
  expect(installerFailure({ status: 1, stderr }, env)).toMatch(expected);
});

test('Electron is downloaded through a proxy, and despite the variable that an install of the command needs', () => {
  expect(installerEnvironment({ https_proxy: 'x', ELECTRON_SKIP_BINARY_DOWNLOAD: '1' })).toEqual({
    https_proxy: 'x',
    ELECTRON_GET_USE_PROXY: '1',
  });
});

test.each([
  [{ 'kernel.apparmor_restrict_unprivileged_userns': '1' }, /AppArmor.*apparmor_parser -r/s],
  [{ 'kernel.unprivileged_userns_clone': '0' }, /unprivileged_userns_clone is 0/],
  [{ 'user.max_user_namespaces': '0' }, /max_user_namespaces is 0/],
  [{}, /container/],
])('with %j the advice names the cause, and keeps the sandbox', (settings, cause) => {
  const advice = sandboxAdvice('/src/tacit/electron', (name) => settings[name]);
  expect(advice).toMatch(cause);
  expect(advice).toContain("sudo chmod 4755 '/src/tacit/chrome-sandbox'");
  expect(advice).not.toContain('--no-sandbox');
});

test.skipIf(process.platform === 'win32')('the advice can be pasted, whatever the folder is called', () => {
  const electron = "/home/dev/it's $HOME/electron";
  const [echo] = /echo .*(?= \| sudo tee)/.exec(sandboxAdvice(electron, () => '1')) ?? [];
  expect(execFileSync('sh', ['-c', echo], { encoding: 'utf8' })).toContain(`"${electron}"`);
});

test('missing libraries are named once each', () => {
  const listing =
    '\tlibc.so.6 => /lib/libc.so.6 (0x1)\n\tlibnss3.so => not found\n\tlibnss3.so => not found\n';
  expect(missingLibraries(listing)).toEqual(['libnss3.so']);
});

test.runIf(process.platform === 'linux').each([
  [{}, 'neither DISPLAY nor WAYLAND_DISPLAY is set'],
  [{ DISPLAY: ':7.0' }, 'no X server is at DISPLAY=:7.0'],
  [{ WAYLAND_DISPLAY: 'wayland-9' }, 'no compositor is at WAYLAND_DISPLAY=wayland-9'],
  [{ DISPLAY: ':0' }, undefined],
  [{ DISPLAY: 'localhost:10.0' }, undefined],
  [{ DISPLAY: ':7', WAYLAND_DISPLAY: 'wayland-0', XDG_RUNTIME_DIR: '/run/user/1' }, undefined],
])('with %j, what is in the way of a window: %s', (env, cause) => {
  const sockets = ['/tmp/.X11-unix/X0', '/run/user/1/wayland-0'];
  expect(whyNoDisplay(env, (path) => sockets.includes(path))).toBe(cause);
});

test("the docs' install command and MCP entry need no POSIX shell", () => {
  const { name, version } = JSON.parse(readFileSync('package.json', 'utf8'));
  expect(readFileSync('docs/cli.md', 'utf8')).toContain(`npm install --global ./${name}-${version}.tgz`);
  const entries = readFileSync('docs/mcp.md', 'utf8').match(/^\{ "mcpServers".*/gm) ?? [];
  expect(entries.map((entry) => JSON.parse(entry).mcpServers.tacit)).toContainEqual({
    command: 'cmd',
    args: ['/c', 'tacit', 'mcp', '--project', expect.stringMatching(/^C:/)],
  });
});
