import { type InstructionSources, readInstructions } from '../agent/instructions.ts';
import { openLearning } from '../learning/learning.ts';
import type { Learning } from '../learning/types.ts';
import { openProject } from '../memory/open.ts';
import type { Engine, ProjectMemory, Transfer, WorkLog } from '../memory/types.ts';
import { Models } from './models.ts';
import type { ProjectHost } from './types.ts';

/** A folder with its memory and learning. Each is opened on first use, so what is off is never touched. */
export class Project {
  readonly folder: string;
  readonly host: ProjectHost;
  readonly models: Models;
  #stored?: Promise<ProjectMemory>;
  #starting?: Promise<Engine>;
  #engine?: Engine;
  #learning?: Learning;
  #workLog?: Promise<WorkLog>;

  constructor(folder: string, host: ProjectHost) {
    this.folder = folder;
    this.host = host;
    this.models = new Models(host);
  }

  /** The engine, only if something has already opened it. */
  get openedMemory(): Engine | undefined {
    return this.#engine;
  }

  instructionSources(): InstructionSources {
    return { folder: this.folder, home: this.host.home, settingsText: this.host.settings().instructions };
  }

  async memory(): Promise<Engine> {
    const stored = await this.#open();
    this.#starting ??= this.#startEngine(stored);
    return this.#starting;
  }

  async workLog(): Promise<WorkLog> {
    const stored = await this.#open();
    this.#workLog ??= stored.workLog();
    return this.#workLog;
  }

  async transfer(): Promise<Transfer> {
    // The engine is what tells the window of the memories that an import adds.
    const [stored, learning] = await Promise.all([this.#open(), this.learning(), this.memory()]);
    return stored.transfer({
      texts: async () => (await learning.view()).accepted.map((rule) => rule.text),
      addCandidates: (texts, options) => learning.addCandidates(texts, options),
    });
  }

  async learning(): Promise<Learning> {
    const { learningDir } = await this.#open();
    const { clock, settings, onLearningChange } = this.host;
    const onChange = (): void => onLearningChange?.();
    this.#learning ??= openLearning({ dir: learningDir, folder: this.folder, clock, settings, onChange });
    return this.#learning;
  }

  /** Waits this long for running extraction. The next use opens everything anew. */
  async close(timeoutMs: number): Promise<void> {
    const closing = [this.#starting?.then((engine) => engine.close(timeoutMs)), this.#learning?.close()];
    this.#stored = this.#starting = this.#engine = this.#learning = this.#workLog = undefined;
    await Promise.all(closing);
  }

  #open(): Promise<ProjectMemory> {
    const { root, clock } = this.host;
    this.#stored ??= openProject(this.folder, { root, clock, watch: true })
      .then(async (stored) => {
        // The record serves relinking only. A store that refuses it can still be read, and a save will say why it fails.
        await stored.record().catch(() => {});
        return stored;
      })
      .catch((error: unknown) => {
        this.#stored = undefined;
        throw error;
      });
    return this.#stored;
  }

  async #startEngine(stored: ProjectMemory): Promise<Engine> {
    const { host } = this;
    const opening = this.#stored;
    const engine = await stored.startEngine({
      embedder: host.embedder,
      extraction: {
        model: (provider) => this.models.completer(provider),
        instructions: () => readInstructions(this.instructionSources()),
        askFirst: () => host.settings().saveMode === 'ask-first',
        timeoutMs: () => host.settings().extractionTimeoutSeconds * 1_000,
        report: host.onExtraction,
      },
    });
    engine.subscribe(() => host.onMemoryChange?.());
    // The project may have been closed while the engine's code was loading.
    if (this.#stored === opening) this.#engine = engine;
    return engine;
  }
}
