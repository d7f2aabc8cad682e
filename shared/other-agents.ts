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
  nextStep?: string;
  problems: { file: string; reason: string }[];
}

/** What connecting or disconnecting does to an agent's settings. */
export interface SettingsChange {
  files: { file: string; diff: string }[];
  /** What the user should know, or must still do. */
  notes: string[];
}

/** What catching up would read in a project. */
export interface CatchUpOffer {
  messages: number;
  /** About what a model would be sent. */
  tokens: number;
  agents: AgentId[];
  /** A sentence for each thing that was skipped. */
  notes: string[];
}

export interface CatchUpRun {
  running: boolean;
  read: number;
  total: number;
  proposals: number;
  failure?: string;
}

/** `provider` names the model that would get the messages. */
export function describeOffer({ messages, tokens, agents }: CatchUpOffer, provider?: string): string {
  if (messages === 0)
    return 'Nothing that you typed to Claude Code or Codex in this project is left to read.';
  const amount = `${messages.toLocaleString('en')} ${messages === 1 ? 'message' : 'messages'}`;
  const names = agents.map((agent) => AGENT_NAMES[agent]).join(' and ');
  const reader = provider
    ? `About ${Number(tokens.toPrecision(2)).toLocaleString('en')} tokens go to ${provider}, with secrets removed.`
    : 'No model is set for saving, so the on-device rules read them and nothing is sent.';
  return `Found ${amount} that you typed to ${names} in this project. ${reader}`;
}
