// Runs Ollama on a free loopback port, apart from any Ollama, models and account that the user has.
import { spawn } from 'node:child_process';
import { mkdir, writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { run } from './install.mjs';

const START_TIMEOUT_MS = 120_000;

async function freePort() {
  const probe = createServer();
  await new Promise((listening) => probe.listen(0, '127.0.0.1', listening));
  const { port } = probe.address();
  await new Promise((closed) => probe.close(closed));
  return port;
}

async function answers(origin) {
  const response = await fetch(origin, { signal: AbortSignal.timeout(5_000) }).catch(() => {});
  return response?.ok ?? false;
}

function environment(home, origin) {
  return {
    ...process.env,
    HOME: home,
    USERPROFILE: home,
    OLLAMA_MODELS: join(home, 'models'),
    OLLAMA_HOST: origin,
    OLLAMA_NO_CLOUD: '1',
    OLLAMA_KEEP_ALIVE: '-1',
    OLLAMA_NUM_PARALLEL: '2',
  };
}

/**
 * Reading the prompt is most of the work on a CPU. Ollama gives a request the cache that shares the longest start
 * with it, and uses its second cache only while the first is busy. After one request with tools and one without at
 * the same time, chats keep to one cache and extractions to the other.
 */
async function loadWithTwoCaches(origin, model) {
  const ask = async (tools) => {
    const messages = [{ role: 'user', content: 'Count to twenty.' }];
    const body = JSON.stringify({ model, messages, tools, stream: false, options: { num_predict: 8 } });
    return (await fetch(`${origin}/api/chat`, { method: 'POST', body })).json();
  };
  const [{ error }] = await Promise.all([ask(), ask([{ type: 'function', function: { name: 'wait' } }])]);
  if (error) throw new Error(`Ollama could not run ${model}: ${error}`);
}

/** Resolves once the server has loaded `model`, made from the text of a Modelfile. It keeps its files in `home`. */
export async function startOllama({ program, home, model, modelfile }) {
  await mkdir(home, { recursive: true });
  const origin = `http://127.0.0.1:${await freePort()}`;
  const env = environment(home, origin);
  const server = spawn(program, ['serve'], { env, stdio: ['ignore', 'ignore', 'pipe'] });

  let log = '';
  let running = true;
  const note = (text) => {
    log = `${log}${text}`.slice(-2_000);
  };
  // Not SIGKILL, which would leave behind the child process that holds the model.
  const end = () => server.kill('SIGTERM');
  server.stderr.on('data', note);
  server.on('error', note);
  process.once('exit', end);
  const closed = new Promise((done) => server.once('close', done)).then(() => {
    running = false;
    process.off('exit', end);
  });
  const stop = async () => {
    end();
    await closed;
  };

  try {
    const deadline = Date.now() + START_TIMEOUT_MS;
    while (!(await answers(origin))) {
      if (!running || Date.now() > deadline)
        throw new Error(`Ollama did not start. The end of its log:\n${log}`);
      await sleep(500);
    }
    await writeFile(join(home, 'Modelfile'), modelfile);
    await run(program, ['create', model, '-f', join(home, 'Modelfile')], { env });
    await loadWithTwoCaches(origin, model);
  } catch (error) {
    await stop();
    throw error;
  }
  return { baseUrl: `${origin}/v1`, stop };
}
