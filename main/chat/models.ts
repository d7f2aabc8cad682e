import { presetById } from '../../shared/presets.ts';
import type { Complete } from '../memory/extraction/types.ts';
import { connectModel } from '../model/client.ts';
import type { Connection, Model } from '../model/types.ts';
import type { ProjectHost } from './types.ts';

/** Which model serves what, by the settings of the moment. */
export class Models {
  readonly #host: ProjectHost;
  /** Kept, because a model remembers what its server has refused. */
  readonly #connected = new Map<string, Model>();

  constructor(host: ProjectHost) {
    this.#host = host;
  }

  chat(): Model | undefined {
    const { chat } = this.#host.connections();
    return chat && this.#connect(chat);
  }

  /** Hosted services answer many requests at once. Any other server may have a single slot. */
  chatMayQueue(): boolean {
    const { chat } = this.#host.connections();
    return chat !== undefined && !presetById(chat.preset).needsKey;
  }

  /** The provider that may extract from a turn which `chatModel` answered. None means the on-device rules. */
  extractorFor(chatModel: Model | undefined): string | undefined {
    const choice = this.#host.settings().extractor;
    if (choice === 'chat-model') return chatModel?.provider;
    const { extractor } = this.#host.connections();
    return choice === 'other-model' && extractor ? this.#connect(extractor).provider : undefined;
  }

  completer(provider: string): Complete | undefined {
    const models = this.#host.connections().all.map((connection) => this.#connect(connection));
    const model = models.find((candidate) => candidate.provider === provider);
    return (
      model && ((prompt, { signal }) => model.complete(prompt, { signal, purpose: 'memory', json: true }))
    );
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
