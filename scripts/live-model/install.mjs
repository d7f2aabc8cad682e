// Fetches the programs and the model into a cache. Each step ends in a rename, so one that is cut off is done again.
import { execFile } from 'node:child_process';
import { createWriteStream, existsSync } from 'node:fs';
import { mkdir, readFile, rename, rm } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';
import { convertToGguf } from './gguf.mjs';

const REPOSITORY = 'HuggingFaceTB/SmolLM3-3B';
const QUANTISATION = 'Q4_0';

/** By program: its conda-forge package, and the cache's folder for it. */
const PACKAGES = {
  ollama: { name: 'ollama', folder: 'ollama' },
  'llama-quantize': { name: 'llama.cpp', folder: 'llama' },
};

export const run = (program, args, options) =>
  promisify(execFile)(program, args, { maxBuffer: 64 * 2 ** 20, ...options });

function findProgram(name, folders = []) {
  const file = process.platform === 'win32' ? `${name}.exe` : name;
  return [...(process.env.PATH ?? '').split(delimiter), ...folders]
    .map((folder) => join(folder, file))
    .find((path) => existsSync(path));
}

/** A program's path: from the PATH, else from conda-forge. */
export async function programOf(program, cache) {
  const { name, folder } = PACKAGES[program];
  const prefix = join(cache, folder);
  const find = () => findProgram(program, [join(prefix, 'bin'), join(prefix, 'Library', 'bin')]);
  if (find()) return find();
  const micromamba = findProgram('micromamba');
  if (!micromamba) {
    throw new Error(`${program} was not found. Put it on the PATH, or micromamba, which can install it.`);
  }
  console.error(`Installing ${name} from conda-forge into ${prefix}`);
  await rm(prefix, { recursive: true, force: true });
  await run(micromamba, ['create', '-y', '-q', '-p', prefix, '-c', 'conda-forge', `${name}=*=cpu*`]);
  if (!find()) throw new Error(`conda-forge's ${name} has no ${program}. Put one on the PATH.`);
  return find();
}

async function download(name, folder) {
  const path = join(folder, name);
  if (existsSync(path)) return path;
  const url = `${process.env.HF_ENDPOINT ?? 'https://huggingface.co'}/${REPOSITORY}/resolve/main/${name}`;
  try {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    await pipeline(response.body, createWriteStream(`${path}.part`));
  } catch (error) {
    const cause = error.cause?.message ?? error.message;
    throw new Error(
      `Could not download ${url}: ${cause}. Try again, or set TACIT_LIVE_GGUF to a model on disk.`,
    );
  }
  await rename(`${path}.part`, path);
  return path;
}

/** The path of the quantised model. */
export async function modelFile(cache) {
  const target = join(cache, `${REPOSITORY.split('/')[1]}-${QUANTISATION}.gguf`);
  if (existsSync(target)) return target;
  const quantize = await programOf('llama-quantize', cache);
  const folder = join(cache, 'download');
  await mkdir(folder, { recursive: true });

  console.error(`Downloading ${REPOSITORY} (6 GB) into ${folder}`);
  const index = JSON.parse(await readFile(await download('model.safetensors.index.json', folder), 'utf8'));
  const shards = [...new Set(Object.values(index.weight_map))];
  for (const name of ['config.json', 'tokenizer.json', ...shards]) await download(name, folder);

  console.error(`Converting it to ${target}`);
  const [full, quantised] = [join(folder, 'full.gguf'), join(folder, 'quantised.gguf')];
  await convertToGguf(folder, shards, full);
  await run(quantize, [full, quantised, QUANTISATION]);
  await rename(quantised, target);
  await rm(folder, { recursive: true });
  return target;
}
