import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as z from 'zod';
import { messageOf } from '../../../../shared/errors.ts';
import { decodeText } from '../../../platform/text.ts';
import type { EmbeddingPurpose } from '../types.ts';

/** What the worker needs of a folder laid out as on Hugging Face. */
export interface ModelFiles {
  graph: Uint8Array;
  tokenizer: object;
  tokenizerConfig: object;
  pooling: 'mean' | 'first';
  prefixes: Record<EmbeddingPurpose, string>;
}

/** The quantised ones first: they are the fastest. */
const GRAPHS = ['model_quantized', 'model_quint8_avx2', 'model_int8', 'model'].flatMap((name) => [
  `onnx/${name}.onnx`,
  `${name}.onnx`,
]);

const anyObject = z.looseObject({});
const poolingSchema = z.object({ pooling_mode_cls_token: z.boolean().optional() });
const promptsSchema = z.object({ prompts: z.record(z.string(), z.string()).nullish() });

export function readModelFolder(folder: string): ModelFiles {
  if (!existsSync(folder)) throw new Error('there is no such folder');
  const graph = GRAPHS.map((name) => join(folder, name)).find(existsSync);
  if (!graph) throw new Error('it holds no model.onnx or onnx/model.onnx');
  const tokenizer = readJson(folder, 'tokenizer.json', anyObject);
  if (!tokenizer) throw new Error('it holds no tokenizer.json');

  // The E5 family needs its prefixes, and ships no file that says so.
  const e5 = /\be5\b/i.test(basename(folder)) ? { query: 'query: ', passage: 'passage: ' } : {};
  const prompts: Partial<Record<string, string>> = {
    ...e5,
    ...readJson(folder, 'config_sentence_transformers.json', promptsSchema)?.prompts,
  };
  return {
    graph: readFileSync(graph),
    tokenizer,
    tokenizerConfig: readJson(folder, 'tokenizer_config.json', anyObject) ?? {},
    pooling: readJson(folder, '1_Pooling/config.json', poolingSchema)?.pooling_mode_cls_token
      ? 'first'
      : 'mean',
    prefixes: { query: prompts.query ?? '', memory: prompts.document || prompts.passage || '' },
  };
}

function readJson<T>(folder: string, name: string, schema: z.ZodType<T>): T | undefined {
  const file = join(folder, name);
  if (!existsSync(file)) return undefined;
  try {
    return schema.parse(JSON.parse(decodeText(readFileSync(file))?.text ?? ''));
  } catch (cause) {
    const reason = cause instanceof z.ZodError ? 'its settings have another shape' : messageOf(cause);
    throw new Error(`${name} cannot be read (${reason})`, { cause });
  }
}
