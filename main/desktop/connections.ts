import type { Profile, Settings } from '../../shared/settings.ts';
import type { Connections, ProfileConnection } from '../chat/types.ts';
import { addressOf } from '../model/endpoint.ts';
import { connectionFromEnv } from '../model/environment.ts';
import type { Connection } from '../model/types.ts';
import type { Keys } from './keys.ts';

export function connectionOf(profile: Profile, key: string | undefined): Connection {
  const { preset, baseUrl, model, window, autoWindow, protocol, effort } = profile;
  return { preset, baseUrl, model, window, autoWindow, protocol, effort, key };
}

export function activeProfile({ profiles, activeProfileId }: Settings): Profile | undefined {
  return profiles.find(({ id }) => id === activeProfileId) ?? profiles[0];
}

/** Its id names the server, so a chat notices when the environment has come to point at another. */
export function environmentModel(
  env: NodeJS.ProcessEnv,
  onError: (error: unknown) => void,
): ProfileConnection | undefined {
  try {
    const connection = connectionFromEnv(env);
    return connection && { ...connection, id: `environment ${addressOf(connection.baseUrl)}` };
  } catch (error) {
    onError(error);
    return undefined;
  }
}

/** What the window may know of the environment's model, which leaves out its key. */
export function environmentProfile({ key, id = '', ...model }: ProfileConnection): Profile {
  return { ...model, id, name: 'Environment', baseUrl: addressOf(model.baseUrl) ?? '' };
}

/** The environment's model is the default only while no profile is saved. */
export function connectionsOf(
  settings: Settings,
  keys: Keys,
  fromEnv: ProfileConnection | undefined,
): Connections {
  const saved = new Map(
    settings.profiles.map((profile) => [
      profile.id,
      { ...connectionOf(profile, keys.get(profile)), id: profile.id },
    ]),
  );
  return {
    chat: saved.get(activeProfile(settings)?.id ?? '') ?? fromEnv,
    extractor: saved.get(settings.extractorProfileId ?? ''),
    all: [...saved.values(), ...(fromEnv ? [fromEnv] : [])],
  };
}
