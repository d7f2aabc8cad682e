import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';
import { tempFolder } from '../../../../platform/testing/folders.ts';
import { createEmbedder, type EmbedderOptions } from '../embedder.ts';

/** The words on one line mean the same to the tiny model, and any other word means nothing. */
export const MEANINGS = [
  'dog puppy hound',
  'car vehicle automobile',
  'tea drink beverage',
  'server',
  'garden',
];

/** A real ONNX graph of one step, which looks each token up in a table, and its tokenizer. */
export function tinyModel(meanings = MEANINGS): Record<string, Buffer> {
  const words = ['[UNK]', ...meanings.flatMap((line) => line.split(' '))];
  const table = Float32Array.from(
    words.flatMap((word) => meanings.map((line) => Number(line.split(' ').includes(word)))),
  );
  const [FLOAT, INT64] = [1, 7];
  const port = (name: string, type: number) => [field(1, name), field(2, [field(1, [field(1, type)])])];
  const graph = [
    field(1, [field(1, 'table'), field(1, 'input_ids'), field(2, 'last_hidden_state'), field(4, 'Gather')]),
    field(2, 'tiny'),
    field(5, [
      ...[field(1, words.length), field(1, meanings.length), field(2, FLOAT)],
      ...[field(8, 'table'), field(9, [Buffer.from(table.buffer)])],
    ]),
    field(11, port('input_ids', INT64)),
    field(12, port('last_hidden_state', FLOAT)),
  ];
  const tokenizer = {
    added_tokens: [],
    normalizer: { type: 'BertNormalizer', lowercase: true },
    pre_tokenizer: { type: 'BertPreTokenizer' },
    post_processor: null,
    decoder: null,
    model: {
      type: 'WordPiece',
      unk_token: '[UNK]',
      vocab: Object.fromEntries(words.map((word, id) => [word, id])),
    },
  };
  return {
    'tokenizer.json': Buffer.from(JSON.stringify(tokenizer)),
    'onnx/model.onnx': Buffer.concat([field(1, 8), field(7, graph), field(8, [field(2, 13)])]),
  };
}

/** One field of a protocol buffer. */
function field(number: number, value: number | string | Buffer[]): Buffer {
  if (typeof value === 'number') return Buffer.from([...varint(number << 3), ...varint(value)]);
  const bytes = typeof value === 'string' ? Buffer.from(value) : Buffer.concat(value);
  return Buffer.from([...varint((number << 3) | 2), ...varint(bytes.length), ...bytes]);
}

function varint(value: number): number[] {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...varint(value >> 7)];
}

export function openEmbedder(options: Partial<EmbedderOptions> = {}) {
  const embedder = createEmbedder({ cacheDir: tempFolder(), ...options });
  onTestFinished(() => embedder.stop());
  return embedder;
}

/** Hugging Face on loopback, with the tiny model. Replace `hub.send` to make it misbehave. */
export async function startHub() {
  const files = tinyModel();
  const hub = {
    requests: [] as string[],
    send: (response: ServerResponse, bytes: Buffer): unknown => response.end(bytes),
  };
  const server = createServer((request, response) => {
    const path = request.url?.replace('/acme/tiny/resolve/abc/', '') ?? '';
    hub.requests.push(path);
    const bytes = files[path];
    if (bytes) hub.send(response, bytes);
    else response.writeHead(404).end();
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server, 'listening');
  const pinned = Object.entries(files).map(([path, bytes]) => ({
    path,
    bytes: bytes.length,
    sha256: createHash('sha256').update(bytes).digest('hex'),
  }));
  const options = {
    cacheDir: tempFolder(),
    endpoint: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    model: { repository: 'acme/tiny', revision: 'abc', files: pinned },
  };
  return { hub, options };
}
