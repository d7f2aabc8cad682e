// `npm run dist` makes the unpacked app for this system in release/; `-- --installers` makes its installer too.
import { join } from 'node:path';
import { ensureElectron } from './electron-runtime.mjs';
import { prepare } from './setup.mjs';
import { root, run } from './shell.mjs';

prepare();
ensureElectron();

// The installers' tools are downloaded from GitHub, which the unpacked app does not need.
const target = process.argv.includes('--installers') ? [] : ['--dir'];
const runtime = `-c.electronDist=${join(root, 'node_modules', 'electron', 'dist')}`;
process.exit(run(process.execPath, ['node_modules/electron-builder/cli.js', ...target, runtime]));
