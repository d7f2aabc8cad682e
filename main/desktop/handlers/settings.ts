import { listModels, testConnection } from '../../model/probe.ts';
import type { ModelHost } from '../../model/types.ts';
import { connectionsOf } from '../connections.ts';
import { type Desktop, restartEmbedder } from '../desktop.ts';
import { pickFolder } from '../dialogs.ts';
import type { HandlersOf } from '../ipc.ts';
import { systemFetch } from '../system-fetch.ts';

/** What Usage Stats lists Test's requests under. */
const TESTS_PROJECT = 'Connection tests';

export function settingsHandlers(desktop: Desktop): HandlersOf<'settings' | 'profile'> {
  const { settings, keys, outbox, usage } = desktop;
  const host = { fetch: systemFetch };
  return {
    // Putting a profile in use is a choice too, and the latest one.
    'settings.change': ({ patch }) =>
      settings.change(patch.activeProfileId ? { ...patch, lastModelChoice: null } : patch),
    async 'settings.semanticFolder'({ pick }) {
      const folder = pick ? await pickFolder('Choose the folder of an embedding model') : null;
      if (folder) settings.change({ semantic: true, semanticFolder: folder });
      else if (!pick) settings.change({ semanticFolder: null });
    },
    'settings.retrySemantic': () => void restartEmbedder(desktop).catch(outbox.alertError),

    'profile.save'({ profile, key, keyStorage }) {
      const kept = (key ?? keys.get(profile))?.trim();
      if (kept) keys.set(profile, kept, keyStorage);
      // A key that a locked keychain will not give up just now is still worth keeping.
      else if (key !== undefined || !keys.storageOf(profile)) keys.delete(profile.id);

      const saved = { ...profile, keyUntilQuit: keys.storageOf(profile) === 'session' || undefined };
      const { profiles, activeProfileId } = settings.current;
      const index = profiles.findIndex(({ id }) => id === profile.id);
      settings.change({
        profiles: index < 0 ? [...profiles, saved] : profiles.with(index, saved),
        ...(activeProfileId === null && { activeProfileId: profile.id, lastModelChoice: null }),
      });
    },
    'profile.delete'({ profileId }) {
      const { profiles: all, activeProfileId, extractorProfileId } = settings.current;
      const profiles = all.filter(({ id }) => id !== profileId);
      keys.delete(profileId);
      settings.change({
        profiles,
        activeProfileId: activeProfileId === profileId ? (profiles[0]?.id ?? null) : activeProfileId,
        extractorProfileId: extractorProfileId === profileId ? null : extractorProfileId,
      });
    },
    'profile.test'({ profile, key }) {
      const onUsage: ModelHost['onUsage'] = (purpose, tokens) =>
        void usage
          .record({ model: profile.model, project: TESTS_PROJECT, purpose, usage: tokens })
          .catch(outbox.alertError);
      return testConnection({ ...profile, key: key?.trim() ?? keys.get(profile) }, { ...host, onUsage });
    },
    'profile.listedModels'({ profileId }) {
      const server = connectionsOf(desktop).all.find(({ id }) => id === profileId);
      return server ? listModels(server, host) : [];
    },
    'profile.models': ({ profile, key }) =>
      listModels({ ...profile, key: key?.trim() ?? keys.get(profile) }, host),
  };
}
