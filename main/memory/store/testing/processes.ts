import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { targets } from '../../../../scripts/targets.mjs';

interface Run {
  child: ChildProcess;
  done: Promise<{ code: number | null; lines: string[]; error: string }>;
}

/** Bundles the saver into one module, once for a test file. Gives its path. */
export function bundledSaver(): string {
  const folder = mkdtempSync(join(tmpdir(), 'tacit-saver-'));
  const entryPoints = [fileURLToPath(new URL('saver.ts', import.meta.url))];
  beforeAll(async () => {
    const outExtension = { '.js': '.mjs' };
    await build({ ...targets.workers, entryPoints, outdir: folder, outExtension });
  });
  afterAll(() => rmSync(folder, { recursive: true }));
  return join(folder, 'saver.mjs');
}

export function run(args: string[], command = process.execPath): Run {
  const child = spawn(command, args);
  onTestFinished(() => void child.kill('SIGKILL'));
  let [output, error] = ['', ''];
  child.stdout.on('data', (chunk) => (output += chunk));
  child.stderr.on('data', (chunk) => (error += chunk));
  const done = once(child, 'close').then(([code]) => ({
    code,
    lines: output.split('\n').slice(0, -1),
    error,
  }));
  return { child, done };
}
