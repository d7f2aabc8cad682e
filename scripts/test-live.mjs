// `npm run test:live`: the tests that need a real model. The models are downloaded once, into .cache/.
import { prepare } from './setup.mjs';
import { run } from './shell.mjs';
import { runWithDisplay } from './window.mjs';

prepare();
const embedding = run(process.execPath, ['node_modules/vitest/vitest.mjs', 'run', '--mode', 'live']);
const chat = runWithDisplay(['node_modules/playwright/cli.js', 'test', '-c', 'e2e', '--project', 'live']);
process.exit(embedding || chat);
