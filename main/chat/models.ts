import { withChoice } from '../../shared/model-choice.ts';
import { presetById } from '../../shared/presets.ts';
import type { ModelChoice } from '../../shared/settings.ts';
import type { Complete } from '../memory/extraction/types.ts';
import { connectModel } from '../model/client.ts';
import type { Connection, Model } from '../model/types.ts';
import type { ProfileConnection, ProjectHost } from './types.ts';

export type ModelsHost = Pick<ProjectHost, 'settings' | 'connections' | 'fetch' | 'onUsage'>;

/** Which model serves what, by the settings of the moment. */
export class Models {
  readonly #host: ModelsHost;
  /** Kept, because a model remembers what its server has refused. */
  readonly #connected = new Map<string, Model>();

  constructor(host: ModelsHost) {
    this.#host = host;
  }

  /** With no id, the default. */
  profile(id?: string): ProfileConnection | undefined {
    const { chat, all } = this.#host.connections();
    return id === undefined ? chat : all.find((connection) => connection.id === id);
  }

  chat(choice?: ModelChoice): Model | undefined {
    const profile = this.profile(choice?.profileId);
    return profile && this.#connect(withChoice(profile, choice));
  }

  /** Hosted services answer many requests at once. Any other server may have a single slot. */
  chatMayQueue(choice?: ModelChoice): boolean {
    const profile = this.profile(choice?.profileId);
    return profile !== undefined && !presetById(profile.preset).needsKey;
  }

  /** The provider that may extract from a turn which `chatModel` answered. None means the on-device rules. */
  extractorFor(chatModel: Model | undefined): string | undefined {
    const choice = this.#host.settings().extractor;
    if (choice === 'chat-model') return chatModel?.provider;
    const { extractor } = this.#host.connections();
    return choice === 'other-model' && extractor ? this.#connect(extractor).provider : undefined;
  }

  completer(provider: string): Complete | undefined {
    const { all } = this.#host.connections();
    // A chat may have chosen a model that no profile names. Any profile of the same server can reach it.
    const name = provider.slice(0, provider.lastIndexOf(' at '));
    const model = [...all, ...all.map((profile) => withChoice(profile, { model: name }))]
      .map((connection) => this.#connect(connection))
      .find((candidate) => candidate.provider === provider);
    return model && completerOf(model);
  }

  #connect(connection: Connection): Model {
    const key = JSON.stringify(connection);
    const model =
      this.#connected.get(key) ??
      connectModel(connection, {
        fetch: this.#host.fetch,
        onUsage: (purpose, usage) => this.#host.onUsage?.({ model: connection.model, purpose, usage }),
      });
    this.#connected.set(key, model);
    return model;
  }
}

export function completerOf(model: Model): Complete {
  return (prompt, { signal }) => model.complete(prompt, { signal, purpose: 'memory', json: true });
}
