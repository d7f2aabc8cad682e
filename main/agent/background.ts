// The commands of one chat that outlive their turn.
import type { BackgroundInfo } from '../../shared/chat-info.ts';
import { messageOf, TacitError } from '../../shared/errors.ts';
import { runShell, type ShellEnd } from '../platform/process.ts';
import { CommandOutput } from './command-output.ts';

const MAX_RUNNING = 8;
const MAX_ENDED = 8;
const WINDOW_TOKENS = 5_000;

export interface BackgroundCommand {
  info: BackgroundInfo;
  output: CommandOutput;
  /** How much of the output the model has been given. */
  read: number;
  ended: Promise<void>;
  stop: AbortController;
}

export class BackgroundCommands {
  readonly #commands = new Map<number, BackgroundCommand>();
  readonly #onChange?: () => void;
  #lastId = 0;

  constructor(onChange?: () => void) {
    this.#onChange = onChange;
  }

  list(): BackgroundInfo[] {
    return [...this.#commands.values()].map(({ info }) => info);
  }

  /** `command` is what the user sees, and `toRun` what the shell is given. */
  start(command: string, place: { cwd: string; env: NodeJS.ProcessEnv }, toRun = command): BackgroundCommand {
    if (this.list().filter(isRunning).length >= MAX_RUNNING) {
      throw new TacitError(
        'limit',
        `Not started: ${MAX_RUNNING} is the most. Stop one first. ${this.#running()}`,
      );
    }
    const ended = this.list().filter((info) => !isRunning(info));
    for (const { id } of ended.slice(0, -MAX_ENDED)) this.#commands.delete(id);

    const output = new CommandOutput();
    const stop = new AbortController();
    const onOutput = (text: string): void => output.add(text);
    const started: BackgroundCommand = {
      info: { id: ++this.#lastId, command, state: 'running' },
      output,
      read: 0,
      stop,
      ended: runShell(toRun, { ...place, background: true, signal: stop.signal, onOutput })
        .then(outcomeOf, (error: unknown): Outcome => ({ state: 'failed', ending: messageOf(error) }))
        .then((outcome) => {
          started.info = { ...started.info, ...outcome };
          // Ends what it may have started between the last look and its exit.
          stop.abort();
          this.#onChange?.();
        }),
    };
    this.#commands.set(started.info.id, started);
    this.#onChange?.();
    return started;
  }

  get(id: number): BackgroundCommand {
    const found = this.#commands.get(id);
    if (found) return found;
    throw new TacitError(
      'not-found',
      `There is no background command ${id}: it has ended, as all do when Tacit closes. ${this.#running()}`,
    );
  }

  /** What the window shows. It leaves the model's place in the output alone. */
  outputOf(id: number): string {
    return this.get(id).output.tail(WINDOW_TOKENS);
  }

  async stop(id: number): Promise<void> {
    const { stop, ended } = this.get(id);
    stop.abort();
    await ended;
  }

  async stopAll(): Promise<void> {
    await Promise.all(this.list().map(({ id }) => this.stop(id)));
  }

  /** Takes a command that has ended off the list. */
  dismiss(id: number): void {
    if (this.#commands.get(id)?.info.state === 'running') return;
    this.#commands.delete(id);
    this.#onChange?.();
  }

  #running(): string {
    const named = this.list()
      .filter(isRunning)
      .map(({ id, command }) => `${id} (${command.slice(0, 60)})`);
    return `Running: ${named.join(', ') || 'none'}.`;
  }
}

type Outcome = Pick<BackgroundInfo, 'state' | 'ending'>;

function isRunning({ state }: BackgroundInfo): boolean {
  return state === 'running';
}

function outcomeOf(end: ShellEnd): Outcome {
  if (end.ended === 'killed') return { state: 'failed', ending: `Ended by ${end.signal}.` };
  if (end.ended !== 'exited') return { state: 'stopped', ending: 'Stopped.' };
  return { state: end.exitCode === 0 ? 'done' : 'failed', ending: `Exit code ${end.exitCode}.` };
}
