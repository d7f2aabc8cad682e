/** A command that outlives its turn, as the window lists it. */
export interface BackgroundInfo {
  id: number;
  command: string;
  state: 'running' | 'done' | 'failed' | 'stopped';
  /** How it ended, as a sentence. */
  ending?: string;
}
