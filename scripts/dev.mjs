// `npm run dev [-- folder]`: rebuilds on change, and reloads the app.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { hasDisplay } from './linux-display.mjs';
import { prepare } from './setup.mjs';
import { fail, root, say } from './shell.mjs';
import { prepareWindow, sandboxFlags } from './window.mjs';

if (!hasDisplay()) fail('`npm run dev` needs a display. `npm start` opens the chat in the terminal.');
prepare();
const electron = prepareWindow();
const { context } = await import('esbuild');
const { targets } = await import('./targets.mjs');

function launch() {
  const args = [...sandboxFlags, root, ...process.argv.slice(2)];
  const child = spawn(electron, args, { cwd: process.env.INIT_CWD, stdio: 'inherit' });
  return child.on('exit', (code) => process.exit(code ?? 0));
}

let app = launch();
let restarting = Promise.resolve();
let timer;

/** The selected chat and its draft are on disk, so a restart comes back to the same place. */
async function restart() {
  say('Reloading…');
  app.removeAllListeners('exit').kill();
  await once(app, 'exit');
  app = launch();
}

function restartAfterRebuilds(build) {
  let first = true;
  build.onEnd(({ errors }) => {
    if (!first && errors.length === 0) {
      // One edit can rebuild several targets.
      clearTimeout(timer);
      timer = setTimeout(() => {
        restarting = restarting.then(restart);
      }, 300);
    }
    first = false;
  });
}

for (const target of Object.values(targets)) {
  const watcher = await context({ ...target, plugins: [{ name: 'restart', setup: restartAfterRebuilds }] });
  await watcher.watch();
}
