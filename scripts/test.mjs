// `npm test`: set-up, the unit tests, the tests in real Electron, and one line that counts them all.
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { prepare } from './setup.mjs';
import { run } from './shell.mjs';
import { runWithDisplay } from './window.mjs';

const reports = mkdtempSync(join(tmpdir(), 'tacit-reports-'));
const readReport = (file) => (existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined);

/** A runner that failed without naming a test, as on a syntax error, counts as one failure. */
function tally(exitCode, passed = 0, failed = 0) {
  return { passed, failed: exitCode === 0 ? failed : Math.max(failed, 1) };
}

function unitTests() {
  const file = join(reports, 'unit.json');
  const reporters = ['--reporter=default', '--reporter=json', `--outputFile.json=${file}`];
  const code = run(process.execPath, ['node_modules/vitest/vitest.mjs', 'run', ...reporters]);
  const report = readReport(file);
  return tally(code, report?.numPassedTests, report?.numFailedTests);
}

function windowTests() {
  const file = join(reports, 'window.json');
  const env = { ...process.env, PLAYWRIGHT_JSON_OUTPUT_FILE: file };
  const code = runWithDisplay(
    ['node_modules/playwright/cli.js', 'test', '-c', 'e2e', '--project=window', '--reporter=list,json'],
    { env },
  );
  const stats = readReport(file)?.stats;
  return tally(code, stats?.expected, stats?.unexpected);
}

prepare();
const [unit, window] = [unitTests(), windowTests()];
rmSync(reports, { recursive: true });

const failed = unit.failed + window.failed;
console.log(`\n${unit.passed + window.passed} passed, ${failed} failed`);
process.exit(failed === 0 ? 0 : 1);
