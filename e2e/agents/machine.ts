// One user's machine with the real Claude Code and Codex, a scratch home, and a scripted model for all.
//
//   const machine = await startMachine();
//   await machine.connect();
//   machine.provider.chat.reply(callTool('Bash', { command: 'ls' }), 'Done.');
//   const { requests, output } = await machine.claude('List the files');
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { networkInterfaces } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { distPath } from '../../main/platform/dist-path.ts';
import { AGENT_IDS } from '../../shared/other-agents.ts';
import { Sandbox } from '../sandbox.ts';
import { startProvider } from '../scripted-provider.ts';

const packages = join(process.env.TACIT_AGENTS_DIR ?? '', 'node_modules');
const CLAUDE = join(packages, '@anthropic-ai', `claude-code-linux-${process.arch}`, 'claude');
const CODEX = join(packages, '@openai', 'codex', 'bin', 'codex.js');

const codexConfig = (baseUrl: string) => `# The scripted model
model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false

[model_providers.scripted]
name = "Scripted"
base_url = "${baseUrl}"
wire_api = "responses"

[analytics]
enabled = false

[features]
plugins = false
`;

export async function startMachine() {
  if (Object.keys(networkInterfaces()).some((name) => name !== 'lo'))
    throw new Error('The real clients run only where there is no network. Use `npm run test:agents`.');
  const sandbox = new Sandbox();
  const provider = await startProvider();
  onTestFinished(async () => {
    await provider.close();
    sandbox.remove();
  });
  sandbox.write(sandbox.home, { '.codex/config.toml': codexConfig(provider.baseUrl) });
  const env = {
    HOME: sandbox.home,
    PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
    ...provider.env,
    ANTHROPIC_BASE_URL: new URL(provider.baseUrl).origin,
    ANTHROPIC_API_KEY: 'scripted-key',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  };

  /** Runs a program in the project. `sent` is all that its chat requests held. */
  async function run(program: string, args: string[]) {
    const earlier = provider.chat.requests.length;
    const child = spawn(program, args, {
      cwd: sandbox.folder,
      env,
      stdio: ['ignore', 'pipe', 'pipe'],
      timeout: 90_000,
    });
    const [out, err, [code]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'close'),
    ]);
    expect(code, out + err).toBe(0);
    const requests = provider.chat.requests.slice(earlier);
    return { out, output: out + err, requests, sent: requests.map((request) => request.text).join('\n') };
  }
  const tacit = (...args: string[]) => run(process.execPath, [distPath('cli.cjs'), ...args]);

  return {
    sandbox,
    provider,
    tacit,
    async connect() {
      for (const agent of AGENT_IDS) await tacit('connect', agent);
    },
    claude: (prompt: string, ...flags: string[]) =>
      run(CLAUDE, ['-p', prompt, '--output-format', 'stream-json', '--verbose', ...flags]),
    /** The only hooks in this home are the test's own, so it trusts them as a user would in /hooks. */
    codex: (prompt: string, ...flags: string[]) =>
      run(process.execPath, [
        CODEX,
        'exec',
        '--skip-git-repo-check',
        '--dangerously-bypass-hook-trust',
        ...flags,
        prompt,
      ]),
  };
}
