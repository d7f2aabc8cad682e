export interface LiveModel {
  baseUrl: string;
  model: string;
  window: number;
  stop(): Promise<void>;
}

/** Fetches Ollama and the model if need be, and resolves once the server answers on a free loopback port. */
export function startLiveModel(): Promise<LiveModel>;
