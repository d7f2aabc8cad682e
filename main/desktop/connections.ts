import type { Profile, Settings } from '../../shared/settings.ts';
import type { ModelsHost } from '../chat/models.ts';
import type { Connections, ProfileConnection } from '../chat/types.ts';
import { addressOf } from '../model/endpoint.ts';
import { connectionFromEnv } from '../model/environment.ts';
import { systemFetch } from './system-fetch.ts';
import { projectName } from './workspace/project-names.ts';
import type { Services } from './workspace/types.ts';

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
export function connectionsOf({ settings: { current }, keys, envModel }: Services): Connections {
  const saved = current.profiles.map((profile) => ({ ...profile, key: keys.get(profile) }));
  return {
    chat: activeProfile({ ...current, profiles: saved }) ?? envModel,
    extractor: saved.find(({ id }) => id === current.extractorProfileId),
    all: envModel ? [...saved, envModel] : saved,
  };
}

/** How the work in one folder reaches the models, and is counted in Usage Stats. */
export function modelsHost(services: Services, folder: string): ModelsHost {
  const { settings, usage, outbox } = services;
  return {
    fetch: systemFetch,
    settings: () => settings.current,
    connections: () => connectionsOf(services),
    onUsage: (request) =>
      void usage.record({ ...request, project: projectName(folder, []), folder }).catch(outbox.alertError),
  };
}
