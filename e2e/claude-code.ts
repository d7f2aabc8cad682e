import { execSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Sandbox } from './sandbox.ts';

/** Runs the `tacit hook` line that connecting wrote into the sandbox's home, as Claude Code would. Gives its answer. */
export function claudeCodeEvent({ home, folder, env }: Sandbox, event: string, fields: object): string {
  const { hooks } = JSON.parse(readFileSync(join(home, '.claude', 'settings.json'), 'utf8'));
  return execSync(hooks[event][0].hooks[0].command, {
    input: JSON.stringify({ hook_event_name: event, session_id: 'one', cwd: folder, ...fields }),
    env: { HOME: home, USERPROFILE: home, PATH: env.PATH },
    encoding: 'utf8',
  });
}
