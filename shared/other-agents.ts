export const AGENT_IDS = ['claude-code', 'codex'] as const;
export type AgentId = (typeof AGENT_IDS)[number];

export const AGENT_NAMES: Record<AgentId, string> = { 'claude-code': 'Claude Code', codex: 'Codex' };

/** A session of another agent counts as a chat whose id is `<agent>:<hash>`. */
export function agentOf(chatId: string | undefined): AgentId | undefined {
  return AGENT_IDS.find((id) => chatId?.startsWith(`${id}:`));
}

export interface AgentStatus {
  agent: AgentId;
  connected: boolean;
  /** What picks the facts out of its turns, as a sentence. */
  saving?: string;
  lastHeardAt?: string;
  /** What the user must still do. Absent once the agent has been heard from. */
  todo?: string;
  problems: { file: string; reason: string }[];
}

/** What connecting or disconnecting does to an agent's settings. */
export interface SettingsChange {
  files: { file: string; diff: string }[];
  /** What the user should know, or must still do. */
  notes: string[];
}
