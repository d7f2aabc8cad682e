// Sync, for the window: at start, shortly after a change, and now and then. Nothing waits for it.
import { messageOf } from '../../shared/errors.ts';
import type { MissingAnswer, SyncState } from '../../shared/sync.ts';
import { isSyncSetUp, memoryDirOf, openSync } from '../memory/open.ts';
import type { Sync, SyncTarget } from '../memory/sync/types.ts';
import { currentBranch } from '../platform/git.ts';
import { createQueue } from '../platform/queue.ts';
import type { HandlersOf } from './ipc.ts';
import type { ListedProject } from './workspace/listed-project.ts';
import type { Services } from './workspace/types.ts';
import type { Workspace } from './workspace/workspace.ts';

const AFTER_CHANGE_MS = 3_000;
const EVERY_MS = 5 * 60_000;

/** A project's answer, or without a project, personal memory's. */
interface Answer {
  projectId?: string;
  missing: MissingAnswer;
}

export class BackgroundSync {
  state: SyncState = { running: false, projects: {}, offers: {} };
  readonly #services: Services;
  readonly #workspace: Workspace;
  readonly #inTurn = createQueue();
  /** The projects that the remote was searched for. */
  readonly #lookedUp = new Set<string>();
  #stop = new AbortController();
  #timer?: NodeJS.Timeout;

  constructor(services: Services, workspace: Workspace) {
    this.#services = services;
    this.#workspace = workspace;
  }

  start(): void {
    this.#services.outbox.onProjectChange = () => this.#soon();
    this.#services.settings.onChange(({ memory }, before) => before.memory && !memory && this.stop());
    setInterval(() => this.#soon(), EVERY_MS).unref();
    void this.#run();
  }

  /** Ends the sync that is under way. The next one goes on from there. */
  stop(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#stop.abort();
    this.#stop = new AbortController();
  }

  handlers(): HandlersOf<'sync'> {
    const project = (id: string): ListedProject => this.#workspace.project(id);
    return {
      'sync.now': () => {
        this.#lookedUp.clear();
        return this.#run();
      },
      'sync.answer': (answer) => this.#run(answer),
      'sync.chooseRemote': ({ url }) => this.#change((sync) => sync.chooseRemote(url)),
      'sync.disconnect': () => this.#change((sync) => sync.disconnect()),
      'sync.pairing': async ({ projectId }) =>
        (await this.#open()).pairing(project(projectId).project.folder),
      'sync.turnOn': ({ projectId, pair }) =>
        this.#change(async (sync) => {
          await (projectId ? sync.turnOn(project(projectId).project.folder, pair) : sync.turnOnPersonal());
          this.#services.settings.change({ memory: true });
        }),
      'sync.turnOff': ({ projectId }) => this.turnOff(projectId),
    };
  }

  /** For a project, this also declines the offer of its memory on the remote. */
  turnOff(projectId: string | undefined): Promise<void> {
    return this.#change(async (sync) => {
      if (!projectId) return sync.turnOff(sync.personalDir);
      const { saved, project } = this.#workspace.project(projectId);
      saved.record.syncDeclined = true;
      saved.save();
      await sync.turnOff(await memoryDirOf(project.folder));
    });
  }

  #open(): Promise<Sync> {
    return openSync(this.#services, this.#stop.signal);
  }

  #soon(): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      void this.#run();
    }, AFTER_CHANGE_MS);
  }

  /** The user's choice does not wait behind a slow remote. */
  async #change(work: (sync: Sync) => Promise<void>): Promise<void> {
    this.stop();
    try {
      await work(await this.#open());
    } finally {
      this.#lookedUp.clear();
      this.#show({ offers: {}, failure: undefined });
      await this.#readStatus(await this.#open());
      void this.#run();
    }
  }

  /** Never rejects: a failure is part of the state. */
  #run(answer?: Answer): Promise<void> {
    const { signal } = this.#stop;
    return this.#inTurn(async () => {
      if (!this.state.remote && !isSyncSetUp(this.#services.root)) return;
      const sync = await openSync(this.#services, signal);
      await this.#readStatus(sync);
      if (signal.aborted || !this.state.remote || !this.#services.settings.current.memory) return;
      this.#show({ running: true });
      await sync.run(await this.#targets(answer)).finally(() => this.#showOutcome(sync));
      await this.#findOffers(sync);
      this.#show({ running: false, failure: undefined });
    }).catch((error) =>
      this.#show({ running: false, failure: signal.aborted ? undefined : messageOf(error) }),
    );
  }

  async #targets(answer: Answer | undefined): Promise<SyncTarget[]> {
    const present = this.#workspace.projects().filter(({ saved }) => saved.folderExists);
    const missingOf = (id?: string): MissingAnswer | undefined =>
      answer?.projectId === id ? answer?.missing : undefined;
    // Worktrees of one repository are several projects with one memory.
    const byDir = new Map<string, SyncTarget>();
    for (const { saved, project } of present.filter(({ saved }) => this.state.projects[saved.id])) {
      const engine = await project.memory();
      const rules = this.#services.settings.current.learning
        ? (await project.learning()).ownRules
        : undefined;
      const { dir } = engine.collections.project;
      byDir.set(dir, {
        engine,
        scope: 'project',
        rules,
        missing: missingOf(saved.id) ?? byDir.get(dir)?.missing,
      });
    }
    const any = this.state.personal && (await present[0]?.project.memory());
    return [
      ...byDir.values(),
      ...(any ? [{ engine: any, scope: 'personal' as const, missing: missingOf() }] : []),
    ];
  }

  async #findOffers(sync: Sync): Promise<void> {
    for (const { saved, project } of this.#workspace.projects()) {
      const { id, record, folderExists } = saved;
      // A folder that is no repository could be any such folder on the remote, and is paired in Settings.
      const isOpen =
        folderExists && !record.syncDeclined && !this.state.projects[id] && currentBranch(project.folder);
      if (!isOpen || this.#lookedUp.has(id)) continue;
      const { match, candidates } = await sync.pairing(project.folder);
      this.#lookedUp.add(id);
      const found = match ?? candidates[0];
      if (found?.memories)
        this.#show({ offers: { ...this.state.offers, [id]: { ...found, isCertain: found === match } } });
    }
  }

  async #showOutcome(sync: Sync): Promise<void> {
    await this.#readStatus(sync);
    // A conflict is noted after its texts have arrived, and one that was settled elsewhere changes no memory.
    const projectId = this.#workspace.selected?.projectId;
    if (projectId) this.#services.outbox.send({ type: 'memory-changed', projectId });
  }

  /** The command can change all of this too. */
  async #readStatus(sync: Sync): Promise<void> {
    const projects: SyncState['projects'] = {};
    const remote = await sync.remote();
    for (const { saved, project } of remote ? this.#workspace.projects() : [])
      projects[saved.id] = await sync.status(await memoryDirOf(project.folder));
    this.#show({ remote, projects, personal: await sync.status(sync.personalDir) });
  }

  #show(change: Partial<SyncState>): void {
    this.state = { ...this.state, ...change };
    this.#services.outbox.stateChanged();
  }
}
