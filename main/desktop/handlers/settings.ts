import { listModels, testConnection } from '../../model/probe.ts';
import { connectionOf, systemFetch } from '../connections.ts';
import { type Desktop, restartEmbedder } from '../desktop.ts';
import { pickFolder } from '../dialogs.ts';
import type { HandlersOf } from '../ipc.ts';

export function settingsHandlers(desktop: Desktop): HandlersOf<'settings' | 'profile'> {
  const { settings, keys, outbox } = desktop;
  const host = { fetch: systemFetch };
  return {
    'settings.change': ({ patch }) => settings.change(patch),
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

      const { profiles, activeProfileId } = settings.current;
      const index = profiles.findIndex(({ id }) => id === profile.id);
      settings.change({
        profiles: index < 0 ? [...profiles, profile] : profiles.with(index, profile),
        activeProfileId: activeProfileId ?? profile.id,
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
    'profile.test': async ({ profile, key }) => ({
      message: await testConnection(connectionOf(profile, key?.trim() ?? keys.get(profile)), host),
    }),
    'profile.models': ({ profile, key }) =>
      listModels({ baseUrl: profile.baseUrl, key: key?.trim() ?? keys.get(profile) }, host),
  };
}
