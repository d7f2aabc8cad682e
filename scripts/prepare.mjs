// Builds for `npm pack`, and with --if-missing for an install from a git URL, whose clone has no dist/.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { prepare } from './setup.mjs';
import { root } from './shell.mjs';

if (!process.argv.includes('--if-missing') || !existsSync(join(root, 'dist', 'cli.js'))) prepare();
