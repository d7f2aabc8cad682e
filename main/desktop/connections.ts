import { net } from 'electron';
import type { Profile, Settings } from '../../shared/settings.ts';
import type { Connections } from '../chat/types.ts';
import { connectionFromEnv } from '../model/environment.ts';
import type { Connection } from '../model/types.ts';
import type { Keys } from './keys.ts';

/** Node's own fetch ignores the system proxy. */
export const systemFetch: typeof fetch = (input, init) =>
  net.fetch(input instanceof URL ? input.href : input, { ...init, credentials: 'omit', cache: 'no-store' });

export function connectionOf(profile: Profile, key: string | undefined): Connection {
  const { preset, baseUrl, model, window, autoWindow, protocol, effort } = profile;
  return { preset, baseUrl, model, window, autoWindow, protocol, effort, key };
}

export function activeProfile({ profiles, activeProfileId }: Settings): Profile | undefined {
  return profiles.find(({ id }) => id === activeProfileId) ?? profiles[0];
}

export function environmentModel(
  env: NodeJS.ProcessEnv,
  onError: (error: unknown) => void,
): Connection | undefined {
  try {
    return connectionFromEnv(env);
  } catch (error) {
    onError(error);
    return undefined;
  }
}

/** The environment's model serves the chat only while no profile is saved. */
export function connectionsOf(settings: Settings, keys: Keys, fromEnv: Connection | undefined): Connections {
  const saved = new Map(
    settings.profiles.map((profile) => [profile.id, connectionOf(profile, keys.get(profile))]),
  );
  return {
    chat: saved.get(activeProfile(settings)?.id ?? '') ?? fromEnv,
    extractor: saved.get(settings.extractorProfileId ?? ''),
    all: [...saved.values(), ...(fromEnv ? [fromEnv] : [])],
  };
}
