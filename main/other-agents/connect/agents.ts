import { join, resolve } from 'node:path';
import type { AgentId } from '../../../shared/other-agents.ts';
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
  paths(place: Place): { dir: string; hooks: string; server: string };
  server: Entries;
  /** What the user must still do after connecting. */
  nextStep: string;
}

export const AGENTS: Record<AgentId, Agent> = {
  'claude-code': {
    paths({ env, home }) {
      const dir = resolve(env.CLAUDE_CONFIG_DIR || join(home, '.claude'));
      const server = join(env.CLAUDE_CONFIG_DIR ? dir : home, '.claude.json');
      return { dir, hooks: join(dir, 'settings.json'), server };
    },
    server: jsonServer,
    nextStep: 'Start a new Claude Code session for it to take effect.',
  },
  codex: {
    paths({ env, home }) {
      const dir = resolve(env.CODEX_HOME || join(home, '.codex'));
      return { dir, hooks: join(dir, 'hooks.json'), server: join(dir, 'config.toml') };
    },
    server: tomlServer,
    nextStep: "Start Codex, type /hooks and trust Tacit's hooks. Until then Codex skips them without a word.",
  },
};
