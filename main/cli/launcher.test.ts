import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { version } from '../../package.json';
import { distPath } from '../platform/dist-path.ts';
import { tempFolder } from '../platform/testing/folders.ts';

/** Prints whether V8 was given code for the first chunk, and took it. */
const REPORTER = `
const vm = require('node:vm');
vm.Script = class extends vm.Script {
  constructor(source, options) {
    super(source, options);
    if (options.filename.endsWith('index.js')) console.log(this.cachedDataRejected === false ? 'compiled' : 'source');
  }
};`;

function installed() {
  const dir = tempFolder();
  for (const name of ['cli.cjs', 'command']) cpSync(distPath(name), join(dir, name), { recursive: true });
  function start(prelude = '') {
    writeFileSync(join(dir, 'reporter.cjs'), REPORTER + prelude);
    const args = ['--require', './reporter.cjs', 'cli.cjs', '--version'];
    return execFileSync(process.execPath, args, { cwd: dir, encoding: 'utf8' }).trim().split('\n');
  }
  return { dir, start, source: join(dir, 'command', 'index.js'), code: join(dir, 'command', 'index.js.v8') };
}

test('the command starts from the code that the build compiled, and writes nothing where it is installed', () => {
  const { dir, start } = installed();
  const before = readdirSync(join(dir, 'command'));

  expect(start()).toEqual(['compiled', version]);
  expect(readdirSync(join(dir, 'command'))).toEqual(before);
});

test.each([
  ['missing', (file) => rmSync(file)],
  ['empty', (file) => writeFileSync(file, '')],
  ['cut short', (file) => writeFileSync(file, readFileSync(file).subarray(0, 400))],
  ['damaged', (file) => writeFileSync(file, readFileSync(file).fill(0xff, 200, 400))],
])('the command runs from its source when the compiled code is %s', (_state, spoil) => {
  const { start, code } = installed();
  spoil(code);

  expect(start()).toEqual(['source', version]);
});

test('another version of Node runs the command from its source', () => {
  const another = "Object.defineProperty(process, 'version', { value: 'v99.0.0' });";

  expect(installed().start(another)).toEqual(['source', version]);
});

test('a chunk that was patched runs from its source, even if its length is the same', () => {
  const { start, source } = installed();
  writeFileSync(source, readFileSync(source, 'utf8').replace(/"use strict";/, "'use strict';"));

  expect(start()).toEqual(['source', version]);
});
