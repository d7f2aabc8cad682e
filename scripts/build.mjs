// Bundles everything into dist/. `node scripts/build.mjs [target…]` builds only the named targets.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { build } from 'esbuild';
import { root } from './shell.mjs';
import { copyAssets, targets } from './targets.mjs';

process.chdir(root);
const named = process.argv.slice(2);
if (named.length === 0) rmSync('dist', { recursive: true, force: true });

const names = named.length > 0 ? named : Object.keys(targets);
await Promise.all(names.map((name) => build(targets[name])));
copyAssets();

if (named.length === 0) {
  const emit = '--declaration --emitDeclarationOnly --noCheck --allowImportingTsExtensions --ignoreConfig';
  const where = '--module preserve --target es2023 --rootDir . --outDir dist/types main/memory/index.ts';
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', ...`${emit} ${where}`.split(' ')], {
    stdio: 'inherit',
  });
}
