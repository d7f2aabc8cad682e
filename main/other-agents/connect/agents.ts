import { join, resolve } from 'node:path';
import { parse as parseJson } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import type { AgentId } from '../../../shared/other-agents.ts';
import type { AgentFiles } from '../records.ts';
import { type Entries, jsonServer, tomlServer } from './entries.ts';

/** The user's machine, as the window or the command sees it. */
export interface Place {
  env: NodeJS.ProcessEnv;
  home: string;
  /** The `…/cli/memories` directory. */
  root: string;
}

interface Agent {
  /** The folder of its settings and transcripts, and the files that hold hooks and MCP servers. */
  files(place: Place): AgentFiles & { dir: string };
  server: Entries;
  /** The setting that turns all its hooks off, and which of its files has it. */
  offSwitch: { name: string; file: 'hooks' | 'server'; isSet(text: string): boolean };
  /** What the user must still do after connecting. */
  nextStep: string;
}

export const AGENTS: Record<AgentId, Agent> = {
  'claude-code': {
    files({ env, home }) {
      const dir = resolve(env.CLAUDE_CONFIG_DIR || join(home, '.claude'));
      const server = join(env.CLAUDE_CONFIG_DIR ? dir : home, '.claude.json');
      return { dir, hooks: { path: join(dir, 'settings.json') }, server: { path: server } };
    },
    server: jsonServer,
    offSwitch: { name: 'disableAllHooks', file: 'hooks', isSet: (text) => parseJson(text)?.disableAllHooks },
    nextStep: 'Start a new Claude Code session for it to take effect.',
  },
  codex: {
    files({ env, home }) {
      const dir = resolve(env.CODEX_HOME || join(home, '.codex'));
      return { dir, hooks: { path: join(dir, 'hooks.json') }, server: { path: join(dir, 'config.toml') } };
    },
    server: tomlServer,
    offSwitch: {
      name: '"hooks = false" under [features]',
      file: 'server',
      isSet: (text) => Object(parseToml(text).features).hooks === false,
    },
    nextStep: "Start Codex, type /hooks and trust Tacit's hooks. Until then Codex skips them without a word.",
  },
};
