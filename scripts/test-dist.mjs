// `npm run test:dist`: packages the app, and runs a copy of it from outside the checkout. For Linux.
import { step } from './shell.mjs';
import { runWithDisplay } from './window.mjs';

step(process.execPath, ['scripts/dist.mjs']);
process.exit(
  runWithDisplay(['node_modules/playwright/cli.js', 'test', '-c', 'e2e', '--project', 'packaged']),
);
