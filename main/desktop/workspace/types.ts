import type { ProfileConnection, ProjectHost } from '../../chat/types.ts';
import type { Embedder } from '../../memory/recall/types.ts';
import type { openUsageLog } from '../../model/usage-log.ts';
import type { Keys } from '../keys.ts';
import type { Outbox } from '../outbox.ts';
import type { SavedServers } from '../saved-servers.ts';
import type { SettingsFile } from '../settings.ts';
import type { Stored } from '../stored.ts';
import type { Attention } from './attention.ts';

/** What there is one of in the app. */
export interface Services extends Pick<ProjectHost, 'home' | 'root' | 'clock'> {
  dataDir: string;
  env: NodeJS.ProcessEnv;
  envModel: ProfileConnection | undefined;
  outbox: Outbox;
  attention: Attention;
  settings: SettingsFile;
  keys: Keys;
  savedServers: SavedServers;
  /** The window's size and the selected chat. */
  layout: Stored;
  usage: ReturnType<typeof openUsageLog>;
  embedder: Embedder;
}
