import { readFileSync } from 'node:fs';
import { parentPort, workerData } from 'node:worker_threads';
import { Tokenizer } from '@huggingface/tokenizers';
import { env, InferenceSession, Tensor } from 'onnxruntime-web/wasm';
import { messageOf } from '../../../../shared/errors.ts';
import type { EmbeddingPurpose } from '../types.ts';
import { latinPartOf, readsLatinOnly } from './latin-only.ts';
import type { ModelFiles } from './model-folder.ts';
import { readModelFolder } from './model-folder.ts';
import type { WorkerReply, WorkerRequest, WorkerSetup } from './model-worker.ts';

/** A token costs about a millisecond, and a query holds up the chat. Keywords cover what is cut. */
const MAX_TOKENS: Record<EmbeddingPurpose, number> = { query: 64, memory: 128 };

type Embed = (text: string, purpose: EmbeddingPurpose) => Promise<Float32Array>;

/** Loads a sentence model. Its vectors have length 1, or are empty for a text that it cannot read. */
async function loadModel(files: ModelFiles, wasmFile: string): Promise<Embed> {
  env.wasm.numThreads = 1;
  env.wasm.wasmBinary = readFileSync(wasmFile);
  env.logLevel = 'fatal';
  const tokenizer = new Tokenizer(files.tokenizer, files.tokenizerConfig);
  const session = await InferenceSession.create(files.graph, { logSeverityLevel: 4 });
  const { prefixes, pooling } = files;
  const isLatinOnly = readsLatinOnly(files.tokenizer);

  return async (text, purpose) => {
    const readable = isLatinOnly ? latinPartOf(text) : text;
    if (readable.trim() === '') return new Float32Array();
    const ids = shorten(tokenizer.encode(prefixes[purpose] + readable).ids, purpose);
    const inputs: Record<string, number[]> = { input_ids: ids, attention_mask: ids.map(() => 1) };
    const feeds = session.inputNames.map((name) => {
      const values = BigInt64Array.from(inputs[name] ?? ids.map(() => 0), BigInt);
      return [name, new Tensor('int64', values, [1, ids.length])];
    });
    const outputs = await session.run(Object.fromEntries(feeds));
    const output = outputs.sentence_embedding ?? outputs.last_hidden_state ?? Object.values(outputs)[0];
    if (!(output?.data instanceof Float32Array)) throw new Error('its output is not a vector');
    return pool(output.data, output.dims.at(-1) ?? 0, pooling);
  };
}

/** A message's request may come last, after what was pasted. A memory's point comes first. */
function shorten(ids: number[], purpose: EmbeddingPurpose): number[] {
  const limit = MAX_TOKENS[purpose];
  const tail = purpose === 'query' ? limit / 2 : 1;
  return ids.length <= limit ? ids : [...ids.slice(0, limit - tail), ...ids.slice(-tail)];
}

function pool(tokens: Float32Array, width: number, pooling: ModelFiles['pooling']): Float32Array {
  const sum = tokens.slice(0, width);
  for (let i = width; pooling === 'mean' && i < tokens.length; i++) {
    sum[i % width] = (sum[i % width] as number) + (tokens[i] as number);
  }
  const length = Math.hypot(...sum);
  return sum.map((value) => value / length || 0);
}

const { folder, wasmFile } = workerData as WorkerSetup;
let embed: Embed | undefined;

parentPort?.on('message', async ({ text, purpose }: WorkerRequest) => {
  let reply: WorkerReply;
  try {
    embed ??= await loadModel(readModelFolder(folder), wasmFile);
    reply = { vector: await embed(text, purpose) };
  } catch (error) {
    reply = { error: messageOf(error) };
  }
  parentPort?.postMessage(reply);
});
