// `npm run test:agents`: the real Claude Code and Codex against a scripted model, in a network namespace that
// has only loopback. The two are installed once, into .cache/agents/ or the folder that TACIT_AGENTS_DIR names.
import { existsSync, mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { prepare } from './setup.mjs';
import { capture, fail, isRoot, root, run, say, step } from './shell.mjs';

const CLIENTS = { '@anthropic-ai/claude-code': '2.1.358', '@openai/codex': '0.177.3' };
const cache = resolve(process.env.TACIT_AGENTS_DIR || join(root, '.cache', 'agents'));
const isolated = [
  ...(isRoot ? [] : ['--map-root-user']),
  '--net',
  'sh',
  '-c',
  'ip link set lo up && exec "$@"',
  'sh',
];

if (capture('unshare', [...isolated, 'true']) === undefined)
  fail('`npm run test:agents` needs Linux, `unshare` and `ip`, and leave to make a network namespace.');
prepare();
if (!Object.keys(CLIENTS).every((name) => existsSync(join(cache, 'node_modules', name)))) {
  say('Installing Claude Code and Codex (700 MB)…');
  mkdirSync(cache, { recursive: true });
  const packages = Object.entries(CLIENTS).map(([name, version]) => `${name}@${version}`);
  step('npm', ['install', '--prefix', cache, '--ignore-scripts', '--no-audit', '--no-fund', ...packages]);
}

const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--mode', 'agents', ...process.argv.slice(2)];
process.exit(
  run('unshare', [...isolated, process.execPath, ...vitest], {
    env: { ...process.env, TACIT_AGENTS_DIR: cache },
  }),
);
