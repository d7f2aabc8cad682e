import { randomUUID } from 'node:crypto';
import type { AppState } from '../../shared/app-state.ts';
import { messageOf } from '../../shared/errors.ts';
import type { AppEvent } from '../../shared/ipc.ts';

const SETTLE_MS = 60;

/** All that the main process tells the window unasked. */
export class Outbox {
  alerts: AppState['alerts'] = [];
  /** Set once there is a window. */
  send: (event: AppEvent) => void = () => {};
  /** Set once there is a state to read. */
  readState?: () => AppState;
  /** Hears of each change to a project's memory or learning. */
  onProjectChange?: () => void;
  readonly #pending = new Map<string, NodeJS.Timeout>();

  readonly alert = (text: string): void => {
    if (this.alerts.some((alert) => alert.text === text)) return;
    this.alerts = [...this.alerts, { id: randomUUID(), text }];
    this.stateChanged();
  };

  /** For work that no request waits on. */
  readonly alertError = (error: unknown): void => this.alert(messageOf(error));

  readonly stateChanged = (): void => this.#soon('state', 0, () => this.#sendState());

  /** Sends a state that is due, so that the window has it before a request's result. */
  flushState(): void {
    if (!this.#pending.has('state')) return;
    clearTimeout(this.#pending.get('state'));
    this.#pending.delete('state');
    this.#sendState();
  }

  dismiss(alertId: string): void {
    this.alerts = this.alerts.filter(({ id }) => id !== alertId);
    this.stateChanged();
  }

  /** An import changes thousands of memories, and the window needs to hear of it once. */
  projectChanged(type: 'memory-changed' | 'learning-changed', projectId: string): void {
    this.#soon(`${type} ${projectId}`, SETTLE_MS, () => {
      this.send({ type, projectId });
      this.onProjectChange?.();
      this.stateChanged();
    });
  }

  readonly usageChanged = (): void =>
    this.#soon('usage', SETTLE_MS, () => this.send({ type: 'usage-changed' }));

  #sendState(): void {
    if (this.readState) this.send({ type: 'state', state: this.readState() });
  }

  #soon(key: string, delayMs: number, work: () => void): void {
    if (this.#pending.has(key)) return;
    const run = (): void => {
      this.#pending.delete(key);
      work();
    };
    this.#pending.set(key, setTimeout(run, delayMs));
  }
}
