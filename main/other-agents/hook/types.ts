import type { AgentId } from '../../../shared/other-agents.ts';
import type { SavingChoice } from '../records.ts';

/** One event from a connected agent. */
export interface HookCall {
  agent: AgentId;
  saving: SavingChoice;
  root: string;
  folder: string;
  /** A field of the agent's input. Empty if it is absent or no text. */
  text(field: string): string;
  input: Record<string, unknown>;
}

/** Filled as the work goes on, so that a hook which fails or runs out of time still gives what it has. */
export interface HookAnswer {
  /** For the agent's model. */
  context: string[];
  /** For the user. */
  receipts: string[];
  /** Refuses the tool call, and tells the agent's model why. */
  denial?: string;
  /** For `tacit doctor` and Settings, when the hook went on in spite of it. */
  problem?: string;
}

export type HookHandler = (call: HookCall, answer: HookAnswer) => Promise<void>;
