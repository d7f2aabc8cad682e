import { readInstructions } from '../agent/instructions.ts';
import { openLearning } from '../learning/learning.ts';
import type { Learning } from '../learning/types.ts';
import { createEngine } from '../memory/engine.ts';
import { locateProject, type ProjectLocation, personalDir } from '../memory/project/location.ts';
import { recordProject } from '../memory/project/project-record.ts';
import { openFileCollection } from '../memory/store/file-collection.ts';
import type { Engine } from '../memory/types.ts';
import { openWorkLog, type WorkLog } from '../memory/work-log/work-log.ts';
import { Models } from './models.ts';
import type { ProjectHost } from './types.ts';

/** A folder with its memory and learning. Each is opened on first use, so what is off is never touched. */
export class Project {
  readonly folder: string;
  readonly host: ProjectHost;
  readonly models: Models;
  #location?: Promise<ProjectLocation>;
  #engine?: Engine;
  #learning?: Learning;
  #workLog?: WorkLog;

  constructor(folder: string, host: ProjectHost) {
    this.folder = folder;
    this.host = host;
    this.models = new Models(host);
  }

  /** The engine, only if something has already opened it. */
  get openedMemory(): Engine | undefined {
    return this.#engine;
  }

  async memory(): Promise<Engine> {
    const { memoryDir } = await this.#locate();
    this.#engine ??= this.#openEngine(memoryDir);
    return this.#engine;
  }

  async workLog(): Promise<WorkLog> {
    const { memoryDir } = await this.#locate();
    this.#workLog ??= openWorkLog(memoryDir);
    return this.#workLog;
  }

  async learning(): Promise<Learning> {
    const { learningDir } = await this.#locate();
    const { clock, settings, onLearningChange } = this.host;
    const onChange = (): void => onLearningChange?.();
    this.#learning ??= openLearning({ dir: learningDir, folder: this.folder, clock, settings, onChange });
    return this.#learning;
  }

  /** Waits this long for running extraction. The next use opens everything anew. */
  async close(timeoutMs: number): Promise<void> {
    const closing = [this.#engine?.close(timeoutMs), this.#learning?.close()];
    this.#location = this.#engine = this.#learning = this.#workLog = undefined;
    await Promise.all(closing);
  }

  #locate(): Promise<ProjectLocation> {
    this.#location ??= locateProject(this.folder, this.host.root)
      .then(async (location) => {
        // project.json serves relinking only. A store that refuses it can still be read, and a save will say why it fails.
        await recordProject(location).catch(() => {});
        return location;
      })
      .catch((error: unknown) => {
        this.#location = undefined;
        throw error;
      });
    return this.#location;
  }

  #openEngine(dir: string): Engine {
    const { folder, host } = this;
    const { clock, home } = host;
    const engine = createEngine({
      folder,
      clock,
      embedder: host.embedder,
      collections: {
        project: openFileCollection({ dir, scope: 'project', clock, watch: true }),
        personal: openFileCollection({ dir: personalDir(host.root), scope: 'personal', clock, watch: true }),
      },
      extraction: {
        model: (provider) => this.models.completer(provider),
        instructions: () => readInstructions({ folder, home, settingsText: host.settings().instructions }),
        askFirst: () => host.settings().saveMode === 'ask-first',
        timeoutMs: () => host.settings().extractionTimeoutSeconds * 1_000,
        report: host.onExtraction,
      },
    });
    engine.subscribe(() => host.onMemoryChange?.());
    return engine;
  }
}
