export type UsagePurpose = 'chat' | 'memory';

/** Cached tokens are part of `input`, and reasoning tokens part of `output`. */
export interface TokenUsage {
  input: number;
  output: number;
  cached: number;
  reasoning: number;
}

/** The requests of one day, model, project and purpose, added up. */
export interface UsageRow extends TokenUsage {
  day: string;
  model: string;
  /** The project's name. */
  project: string;
  /** Absent for a connection test, and in what the first release recorded. */
  folder?: string;
  purpose: UsagePurpose;
  requests: number;
  /** Requests whose server reported no usage. Their tokens are unknown, not zero. */
  unreported: number;
}
