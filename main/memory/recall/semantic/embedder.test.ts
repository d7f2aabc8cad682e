import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import type { ServerResponse } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { SemanticStatus } from '../../../../shared/memory.ts';
import { tempFolder } from '../../../platform/testing/folders.ts';
import { modelCacheDir } from './embedder.ts';
import { openEmbedder, startHub, tinyModel } from './testing/tiny-model.ts';

const failure = (reason: RegExp) => ({ state: 'failed', reason: expect.stringMatching(reason) });

test('a model is downloaded with progress, and the next start needs no network', async () => {
  const { hub, options } = await startHub();
  const embedder = openEmbedder(options);
  const statuses: SemanticStatus[] = [];
  embedder.onStatus((status) => statuses.push(status));
  const totalBytes = options.model.files.reduce((sum, { bytes }) => sum + bytes, 0);
  expect(embedder.status()).toEqual({ state: 'off', downloadBytes: totalBytes });

  await Promise.all([embedder.start({}), embedder.start({})]);
  expect(statuses[0]).toEqual({ state: 'downloading', receivedBytes: 0, totalBytes });
  expect(statuses.slice(-2)).toEqual([
    { state: 'downloading', receivedBytes: totalBytes, totalBytes },
    { state: 'ready', model: 'tiny' },
  ]);
  expect(await embedder.embed(['A puppy', 'the car'])).toEqual([
    Float32Array.of(1, 0, 0, 0, 0),
    Float32Array.of(0, 1, 0, 0, 0),
  ]);

  await embedder.stop();
  await expect(embedder.embed(['dog'])).rejects.toThrow('not running');
  await embedder.start({});
  expect(embedder.status().state).toBe('ready');
  expect(hub.requests).toEqual(['tokenizer.json', 'onnx/model.onnx']);
});

test.each<[string, (response: ServerResponse, bytes: Buffer) => unknown, RegExp]>([
  ['is refused', (response) => response.writeHead(503).end(), /answered 503/],
  [
    'is cut off',
    (response, bytes) => response.write(bytes.subarray(0, 9), () => response.destroy()),
    /Could not download/,
  ],
  ['brings other bytes', (response, bytes) => response.end(Buffer.alloc(bytes.length)), /arrived damaged/],
  [
    'brings too much',
    (response, bytes) => response.end(Buffer.concat([bytes, bytes])),
    /larger than it should be/,
  ],
])('a download that %s is reported and leaves no file', async (_, send, reason) => {
  const { hub, options } = await startHub();
  hub.send = send;
  const embedder = openEmbedder(options);
  await embedder.start({});

  expect(embedder.status()).toEqual(failure(reason));
  expect(embedder.status()).toEqual(failure(/Recall by keyword carries on/));
  expect(readdirSync(options.cacheDir)).toEqual([]);
});

test('starting again mends a failed download and a damaged file, and fetches nothing else', async () => {
  const { hub, options } = await startHub();
  const embedder = openEmbedder(options);
  hub.send = (response, bytes) => response.end(hub.requests.length === 2 ? 'half' : bytes);
  await embedder.start({});
  expect(embedder.status().state).toBe('failed');

  mkdirSync(join(options.cacheDir, 'acme/tiny/onnx'));
  writeFileSync(join(options.cacheDir, 'acme/tiny/onnx/model.onnx'), 'damaged');
  await embedder.start({});
  expect(embedder.status().state).toBe('ready');
  expect(hub.requests).toEqual(['tokenizer.json', 'onnx/model.onnx', 'onnx/model.onnx']);
});

test('stopping ends a download from the mirror in HF_ENDPOINT', async () => {
  const { hub, options } = await startHub();
  vi.stubEnv('HF_ENDPOINT', `${options.endpoint}/`);
  onTestFinished(() => void vi.unstubAllEnvs());
  hub.send = (response, bytes) => response.write(bytes.subarray(0, 100));
  const embedder = openEmbedder({ ...options, endpoint: undefined });
  void embedder.start({});
  await expect.poll(() => embedder.status()).toMatchObject({ receivedBytes: 100 });

  await embedder.stop();
  expect(embedder.status().state).toBe('off');
  expect(readdirSync(options.cacheDir)).toEqual([]);
});

test.each([
  ['no graph', { 'tokenizer.json': '{}' }, /holds no model\.onnx/],
  [
    'a cut-off tokenizer',
    { ...tinyModel(), 'tokenizer.json': '{"model":' },
    /tokenizer\.json cannot be read/,
  ],
  [
    'a graph that is none',
    { ...tinyModel(), 'onnx/model.onnx': 'version 1\noid sha256:0' },
    /Choose a folder/,
  ],
])('a folder with %s is named, with the cause', async (_, files, reason) => {
  const embedder = openEmbedder();
  const folder = tempFolder(files);
  await embedder.start({ folder });

  expect(embedder.status()).toEqual(failure(reason));
  expect(embedder.status()).toMatchObject({ reason: expect.stringContaining(folder) });
});

test("a folder's own prompts and pooling are followed, however its JSON was saved", async () => {
  const folder = tempFolder({
    ...tinyModel(),
    'config_sentence_transformers.json': '\ufeff{ "prompts": { "query": "tea " } }\r\n',
    '1_Pooling/config.json': '{ "pooling_mode_cls_token": true }',
  });
  const embedder = openEmbedder();
  await embedder.start({ folder });

  expect(await embedder.embed(['dog car'], 'query')).toEqual([Float32Array.of(0, 0, 1, 0, 0)]);
  expect(await embedder.embed(['dog car'], 'memory')).toEqual([Float32Array.of(1, 0, 0, 0, 0)]);
});

test('a query goes ahead of the memories that wait', async () => {
  const embedder = openEmbedder();
  await embedder.start({ folder: tempFolder(tinyModel()) });
  const finished: string[] = [];
  await Promise.all([
    ...['first', 'second', 'third'].map((text) => embedder.embed([text]).then(() => finished.push(text))),
    embedder.embed(['dog'], 'query').then(() => finished.push('query')),
  ]);

  expect(finished).toEqual(['first', 'query', 'second', 'third']);
});

test('models are kept in the cache directory of the system', () => {
  const cache = tempFolder();
  expect(modelCacheDir({ XDG_CACHE_HOME: cache }, '/home/dev')).toBe(join(cache, 'tacit', 'models'));
  expect(modelCacheDir({ XDG_CACHE_HOME: 'relative' }, cache).startsWith(cache)).toBe(true);
});
