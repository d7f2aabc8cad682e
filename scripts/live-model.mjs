// A real model on this machine, for `npm run test:live` and `npm run eval -- --live`.
// TACIT_LIVE_CACHE moves the downloads. TACIT_LIVE_GGUF names a model to use in place of the default.
// TACIT_LIVE_URL and TACIT_LIVE_MODEL name a server that is running already, and its model.
import { existsSync, readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { modelFile, programOf } from './live-model/install.mjs';
import { startOllama } from './live-model/ollama.mjs';

const WINDOW = 8_192;
/** A small model can loop, and on a CPU a full window of that takes an hour. */
const MAX_REPLY_TOKENS = 512;

const beside = (path) => fileURLToPath(new URL(path, import.meta.url));

function runningServer(baseUrl, model) {
  if (!model) throw new Error(`Set TACIT_LIVE_MODEL to the name of a model at ${baseUrl}.`);
  return { baseUrl, model, window: WINDOW, stop: async () => {} };
}

export async function startLiveModel() {
  const { TACIT_LIVE_URL: url, TACIT_LIVE_MODEL: name } = process.env;
  if (url) return runningServer(url, name);
  const cache = resolve(process.env.TACIT_LIVE_CACHE || beside('../.cache/live-model'));
  const ownModel = process.env.TACIT_LIVE_GGUF;
  if (ownModel && !existsSync(ownModel))
    throw new Error(`TACIT_LIVE_GGUF names ${ownModel}, which does not exist.`);
  const program = await programOf('ollama', cache);
  const file = ownModel ? resolve(ownModel) : await modelFile(cache);
  const model = basename(file, '.gguf').replace(/[^\w.-]/g, '-');
  const template = readFileSync(beside('live-model/chat-template.gotmpl'), 'utf8');
  const modelfile = [
    `FROM "${file}"`,
    `PARAMETER num_ctx ${WINDOW}`,
    `PARAMETER num_predict ${MAX_REPLY_TOKENS}`,
    // Ollama's OpenAI routes replace the model's temperature with 1, and leave this.
    'PARAMETER top_k 1',
    // The usual penalty keeps a model from copying a quote or a path exactly.
    'PARAMETER repeat_penalty 1',
    ownModel ? '' : `TEMPLATE """${template}"""`,
  ].join('\n');
  const server = await startOllama({ program, home: join(cache, 'ollama-home'), model, modelfile });
  return { ...server, model, window: WINDOW };
}
