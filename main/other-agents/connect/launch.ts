// How another agent starts Tacit. It names Node and the script in full, since the agent's PATH may differ.
import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { TacitError } from '../../../shared/errors.ts';
import type { AgentId } from '../../../shared/other-agents.ts';
import { distPath, unpacked } from '../../platform/dist-path.ts';
import { realPath } from '../../platform/git.ts';
import { commandEnvironment } from '../../platform/process-environment.ts';
import type { AgentRecord } from '../records.ts';
import type { Launch } from './entries.ts';

const IS_WINDOWS = process.platform === 'win32';

/** The packaged app can neither act as Node nor lend a script from its archive, so it needs both installed. */
export async function findProgram(
  env: NodeJS.ProcessEnv,
  own = distPath('cli.cjs'),
): Promise<AgentRecord['program']> {
  if (!process.versions.electron) return [process.execPath, own];
  const { PATH, Path } = await commandEnvironment(env);
  const dirs = (PATH ?? Path ?? '').split(delimiter).filter(isAbsolute);
  const node = dirs.map((dir) => join(dir, IS_WINDOWS ? 'node.exe' : 'node')).find(existsSync);
  const installed = dirs.map((dir) =>
    realPath(join(dir, IS_WINDOWS ? 'node_modules/tacit/dist/cli.cjs' : 'tacit')),
  );
  const script = (unpacked(own) === own ? [own] : installed).find(
    (path) => path.endsWith('cli.cjs') && existsSync(path),
  );
  if (node && script) return [node, script];
  const missing = [
    !node && 'Node.js is not on your PATH: install version 20.19 or later.',
    !script &&
      'The tacit command, as npm installs it, is not on your PATH: run "npm pack" in a checkout of Tacit, then "npm install --global" on the archive.',
  ].filter(Boolean);
  throw new TacitError('not-found', `Other agents run Tacit as a command. ${missing.join(' ')}`);
}

function quoted(word: string): string {
  if (/^[\w./-]+$/.test(word)) return word;
  return IS_WINDOWS ? `"${word.replaceAll('\\', '/')}"` : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** `storage` is given when the environment chose it, because the agent may be started in another. */
export function launchOf(agent: AgentId, [node, script]: AgentRecord['program'], storage?: string): Launch {
  // Bash, cmd and PowerShell agree on no way to quote a program's path.
  const words = [IS_WINDOWS ? 'node' : node, script, 'hook', '--agent', agent];
  return {
    hookCommand: [...words, ...(storage ? ['--storage', storage] : [])].map(quoted).join(' '),
    server: {
      command: node,
      args: [script, 'mcp', '--agent', agent],
      ...(storage && { env: { ZCODE_STORAGE_DIR: storage } }),
    },
  };
}
