// `npm run screenshots`: takes the pictures in assets/ anew, in the real window.
import { prepare } from './setup.mjs';
import { runWithDisplay } from './window.mjs';

prepare();
process.exit(
  runWithDisplay(['node_modules/playwright/cli.js', 'test', '-c', 'e2e', '--project', 'pictures']),
);
