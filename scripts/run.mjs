// `node scripts/run.mjs [--window] file.ts [args…]`: set-up and build, then a benchmark or an evaluation.
import { join } from 'node:path';
import { prepare } from './setup.mjs';
import { root, run } from './shell.mjs';
import { runWithDisplay } from './window.mjs';

const needsWindow = process.argv[2] === '--window';
const [file, ...rest] = process.argv.slice(needsWindow ? 3 : 2);

prepare();
const args = ['--import', 'tsx', join(root, file), ...rest];
process.exit(needsWindow ? runWithDisplay(args) : run(process.execPath, args));
