// Rewrites a Llama-shaped bfloat16 checkpoint as GGUF. llama.cpp's own converter is not in its conda-forge
// package and needs PyTorch, while all that this one model needs is a header and a copy of the bytes.
import { open, readFile } from 'node:fs/promises';
import { join } from 'node:path';

const ALIGNMENT = 32;
const TENSOR = { f32: 0, bf16: 30 };
const VALUE = { u32: 4, i32: 5, f32: 6, bool: 7, string: 8, array: 9 };
const TOKEN = { normal: 1, control: 3, userDefined: 4 };

const TENSOR_NAMES = [
  ['model.embed_tokens', 'token_embd'],
  ['model.norm', 'output_norm'],
  ['model.layers', 'blk'],
  ['input_layernorm', 'attn_norm'],
  ['post_attention_layernorm', 'ffn_norm'],
  ['self_attn.o_proj', 'attn_output'],
  [/self_attn\.(\w)_proj/, 'attn_$1'],
  [/mlp\.(\w+)_proj/, 'ffn_$1'],
];

const bytesOf = (array) => Buffer.from(array.buffer);
const u32 = (n) => bytesOf(Uint32Array.of(n));
const u64 = (n) => bytesOf(BigUint64Array.of(BigInt(n)));
const string = (text) => Buffer.concat([u64(Buffer.byteLength(text)), Buffer.from(text)]);
const encoders = {
  u32,
  i32: u32,
  string,
  f32: (n) => bytesOf(Float32Array.of(n)),
  bool: (b) => Buffer.of(+b),
};
const aligned = (size) => Math.ceil(size / ALIGNMENT) * ALIGNMENT;

function encodeEntry([key, type, value]) {
  const encode = encoders[type];
  const body = Array.isArray(value)
    ? [
        u32(VALUE.array),
        u32(VALUE[type]),
        u64(value.length),
        Buffer.concat(value.map((item) => encode(item))),
      ]
    : [u32(VALUE[type]), encode(value)];
  return Buffer.concat([string(key), ...body]);
}

function metadataOf(config, tokenizer) {
  const tokens = [];
  const types = [];
  for (const [token, id] of Object.entries(tokenizer.model.vocab))
    [tokens[id], types[id]] = [token, TOKEN.normal];
  for (const { id, content, special } of tokenizer.added_tokens) {
    [tokens[id], types[id]] = [content, special ? TOKEN.control : TOKEN.userDefined];
  }
  const merges = tokenizer.model.merges.map((merge) => [merge].flat().join(' '));
  const architecture = config.model_type;
  return [
    ['general.architecture', 'string', architecture],
    [`${architecture}.block_count`, 'u32', config.num_hidden_layers],
    [`${architecture}.context_length`, 'u32', config.max_position_embeddings],
    [`${architecture}.embedding_length`, 'u32', config.hidden_size],
    [`${architecture}.feed_forward_length`, 'u32', config.intermediate_size],
    [`${architecture}.attention.head_count`, 'u32', config.num_attention_heads],
    [`${architecture}.attention.head_count_kv`, 'u32', config.num_key_value_heads],
    [`${architecture}.attention.layer_norm_rms_epsilon`, 'f32', config.rms_norm_eps],
    [`${architecture}.rope.freq_base`, 'f32', config.rope_theta],
    ['tokenizer.ggml.model', 'string', 'gpt2'],
    ['tokenizer.ggml.pre', 'string', 'llama-bpe'],
    ['tokenizer.ggml.tokens', 'string', tokens],
    ['tokenizer.ggml.token_type', 'i32', types],
    ['tokenizer.ggml.merges', 'string', merges],
    ['tokenizer.ggml.bos_token_id', 'u32', config.bos_token_id],
    ['tokenizer.ggml.eos_token_id', 'u32', config.eos_token_id],
    ['tokenizer.ggml.add_bos_token', 'bool', false],
  ];
}

async function readAt(path, position, length) {
  const file = await open(path);
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, position);
    if (bytesRead < length) throw new Error(`${path} is cut off. Delete it and try again.`);
    return buffer;
  } finally {
    await file.close();
  }
}

async function tensorsIn(path) {
  const headerSize = Number((await readAt(path, 0, 8)).readBigUInt64LE());
  const { __metadata__, ...header } = JSON.parse(await readAt(path, 8, headerSize));
  return Object.entries(header).map(([name, { dtype, shape, data_offsets: offsets }]) => {
    if (dtype !== 'BF16') throw new Error(`${name} in ${path} is ${dtype}, and only BF16 can be converted.`);
    const length = offsets[1] - offsets[0];
    const isNorm = shape.length === 1;
    return {
      name: TENSOR_NAMES.reduce((renamed, [from, to]) => renamed.replace(from, to), name),
      shape,
      type: isNorm ? TENSOR.f32 : TENSOR.bf16,
      size: isNorm ? length * 2 : length,
      read: () => readAt(path, 8 + headerSize + offsets[0], length),
    };
  });
}

/** A bfloat16 is the upper half of a float32. */
const widen = (data) => bytesOf(Uint32Array.from(new Uint16Array(data.buffer), (half) => half << 16));

/** Transformers rotates the two halves of a head against each other; llama.cpp rotates neighbouring rows. */
function interleave(data, rows, headSize) {
  const rowSize = data.length / rows;
  const result = Buffer.alloc(data.length);
  for (let row = 0; row < rows; row++) {
    const inHead = row % headSize;
    const source = row - inHead + (inHead % 2) * (headSize / 2) + Math.floor(inHead / 2);
    data.copy(result, row * rowSize, source * rowSize, (source + 1) * rowSize);
  }
  return result;
}

async function dataOf(tensor, config) {
  const data = await tensor.read();
  if (tensor.type === TENSOR.f32) return widen(data);
  const headSize = config.hidden_size / config.num_attention_heads;
  return /attn_[qk]\./.test(tensor.name) ? interleave(data, tensor.shape[0], headSize) : data;
}

/** `folder` holds config.json, tokenizer.json and the `shards`. */
export async function convertToGguf(folder, shards, target) {
  const readJson = async (name) => JSON.parse(await readFile(join(folder, name), 'utf8'));
  const config = await readJson('config.json');
  const metadata = metadataOf(config, await readJson('tokenizer.json'));
  const tensors = (await Promise.all(shards.map((shard) => tensorsIn(join(folder, shard))))).flat();

  const parts = [Buffer.from('GGUF'), u32(3), u64(tensors.length), u64(metadata.length)];
  parts.push(...metadata.map(encodeEntry));
  let offset = 0;
  for (const { name, shape, type, size } of tensors) {
    parts.push(string(name), u32(shape.length), ...shape.toReversed().map(u64), u32(type), u64(offset));
    offset += aligned(size);
  }

  const file = await open(target, 'w');
  const append = (data) => file.appendFile([data, Buffer.alloc(aligned(data.length) - data.length)]);
  try {
    await append(Buffer.concat(parts));
    for (const tensor of tensors) await append(await dataOf(tensor, config));
  } finally {
    await file.close();
  }
}
