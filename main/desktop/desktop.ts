import { homedir } from 'node:os';
import { join } from 'node:path';
import { nativeTheme } from 'electron';
import type { AppState } from '../../shared/app-state.ts';
import type { Settings } from '../../shared/settings.ts';
import { memoriesRoot, openEmbedder } from '../memory/open.ts';
import { openUsageLog } from '../model/usage-log.ts';
import { systemClock } from '../platform/clock.ts';
import { activeProfile, environmentModel, environmentProfile } from './connections.ts';
import { Keys, keychainAvailable } from './keys.ts';
import { Outbox } from './outbox.ts';
import { SavedServers } from './saved-servers.ts';
import { SettingsFile } from './settings.ts';
import { openStored } from './stored.ts';
import { BackgroundSync } from './sync.ts';
import { systemFetch } from './system-fetch.ts';
import { Attention } from './workspace/attention.ts';
import type { ListedProject } from './workspace/listed-project.ts';
import { offerRelinks } from './workspace/relinks.ts';
import type { Services } from './workspace/types.ts';
import { Workspace } from './workspace/workspace.ts';

export interface Desktop extends Services {
  workspace: Workspace;
  sync: BackgroundSync;
}

export function createDesktop(dataDir: string, env: NodeJS.ProcessEnv): Desktop {
  const home = homedir();
  const outbox = new Outbox();
  const keys = new Keys(dataDir, outbox.alert);
  const services: Services = {
    dataDir,
    env,
    home,
    outbox,
    attention: new Attention(),
    envModel: environmentModel(env, outbox.alertError),
    root: memoriesRoot(env, home),
    clock: systemClock,
    settings: new SettingsFile(dataDir, outbox.alert),
    keys,
    savedServers: new SavedServers(openStored(dataDir, 'mcp-servers', outbox.alert), keys),
    layout: openStored(dataDir, 'layout', outbox.alert),
    usage: openUsageLog(join(dataDir, 'usage.jsonl'), systemClock, outbox.usageChanged),
    embedder: openEmbedder(env, home, systemFetch),
  };
  const workspace = new Workspace(services);
  const desktop = { ...services, workspace, sync: new BackgroundSync(services, workspace) };

  nativeTheme.themeSource = desktop.settings.current.theme;
  outbox.readState = () => stateOf(desktop);
  desktop.embedder.onStatus(outbox.stateChanged);
  desktop.settings.onChange((now, before) => applySettings(desktop, now, before));
  return desktop;
}

export function stateOf(desktop: Desktop): AppState {
  const { keys, savedServers, envModel, embedder, workspace, outbox } = desktop;
  const settings = desktop.settings.current;
  const profile = activeProfile(settings);
  const model = profile ?? envModel;
  const stored = settings.profiles.flatMap((each) => {
    const storage = keys.storageOf(each);
    return storage ? [[each.id, storage] as const] : [];
  });
  return {
    settings,
    model: model ? { name: model.model, window: model.window, fromEnvironment: !profile } : null,
    environmentProfile: envModel && environmentProfile(envModel),
    keys: Object.fromEntries(stored),
    keychainAvailable: keychainAvailable(),
    savedServers: savedServers.list,
    semantic: embedder.status(),
    sync: desktop.sync.state,
    projects: workspace.projects().map((project) => project.info()),
    selected: workspace.selected,
    alerts: outbox.alerts,
    platform: process.platform,
  };
}

/** Starts a project's background work. A failure becomes an alert. */
function wake(desktop: Desktop, project: ListedProject): void {
  project
    .wake()
    .then(() => offerRelinks(desktop, project))
    .catch(desktop.outbox.alertError);
}

export async function openFolder(desktop: Desktop, folder: string): Promise<void> {
  wake(desktop, await desktop.workspace.open(folder));
}

/** What can wait until the window is up. */
export async function startBackgroundWork(desktop: Desktop): Promise<void> {
  await desktop.workspace.checkListed();
  for (const project of desktop.workspace.projects()) wake(desktop, project);
  desktop.sync.start();
  if (desktop.settings.current.semantic) await restartEmbedder(desktop);
}

export async function restartEmbedder({ embedder, settings }: Desktop): Promise<void> {
  await embedder.stop();
  const { semantic, semanticFolder } = settings.current;
  if (semantic) await embedder.start({ folder: semanticFolder ?? undefined });
}

function applySettings(desktop: Desktop, now: Settings, before: Settings): void {
  const changed = (...keys: (keyof Settings)[]): boolean => keys.some((key) => now[key] !== before[key]);
  nativeTheme.themeSource = now.theme;
  if (changed('semantic', 'semanticFolder')) restartEmbedder(desktop).catch(desktop.outbox.alertError);
  // A new profile may be the provider that a queued turn waits for.
  if (changed('memory', 'learning', 'profiles'))
    for (const project of desktop.workspace.projects()) wake(desktop, project);
  desktop.outbox.stateChanged();
}
