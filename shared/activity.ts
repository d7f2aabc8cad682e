/** What the agent did, as the work log and learning hear of it. Paths are relative to the project, with `/`. */
export type Activity =
  | { kind: 'read'; path: string; text: string }
  /** `before` is absent for a new file. */
  | { kind: 'edit'; path: string; before?: string; after: string }
  /** Only commands that ended by themselves. `output` is the tail; `startedAt` is `Date.now()` at the start. */
  | { kind: 'command'; command: string; exitCode: number; output: string; startedAt: number }
  /** A command that was stopped or timed out. It says nothing about the command, but may have changed files. */
  | { kind: 'cut-off'; startedAt: number }
  /** Denied by the user, not by a mode or for want of anyone to ask. `subject` is the command or the path. */
  | { kind: 'denied'; tool: string; subject: string; reason?: string };
