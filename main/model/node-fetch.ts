import { Agent } from 'undici';

const dispatcher = new Agent({ headersTimeout: 0, bodyTimeout: 0 });

/** Node's fetch without its limit of five silent minutes, which a local model can exceed. Callers set their own. */
export const fetchWithoutTimeout: typeof fetch = (input, init) =>
  fetch(input, { ...init, dispatcher } as RequestInit);
