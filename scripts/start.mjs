// `npm start [-- folder]`
import { resolve } from 'node:path';
import { hasDisplay, whyNoDisplay } from './linux-display.mjs';
import { prepare } from './setup.mjs';
import { root, run, say } from './shell.mjs';
import { prepareWindow, sandboxFlags } from './window.mjs';

const args = process.argv.slice(2);
// npm runs scripts in the package's folder; a relative path means the one where the user typed it.
const cwd = process.env.INIT_CWD ?? process.cwd();

prepare();
if (hasDisplay()) {
  process.exit(run(prepareWindow(), [...sandboxFlags, root, ...args], { cwd }));
}

say('There is no display, so Tacit opens its chat in this terminal.');
say(`For the window, start it from a desktop or over \`ssh -X\`: ${whyNoDisplay(process.env)}.`);
const folder = args.find((arg) => !arg.startsWith('-')) ?? '.';
process.exit(run(process.execPath, ['dist/cli.js', 'chat', '--project', resolve(cwd, folder)]));
